"""How the work grows: ten times the memories, or 57 times the files."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

from . import commands, hook, projects, requests, server
from .measure import Figure, Run, ratio, run_ratio, typical


class _Size(NamedTuple):
    memories: int
    is_wide: bool = False


def memories() -> Iterator[Figure]:
    yield from _growth("100,000 memories against 10,000", _Size(100_000), _Size(10_000))


def files() -> Iterator[Figure]:
    usual = len(list(projects.sources().rglob("*.py")))
    work = f"{projects.WIDE_FILES:,} files against {usual}, 100 memories"
    yield from _growth(work, _Size(100, is_wide=True), _Size(100))


def _growth(work: str, large: _Size, small: _Size) -> Iterator[Figure]:
    def compared(name: str, one: Run, other: Run) -> Figure:
        times = run_ratio(one, other) if other.cpu_seconds else ratio(one.seconds, other.seconds)
        sizes = f"; {one.megabytes:,.0f} MB / {other.megabytes:,.0f} MB" if one.megabytes else ""
        return Figure(f"{work}: {name}", times + sizes)

    if projects.is_built(*large):
        yield Figure(f"{work}: `remember -`", "timed only when the project is built")
    else:
        yield compared("`remember -`", projects.build(*large), projects.build(*small))
    # Each pair is measured in turn, so that both meet much the same load.
    for (name, one), (_, other) in zip(_runs(large), _runs(small), strict=True):
        yield compared(name, one, other)


def _runs(size: _Size) -> Iterator[tuple[str, Run]]:
    with projects.copy_of(projects.project(*size)) as root:
        yield from zip(
            ("cold `verify`", "warm `verify`"), commands.cold_and_warm(root), strict=True
        )
        first, *later = (hook.answer(root, event) for event in hook.events(root))
        yield "the first hook", first
        yield "a later hook", typical(later)
        yield "hover", Run(median(requests.latencies([root])[0]["Hover"]), 0, 0, "")
        yield from _server_runs(root)
        yield "one more memory", projects.remember(root, projects.notes(size.memories + 1)[-1:])


def _server_runs(root: Path) -> list[tuple[str, Run]]:
    note = next(each for each in projects.notes(100) if each.anchor.startswith("symbol:"))
    leaf = note.name.rpartition(".")[2]
    with server.ready(root) as editor:
        start = Run(editor.cpu_seconds, 0, editor.megabytes, "")
        editor.open(note.path)
        editor.rest()
        started = time.perf_counter()
        editor.replace(note.path, f"def {leaf}(", f"def {leaf}_anew(")
        editor.request("killick/memories", editor.document(note.path)["textDocument"])
        rename = Run(time.perf_counter() - started, 0, editor.megabytes, "")
    return [("the server's start, CPU", start), ("a rename", rename)]
