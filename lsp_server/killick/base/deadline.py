"""A limit on the time that an answer may take. Long work looks at it between its steps."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# The limit is on work, so that a busy machine makes an answer late rather than empty.
_MOST_SLOWDOWN = 3
_LIMITS: ContextVar[tuple[float, float] | None] = ContextVar("limits", default=None)


class OutOfTimeError(Exception):
    pass


@contextmanager
def within(seconds: float | None) -> Iterator[None]:
    """None lifts the limit."""
    limits = seconds and (time.thread_time() + seconds, time.monotonic() + _MOST_SLOWDOWN * seconds)
    token = _LIMITS.set(limits or None)
    try:
        yield
    finally:
        _LIMITS.reset(token)


def has_passed() -> bool:
    limits = _LIMITS.get()
    return limits is not None and (time.thread_time() > limits[0] or time.monotonic() > limits[1])


def check() -> None:
    if has_passed():
        raise OutOfTimeError
