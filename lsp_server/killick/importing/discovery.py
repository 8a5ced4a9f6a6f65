"""Finding what could be imported, by names alone: no source is opened."""

import os
import posixpath
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from killick.base.worktrees import WorkTree
from killick.code import git
from killick.code.view import View
from killick.importing.readers.adr import is_in_folder_of_records
from killick.importing.readers.aelfrice import users_own_database
from killick.lint import is_instruction_file
from killick.lint.files import TOOL_PLACES, is_markdown

DATABASE, CONVERSATIONS, MEMORIES = "memory.db", "conversations.json", "memories.json"
_EXPORTS = {CONVERSATIONS: "conversations", MEMORIES: "memories"}
_FACTS = re.compile(r"(?:fact|memor|iranti)[^/]*\.(?:jsonl|ndjson)$")
_NOTE_FOLDERS = ("memory-bank/", ".claude/memory/")
_NOTE_FOLDER = re.compile(f"(?:^|/)(?:{'|'.join(map(re.escape, _NOTE_FOLDERS))})")
_LONGEST_PROJECT_NAME = 200
_DIALETO = (".dialeto", "dialeto")


class Find(NamedTuple):
    path: str
    """As `killick import` takes it."""
    kind: str


def discover(view: View) -> list[Find]:
    paths, notes = _paths(view), written_notes(view)
    folders = (_NOTE_FOLDER.search(path) for path in paths if is_markdown(path))
    records = dict.fromkeys(posixpath.dirname(p) for p in notes if not is_instruction_file(p))
    return [
        *(Find(path, "instructions") for path in notes if is_instruction_file(path)),
        *(Find(folder, "decisions") for folder in records),
        *dict.fromkeys(Find(each.string[: each.end() - 1], "notes") for each in folders if each),
        *(Find(path, "facts") for path in paths if _FACTS.search(path)),
        *(Find(path, kind) for path in paths if (kind := _EXPORTS.get(posixpath.basename(path)))),
        *dict.fromkeys(_other_tools(view.root)),
    ]


def written_notes(view: View) -> list[str]:
    """Instruction files and decision records, each once however many links lead to it."""
    by_place: dict[Path, str] = {}
    paths = filter(_is_written_note, _paths(view))
    for path in sorted(paths, key=lambda path: (view.root / path).is_symlink()):
        place = Path(os.path.realpath(view.root / path))
        if place.is_file():
            by_place.setdefault(place, path)
    return sorted(by_place.values())


def _is_written_note(path: str) -> bool:
    is_record = is_markdown(path) and is_in_folder_of_records(PurePosixPath(path))
    return is_record or is_instruction_file(path)


def _paths(view: View) -> list[str]:
    """With what git ignores in the root and its tools' folders, where private notes tend to lie."""
    folders = (view.root / each for each in (*TOOL_PLACES, *_NOTE_FOLDERS))
    inside = (path for folder in folders if not folder.is_symlink() for path in folder.glob("*"))
    unlisted = (path.relative_to(view.root).as_posix() for path in (*view.root.iterdir(), *inside))
    return sorted({*view.paths(), *unlisted})


def _other_tools(root: Path) -> Iterator[Find]:
    shared, named = git.common_dir(root), os.environ.get("AELFRICE_DB")
    databases = [
        *([Path(named).absolute()] if named else []),
        *([shared / "aelfrice" / DATABASE] if shared else []),
        Path.home() / ".aelfrice" / DATABASE,
        users_own_database(),
    ]
    folders = [*(root / name for name in _DIALETO), Path.home() / _DIALETO[0]]
    yield from (Find(_shown(each, root), "aelfrice") for each in databases if each.is_file())
    yield from (Find(_shown(f, root), "dialeto") for f in folders if (f / "notes").is_dir())
    yield from (
        Find(str(f), "claude-code") for f in _claude_codes_folders(root) if any(f.glob("*.md"))
    )


def _claude_codes_folders(root: Path) -> list[Path]:
    """Named after the repository's main work tree, with a dash for all but letters and digits."""
    tree = WorkTree.around(root)
    # JavaScript counts a character beyond U+FFFF as two.
    name = re.sub(
        r"[^A-Za-z0-9]",
        lambda other: "--" if other[0] > "\uffff" else "-",
        unicodedata.normalize("NFC", str(tree.main if tree else root)),
    )
    projects = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude") / "projects"
    if len(name) > _LONGEST_PROJECT_NAME:  # It is cut, and a hash is added.
        return sorted(projects.glob(f"{name[:_LONGEST_PROJECT_NAME]}-*/memory"))
    return [projects / name / "memory"]


def _shown(path: Path, root: Path) -> str:
    return path.relative_to(root).as_posix() if path.is_relative_to(root) else str(path)
