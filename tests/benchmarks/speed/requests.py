"""How soon the server answers: `initialize`, hover and code actions."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import cycle, product
from pathlib import Path
from statistics import median

from . import projects, server
from .claims import Note
from .measure import KILLICK, Figure, duration, p95, ratio

_EMPTY = [
    sys.executable,
    "-c",
    "from pygls.lsp.server import LanguageServer; LanguageServer('empty', '1').start_io()",
]
_STARTS, _ROUNDS = 9, 3
_PAUSE_SECONDS = 0.05
_LONGEST_SCAN_SECONDS = 300


def initialize(sizes: Sequence[int]) -> Iterator[Figure]:
    root = projects.project(max(sizes))
    pairs = [(_start(root, KILLICK), _start(root, _EMPTY)) for _ in range(_STARTS)]
    ours, empty = map(median, zip(*pairs, strict=True))
    work = "`initialize`, from the start of the process, against an empty pygls server"
    yield Figure(work, ratio(ours, empty))


def hover(sizes: Sequence[int]) -> Iterator[Figure]:
    times = dict(zip(sizes, latencies(list(map(projects.project, sizes))), strict=True))
    few, many = min(sizes), max(sizes)
    for name in times[few]:
        for size in sizes:
            slow, usual = p95(times[size][name]), median(times[size][name])
            measured = f"p95 {duration(slow)}; median {duration(usual)}"
            yield Figure(f"{name}, {size:,} memories", measured)
        if few != many:
            large, small = median(times[many][name]), median(times[few][name])
            work = f"{name}, {many:,} memories against {few:,}"
            yield Figure(work, ratio(large, small))


def scan(sizes: Sequence[int]) -> Iterator[Figure]:
    size = max(sizes)
    with server.started(projects.project(size)) as editor:
        started, waits = time.perf_counter(), []
        for note in cycle(_spots()):
            if note.path not in editor.texts:
                editor.open(note.path)
            waits += [_answered(editor.hover_on(note)), _answered(editor.actions_on(note))]
            if (seconds := time.perf_counter() - started) > _LONGEST_SCAN_SECONDS:
                raise SystemExit("the scan has not ended")
            if editor.sent("killick/didChangeMemories") and not _is_scanning(editor):
                break
            time.sleep(_PAUSE_SECONDS)
    first, *later = waits
    measured = (
        f"{len(waits)} answers in a scan of {duration(seconds)}: "
        f"the first after {duration(first)}, "
        f"then median {duration(median(later))}, longest {duration(max(later))}"
    )
    work = f"Hover and code actions during the first scan, {size:,} memories"
    yield Figure(work, measured)


def latencies(roots: Sequence[Path]) -> list[dict[str, list[float]]]:
    """On the same declarations, asked of each project in turn so that all meet the same load."""
    asks = {"Hover": server.Server.hover_on, "Code actions": server.Server.actions_on}
    times: list[dict[str, list[float]]] = [{name: [] for name in asks} for _ in roots]
    with ExitStack() as stack:
        editors = [stack.enter_context(server.ready(root)) for root in roots]
        for editor in editors:
            for path in {note.path for note in _spots()}:
                editor.open(path)
            editor.rest()
        for name, note in product(asks, _spots() * _ROUNDS):
            for editor, its in zip(editors, times, strict=True):
                its[name].append(_answered(asks[name](editor, note)))
    return times


def _spots() -> list[Note]:
    return [note for note in projects.notes(100) if note.anchor.startswith("symbol:")]


def _answered(result: tuple[float, object]) -> float:
    if not result[1]:
        raise SystemExit("the server had nothing to say about a declaration with a memory")
    return result[0]


def _is_scanning(editor: server.Server) -> bool:
    ends = [each for each in editor.sent("$/progress") if each["value"]["kind"] == "end"]
    return len(editor.sent("window/workDoneProgress/create")) > len(ends)


def _start(root: Path, command: list[str]) -> float:
    started = time.perf_counter()
    with server.started(root, command):
        return time.perf_counter() - started
