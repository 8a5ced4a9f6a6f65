"""`verify` and `remember -`, each as a whole process."""

import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

from . import parse, projects
from .measure import KILLICK, Figure, Run, ratio, run, run_ratio, typical

_ROUNDS = 3


def verify(sizes: Sequence[int]) -> Iterator[Figure]:
    size = max(sizes)
    root, anchored = projects.project(size), sorted({note.path for note in projects.notes(size)})
    parser = [sys.executable, "-P", parse.__file__]
    rounds = [
        (run(parser, root, "\n".join(anchored)), *cold_and_warm(root)) for _ in range(_ROUNDS)
    ]
    parsing, cold, warm = map(typical, zip(*rounds, strict=True))
    bare = median(float(each[0].output) for each in rounds)
    for name, ours, most in (("cold", cold, 6), ("warm", warm, 1)):
        work = f"`verify`, {size:,} memories, {name}"
        bar = f"≤ {most}x a process that parses the {len(anchored)} anchored files"
        yield Figure(work, bar, run_ratio(ours, parsing), ours.seconds <= most * parsing.seconds)
        bar = f"≤ {most}x the same without its start"
        yield Figure(work, bar, ratio(ours.seconds, bare), ours.seconds <= most * bare)


def cold_and_warm(root: Path) -> tuple[Run, Run]:
    """With no cache, then with the one that this left."""
    with tempfile.TemporaryDirectory() as home:
        cold = run([*KILLICK, "verify"], root, KILLICK_HOME=home)
        return cold, run([*KILLICK, "verify"], root, KILLICK_HOME=home)


def remember(sizes: Sequence[int]) -> Iterator[Figure]:
    size = max(sizes)
    few, many = projects.build(size // 10), projects.build(size)
    work, bar = f"`remember -`, {size:,} lines", f"≤ 12x the time for {size // 10:,}"
    measured = f"{run_ratio(many, few)}; {many.megabytes:.0f} MB"
    yield Figure(work, bar, measured, many.seconds <= 12 * few.seconds)
