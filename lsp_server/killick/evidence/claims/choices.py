"""Claims that choose one name where there is room for one: "Releases are cut from `trunk`"."""

import re
from typing import NamedTuple

from killick.evidence.claims import english
from killick.evidence.claims.claim_signature import Signature, signature_of

# A thing is cut from one branch and stored in one place, but it can be called from many.
_SETTLING = """
    based branch branched branches built comes cut default defaults deploy deployed deploys forked
    formatted generated go goes hosted installed kept listen listens live lives made managed merged
    pinned point points published released served set ship shipped ships stored tagged written
"""
_CHOICE = re.compile(
    rf"(.*\b(?:(?:{'|'.join(_SETTLING.split())}) (?:as|at|by|from|in|into|on|to|under|with)"
    r"|(?:is|are) named|only(?: \w+)?)|(?:the|our) [^`]* is) `([^`]+)`[.!]?",
    re.IGNORECASE,
)
_HEDGES = (
    english.NEGATIONS
    | english.CONDITIONS
    | english.words("also can could may might some sometimes")
)


class Choice(NamedTuple):
    question: Signature
    """The claim without its answer."""
    answer: str


def choice_of(claim: str) -> Choice | None:
    if "`" not in claim[-2:] or not (found := _CHOICE.fullmatch(" ".join(claim.split()))):
        return None
    is_hedged = not _HEDGES.isdisjoint(found[1].lower().split())
    return None if is_hedged else Choice(signature_of(found[1]), found[2])
