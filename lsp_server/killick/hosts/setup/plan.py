"""Which files would change, and how. Nothing is written until every file has been understood."""

import difflib
import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from killick.errors import KillickError
from killick.hosts.setup import originals
from killick.hosts.setup.catalog import HOSTS, Host
from killick.hosts.setup.files import File, save_all
from killick.hosts.setup.formats.lines import MalformedError
from killick.hosts.setup.parts import Part
from killick.hosts.setup.parts.hooks import Hooks

_IMPORTS_AGENTS_FILE = re.compile(r"^@(?:\./)?AGENTS\.md\s*$", re.MULTILINE)


@dataclass(frozen=True)
class Change:
    part: Part
    old: File
    new: File

    @property
    def action(self) -> str:
        return "create" if self.old.data is None else "delete" if self.new.data is None else "edit"

    @property
    def diff(self) -> str:
        old, new, path = self.old.text.splitlines(), self.new.text.splitlines(), self.new.path
        return "\n".join(difflib.unified_diff(old, new, path, path, n=1, lineterm=""))


@dataclass
class Plan:
    root: Path
    changes: list[Change] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.root == Path.home().resolve():
            raise KillickError("settings in your home folder apply everywhere; set up a project")

    def add(self, parts: Iterable[Part]) -> None:
        for part in parts:
            old = self._read(part.path)
            with old.named_in_errors():
                new = old.with_text(part.add(old.text))
                self._remark(old, *part.remarks(old.text))
            self._record(part, old, new)

    def connect(self, host: Host) -> None:
        self.add(host.parts)
        self.remarks += personal_remarks(self.root, host)
        if not shutil.which("killick"):
            self.remarks.append(f"killick is not on PATH, where {host.title} will look for it")

    def disconnect(self, host: Host) -> None:
        for part in host.parts:
            old = self._read(part.path)
            with old.named_in_errors():
                if part is host.notes and part.is_in(old.text) and (sharer := _sharer(old, host)):
                    self._remark(old, f"the notes stay, since {sharer.title} reads them too")
                    continue
                original = originals.original_of(old)
                new = original.with_text(part.remove(original.text))
                if part.is_in(new.text):
                    self._remark(new, "a killick entry that setup did not write is left as it is")
            self._record(part, old, new)

    def apply(self) -> None:
        save_all([(each.old, each.new) for each in self.changes])
        for each in self.changes:
            originals.forget(each.old)
            is_addition = each.part.is_in(each.new.text) and not each.part.is_in(each.old.text)
            if is_addition and each.new.with_text(each.part.remove(each.new.text)) != each.old:
                originals.keep(each.old, each.new)

    def _read(self, path: str) -> File:
        """As planned so far, since two names may be links to one file."""
        file = File.read(self.root, path)
        return next((c.new for c in reversed(self.changes) if c.new.path == file.path), file)

    def _record(self, part: Part, old: File, new: File) -> None:
        if new != old:
            self.changes.append(Change(part, old, new))

    def _remark(self, file: File, *remarks: str) -> None:
        lines = (f"{file.path}: {each}" for each in remarks)
        self.remarks += [each for each in lines if each not in self.remarks]


def host_in(root: Path, name: str) -> Host:
    """A host's parts, fitted to what the project already has."""
    host = HOSTS[name]
    # Beside a `.killick` store, Aletheia's hook serves memories that killick does not read.
    if (root / ".aletheia").is_dir() and not (root / ".killick").is_dir():
        host = replace(host, hooks=replace(host.hooks, replaces_aletheia=True))
    # A file that cannot be read is reported by whoever needs it.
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


def _sharer(notes: File, leaving: Host) -> Host | None:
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
