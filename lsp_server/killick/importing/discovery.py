"""Finding what could be imported, by names alone: no source is opened."""

import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from killick.code import git
from killick.code.view import View
from killick.importing.readers.adr import is_in_folder_of_records
from killick.lint import is_instruction_file
from killick.lint.files import is_markdown

DATABASE, CONVERSATIONS = "memory.db", "conversations.json"
_FACTS = re.compile(r"(?:fact|memor)[^/]*\.(?:jsonl|ndjson)$")
_DIALETO = (".dialeto", "dialeto")


class Find(NamedTuple):
    path: str
    """As `killick import` takes it."""
    kind: str


def discover(view: View) -> list[Find]:
    notes = written_notes(view)
    records = dict.fromkeys(posixpath.dirname(p) for p in notes if not is_instruction_file(p))
    return [
        *(Find(path, "instructions") for path in notes if is_instruction_file(path)),
        *(Find(folder, "decisions") for folder in records),
        *(Find(path, "facts") for path in _paths(view) if _FACTS.search(path)),
        *(Find(p, "conversations") for p in _paths(view) if posixpath.basename(p) == CONVERSATIONS),
        *dict.fromkeys(_other_tools(view.root)),
    ]


def written_notes(view: View) -> list[str]:
    """Instruction files and decision records, each once however many links lead to it."""
    by_place: dict[Path, str] = {}
    paths = filter(_is_written_note, _paths(view))
    for path in sorted(paths, key=lambda path: (view.root / path).is_symlink()):
        place = Path(os.path.realpath(view.root / path))
        if place.is_file() and place.is_relative_to(view.root):
            by_place.setdefault(place, path)
    return sorted(by_place.values())


def _is_written_note(path: str) -> bool:
    is_record = is_markdown(path) and is_in_folder_of_records(PurePosixPath(path))
    return is_record or is_instruction_file(path)


def _paths(view: View) -> list[str]:
    """With what git ignores in the root, where private notes and downloads tend to lie."""
    return sorted({*view.paths(), *(path.name for path in view.root.iterdir())})


def _other_tools(root: Path) -> Iterator[Find]:
    shared, named = git.common_dir(root), os.environ.get("AELFRICE_DB")
    databases = [
        *([Path(named).absolute()] if named else []),
        *([shared / "aelfrice" / DATABASE] if shared else []),
        Path.home() / ".aelfrice" / DATABASE,
    ]
    folders = [*(root / name for name in _DIALETO), Path.home() / _DIALETO[0]]
    yield from (Find(_shown(each, root), "aelfrice") for each in databases if each.is_file())
    yield from (Find(_shown(f, root), "dialeto") for f in folders if (f / "notes").is_dir())


def _shown(path: Path, root: Path) -> str:
    return path.relative_to(root).as_posix() if path.is_relative_to(root) else str(path)
