"""Which files would change, and how. Nothing is written until every file has been understood."""

import difflib
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from killick.base.errors import KillickError
from killick.hosts.setup.catalog import Host
from killick.hosts.setup.files import File, forget_original, keep_original, original_of, save_all
from killick.hosts.setup.fitting import objection, personal_remarks, sharer_of
from killick.hosts.setup.parts import Notes, Part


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
        for part in host.parts:
            if reason := objection(host, part, file := self._read(part.path)):
                self._remark(file, reason)
        self.remarks += personal_remarks(self.root, host)
        if not shutil.which("killick"):
            self.remarks.append(f"killick is not on PATH, where {host.title} will look for it")

    def disconnect(self, host: Host) -> None:
        for notes in host.hidden_notes:
            with suppress(KillickError):  # A file that the host does not read is no obstacle.
                self._remove(notes, host)
        # Backwards, since two parts may be in one file.
        for part in reversed(host.parts):
            self._remove(part, host)

    def apply(self) -> None:
        save_all([(each.old, each.new) for each in self.changes])
        for each in self.changes:
            part, old, new = each.part, each.old, each.new
            is_renewal = part.is_outdated(old.text) and part.is_in(new.text)
            original = original_of(old) if is_renewal else old
            # After another part's addition to the same file, that part still needs its copy.
            if part.is_in(old.text):
                forget_original(old)
            is_addition = part.is_in(new.text) and (original != old or not part.is_in(old.text))
            if is_addition and new.with_text(part.remove(new.text)) != original:
                keep_original(original, new)

    def _remove(self, part: Part, host: Host) -> None:
        old = self._read(part.path)
        with old.named_in_errors():
            is_notes = isinstance(part, Notes) and part.is_in(old.text)
            if is_notes and (sharer := sharer_of(old, host)):
                self._remark(old, f"the notes stay, since {sharer.title} reads them too")
                return
            original = original_of(old)
            new = original.with_text(part.remove(original.text))
            if part.is_in(new.text):
                self._remark(new, "a killick entry that setup did not write is left as it is")
        self._record(part, old, new)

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
