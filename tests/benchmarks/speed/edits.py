"""From a key to its diagnostic, in a file of real code with as many memories as its neighbours."""

import ast
import time
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from pathlib import Path
from statistics import median
from typing import NamedTuple

from . import projects, server
from .claims import Note, declarations_in, notes_on
from .measure import Figure, duration

_LENGTHS = (1_000, 10_000)
_KEYS = 30
_FIRST_VALUE = 100


class _Page(NamedTuple):
    path: str
    memories: int
    value_at: int
    """The offset of a default value, near the middle, that a memory is about."""


def figures(sizes: Sequence[int]) -> Iterator[Figure]:
    for size in [each for each in sizes if each >= 1_000] or sizes:
        with projects.copy_of(projects.project(size)) as root:
            pages = {lines: _add_page(root, lines, size) for lines in _LENGTHS}
            projects.settle()
            with server.ready(root) as editor:
                for lines, page in pages.items():
                    work = f"Edit in {lines:,} lines with {page.memories} of {size:,} memories"
                    yield from _typing(editor, page, work)


def _typing(editor: server.Server, page: _Page, work: str) -> Iterator[Figure]:
    editor.open(page.path)
    editor.rest()
    new = _delay(editor, page, "None", _FIRST_VALUE)
    editor.rest()
    # A digit longer and shorter in turn, since a key shifts all that comes after it.
    values = [(_FIRST_VALUE + key) * 10 ** (key % 2) for key in range(_KEYS + 1)]
    delays = [_delay(editor, page, old, value) for old, value in pairwise(values)]
    delays.append(_delay(editor, page, values[-1], "None"))
    measured = f"{duration(max(delays))} at most; median {duration(median(delays))}"
    yield Figure(f"{work}: a warning changes or goes", measured)
    yield Figure(f"{work}: a new one on that line", duration(new))


def _delay(editor: server.Server, page: _Page, old: object, new: object) -> float:
    def is_shown() -> bool:
        warnings = [each for each in editor.diagnostics(page.path) if each["code"] == "pin-lost"]
        if new == "None":
            return not warnings
        return any(f"now {new}" in each["message"] for each in warnings)

    started = time.perf_counter()
    editor.splice(page.path, page.value_at, page.value_at + len(str(old)), str(new))
    editor.wait(is_shown)
    return time.perf_counter() - started


def _add_page(root: Path, lines: int, size: int) -> _Page:
    file = root / (path := f"django/page{lines}.py")
    file.write_text(text := _page(lines), "utf-8")
    declarations = declarations_in(root, [file])
    total = sum(each.read_bytes().count(b"\n") for each in projects.sources().rglob("*.py"))
    drawn = islice(notes_on(root, declarations), size * lines // total)
    # Prefixed, since the originals are in the store.
    notes = [each._replace(claim=f"On page {path}: {each.claim}") for each in drawn]
    rows = text.split("\n")
    place, name = min(
        (
            (each.place, fact.token)
            for each in declarations
            for fact in each.facts
            if fact.kind == "default"
            and f"{fact.token}=None" in rows[each.place.declaring_line - 1]
        ),
        key=lambda pair: abs(pair[0].declaring_line - lines // 2),
    )
    claim, line = f"`{place.name}` sets `{name}` to `None` by default", place.declaring_line - 1
    notes.append(Note(claim, f"symbol:{path}::{place.name}", path, place.name, line))
    projects.remember(root, notes)
    projects.commit(root)
    start = text.index(f"{name}=None", len("\n".join(rows[:line])))
    return _Page(path, len(notes), start + len(f"{name}="))


def _page(lines: int) -> str:
    """Django has no file of 10,000 lines, so this joins statements of its models package."""
    page: list[str] = []
    for file in sorted((projects.sources() / "django/db/models").glob("*.py")):
        text, start = file.read_text("utf-8"), 0
        for statement in ast.parse(text).body:
            piece, start = text.split("\n")[start : statement.end_lineno], statement.end_lineno
            page += piece if len(page) + len(piece) <= lines else []
    return "\n".join([*page, ""])
