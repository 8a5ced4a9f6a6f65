"""From an event to the context that it earns."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from killick.code.disk import is_project_code
from killick.engine.conversation import DEFAULT_BUDGET, Conversation
from killick.engine.workspace import named_root, store_above
from killick.hosts.hook.events import Event
from killick.hosts.hook.replies import frame
from killick.hosts.hook.tools import ToolUse, edits_in_transcript
from killick.userdata import activity


class HookOptions(NamedTuple):
    root: str | None = None
    budget: int | None = None
    map_budget: int | None = None
    is_rehearsal: bool = False


def handle(event: Event, options: HookOptions) -> str:
    folder = Path(event.folder or os.environ.get("CLAUDE_PROJECT_DIR") or ".").absolute()
    root = named_root(options.root) or store_above(folder).root
    is_hurried = event.moment != "start"
    briefing = Conversation(root, event.session, event.agent, options.is_rehearsal, is_hurried)
    # With a named root, the agent may be working somewhere else altogether.
    base = folder if event.folder else briefing.root
    with briefing.turn:
        context = frame(_lines(briefing, event, base, options))
    if context and not options.is_rehearsal:
        about = event.prompt or " ".join(
            _paths(briefing, base, event.tool.paths if event.tool else ())
        )
        activity.record(briefing.root, event.name, about, "\n".join(context.split("\n")[2:-1]))
    return context


def _lines(briefing: Conversation, event: Event, base: Path, options: HookOptions) -> list[str]:
    budget = options.budget or DEFAULT_BUDGET
    if event.moment == "start":
        return _unless_repeated(briefing, event, briefing.start())
    if event.moment == "prompt":
        briefing.note_prompt(event.prompt)
        if event.can_answer:
            rules = _unless_repeated(briefing, event, briefing.reminders())
            return rules + briefing.for_prompt(event.prompt, budget, options.map_budget)
    elif event.moment == "stop":
        briefing.note_changes(_paths(briefing, base, edits_in_transcript(event.transcript)))
        briefing.finish(event.host)
    elif event.moment and event.tool:
        return _tool_lines(
            briefing, event, event.tool, _paths(briefing, base, event.tool.paths), budget
        )
    return []


def _unless_repeated(briefing: Conversation, event: Event, lines: list[str]) -> list[str]:
    """These are said again and again, so a second delivery has to be told by its timing."""
    is_news = lines and not briefing.is_repeat(f"{event.moment} {event.cause} {event.prompt}")
    return lines if is_news and event.can_answer else []


def _tool_lines(
    briefing: Conversation, event: Event, tool: ToolUse, paths: list[str], budget: int
) -> list[str]:
    is_after = event.moment == "after"
    advice = []
    if is_after and tool.kind == "edit":
        briefing.note_changes(paths)
        advice = briefing.note_work(paths, event.can_answer)
    if not event.can_answer:
        return []
    if is_after and tool.kind != "look":
        return briefing.for_edit(paths, _before(briefing, tool, paths)) + advice
    # Cursor takes context only after a tool, so a look is answered then too.
    return briefing.for_tool(paths, tool.search, tool.command, event.cause, budget)


def _before(briefing: Conversation, tool: ToolUse, paths: list[str]) -> dict[str, str]:
    """An edited file's earlier text, where the edit can be undone for certain."""
    if not (tool.replacement and len(paths) == 1):
        return {}
    (old, new), now = tool.replacement, briefing.text_of(paths[0])
    return {paths[0]: now.replace(new, old)} if now.count(new) == 1 else {}


def _paths(project: Conversation, base: Path, given: Iterable[str]) -> list[str]:
    files = (
        Path(os.path.realpath(base / each.replace("\\", "/")))
        for each in given
        if each.isprintable()
    )
    inside = (
        file.relative_to(project.root).as_posix()
        for file in files
        if file.is_relative_to(project.root)
    )
    return list(dict.fromkeys(filter(is_project_code, inside)))
