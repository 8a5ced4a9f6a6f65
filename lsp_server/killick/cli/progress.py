"""A progress bar on standard error, for work that turns out to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from killick.cli.output import is_colourful

_PATIENCE_SECONDS = 0.5

Advance = Callable[[int, int], None]


@contextmanager
def progress_bar(label: str) -> Iterator[Advance | None]:
    """Gives what to call with the steps done and the steps in all, or None off a terminal."""
    if not (is_colourful() and sys.stderr.isatty()):
        yield None
        return
    due = time.monotonic() + _PATIENCE_SECONDS
    draw: Advance | None = None

    def advance(done: int, total: int) -> None:
        nonlocal draw
        if draw is None and time.monotonic() >= due:
            draw = on_screen.enter_context(_bar(label))
        if draw:
            draw(done, total)

    with ExitStack() as on_screen:
        yield advance


@contextmanager
def _bar(label: str) -> Iterator[Advance]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    columns = label, BarColumn(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
