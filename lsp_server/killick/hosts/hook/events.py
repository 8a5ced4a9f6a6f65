"""Each host's hook input, read into one form. Whatever is missing or odd counts as empty."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from killick.hosts.hook.tools import ToolUse, failure_in, read_tool_use

Moment = Literal["start", "delegation", "prompt", "before", "after", "stop"]
Host = Literal["claude-code", "codex", "cursor", "copilot"]

_MOMENTS: dict[str, Moment] = {
    "sessionstart": "start",
    "subagentstart": "delegation",
    "precompact": "start",
    "postcompact": "start",
    "userpromptsubmit": "prompt",
    "beforesubmitprompt": "prompt",
    "pretooluse": "before",
    "beforeshellexecution": "before",
    "posttooluse": "after",
    "posttoolusefailure": "after",
    "afterfileedit": "after",
    "stop": "stop",
}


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
        if self.name.lower() == "sessionstart":
            return True
        if self.moment == "stop":
            return not self.is_prolonged
        if self.host == "cursor":
            return self.name.lower() == "posttooluse"
        is_heard_prompt = self.moment == "prompt" and self.host != "copilot"
        return is_heard_prompt or self.moment in ("delegation", "before", "after")

    @property
    def can_ask(self) -> bool:
        """Whether the host can put a tool's call to the person."""
        return self.host != "codex"


def read_event(payload: object) -> Event:
    fields = payload if isinstance(payload, Mapping) else {}

    def text(*keys: str) -> str:
        return next((value for key in keys if isinstance(value := fields.get(key), str)), "")

    # Aletheia's users may send a bare prompt.
    name = text("hook_event_name", "hookEventName") or "UserPromptSubmit" * ("prompt" in fields)
    tool = read_tool_use(text("tool_name"), fields.get("tool_input"))
    implied = {"afterFileEdit": "edit", "beforeShellExecution": "shell"}.get(name)
    return Event(
        name,
        _MOMENTS.get(name.lower()),
        _host_of(fields),
        session=text("conversation_id", "session_id", "sessionId", "transcript_path") or None,
        agent=text("agent_id"),
        prompt=text("prompt"),
        tool=read_tool_use(implied, fields) if implied else tool,
        transcript=text("transcript_path"),
        cause=text("tool_use_id", "source", "prompt_id"),
        failure=failure_in(fields),
        is_prolonged=bool(fields.get("stop_hook_active") or fields.get("loop_count"))
        or text("status") in ("aborted", "error"),
    )


def _host_of(fields: Mapping[str, object]) -> Host:
    if "cursor_version" in fields or "conversation_id" in fields:
        return "cursor"
    if "hookEventName" in fields:
        return "copilot"
    return "codex" if "turn_id" in fields else "claude-code"
