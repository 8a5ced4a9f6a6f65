"""Each host's hook input, read into one form. Whatever is missing or odd counts as empty."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from killick.code.shell import read_command_line
from killick.hosts.hook.tools import ToolUse, failure_in, read_tool_use

Moment = Literal["start", "compaction", "delegation", "prompt", "before", "after", "stop"]
Host = Literal["claude-code", "codex", "copilot", "cursor", "gemini", "opencode"]

UNSETTLED = (
    "killick: your edits have left these project notes in doubt. Settle them before you stop."
)
"""Opens the request to an agent that stops, which some hosts hand back as a prompt."""

_GEMINI_MOMENTS: dict[str, Moment] = {
    "beforeagent": "prompt",
    "beforetool": "before",
    "aftertool": "after",
    "afteragent": "stop",
}
_MOMENTS: dict[str, Moment] = {
    "sessionstart": "start",
    "subagentstart": "delegation",
    "precompact": "compaction",
    "postcompact": "compaction",
    "userpromptsubmit": "prompt",
    "beforesubmitprompt": "prompt",
    "pretooluse": "before",
    "beforeshellexecution": "before",
    "posttooluse": "after",
    "posttoolusefailure": "after",
    "afterfileedit": "after",
    "stop": "stop",
    **_GEMINI_MOMENTS,
}
_NOT_TYPED = ("<task-notification>", "<system_notification>", UNSETTLED)
# Gemini CLI puts what the hooks said at the start in front of the first prompt.
_HOOKS_WORDS = re.compile(r"\A<hook_context>[^<]*</hook_context>\s*")


@dataclass(frozen=True)
class Event:
    name: str
    """As the host spells it."""
    moment: Moment | None
    host: Host = "claude-code"
    session: str | None = None
    agent: str = ""
    prompt: str = ""
    tool: ToolUse | None = None
    transcript: str = ""
    cause: str = ""
    """What tells it from an event of the same kind and words."""
    failure: str = ""
    """What a command that failed has printed."""
    is_prolonged: bool = False
    """A hook has kept this turn from stopping already, or the user has broken it off."""

    @property
    def can_answer(self) -> bool:
        """Whether the host passes an answer on. If not, nothing may be counted as told."""
        if self.moment in ("start", "compaction"):
            return self.moment == "start"
        if self.moment == "stop":
            return not self.is_prolonged
        if self.host == "cursor":
            return self.name.lower() == "posttooluse"
        return self.moment != "before" or self.is_heard_before_tools

    @property
    def is_heard_before_tools(self) -> bool:
        """The other hosts take only a refusal then."""
        return self.host in ("claude-code", "codex", "copilot")

    @property
    def can_ask(self) -> bool:
        """Whether the host can put a call to the person. Gemini CLI would hang if none is there."""
        return self.host in ("claude-code", "copilot") or self.name == "beforeShellExecution"

    @property
    def call(self) -> str:
        """The same before a tool runs and after it. Not every host gives an id both times."""
        if self.tool is None or (self.cause and self.host != "cursor"):
            return self.cause
        return self.tool.command or " ".join(self.tool.paths)


def read_event(payload: object) -> Event:
    fields = payload if isinstance(payload, Mapping) else {}

    def text(*keys: str) -> str:
        return next((value for key in keys if isinstance(value := fields.get(key), str)), "")

    # Aletheia's users may send a bare prompt.
    name = text("hook_event_name", "hookEventName") or "UserPromptSubmit" * ("prompt" in fields)
    moment = _MOMENTS.get(name.lower())
    prompt = _HOOKS_WORDS.sub("", text("prompt")) if moment == "prompt" else ""
    tool = read_tool_use(text("tool_name"), fields.get("tool_input"))
    implied = {"afterFileEdit": "edit", "beforeShellExecution": "shell"}.get(name)
    host = _host_of(name, fields)
    # Codex gives a command's output, and does not say how it ended.
    may_have_failed = (
        host == "codex" and not read_command_line(tool.command if tool else "").only_shows_files
    )
    return Event(
        name,
        None if prompt.lstrip().startswith(_NOT_TYPED) else moment,
        host,
        session=text("conversation_id", "session_id", "sessionId", "transcript_path") or None,
        agent=text("agent_id"),
        prompt=prompt,
        tool=read_tool_use(implied, fields) if implied else tool,
        transcript=text("transcript_path"),
        cause=text("tool_use_id", "source", "prompt_id"),
        failure=failure_in(fields, may_have_failed) if moment == "after" else "",
        is_prolonged=bool(fields.get("stop_hook_active") or fields.get("loop_count"))
        or text("status") in ("aborted", "error"),
    )


def _host_of(name: str, fields: Mapping[str, object]) -> Host:
    """By what it sends, since Copilot and Cursor also run the hooks that Claude Code was given.

    At a session's start, Codex passes for Claude Code and Gemini CLI for Copilot, to no harm.
    """
    if fields.get("host") == "opencode":
        return "opencode"
    if "cursor_version" in fields or "conversation_id" in fields:
        return "cursor"
    if name.lower() in _GEMINI_MOMENTS:
        return "gemini"
    if "turn_id" in fields:
        return "codex"
    return "copilot" if "timestamp" in fields or "hookEventName" in fields else "claude-code"
