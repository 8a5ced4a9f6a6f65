"""What outcomes, the worklist and purge answer with."""

from killick.frozen import Frozen


class Revisal(Frozen):
    """What an outcome asks to be done about one memory."""

    id: str
    move: str | None = None
    """After a correction: `revise` the claim, or `narrow` where it is offered."""
    correction: str | None = None
    """The id of the memory that keeps the user's words."""


class Chore(Frozen):
    """One item of the worklist."""

    kind: str
    ids: tuple[str, ...]
    text: str
    move: str


class Purge(Frozen):
    """What `purge` removed, or would."""

    memories: tuple[str, ...]
    claims: tuple[str, ...]
    log_entries: int
    commits: tuple[str, ...]
    """Those in which git still has the memories' files."""
    applied: bool
