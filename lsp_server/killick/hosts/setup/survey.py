"""What the files already in a project mean for a host.

One that cannot be read is passed over here, and reported by whoever has to edit it.
"""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from killick.base.errors import KillickError
from killick.hosts.setup.catalog import HOSTS, Host
from killick.hosts.setup.files import File
from killick.hosts.setup.formats.jsonc import JsonDocument
from killick.hosts.setup.formats.lines import MalformedError
from killick.hosts.setup.parts import Part
from killick.hosts.setup.parts.hooks import Hooks

_IMPORTS_AGENTS_FILE = re.compile(r"^@(?:\./)?AGENTS\.md\s*$", re.MULTILINE)


def host_in(root: Path, name: str) -> Host:
    """A host's parts, fitted to what the project already has."""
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
