"""What a change did to the project's memories."""

from dataclasses import dataclass
from typing import Literal

from killick.evidence.verdicts import Verdict
from killick.memory.record import Memory, SealedBy

Fate = Literal[
    "reworded", "weakened", "superseded", "retracted", "archived", "deleted", "purged", "unreadable"
]


@dataclass(frozen=True)
class Reseal:
    verdict: Verdict
    by: tuple[SealedBy, ...]
    """Oldest first."""
    over: Verdict
    """What it would be without the new seals. Its `changes` are what they vouch for."""


@dataclass(frozen=True)
class Revision:
    """A memory that was active before the change, and has gone or is another now."""

    was: Memory
    fate: Fate
    now: Verdict | None = None
    """Its successor, or itself if it is still active."""
    losses: tuple[str, ...] = ()
    """How that one is weaker."""
    reason: str = ""
    by: str = ""
    """The person who did it, where the store has a record of that."""
    agent: str = ""
    """The agent that wrote its successor, if one did."""
    lacks_a_person: bool = False
    """A person had decided it, and nothing shows that a person undid it."""


@dataclass(frozen=True)
class Account:
    overruled: tuple[Revision, ...] = ()
    """Rules, decisions and locked memories. They are not repeated in `amended` or `retired`."""
    broken: tuple[Verdict, ...] = ()
    doubted: tuple[Verdict, ...] = ()
    moved: tuple[Verdict, ...] = ()
    resealed: tuple[Reseal, ...] = ()
    amended: tuple[Revision, ...] = ()
    added: tuple[Verdict, ...] = ()
    """New or restored. A successor stands with the memory that it replaced."""
    retired: tuple[Revision, ...] = ()
