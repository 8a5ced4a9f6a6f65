"""Telling what a file or a folder is, and reading it as that."""

import os
from collections.abc import Iterator
from pathlib import Path

from killick.base.encoding import decode
from killick.base.errors import KillickError
from killick.code.disk import is_project_code
from killick.code.view import View
from killick.evidence.privacy import is_private
from killick.importing.candidates import Candidate, Entry, Fault, File, Omission
from killick.importing.discovery import CONVERSATIONS, DATABASE, MEMORIES, written_notes
from killick.importing.readers import (
    adr,
    aelfrice,
    claude_code,
    claude_memories,
    conversations,
    dialeto,
    facts,
    markdown,
)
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
    named = Path(os.path.normpath(places[0].absolute()))
    if named.is_relative_to(view.root) and not source.is_relative_to(view.root):
        return [Fault(name, "this link leads out of the project; name its target if you mean it")]
    if not (paths := _files_in(view, source) if source.is_dir() else [source]):
        return [Fault(name, "this folder holds nothing to import; see `killick import --help`")]
    checker, entries = Checker(view), list[Entry]()
    means_ignored = _is_ignored(view, named if named.is_relative_to(view.root) else source)
    for path in paths:
        is_in_project = path.is_relative_to(view.root)
        label = path.relative_to(view.root if is_in_project else source.parent).as_posix()
        if path.is_symlink():
            entries.append(Omission(label, "it is a link; name its target if you mean it"))
            continue
        file = File(path, label, is_in_project, is_in_project and is_private(view, label))
        found = list(_entries_of(file, checker))
        if file.is_ignored and not (means_ignored or _are_personal(found)):
            found = [Omission(label, "git ignores it; name it if its notes may be shared")]
        entries += found
    return entries


def _is_ignored(view: View, path: Path) -> bool:
    """The path itself: whoever names a link or a folder may not know what it leads to."""
    if view.root not in path.parents:
        return False
    return view.disk.is_private(path.relative_to(view.root).as_posix() + "/" * path.is_dir())


def _are_personal(entries: list[Entry]) -> bool:
    return {each.is_personal for each in entries if isinstance(each, Candidate)} == {True}


def _entries_of(file: File, checker: Checker) -> Iterator[Entry]:
    try:
        yield from _read_file(file, checker)
    except KillickError as error:
        yield Fault(file.name, str(error))
    except OSError as error:
        yield Fault(file.name, f"this cannot be read ({error.strerror})")


def _files_in(view: View, folder: Path) -> list[Path]:
    if folder == view.root:
        places = {folder / path: (folder / path).resolve() for path in written_notes(view)}
        return [real if real.is_relative_to(folder) else path for path, real in places.items()]
    exported = [folder / name for name in (DATABASE, CONVERSATIONS, MEMORIES)]
    if found := [path for path in exported if path.is_file()]:
        more = folder / "memories"
        return found + ([] if more.is_symlink() else sorted(more.glob("*.json")))
    notes = [] if (folder / "notes").is_symlink() else _texts_below(folder / "notes")
    return notes if any(map(_is_dialeto_note, notes)) else _texts_below(folder)


def _texts_below(top: Path) -> list[Path]:
    """With each folder that cannot be listed, so that it is named."""
    found: list[Path] = []

    def note_failure(error: OSError) -> None:
        if isinstance(error, PermissionError):
            found.append(Path(error.filename))

    for folder, folders, names in os.walk(top, onerror=note_failure):
        folders[:] = sorted(filter(is_project_code, folders))
        paths = (Path(folder, name) for name in sorted(names))
        found += (p for p in paths if is_markdown(p.name) or is_instruction_file(p.as_posix()))
    return found


def _is_dialeto_note(path: Path) -> bool:
    try:
        return dialeto.is_note(File(path, path.name, is_in_project=False))
    except (KillickError, OSError):
        return False


def _read_file(file: File, checker: Checker) -> Iterator[Entry]:
    if file.path.is_dir():
        raise KillickError("this folder cannot be listed")
    if not file.path.is_file():
        raise KillickError("this is not a regular file")
    if is_instruction_file(file.name):
        return markdown.read(file, checker)
    if is_markdown(file.name):
        if dialeto.is_note(file):
            return dialeto.read(file)
        if file.path.name == claude_code.INDEX:
            return claude_code.read_index(file, checker)
        if claude_code.is_note(file):
            return claude_code.read(file, checker)
        return adr.read(file) if adr.is_record(file) else markdown.read(file, checker)
    with file.path.open("rb") as stream:
        sample = stream.read(_SAMPLE_BYTES)
    if sample.startswith(_SQLITE):
        return aelfrice.read(file)
    if sample.startswith(_ZIP):
        raise KillickError(f"unpack this archive first, and import its {CONVERSATIONS}")
    opening = decode(sample)
    if file.path.name == CONVERSATIONS or '"chat_messages"' in opening:
        return conversations.read(file)
    if any(f'"{key}"' in opening for key in claude_memories.KEYS):
        return claude_memories.read(file)
    if file.path.suffix.lower() in (".jsonl", ".ndjson", ".json") or '"entity' in opening:
        return facts.read(file)
    raise KillickError("this is not Markdown, an aelfrice database, facts or a claude.ai export")
