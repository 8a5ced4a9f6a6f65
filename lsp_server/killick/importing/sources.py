"""Telling what a file or a folder is, and reading it as that."""

import os
from collections.abc import Iterator
from pathlib import Path

from killick.base.errors import KillickError
from killick.code.disk import is_project_code
from killick.code.view import View
from killick.importing.candidates import Entry, Fault, File
from killick.importing.discovery import CONVERSATIONS, DATABASE, written_notes
from killick.importing.readers import adr, aelfrice, conversations, dialeto, facts, markdown
from killick.lint import Checker, is_instruction_file
from killick.lint.files import is_markdown

_SQLITE, _ZIP = b"SQLite format 3\0", b"PK\3\4"
_SAMPLE_BYTES = 2**16


def read(view: View, name: str) -> list[Entry]:
    """All that a source holds. Its name counts from here, or else from the project's root."""
    places = [each for each in (Path(name).expanduser(), view.root / name) if each.exists()]
    if not places:
        return [Fault(name, "there is no such file or folder")]
    source = places[0].resolve()
    # A link in a cloned repository could lead to any of the user's files.
    is_named_inside = Path(os.path.normpath(places[0].absolute())).is_relative_to(view.root)
    if is_named_inside and not source.is_relative_to(view.root):
        return [Fault(name, "this link leads out of the project; name its target if you mean it")]
    if not (paths := _files_in(view, source) if source.is_dir() else [source]):
        return [Fault(name, "this folder holds nothing to import; see `killick import --help`")]
    checker, entries = Checker(view), list[Entry]()
    for path in paths:
        is_in_project = path.is_relative_to(view.root)
        label = path.relative_to(view.root if is_in_project else source.parent).as_posix()
        try:
            entries += _read_file(File(path, label, is_in_project), checker)
        except KillickError as error:
            entries.append(Fault(label, str(error)))
        except OSError as error:
            entries.append(Fault(label, f"this cannot be read ({error.strerror})"))
    return entries


def _files_in(view: View, folder: Path) -> list[Path]:
    if folder == view.root:
        return [(view.root / path).resolve() for path in written_notes(view)]
    for name in (DATABASE, CONVERSATIONS):
        if (folder / name).is_file() and not (folder / name).is_symlink():
            return [folder / name]
    notes = [] if (folder / "notes").is_symlink() else list(_markdown_below(folder / "notes"))
    return notes if any(map(_is_dialeto_note, notes)) else list(_markdown_below(folder))


def _markdown_below(top: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(filter(is_project_code, folders))
        paths = (Path(folder, name) for name in sorted(names) if is_markdown(name))
        yield from (path for path in paths if not path.is_symlink())


def _is_dialeto_note(path: Path) -> bool:
    try:
        return dialeto.is_note(File(path, path.name, is_in_project=False))
    except (KillickError, OSError):
        return False


def _read_file(file: File, checker: Checker) -> Iterator[Entry]:
    if not file.path.is_file():
        raise KillickError("this is not a regular file")
    if is_instruction_file(file.name):
        return markdown.read(file, checker)
    if is_markdown(file.name):
        if dialeto.is_note(file):
            return dialeto.read(file)
        return adr.read(file) if adr.is_record(file) else markdown.read(file, checker)
    with file.path.open("rb") as stream:
        sample = stream.read(_SAMPLE_BYTES)
    if sample.startswith(_SQLITE):
        return aelfrice.read(file)
    if sample.startswith(_ZIP):
        raise KillickError(f"unpack this archive first, and import its {CONVERSATIONS}")
    if file.path.name == CONVERSATIONS or b'"chat_messages"' in sample:
        return conversations.read(file)
    if file.path.suffix.lower() in (".jsonl", ".ndjson", ".json") or b'"entity"' in sample:
        return facts.read(file)
    raise KillickError("this is not Markdown, an aelfrice database, facts or a claude.ai export")
