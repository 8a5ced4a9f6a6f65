"""The user's files: read without losing a byte, and written all together or not at all."""

import codecs
import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from killick.base.atomic import replace_file
from killick.base.errors import KillickError
from killick.hosts.setup.formats.lines import MalformedError
from killick.userdata.folders import cache_folder

_ENCODINGS = {
    codecs.BOM_UTF8: ("utf-8", "surrogateescape"),
    codecs.BOM_UTF16_LE: ("utf-16-le", "surrogatepass"),
    codecs.BOM_UTF16_BE: ("utf-16-be", "surrogatepass"),
    # Bytes of an older encoding pass through as they are.
    b"": ("utf-8", "surrogateescape"),
}


@dataclass(frozen=True)
class File:
    root: Path
    path: str
    """From the root, with links followed."""
    data: bytes | None
    """None if there is no such file."""

    @classmethod
    def read(cls, root: Path, path: str) -> Self:
        target = Path(os.path.realpath(root / path))
        if not target.is_relative_to(root) or ".git" in target.relative_to(root).parts:
            raise KillickError(f"{path} is behind a link that leads out of the project")
        try:
            if target.exists() and not target.is_file():
                raise KillickError(f"{path} is not a regular file")
            data = target.read_bytes()
        except FileNotFoundError:
            data = None
        except OSError as error:
            raise KillickError(f"cannot read {path}: {error.strerror}") from error
        return cls(root, target.relative_to(root).as_posix(), data)

    @property
    def text(self) -> str:
        mark = self.byte_order_mark
        with suppress(UnicodeDecodeError):
            if "\0" not in (text := (self.data or b"")[len(mark) :].decode(*_ENCODINGS[mark])):
                return text
        raise KillickError(f"{self.path} is not text; save it as UTF-8")

    def with_text(self, text: str) -> "File":
        """In the same encoding. With no text left, there is no file."""
        if text == self.text:
            return self
        mark = self.byte_order_mark
        return File(self.root, self.path, mark + text.encode(*_ENCODINGS[mark]) if text else None)

    @contextmanager
    def named_in_errors(self) -> Iterator[None]:
        try:
            yield
        except MalformedError as error:
            raise KillickError(f"{self.path}:{error.line}: {error}") from error

    def save(self) -> None:
        target = self.root / self.path
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(0, "the file is read-only")
        if self.data is None:
            target.unlink(missing_ok=True)
            self._remove_empty_folders()
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            replace_file(target, self.data)

    @property
    def byte_order_mark(self) -> bytes:
        return next(mark for mark in _ENCODINGS if (self.data or b"").startswith(mark))

    def _remove_empty_folders(self) -> None:
        with suppress(OSError):
            for folder in Path(self.path).parents[:-1]:
                (self.root / folder).rmdir()


def save_all(versions: Sequence[tuple[File, File]]) -> None:
    """Save the second of each pair. If one fails, the first ones come back."""
    for count, (_, new) in enumerate(versions):
        try:
            new.save()
        except OSError as error:
            for old, _ in reversed(versions[:count]):
                old.save()
            raise KillickError(f"cannot write {new.path}: {error.strerror}") from error


def keep_original(original: File, edited: File) -> None:
    """For a file that removing killick's entries would not restore, as with an empty `"hooks": {}`.

    It is kept in the user's cache under the new content, so it no longer applies after an edit.
    Without it, a removal is still right, if not to the byte.
    """
    with suppress(OSError):
        _original_path(edited).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        _original_path(edited).write_bytes(original.data or b"")


def forget_original(edited: File) -> None:
    with suppress(OSError):
        _original_path(edited).unlink()


def original_of(edited: File) -> File:
    """The file itself, if none is kept."""
    try:
        return replace(edited, data=_original_path(edited).read_bytes())
    except OSError:
        return edited


def _original_path(edited: File) -> Path:
    digest = hashlib.sha256(os.fsencode(edited.path) + b"\0" + (edited.data or b""))
    return cache_folder(edited.root) / "originals" / digest.hexdigest()[:32]
