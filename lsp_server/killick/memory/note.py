"""A request to remember something, checked for form before any file is looked at."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

from killick.errors import KillickError
from killick.memory.credentials import find_credential
from killick.memory.file_format import LONGEST_CLAIM
from killick.memory.record import DEFAULT_CONFIDENCE
from killick.memory.times import parse_time, parse_ttl

MOST_ANCHORS = 50
_LISTS = ("anchors", "tags", "supersedes")


@dataclass(frozen=True)
class Note:
    claim: str
    anchors: Sequence[str] = ()
    body: str = ""
    tags: Sequence[str] = ()
    ttl: str = ""
    confidence: float = DEFAULT_CONFIDENCE
    supersedes: Sequence[str] = ()
    source: str = ""
    force: bool = False
    """Save it even if it duplicates or contradicts a memory."""
    origin: str = ""
    created: str = ""
    """For an imported note: where it comes from, and when it was first written."""

    def __post_init__(self) -> None:
        for key in ("claim", "body", "ttl", "source", "origin", "created"):
            require_text(key, getattr(self, key))
        for key in _LISTS:
            items = getattr(self, key)
            if isinstance(items, str) or not isinstance(items, Sequence):
                raise KillickError(f"`{key}` must be a list of strings")
            for item in items:
                require_text(f"each of {key}", item)
        if not self.claim.strip():
            raise KillickError("the claim is empty")
        if len(self.claim) > LONGEST_CLAIM:
            raise KillickError(
                f"the claim is longer than {LONGEST_CLAIM} characters; put details in the body"
            )
        if len(self.anchors) > MOST_ANCHORS:
            raise KillickError(f"a memory can have {MOST_ANCHORS} anchors at most")
        if type(self.confidence) not in (int, float) or not 0 <= self.confidence <= 1:
            raise KillickError(f"the confidence {self.confidence!r} is not a number from 0 to 1")
        if not isinstance(self.force, bool):
            raise KillickError("`force` must be true or false")
        if kind := find_credential("\n".join([self.claim, self.body, *self.anchors, *self.tags])):
            raise KillickError(
                f"this looks like it holds {kind}; say where the secret is kept, not what it is"
            )
        if self.created and parse_time(self.created) is None:
            raise KillickError(f"`created` is {self.created!r}, not a date such as 2026-12-01")
        if self.ttl:
            parse_ttl(self.ttl)

    @classmethod
    def from_json(cls, value: object, source: str, force: bool) -> Self:
        """`source` and `force` are the batch's. A line that could not be read is its error."""
        if isinstance(value, KillickError):
            raise value
        if not isinstance(value, Mapping):
            raise KillickError('a memory must be a JSON object such as {"claim": "..."}')
        known = [field.name for field in fields(cls)]
        if unknown := [key for key in value if key not in known]:
            raise KillickError(f"unknown key {unknown[0]!r}; the keys are {', '.join(known)}")
        values: dict[str, Any] = {
            key: [item] if key in _LISTS and isinstance(item, str) else item
            for key, item in value.items()
            if item is not None
        }
        if "claim" not in values:
            raise KillickError("there is no claim")
        return cls(**{"source": source, **values, "force": force or values.get("force", False)})


def require_text(what: str, value: object) -> None:
    if not isinstance(value, str):
        raise KillickError(f"`{what}` must be a string")
    try:
        value.encode()
    except UnicodeEncodeError:
        raise KillickError(f"`{what}` is not valid Unicode text") from None
