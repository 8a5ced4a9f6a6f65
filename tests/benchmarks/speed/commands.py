"""`verify` and `remember -`, each as a whole process."""

import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from . import parse, projects
from .measure import KILLICK, Figure, Run, run, run_ratio, typical

_ROUNDS = 3


def verify(sizes: Sequence[int]) -> Iterator[Figure]:
    size = max(sizes)
    root, anchored = projects.project(size), sorted({note.path for note in projects.notes(size)})
    parser = [sys.executable, "-P", parse.__file__]
    rounds = [
        (run(parser, root, "\n".join(anchored)), *cold_and_warm(root)) for _ in range(_ROUNDS)
    ]
    parsing, cold, warm = map(typical, zip(*rounds, strict=True))
    for name, ours in (("cold", cold), ("warm", warm)):
        work = f"`verify`, {size:,} memories, {name}, against parsing the {len(anchored)} files"
        yield Figure(work, run_ratio(ours, parsing))


def cold_and_warm(root: Path) -> tuple[Run, Run]:
    """With no cache, then with the one that this left."""
    with tempfile.TemporaryDirectory() as home:
        cold = run([*KILLICK, "verify"], root, KILLICK_HOME=home)
        return cold, run([*KILLICK, "verify"], root, KILLICK_HOME=home)


def remember(sizes: Sequence[int]) -> Iterator[Figure]:
    size = max(sizes)
    few, many = projects.build(size // 10), projects.build(size)
    work = f"`remember -`, {size:,} lines against {size // 10:,}"
    measured = f"{run_ratio(many, few)}; {many.megabytes:.0f} MB"
    yield Figure(work, measured)


def save(sizes: Sequence[int]) -> Iterator[Figure]:
    few, many = (_one_more(size) for size in (max(sizes) // 10, max(sizes)))
    work = f"Saving one memory, among {max(sizes):,} against {max(sizes) // 10:,}"
    yield Figure(work, run_ratio(many, few))


def _one_more(size: int) -> Run:
    """The same notes at each size, after one that builds the index."""
    notes = [each._replace(claim=f"Note well: {each.claim}") for each in projects.notes(100)]
    unused = [each for each in notes if each.anchor.startswith("symbol:")][: _ROUNDS + 1]
    with projects.copy_of(projects.project(size)) as root:
        saves = (["remember", each.claim, "--anchor", each.anchor, "--force"] for each in unused)
        return typical([run([*KILLICK, *each], root) for each in saves][1:])
