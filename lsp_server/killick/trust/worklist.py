"""What memory needs from somebody, each with the move that would settle it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import combinations

from killick.evidence.claims.english import stem
from killick.evidence.verdicts import Verdict
from killick.memory.record import Memory
from killick.recall.terms import terms
from killick.results.upkeep import Chore
from killick.trust.conflicts import relation
from killick.trust.trends import ENOUGH_RECALLS, gaps
from killick.userdata.records import InboxItem, RecallEntry

_ALIKE = 0.7
_LOW_CONFIDENCE = 0.5
_COLD = timedelta(days=90)
_MOST_COMPARED = 60


def chores(
    verdicts: Sequence[Verdict],
    inbox: Sequence[InboxItem],
    recalls: Sequence[RecallEntry],
    now: datetime,
) -> Iterator[Chore]:
    sound = {each.id: each for each in verdicts if not each.has_lapsed}
    yield from (_doubt(each) for each in verdicts if each.needs_a_look)
    for item in inbox:
        move = "a person accepts or dismisses it" if item.needs_person else "accept or dismiss"
        yield Chore("inbox", (item.id,), item.text, move)
    for each in sound.values():
        if each.memory.is_open_question:
            text = f"{each.claim} (wrong if: {each.memory.falsifier})"
            yield Chore(
                "open-question", (each.id,), text, "test it; a person confirms it, or retract"
            )
        if each.never_fires:
            yield Chore("no-trigger", (each.id,), each.claim, "a person gives it `triggers`")
    for pair in sorted(
        {tuple(sorted((v.id, other))) for v in sound.values() for other in v.tensions}
    ):
        yield _tension(pair, [sound[each].memory for each in pair if each in sound])
    for one, other in _near_duplicates(list(sound.values())):
        yield Chore("near-duplicate", (one.id, other.id), f"{one.claim} / {other.claim}", "merge")
    yield from _weak(list(sound.values()), recalls, now)
    for gap in gaps(recalls):
        yield Chore("gap", (gap.id,), gap.query, "find the answer, and remember it")


def _doubt(verdict: Verdict) -> Chore:
    moves = ", ".join(verdict.ways_out[:-1])
    move = f"read its card with get, then {moves} or {verdict.ways_out[-1]}"
    text = f"{verdict.claim} ({verdict.reason})"
    return Chore("violation" if verdict.violated else "doubt", (verdict.id,), text, move)


def _tension(ids: tuple[str, ...], sides: Sequence[Memory]) -> Chore:
    text = " / ".join(each.claim for each in sides)
    if (locked := next((each for each in sides if each.retired_elsewhere), None)) is None:
        return Chore("tension", ids, text, "retract one, citing evidence")
    if len(set(ids)) == 1:
        text = (
            f"{locked.claim} (locked) / the same, as another branch {locked.retired_elsewhere} it"
        )
    return Chore("tension", ids, text, f"a person locks {locked.id} again, or unlocks it")


def _weak(
    verdicts: Sequence[Verdict], recalls: Sequence[RecallEntry], now: datetime
) -> Iterator[Chore]:
    recent = [each for each in recalls if each.time >= (now - _COLD).timestamp()]
    used = {memory_id for each in recent for memory_id in each.claims}
    for each in (v for v in verdicts if not v.memory.locked):
        is_old = each.memory.updated is not None and each.memory.updated < now - _COLD
        if each.standing.confidence < _LOW_CONFIDENCE:
            yield Chore(
                "low-confidence", (each.id,), each.claim, "check it, then supersede or retract"
            )
        elif is_old and each.id not in used and len(recent) >= ENOUGH_RECALLS:
            yield Chore("cold", (each.id,), each.claim, "reseal it if it still matters, or retract")


def _near_duplicates(verdicts: Sequence[Verdict]) -> Iterator[tuple[Verdict, Verdict]]:
    """Only claims that share an uncommon word are compared."""
    words = {each.id: set(map(stem, terms(each.claim))) for each in verdicts}
    holders: dict[str, list[Verdict]] = defaultdict(list)
    for each in verdicts:
        for word in words[each.id]:
            holders[word].append(each)
    shared = (group for group in holders.values() if 1 < len(group) <= _MOST_COMPARED)
    pairs = {(a.id, b.id): (a, b) for group in shared for a, b in combinations(group, 2)}
    for (first, second), pair in sorted(pairs.items()):
        likeness = len(words[first] & words[second]) / len(words[first] | words[second])
        are_apart = all(each.memory.key for each in pair) and not relation(
            *(v.memory for v in pair)
        )
        if likeness >= _ALIKE and second not in pair[0].tensions and not are_apart:
            yield pair
