"""What is known of a memory beyond its evidence: its track record, and what contradicts it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from killick.evidence.judge import Judge
from killick.evidence.verdicts import Standing, Verdict
from killick.memory.record import claim_hash
from killick.memory.store.journal import Journal, Outcome
from killick.trust.conflicts import Kin, rivals

# The stated confidence counts as this many outcomes, and a correction as this many failures.
_PRIOR_STRENGTH, _CORRECTION_WEIGHT = 5, 2
_HALF_LIFE_DAYS = 180
_PROVING_OUTCOMES, _PROVING_SESSIONS = 5, 2
_MOST_TENSIONS = 5


def appraised(verdict: Verdict, judge: Judge, journal: Journal, kin: Kin) -> Verdict:
    return replace(
        verdict,
        record=_record(verdict, judge, journal),
        tensions=tensions_of(verdict, judge, kin),
        witnesses=1 + len(journal.witnesses(verdict.id)) if verdict.memory.key else 1,
    )


def is_proof(outcomes: Sequence[Outcome]) -> bool:
    held = [each for each in outcomes if each.result == "held"]
    sessions = {each.session for each in held if each.session}
    return (
        len({each.recall for each in held}) >= _PROVING_OUTCOMES
        and len(sessions) >= _PROVING_SESSIONS
    )


def _record(verdict: Verdict, judge: Judge, journal: Journal) -> Standing:
    memory = verdict.memory
    outcomes = [each for each in journal.of(memory.id) if each.claim == claim_hash(memory.claim)]
    if not outcomes and verdict.state != "unanchored":
        return _untried(memory.confidence)
    held = [each for each in outcomes if each.result == "held"]
    corrected = sum(each.result == "corrected" for each in outcomes)
    # The mean of a Beta posterior.
    successes = memory.confidence * _PRIOR_STRENGTH + len(held)
    confidence = successes / (_PRIOR_STRENGTH + len(held) + _CORRECTION_WEIGHT * corrected)
    if verdict.state == "unanchored" and not memory.is_timeless and memory.updated:
        last_seen = max([memory.updated.timestamp(), *(each.time for each in held)])
        days = max(judge.now.timestamp() - last_seen, 0) // 86_400
        confidence *= 0.5 ** (days / _HALF_LIFE_DAYS)
    return Standing(round(confidence, 4), len(held), corrected, is_proof(held) and not corrected)


@lru_cache(maxsize=128)
def _untried(confidence: float) -> Standing:
    return Standing(round(confidence, 4))


def tensions_of(verdict: Verdict, judge: Judge, kin: Kin) -> tuple[str, ...]:
    """Once the code has broken one of two, it has settled the matter."""
    memory = verdict.memory
    if verdict.state == "stale" or not memory.is_active:
        return ()
    standing = (each.id for each in rivals(memory, kin) if judge.verdict(each).state != "stale")
    return tuple(sorted(islice(standing, _MOST_TENSIONS)))
