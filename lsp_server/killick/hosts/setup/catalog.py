"""The hosts, and what each needs in which file."""

from dataclasses import dataclass
from typing import Any

from killick.hosts.setup.parts import Part
from killick.hosts.setup.parts.hooks import COMMAND, Hooks
from killick.hosts.setup.parts.notes import Notes
from killick.hosts.setup.parts.server import JsonServer, TomlServer


@dataclass(frozen=True)
class Host:
    title: str
    server: Part
    hooks: Hooks
    notes: Notes
    next_step: str
    personal_settings: tuple[str, ...] = ()
    """Files outside git that may hold hooks as well."""
    takes_comments: bool = True
    takes_byte_order_mark: bool = True

    @property
    def parts(self) -> tuple[Part, ...]:
        return (self.server, self.hooks, self.notes)


_TIMEOUT_SECONDS = 15
_HANDLER = {"type": "command", "command": COMMAND, "timeout": _TIMEOUT_SECONDS}
_EVENTS = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "PreCompact")
_CURSOR_EVENTS = (
    "sessionStart",
    "beforeSubmitPrompt",
    "postToolUse",
    "afterFileEdit",
    "preCompact",
    "stop",
)
_SERVE = {"command": "killick", "args": ["serve"]}
# An editor does not promise to start its servers in the project.
_SERVE_WORKSPACE = {"type": "stdio", **_SERVE, "args": ["serve", "--dir", "${workspaceFolder}"]}


def _groups(*, before: str, after: str) -> dict[str, dict[str, Any]]:
    """One group per event. Those around a tool's use match only the tools named."""
    matchers = {"PreToolUse": {"matcher": before}, "PostToolUse": {"matcher": after}}
    return {event: {**matchers.get(event, {}), "hooks": [_HANDLER]} for event in _EVENTS}


HOSTS = {
    "claude": Host(
        "Claude Code",
        JsonServer(".mcp.json", "mcpServers", {"type": "stdio", **_SERVE}),
        Hooks(
            ".claude/settings.json",
            _groups(
                before="Read|Grep|Glob|Edit|MultiEdit|Write|NotebookEdit",
                after="Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell",
            ),
        ),
        Notes("CLAUDE.md"),
        "start Claude Code here, and approve the killick server when it asks",
        personal_settings=(".claude/settings.local.json",),
        takes_comments=False,
    ),
    "codex": Host(
        "Codex",
        TomlServer(".codex/config.toml", "mcp_servers", _SERVE),
        # Codex reads and searches through its shell.
        Hooks(".codex/hooks.json", _groups(before="Bash|apply_patch", after="Bash|apply_patch")),
        Notes("AGENTS.md"),
        "start Codex here, trust the project, then trust the hooks with /hooks",
        takes_comments=False,
        takes_byte_order_mark=False,
    ),
    "cursor": Host(
        "Cursor",
        JsonServer(".cursor/mcp.json", "mcpServers", _SERVE_WORKSPACE),
        Hooks(
            ".cursor/hooks.json",
            {event: {"command": COMMAND, "timeout": _TIMEOUT_SECONDS} for event in _CURSOR_EVENTS},
            header={"version": 1},
        ),
        Notes(
            ".cursor/rules/killick.mdc",
            "---\ndescription: How to use the project's memory\nalwaysApply: true\n---\n",
        ),
        "open this folder in Cursor, and enable the killick server in its MCP settings",
    ),
    "copilot": Host(
        "Copilot in VS Code",
        JsonServer(".vscode/mcp.json", "servers", _SERVE_WORKSPACE),
        Hooks(".github/hooks/killick.json", dict.fromkeys(_EVENTS, _HANDLER)),
        Notes(".github/copilot-instructions.md"),
        "open this folder in VS Code, and trust the killick server when it asks",
    ),
}
