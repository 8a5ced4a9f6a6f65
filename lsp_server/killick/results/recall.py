"""What a recall answers with."""

from dataclasses import dataclass

from killick.evidence.verdicts import Verdict


@dataclass(frozen=True)
class Gate:
    """Advice on an action. It grants no permission."""

    verdict: str
    """`allow`, `ask` or `block`."""
    reasons: tuple[str, ...]
    arithmetic: tuple[str, ...]
    """How the action's class of reversibility was arrived at."""


@dataclass(frozen=True)
class Recall:
    memories: tuple[Verdict, ...]
    """Best first."""
    stale: tuple[Verdict, ...] = ()
    """Those that bear on the query, and whose claims are withheld."""
    more: int = 0
    """Memories left out by the limit or the budget."""
    repeated: int = 0
    """Memories left out because the session has had them."""
    unreadable: int = 0
    id: str = ""
    """By which its outcome is reported."""
    gate: Gate | None = None

    @property
    def withheld(self) -> tuple[str, ...]:
        return tuple(each.id for each in self.stale)

    @property
    def hidden(self) -> int:
        return len(self.stale)
