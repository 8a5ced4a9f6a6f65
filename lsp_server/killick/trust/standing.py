"""What is known of a memory beyond its evidence: its track record, and what contradicts it."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import islice

from killick.evidence.judge import Judge
from killick.evidence.verdicts import Standing, Verdict
from killick.memory.outcomes import Outcome
from killick.memory.record import Memory, claim_hash
from killick.trust.conflicts import rivals
from killick.trust.decided import is_decided

# The stated confidence counts as this many outcomes, and a correction as this many failures.
_PRIOR_STRENGTH, _CORRECTION_WEIGHT = 5, 2
_HALF_LIFE_DAYS = 180
_PROVING_OUTCOMES, _PROVING_SESSIONS = 5, 2
_MOST_TENSIONS = 5


def is_proof(outcomes: Sequence[Outcome]) -> bool:
    held = [each for each in outcomes if each.result == "held"]
    sessions = {each.session for each in held if each.session}
    return (
        len({each.recall for each in held}) >= _PROVING_OUTCOMES
        and len(sessions) >= _PROVING_SESSIONS
    )


def standing_of(verdict: Verdict, outcomes: Sequence[Outcome], now: datetime) -> Standing:
    memory = verdict.memory
    outcomes = [each for each in outcomes if each.claim == claim_hash(memory.claim)]
    held = [each for each in outcomes if each.result == "held"]
    corrected = sum(each.result == "corrected" for each in outcomes)
    # The mean of a Beta posterior.
    successes = memory.confidence * _PRIOR_STRENGTH + len(held)
    # Agents report the outcomes, and must not sink a person's decision in the ranking.
    failures = 0 if is_decided(memory) else _CORRECTION_WEIGHT * corrected
    confidence = successes / (_PRIOR_STRENGTH + len(held) + failures)
    if verdict.state == "unanchored" and not memory.is_timeless and memory.updated:
        last_seen = max([memory.updated.timestamp(), *(each.time for each in held)])
        days = max(now.timestamp() - last_seen, 0) // 86_400
        confidence *= 0.5 ** (days / _HALF_LIFE_DAYS)
    return Standing(round(confidence, 4), len(held), corrected, is_proof(held) and not corrected)


def tensions_of(verdict: Verdict, judge: Judge, similar: Iterable[Memory]) -> tuple[str, ...]:
    """Once the code has broken one of two facts, it has settled the matter.

    A locked memory that another branch retired is in tension with its successor or, if there is
    none to be found, with its own other version.
    """
    memory = verdict.memory
    if not memory.is_active:
        return ()
    with_itself = (memory.id,) if memory.retired_elsewhere else ()
    if verdict.has_lapsed:
        return with_itself
    standing = (each.id for each in rivals(memory, similar) if not judge.verdict(each).has_lapsed)
    return tuple(sorted(islice(standing, _MOST_TENSIONS))) or with_itself
