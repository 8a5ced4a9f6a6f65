"""Python's collector, which would walk every module and every memory in the middle of a key."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading_modules() -> Iterator[None]:
    """Nearly all that an import makes stays for good, so it is never looked at."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def set_aside() -> None:
    """Collect once, and leave whatever is alive now out of all collections until the next call."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()
    # The collector waits for growth in proportion to what it saw last, which must be nothing.
    gc.collect()
