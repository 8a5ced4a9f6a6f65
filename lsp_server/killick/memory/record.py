"""A memory as it is stored: one claim, and the evidence for it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

Status = Literal["active", "superseded", "retracted", "archived"]

SCHEME = 1
DEFAULT_CONFIDENCE = 0.8


@dataclass(frozen=True)
class Pin:
    """Something that the claim mentions and the declaration held, in this role."""

    role: str
    name: str = ""
    value: str = ""
    sites: tuple[str, ...] = ()
    """Hashes of the tokens before it, by which a successor is found."""
    count: int = 1
    """How often the value occurred, or how many names had this role."""
    via: str = ""
    """The constant that supplied the value, as `path::Name`."""
    via_shape: str = ""


@dataclass(frozen=True)
class Twin:
    """A look-alike that was there already, and so is never taken for a move."""

    place: str
    is_copy: bool = False


@dataclass(frozen=True)
class AnchorSeal:
    """What one anchor's evidence looked like when somebody last vouched for the claim."""

    anchor: str
    implied: bool = False
    """Added by killick rather than given by the author."""
    shape: str = ""
    size: int = 0
    sketch: str = ""
    probe: str = ""
    """A rare word of the declaration, by which it can be found after a rename."""
    errors: bool = False
    """The file had syntax errors already."""
    comment: bool = False
    """The pattern matched comments only."""
    crowded: bool = False
    """There were more look-alikes than `twins` lists."""
    mended: int = 0
    """How often it had to be resealed or superseded."""
    callers: tuple[str, ...] = ()
    """Hashes of the names of nearby callers: being inlined into one is no rename."""
    twins: tuple[Twin, ...] = ()
    pins: tuple[Pin, ...] = ()


@dataclass(frozen=True)
class Seal:
    claim: str
    """`claim_hash` of the words that it was made for."""
    anchors: tuple[AnchorSeal, ...]

    def of(self, anchor: str) -> AnchorSeal | None:
        return next((each for each in self.anchors if each.anchor == anchor), None)


@dataclass(frozen=True)
class Memory:
    id: str
    claim: str
    body: str = ""
    status: Status = "active"
    confidence: float = DEFAULT_CONFIDENCE
    source: str = ""
    author: str = ""
    origin: str = ""
    """Where it was imported from."""
    created: datetime | None = None
    updated: datetime | None = None
    ttl: str = ""
    expires: datetime | None = None
    tags: tuple[str, ...] = ()
    anchors: tuple[str, ...] = ()
    supersedes: tuple[str, ...] = ()
    superseded_by: str = ""
    retracted_because: str = ""
    seal: Seal | None = None
    foreign: tuple[str, ...] = ()
    """Keys and comments that killick does not know, as they were written."""

    file: str = ""
    """Its path in the project."""
    lines: Mapping[str, int] = field(default_factory=dict, compare=False, repr=False)
    """The line of each key and each anchor in that file, counted from 0."""

    @property
    def is_active(self) -> bool:
        return self.status == "active"

    @property
    def age_order(self) -> float:
        """Sorts the oldest first."""
        return self.created.timestamp() if self.created else 0

    def seal_of(self, anchor: str) -> AnchorSeal | None:
        """An anchor's seal, unless the claim has been reworded since it was made."""
        is_current = self.seal is not None and self.seal.claim == claim_hash(self.claim)
        return self.seal.of(anchor) if self.seal and is_current else None

    def is_implied(self, anchor: str) -> bool:
        return bool(self.seal and (seal := self.seal.of(anchor)) and seal.implied)


def claim_hash(claim: str) -> str:
    return hashlib.sha256(" ".join(claim.split()).encode()).hexdigest()[:8]
