"""From a hook's request to what it prints, in the hook's own process or in a resident one."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from killick.base import deadline
from killick.base.roots import roots_around
from killick.base.worktrees import counterpart
from killick.code.stores import stores_left_out
from killick.engine.conversation import HOOK_BUDGET, Conversation
from killick.engine.rulings import Ruling
from killick.hosts.hook.compaction import is_brief_due
from killick.hosts.hook.events import Event, read_event
from killick.hosts.hook.replies import envelope, frame, refusal
from killick.hosts.hook.request import HookRequest
from killick.hosts.hook.tools import ToolUse
from killick.hosts.hook.transcripts import edits_in_transcript
from killick.project import Project
from killick.render.text import one_line
from killick.userdata import activity

WORK_SECONDS = 0.7
_UNFINISHED = "(not every memory was checked in time; recall finds the rest)"
_ELSEWHERE = "These notes are of the worktree {}, not of yours. To settle one, go there first."


class Reply(NamedTuple):
    output: str
    is_complete: bool = True


def handle(project: Project, request: HookRequest, seconds: float | None = WORK_SECONDS) -> Reply:
    """A rehearsal prints the bare context, and any other what its host reads."""
    event = read_event(request.event)
    if event.moment is None:
        return Reply("")
    lines, stops = list[str](), list[Ruling]()
    with deadline.within(seconds):
        for part in (project, *project.below().values()):
            with part.snapshot() as snapshot:
                talk = Conversation(snapshot, event.session, event.agent, request.is_rehearsal)
                stops += filter(None, [_before_change(talk, event, Path(request.folder))])
                if not stops:
                    is_due = is_brief_due(talk.session, event)
                    lines += (talk.start() if is_due else []) + _lines(talk, event, request)
        if event.moment == "start":  # Its rules are not in force, and nothing else would say so.
            lines += (one_line(str(each)) for each in stores_left_out(project.root))
        stops += _rulings_from_above(project, event, request)
        is_complete = not deadline.has_passed()
    ruling = Ruling.joined(stops) if stops else None
    lines = ruling.lines if ruling else lines
    if not is_complete and event.can_answer and event.moment == "prompt":
        lines.append(_UNFINISHED)
    if lines and not ruling and counterpart(project.root, Path(request.folder)) != project.root:
        lines.append(one_line(_ELSEWHERE.format(project.root)))
    if not (context := frame(lines)) or request.is_rehearsal:
        return Reply(context, is_complete)
    files = _files(Path(request.folder), event.tool.paths if event.tool else ())
    paths = [
        f.relative_to(project.root).as_posix() for f in files if f.is_relative_to(project.root)
    ]
    told = "\n".join(context.split("\n")[2:-1])
    activity.record(project.root, event.name, event.prompt or " ".join(paths), told)
    output = refusal(event, context, ruling) if ruling else envelope(event, context)
    return Reply(output, is_complete)


def _rulings_from_above(project: Project, event: Event, request: HookRequest) -> Iterator[Ruling]:
    """To step into a folder with a store of its own lifts no hard rule of the repository."""
    for root in roots_around(project.root) if event.moment == "before" else ():
        with Project(root).snapshot() as snapshot:
            talk = Conversation(snapshot, event.session, event.agent, request.is_rehearsal)
            yield from filter(None, [_before_change(talk, event, Path(request.folder))])


def _before_change(conversation: Conversation, event: Event, base: Path) -> Ruling | None:
    """The files are looked at even if a rule objects, since a person may let the call through."""
    if event.moment != "before" or event.tool is None or event.tool.kind == "look":
        return None
    files = _files(base, event.tool.edited)
    with deadline.within(None):  # This reads the index, in which no hard rule may be missing.
        edited = conversation.paths_of(files)
    conversation.before_tool(event.call, edited, is_command=event.tool.kind == "shell")
    return conversation.ruling(event.cause, event.tool.command, edited)


def _lines(conversation: Conversation, event: Event, request: HookRequest) -> list[str]:
    base, budget = Path(request.folder), request.budget or HOOK_BUDGET
    if event.moment == "start":
        return _unless_repeated(conversation, event, conversation.start())
    if event.moment == "delegation":
        return _unless_repeated(conversation, event, conversation.locked_rules(is_brief=False))
    if event.moment == "prompt":
        if not event.agent:  # A subagent's prompt is no task, and no word of the user's.
            conversation.note_prompt(event.prompt)
        if event.can_answer:
            rules = _unless_repeated(conversation, event, conversation.locked_rules(is_brief=True))
            return rules + conversation.for_prompt(
                event.prompt, budget, request.map_budget, request.limit
            )
    elif event.moment == "stop":
        conversation.note_changes(
            conversation.paths_of(_files(base, edits_in_transcript(event.transcript)))
        )
        conversation.finish(event.host)
        return conversation.open_doubts() if request.asks and event.can_answer else []
    elif event.moment and event.tool:
        return _tool_lines(
            conversation,
            event,
            event.tool,
            conversation.paths_of(_files(base, event.tool.paths)),
            budget,
        )
    return []


def _unless_repeated(conversation: Conversation, event: Event, lines: list[str]) -> list[str]:
    """These are said again and again, so a second delivery has to be told by its timing."""
    is_news = lines and not conversation.is_repeat(f"{event.moment} {event.cause} {event.prompt}")
    return lines if is_news and event.can_answer else []


def _tool_lines(
    conversation: Conversation, event: Event, tool: ToolUse, paths: list[str], budget: int
) -> list[str]:
    if event.moment == "after" and tool.kind != "look":
        if tool.kind == "shell":
            changed = conversation.after_command(event.call, tool.command)
        else:
            changed = paths
            conversation.after_edit(event.call, paths, _undone(conversation, tool, paths))
        if not event.can_answer:
            return []
        known = conversation.for_failure(event.failure, budget) if event.failure else []
        if (lines := known + conversation.for_edit(changed)) or event.is_heard_before_tools:
            return lines
    if not event.can_answer:
        return []
    replaced = tool.replacement[0] if tool.replacement else ""
    return conversation.for_tool(paths, tool.search, tool.command, replaced, budget)


def _undone(conversation: Conversation, tool: ToolUse, paths: list[str]) -> dict[str, str]:
    """An edited file's earlier text, where the edit can be undone for certain."""
    if not (tool.replacement and len(paths) == 1):
        return {}
    (old, new), now = tool.replacement, conversation.text_of(paths[0])
    return {paths[0]: now.replace(new, old)} if now.count(new) == 1 else {}


def _files(base: Path, given: Iterable[str]) -> list[Path]:
    spelled = (each.replace("\\", "/") for each in given if each.isprintable())
    return [Path(os.path.realpath(base / each)) for each in spelled]
