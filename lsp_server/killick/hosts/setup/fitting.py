"""How a host's parts fit the files that a project has. Unreadable ones are reported when edited."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from killick.base.errors import KillickError
from killick.hosts.setup.catalog import HOSTS, Host
from killick.hosts.setup.files import File
from killick.hosts.setup.formats.jsonc import JsonDocument
from killick.hosts.setup.formats.lines import MalformedError
from killick.hosts.setup.parts import Hooks, JsonServer, Notes, Part

_AGENTS, _CLAUDE = Notes("AGENTS.md"), Notes("CLAUDE.md")
_CLAUDE_AFTER_AGENTS = replace(_CLAUDE, front_matter="@AGENTS.md\n")
# opencode.js knows this line, and has OpenCode load the file.
_AGENTS_AFTER_CLAUDE = replace(_AGENTS, front_matter="Follow the instructions in CLAUDE.md.\n")
_OVERRIDE = Notes("AGENTS.override.md")
_IMPORTS_AGENTS_FILE = re.compile(r"^@(?:\./)?AGENTS\.md\s*$", re.MULTILINE)


def host_in(root: Path, name: str) -> Host:
    host = HOSTS[name]
    # Beside a `.killick` store, Aletheia's hook serves memories that killick does not read.
    is_aletheias = (root / ".aletheia").is_dir() and not (root / ".killick").is_dir()
    if is_aletheias and isinstance(host.hooks, Hooks):
        host = replace(host, hooks=replace(host.hooks, replaces_aletheia=True))
    fit = {
        "claude": _fit_claude,
        "codex": _fit_codex,
        "gemini": _fit_gemini,
        "opencode": _fit_opencode,
    }.get(name)
    with suppress(KillickError, MalformedError):
        host = fit(root, host) if fit else host
    return replace(host, notes=agents_notes(root)) if host.notes == _AGENTS else host


def agents_notes(root: Path) -> Notes:
    """A new AGENTS.md hides CLAUDE.md from OpenCode, and so has to lead there."""
    with suppress(KillickError, MalformedError):
        agents, claude = (File.read(root, each.path).text for each in (_AGENTS, _CLAUDE))
        has_instructions = _IMPORTS_AGENTS_FILE.sub("", _CLAUDE.remove(claude)).strip()
        if has_instructions or agents.startswith(_AGENTS_AFTER_CLAUDE.front_matter.strip()):
            return _AGENTS_AFTER_CLAUDE
    return _AGENTS


def _fit_claude(root: Path, host: Host) -> Host:
    """Claude Code reads AGENTS.md only while there is no CLAUDE.md, or that imports it."""
    text = File.read(root, _CLAUDE.path).text
    is_imported = bool(_IMPORTS_AGENTS_FILE.search(text))
    if is_imported and not _CLAUDE.is_in(text):
        return replace(host, notes=_AGENTS)
    if is_imported or _AGENTS_AFTER_CLAUDE.remove(File.read(root, _AGENTS.path).text).strip():
        return replace(host, notes=_CLAUDE_AFTER_AGENTS)
    return host


def _fit_codex(root: Path, host: Host) -> Host:
    """Codex reads AGENTS.md only while there is no override."""
    if File.read(root, _OVERRIDE.path).text.strip():
        return replace(host, notes=_OVERRIDE, hidden_notes=(agents_notes(root),))
    return host


def _fit_gemini(root: Path, host: Host) -> Host:
    """Its settings may name other files in place of GEMINI.md."""
    named = JsonDocument(File.read(root, host.hooks.path).text).members("context").get("fileName")
    names = named if isinstance(named, list) else [named]
    if names and isinstance(names[0], str) and host.notes.path not in names:
        return replace(host, notes=Notes(names[0]))
    return host


def _fit_opencode(root: Path, host: Host) -> Host:
    """OpenCode reads CLAUDE.md only while there is no AGENTS.md."""
    (server,) = host.servers
    is_plain = (root / server.path).exists() or not (root / "opencode.jsonc").exists()
    if not is_plain and isinstance(server, JsonServer):
        host = replace(host, servers=(replace(server, path="opencode.jsonc"),))
    if (root / _AGENTS.path).exists():
        return replace(host, hidden_notes=(_CLAUDE_AFTER_AGENTS,))
    return replace(host, notes=_CLAUDE) if (root / _CLAUDE.path).exists() else host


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
                and any(s.is_in(File.read(notes.root, s.path).text) for s in host.servers)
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
