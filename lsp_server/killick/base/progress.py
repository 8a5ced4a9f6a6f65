"""Telling a caller how far long work has come."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Progress = Callable[[int, int], None] | None
"""Called with the steps done and the steps in all. Each stage of the work counts from the start."""
_Step = TypeVar("_Step")


def tracked(steps: Sequence[_Step], progress: Progress) -> Iterator[_Step]:
    for done, step in enumerate(steps, start=1):
        yield step
        if progress:
            progress(done, len(steps))
