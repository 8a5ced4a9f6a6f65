"""Whether memory is getting better, week by week."""

from collections.abc import Sequence
from datetime import UTC, datetime

from killick.memory.record import Memory
from killick.memory.store.journal import Journal
from killick.results.upkeep import Week
from killick.trust.recalls import RecallEntry, repeated_misses

_MOST_WEEKS = 12


def weeks(
    recalls: Sequence[RecallEntry], journal: Journal, memories: Sequence[Memory]
) -> tuple[Week, ...]:
    outcomes = (each for memory_id in journal.ids() for each in journal.of(memory_id))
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
