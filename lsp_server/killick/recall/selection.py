"""From scores to an answer: check the best candidates, withhold the stale, keep to the budget."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from killick.errors import KillickError
from killick.evidence.verdicts import Verdict
from killick.memory.record import Memory
from killick.recall.sessions import Session
from killick.render import text
from killick.results import Recall

DEFAULT_BUDGET = 1_000
_CHECKED_PER_PLACE = 3
_TOKENS_PER_SHORT_LINE = 15
_FOOTER_TOKENS = 16


@dataclass(frozen=True)
class Wishes:
    budget: int | None = None
    limit: int | None = None
    full: bool = False
    stale: bool = False

    def __post_init__(self) -> None:
        for name in ("budget", "limit"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise KillickError(f"the {name} must be 1 or more")


def select(
    scored: Sequence[tuple[Memory, float]],
    check: Callable[[Memory], Verdict],
    wishes: Wishes,
    session: Session,
) -> Recall:
    """`scored` is best first. Checking is the costly part, so only the likely ones are checked."""
    budget = wishes.budget or (None if wishes.limit else DEFAULT_BUDGET)
    places = min(wishes.limit or len(scored), (budget or 10**9) // _TOKENS_PER_SHORT_LINE + 1)
    usable: list[tuple[float, Verdict]] = []
    hidden, repeated, checked = [], 0, 0
    for memory, score in scored:
        if len(usable) >= places * _CHECKED_PER_PLACE:
            break
        verdict, checked = check(memory), checked + 1
        if verdict.state == "stale" and not wishes.stale:
            hidden.append(verdict)
        elif session.has_had(verdict):
            repeated += 1
        else:
            usable.append((score * _weight(verdict), verdict))
    ranked = [verdict for _, verdict in sorted(usable, key=lambda pair: -pair[0])]
    chosen = _within(budget, ranked[: wishes.limit], wishes.full)
    session.give(chosen)
    return Recall(
        tuple(chosen),
        hidden=len(hidden),
        hidden_by_buffers=sum(each.unsaved for each in hidden),
        more=len(scored) - checked + len(ranked) - len(chosen),
        repeated=repeated,
    )


def tokens(content: str) -> int:
    """A cautious estimate: four bytes to the token in English, and one character in Chinese."""
    return -(-(len(content) + 3 * sum(not each.isascii() for each in content)) // 4)


def _within(budget: int | None, verdicts: list[Verdict], full: bool) -> list[Verdict]:
    if budget is None:
        return verdicts
    chosen, left = [], budget - _FOOTER_TOKENS
    for verdict in verdicts:
        if (cost := tokens(text.entry(verdict, full) + "\n")) <= left:
            chosen.append(verdict)
            left -= cost
    return chosen


def _weight(verdict: Verdict) -> float:
    if verdict.state in ("stale", "unanchored"):
        return 0.4 if verdict.state == "stale" else 0.6
    return 1 if verdict.sealed and not verdict.edited else 0.85
