"""The hosts, what each needs in which file, and how that fits the files of a project."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from killick.base.errors import KillickError
from killick.hosts.setup.files import File
from killick.hosts.setup.formats.jsonc import JsonDocument
from killick.hosts.setup.formats.lines import MalformedError
from killick.hosts.setup.parts import COMMAND, Hooks, JsonServer, Notes, Part, TomlServer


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
    "beforeShellExecution",
    "postToolUse",
    "afterFileEdit",
    "preCompact",
    "stop",
)
_SERVE = {"command": "killick", "args": ["serve"]}
# An editor does not promise to start its servers in the project.
_SERVE_WORKSPACE = {"type": "stdio", **_SERVE, "args": ["serve", "--dir", "${workspaceFolder}"]}


def _groups(*, before: str, after: str, more: tuple[str, ...] = ()) -> dict[str, dict[str, Any]]:
    """One group per event. Those around a tool's use match only the tools named."""
    matchers = {"PreToolUse": {"matcher": before}, "PostToolUse": {"matcher": after}}
    matchers["PostToolUseFailure"] = {"matcher": "Bash|PowerShell"}
    return {event: {**matchers.get(event, {}), "hooks": [_HANDLER]} for event in _EVENTS + more}


HOSTS = {
    "claude": Host(
        "Claude Code",
        JsonServer(".mcp.json", "mcpServers", {"type": "stdio", **_SERVE}),
        Hooks(
            ".claude/settings.json",
            _groups(
                before="Read|Grep|Glob|Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell",
                after="Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell",
                more=("SubagentStart", "PostToolUseFailure"),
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


_IMPORTS_AGENTS_FILE = re.compile(r"^@(?:\./)?AGENTS\.md\s*$", re.MULTILINE)


def host_in(root: Path, name: str) -> Host:
    """A host's parts, fitted to the project. Unreadable files are reported when edited."""
    host = HOSTS[name]
    # Beside a `.killick` store, Aletheia's hook serves memories that killick does not read.
    if (root / ".aletheia").is_dir() and not (root / ".killick").is_dir():
        host = replace(host, hooks=replace(host.hooks, replaces_aletheia=True))
    with suppress(KillickError, MalformedError):
        text = File.read(root, host.notes.path).text
        if name == "claude" and _IMPORTS_AGENTS_FILE.search(text) and not host.notes.is_in(text):
            return replace(host, notes=HOSTS["codex"].notes)
    return host


def personal_remarks(root: Path, host: Host) -> list[str]:
    """About the settings that setup reads and never edits."""
    remarks = []
    for path in host.personal_settings:
        with suppress(KillickError, MalformedError):
            text = File.read(root, path).text
            remarks += [f"{path}: {each}" for each in Hooks(path, {}).remarks(text)]
    return remarks


def sharer_of(notes: File, leaving: Host) -> Host | None:
    """Another host that is set up, and gets its notes from the same file."""
    for host in (host_in(notes.root, name) for name in HOSTS):
        with suppress(KillickError, MalformedError):
            if (
                host.title != leaving.title
                and File.read(notes.root, host.notes.path).path == notes.path
                and host.server.is_in(File.read(notes.root, host.server.path).text)
            ):
                return host
    return None


def objection(host: Host, part: Part, file: File) -> str | None:
    """Why the host will ignore a JSON file that setup can edit."""
    if not part.path.endswith(".json"):
        return None
    if not host.takes_comments and not JsonDocument(file.text).is_plain:
        return f"{host.title} ignores this file while it has comments or trailing commas"
    if not host.takes_byte_order_mark and file.byte_order_mark:
        return f"{host.title} ignores this file while it has a byte order mark"
    return None
