"""Whether memory is getting better, week by week, and the questions that it cannot answer."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime

from killick.evidence.claims.english import stem
from killick.memory.outcomes import Outcome
from killick.memory.record import Memory
from killick.recall.terms import terms
from killick.recall.vocabulary import CHATTER, is_routine
from killick.results.upkeep import Week
from killick.userdata.records import RecallEntry

ENOUGH_RECALLS = 20
"""With fewer, there is too little to judge by."""
_MOST_WEEKS = 12


def weeks(
    recalls: Sequence[RecallEntry], outcomes: Sequence[Outcome], memories: Sequence[Memory]
) -> tuple[Week, ...]:
    corrections = {each.recall: _week(each.time) for each in outcomes if each.result == "corrected"}
    misses = [_week(each.time) for each in repeated_misses(recalls)]
    questions = [
        _week(m.age_order) for m in memories if m.is_active and m.is_open_question and m.created
    ]
    found = []
    for week in sorted({_week(each.time) for each in recalls})[-_MOST_WEEKS:]:
        own = [each for each in recalls if _week(each.time) == week]
        answers = [each for each in own if each.claims]
        found.append(
            Week(
                week,
                recalls=len(own),
                corrections=list(corrections.values()).count(week),
                proven_share=round(sum(bool(r.proven) for r in answers) / max(len(answers), 1), 2),
                repeated_misses=misses.count(week),
                open_questions=sum(asked <= week for asked in questions),
            )
        )
    return tuple(found)


def _week(time: float) -> str:
    return f"{datetime.fromtimestamp(time, UTC):%G-W%V}"


def repeated_misses(recalls: Sequence[RecallEntry]) -> list[RecallEntry]:
    """Each recall that found nothing on a topic on which an earlier one had found nothing."""
    seen: Counter[frozenset[str]] = Counter()
    repeats = []
    for recall in (each for each in recalls if each.is_miss and _topic(each)):
        if seen[_topic(recall)]:
            repeats.append(recall)
        seen[_topic(recall)] += 1
    return repeats


def gaps(recalls: Sequence[RecallEntry]) -> list[RecallEntry]:
    """One recall for each topic that found nothing twice, and has not since."""
    is_answered = {_topic(each): not each.is_miss for each in recalls}
    latest = {_topic(each): each for each in repeated_misses(recalls)}
    return [each for each in latest.values() if not is_answered[_topic(each)]]


def _topic(recall: RecallEntry) -> frozenset[str]:
    words = (each for each in terms(recall.query) if not (each in CHATTER or is_routine(each)))
    return frozenset(map(stem, words))
