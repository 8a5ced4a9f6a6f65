"""Whether anything grows faster than its job: ten times the memories, or 57 times the files."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from . import commands, hook, projects, requests, server
from .measure import Figure, ratio, typical

_ALLOWANCE = 1.2


def memories() -> Iterator[Figure]:
    yield from _growth("100,000 memories against 10,000", 10, _times(100_000), _times(10_000))


def files() -> Iterator[Figure]:
    usual = len(list(projects.sources().rglob("*.py")))
    work = f"{projects.WIDE_FILES:,} files against {usual}, 100 memories"
    wide, narrow = _times(100, is_wide=True), _times(100)
    yield from _growth(work, projects.WIDE_FILES / usual, wide, narrow)


def _growth(
    work: str, factor: float, large: dict[str, float], small: dict[str, float]
) -> Iterator[Figure]:
    most = _ALLOWANCE * factor
    for name in large:
        is_met = large[name] <= most * small[name]
        yield Figure(f"{work}: {name}", f"≤ {most:.0f}x", ratio(large[name], small[name]), is_met)


def _times(size: int, is_wide: bool = False) -> dict[str, float]:
    times = {"`remember -`": projects.build(size, is_wide).seconds}
    with projects.copy_of(projects.project(size, is_wide)) as root:
        cold, warm = commands.cold_and_warm(root)
        first, *later = (hook.answer(root, event) for event in hook.events(root))
        times |= {"cold `verify`": cold.seconds, "warm `verify`": warm.seconds}
        times |= {"the first hook": first.seconds, "a later hook": typical(later).seconds}
        times["hover"] = median(requests.latencies(root)["Hover"])
        times |= _server_times(root)
        one_more = projects.notes(size + 1)[-1:]
        times["one more memory"] = projects.remember(root, one_more).seconds
    return times


def _server_times(root: Path) -> dict[str, float]:
    note = next(each for each in projects.notes(100) if each.anchor.startswith("symbol:"))
    leaf = note.name.rpartition(".")[2]
    with server.ready(root) as editor:
        start = editor.cpu_seconds
        editor.open(note.path)
        editor.rest()
        started = time.perf_counter()
        editor.replace(note.path, f"def {leaf}(", f"def {leaf}_anew(")
        editor.request("killick/memories", editor.document(note.path)["textDocument"])
        return {"the server's start, CPU": start, "a rename": time.perf_counter() - started}
