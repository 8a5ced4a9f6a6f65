"""The hosts, and what each needs in which file."""

from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from killick.base.roots import ROOT_VARIABLES
from killick.hosts.setup.parts import (
    COMMAND,
    TIMEOUT_SECONDS,
    Hooks,
    JsonServer,
    Notes,
    Part,
    Plugin,
    TomlServer,
)


@dataclass(frozen=True)
class Host:
    title: str
    servers: tuple[Part, ...]
    hooks: Part
    notes: Notes
    next_step: str
    personal_settings: tuple[str, ...] = ()
    """Files outside git that may hold hooks as well."""
    takes_comments: bool = True
    takes_byte_order_mark: bool = True
    hidden_notes: tuple[Notes, ...] = ()
    """Where its notes went before the project had the file that it now reads instead."""

    @property
    def parts(self) -> tuple[Part, ...]:
        return (*self.servers, self.hooks, self.notes)


_CURSOR_HANDLER = {"command": COMMAND, "timeout": TIMEOUT_SECONDS}
_HANDLER = {"type": "command", **_CURSOR_HANDLER}
_GEMINI_HANDLER = {"name": "killick", **_HANDLER, "timeout": TIMEOUT_SECONDS * 1000}
_EVENTS = (
    "SessionStart",
    "SubagentStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "Stop",
    "PreCompact",
)
_CURSOR_EVENTS = (
    "sessionStart",
    "beforeSubmitPrompt",
    "beforeShellExecution",
    "postToolUse",
    "afterFileEdit",
    "preCompact",
    "stop",
)
_CLAUDE_CHANGES = "Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell"
_GEMINI_CHANGES = "replace|write_file|run_shell_command"
_SERVE = {"command": "killick", "args": ["serve"]}
_SERVE_STDIO = {"type": "stdio", **_SERVE}
# An editor does not promise to start its servers in the project.
_SERVE_WORKSPACE = {**_SERVE_STDIO, "args": ["serve", "--dir", "${workspaceFolder}"]}
_VARIABLES = [
    "KILLICK_HOME",
    "KILLICK_SEMANTIC",
    *ROOT_VARIABLES,
    "XDG_CACHE_HOME",
    "XDG_DATA_HOME",
]


def _groups(
    handler: dict[str, Any], events: tuple[str, ...], **matchers: str
) -> dict[str, dict[str, Any]]:
    """One group per event. One that has a matcher runs only for the tools named there."""
    groups: dict[str, dict[str, Any]] = {event: {"hooks": [handler]} for event in events}
    return groups | {e: {"matcher": tools, "hooks": [handler]} for e, tools in matchers.items()}


HOSTS = {
    "claude": Host(
        "Claude Code",
        (JsonServer(".mcp.json", "mcpServers", _SERVE_STDIO),),
        Hooks(
            ".claude/settings.json",
            _groups(
                _HANDLER,
                _EVENTS,
                PreToolUse=f"Read|Grep|Glob|{_CLAUDE_CHANGES}",
                PostToolUse=_CLAUDE_CHANGES,
                PostToolUseFailure="Bash|PowerShell",
            ),
        ),
        Notes("CLAUDE.md"),
        "start Claude Code here, and approve the killick server when it asks",
        personal_settings=(".claude/settings.local.json",),
        takes_comments=False,
    ),
    "codex": Host(
        "Codex",
        # Codex hands a server no variable that it does not ask for.
        (
            TomlServer(
                ".codex/config.toml",
                "mcp_servers",
                _SERVE | {"env_vars": _VARIABLES},
                earlier_entries=(_SERVE,),
            ),
        ),
        # It reads and searches through its shell.
        Hooks(
            ".codex/hooks.json",
            _groups(
                _HANDLER, _EVENTS, PreToolUse="Bash|apply_patch", PostToolUse="Bash|apply_patch"
            ),
        ),
        Notes("AGENTS.md"),
        "start Codex here, trust the project, then trust the hooks with /hooks",
        takes_comments=False,
        takes_byte_order_mark=False,
    ),
    "copilot": Host(
        "Copilot",
        # VS Code reads the first, and the command line the second.
        (
            JsonServer(".vscode/mcp.json", "servers", _SERVE_WORKSPACE),
            JsonServer(".github/mcp.json", "mcpServers", _SERVE_STDIO),
        ),
        Hooks(".github/hooks/killick.json", dict.fromkeys(_EVENTS, _HANDLER), {"version": 1}),
        Notes(".github/copilot-instructions.md"),
        "open this folder in VS Code or Copilot CLI, and trust it and the killick server",
    ),
    "cursor": Host(
        "Cursor",
        (JsonServer(".cursor/mcp.json", "mcpServers", _SERVE_WORKSPACE),),
        Hooks(
            ".cursor/hooks.json",
            {
                **dict.fromkeys(_CURSOR_EVENTS, _CURSOR_HANDLER),
                "preToolUse": _CURSOR_HANDLER | {"matcher": "Write|Delete"},
            },
            {"version": 1},
        ),
        Notes(
            ".cursor/rules/killick.mdc",
            "---\ndescription: How to use the project's memory\nalwaysApply: true\n---\n",
        ),
        "open this folder in Cursor, and enable the killick server in its MCP settings",
    ),
    "gemini": Host(
        "Gemini CLI",
        (JsonServer(".gemini/settings.json", "mcpServers", _SERVE),),
        Hooks(
            ".gemini/settings.json",
            _groups(
                _GEMINI_HANDLER,
                ("SessionStart", "BeforeAgent", "AfterAgent"),
                BeforeTool=f"^({_GEMINI_CHANGES})$",
                AfterTool=f"^(read_file|read_many_files|grep_search|glob|{_GEMINI_CHANGES})$",
            ),
        ),
        Notes("GEMINI.md"),
        "start Gemini CLI here, and trust the folder when it asks",
    ),
    "opencode": Host(
        "OpenCode",
        (
            JsonServer(
                "opencode.json",
                "mcp",
                {"type": "local", "command": ["killick", "serve"]},
                header={"$schema": "https://opencode.ai/config.json"},
            ),
        ),
        Plugin(
            ".opencode/plugins/killick.js",
            files("killick.hosts.setup").joinpath("opencode.js").read_text("utf-8"),
        ),
        Notes("AGENTS.md"),
        "start OpenCode here",
    ),
}
