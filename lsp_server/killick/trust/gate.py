"""Whether memory backs an action. It is advice to the agent, and grants no permission."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from killick.base.errors import KillickError
from killick.evidence.claims.claim_signature import signature_of
from killick.evidence.verdicts import Verdict
from killick.memory.outcomes import Outcome, pseudonym
from killick.render.text import one_line
from killick.results.recall import Gate
from killick.trust.rules import binds
from killick.trust.standing import is_proof

CLASSES = ("reversible", "costly", "irreversible")
_HIGHEST_SUPPORT = {"costly": 2, "irreversible": 1}
_RECENT = timedelta(days=30)


def weigh(
    reversibility: str,
    tool: str,
    bearing: Sequence[Verdict],
    outcomes: Sequence[Outcome],
    now: datetime,
    unread: Sequence[str],
) -> Gate:
    """`bearing` has the memories on the action, stale ones and called-up rules included.

    `unread` names the hard rules that cannot be read.
    """
    if reversibility not in CLASSES:
        raise KillickError(f"an action needs its reversibility: one of {', '.join(CLASSES)}")
    level, steps = CLASSES.index(reversibility), [f"stated: {reversibility}"]
    if (
        tool
        and reversibility == "costly"
        and is_proof([o for o in outcomes if o.tool == pseudonym(tool)])
    ):
        level -= 1
        steps.append(one_line(f"-1: {tool} has a proven record on this subject"))
    if any(each.result == "corrected" and each.is_after(now - _RECENT) for each in outcomes):
        level += 1
        steps.append(f"+1: a correction on this subject in the last {_RECENT.days} days")
    effective = CLASSES[min(level, len(CLASSES) - 1)]

    hard = (v for v in bearing if v.memory.enforce == "hard" and binds(v))
    blocks = [one_line(f"the hard rule {v.id} applies: {v.claim}") for v in hard]
    doubts = [*unread, *_doubts(effective, bearing)]
    verdict = "block" if blocks else "ask" if doubts else "allow"
    return Gate(
        verdict, (*blocks, *doubts) or ("nothing speaks against it",), (*steps, f"= {effective}")
    )


def _doubts(effective: str, bearing: Sequence[Verdict]) -> Iterator[str]:
    highest = _HIGHEST_SUPPORT.get(effective)
    for each in bearing:
        if each.tensions:
            yield f"{each.id} is in tension with {', '.join(each.tensions)}"
        if each.violated:
            yield one_line(f"{each.id} bears on it, and the code breaks it: {each.reason}")
        elif each.state == "stale":
            yield f"{each.id} bears on it, but is stale"
        elif highest is not None and (each.altitude or 0) > highest:
            yield f"{each.id} is at altitude {each.altitude}; {effective} allows {highest}"
    if effective == "irreversible" and not any(map(_could_support, bearing)):
        yield "nothing supports this irreversible action"


def _could_support(verdict: Verdict) -> bool:
    """ "Never drop the table" has every word of "drop the table", and is no reason to do it."""
    memory = verdict.memory
    forbids = memory.is_timeless and signature_of(memory.claim).is_negated
    return not (verdict.state == "stale" or memory.is_open_question or forbids)
