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
_IMPORTS_AGENTS_FILE = re.compile(r"^@(?:\./)?AGENTS\.md\s*$", re.MULTILINE)


def host_in(root: Path, name: str) -> Host:
    host = HOSTS[name]
    # Beside a `.killick` store, Aletheia's hook serves memories that killick does not read.
    is_aletheias = (root / ".aletheia").is_dir() and not (root / ".killick").is_dir()
    if is_aletheias and isinstance(host.hooks, Hooks):
        host = replace(host, hooks=replace(host.hooks, replaces_aletheia=True))
    fit = {"claude": _fit_claude, "gemini": _fit_gemini, "opencode": _fit_opencode}.get(name)
    with suppress(KillickError, MalformedError):
        return fit(root, host) if fit else host
    return host


def _fit_claude(root: Path, host: Host) -> Host:
    """Claude Code reads AGENTS.md only while there is no CLAUDE.md, or that imports it."""
    text = File.read(root, _CLAUDE.path).text
    is_imported = bool(_IMPORTS_AGENTS_FILE.search(text))
    if is_imported and not _CLAUDE.is_in(text):
        return replace(host, notes=_AGENTS)
    if is_imported or _AGENTS.remove(File.read(root, _AGENTS.path).text).strip():
        return replace(host, notes=replace(_CLAUDE, front_matter="@AGENTS.md\n"))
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
    if (root / _CLAUDE.path).exists() and not (root / _AGENTS.path).exists():
        host = replace(host, notes=_CLAUDE)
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
