"""Everything killick refuses, each with one sentence that names the cause."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class KillickError(Exception):
    """A request that cannot be carried out. The message is meant for the user."""


class NoStoreError(KillickError):
    """The folder belongs to no project."""


class NotFoundError(KillickError):
    """An id names no memory, or several."""


class ContradictionError(KillickError):
    """The code says otherwise than a claim."""


class ConflictError(KillickError):
    """A claim duplicates or contradicts the memories in `conflicts`."""

    def __init__(self, message: str, conflicts: Iterable[str]) -> None:
        super().__init__(message)
        self.conflicts = tuple(conflicts)


@contextmanager
def explained(what: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise KillickError(f"{what}: {error.strerror or error}") from error
