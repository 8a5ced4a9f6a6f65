"""What became of each note."""

from typing import Literal, NamedTuple

from killick.evidence.verdicts import Verdict

Fate = Literal["imported", "known", "older", "left-out", "conflict", "failed"]


class Outcome(NamedTuple):
    fate: Fate
    origin: str
    claim: str = ""
    """Empty for a failure, which may be a secret."""
    reason: str = ""
    verdict: Verdict | None = None
    is_personal: bool = False
