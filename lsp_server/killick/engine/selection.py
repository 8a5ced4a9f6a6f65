"""From scores to an answer: check the best candidates, withhold the stale, keep to the budget."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import islice

from killick.base.deadline import OutOfTimeError
from killick.base.errors import KillickError
from killick.base.tokens import tokens
from killick.engine.snapshot import Snapshot
from killick.engine.subject_walk import Road
from killick.evidence.verdicts import Verdict
from killick.memory.record import Memory
from killick.render import recalled, text
from killick.results.recall import Recall
from killick.userdata.sessions import Session

DEFAULT_BUDGET = 1_000
_SPARE_CANDIDATES = 5
_FOOTER_TOKENS = 20
# What is left of a memory's weight when there is no confidence in it.
_DOUBTFUL = 0.5


@dataclass(frozen=True)
class RecallOptions:
    budget: int | None = None
    limit: int | None = None
    full: bool = False
    stale: bool = False

    def __post_init__(self) -> None:
        for name in ("budget", "limit"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise KillickError(f"the {name} must be 1 or more")

    @property
    def tokens(self) -> int | None:
        """The budget that applies. A limit alone lifts the default one."""
        return self.budget or (None if self.limit else DEFAULT_BUDGET)


def select(
    snapshot: Snapshot,
    scored: Iterable[tuple[Memory, float]],
    total: int,
    roads: Mapping[str, Road],
    options: RecallOptions,
    session: Session,
) -> Recall:
    """`scored` is best first. Checking is the costly part, so only the likely ones are checked."""
    budget = options.tokens
    room, spares = budget or 10**9, _SPARE_CANDIDATES
    usable: list[tuple[float, Verdict]] = []
    hidden, repeated, unchecked = [], 0, 0
    for checked, (memory, score) in enumerate(scored, start=1):
        if session.has_muted(memory.id):
            continue
        try:
            verdict = replace(snapshot.appraise(memory), road=roads.get(memory.id, ()))
        except OutOfTimeError:
            unchecked = total - checked + 1
            break
        if verdict.has_lapsed and not options.stale:
            hidden.append(verdict)
        elif session.knows(news_of(verdict)):
            repeated += 1
        else:
            spares -= room < 0 or len(usable) >= (options.limit or total)
            room -= _cost(_fitted(verdict, options.full, room), options.full)
            usable.append(
                (score * _weight(verdict) * (_DOUBTFUL + verdict.standing.confidence), verdict)
            )
        if not spares:
            unchecked = total - checked
            break
    ranked = [v for _, v in sorted(usable, key=lambda pair: (pair[1].memory.is_map, -pair[0]))]
    ranked = _with_rivals(snapshot, ranked)
    fitting = within_budget(
        budget and budget - tokens(recalled.hidden(hidden)), ranked[: options.limit], options.full
    )
    return Recall(
        tuple(fitting),
        stale=tuple(hidden),
        more=unchecked + len(ranked) - len(fitting),
        repeated=repeated,
    )


def _with_rivals(snapshot: Snapshot, verdicts: list[Verdict]) -> list[Verdict]:
    """Memories that contradict each other are shown together, whichever the query found."""
    together: dict[str, Verdict] = {}
    for verdict in verdicts:
        together.setdefault(verdict.id, verdict)
        others = snapshot.similar_to(verdict.memory) if verdict.tensions else ()
        rivals = islice((m for m in others if m.id in verdict.tensions), len(verdict.tensions))
        together.update((m.id, snapshot.appraise(m)) for m in rivals if m.id not in together)
    return list(together.values())


def within_budget(budget: int | None, verdicts: list[Verdict], full: bool) -> list[Verdict]:
    if budget is None:
        return verdicts
    chosen, left = [], budget - _FOOTER_TOKENS
    for each in verdicts:
        verdict = _fitted(each, full, left)
        if (cost := _cost(verdict, full)) <= left:
            chosen.append(verdict)
            left -= cost
    return chosen


def _fitted(verdict: Verdict, full: bool, room: int) -> Verdict:
    """A long body does not cost a memory its line."""
    is_too_long = full and verdict.memory.body and _cost(verdict, full) > room
    return replace(verdict, is_abridged=True) if is_too_long else verdict


def _cost(verdict: Verdict, full: bool) -> int:
    return tokens(text.entry(verdict, full) + "\n")


def _weight(verdict: Verdict) -> float:
    if verdict.has_lapsed or verdict.state == "unanchored":
        return 0.4 if verdict.has_lapsed else 0.6
    return 1 if verdict.sealed and not verdict.edited else 0.85


def news_of(verdict: Verdict) -> str:
    """A memory is news again when its words or its state change."""
    return f"{verdict.id} {text.flags(verdict)} {verdict.claim} {verdict.tensions}"
