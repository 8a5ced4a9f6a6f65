"""What a check found, for one anchor and for a whole memory."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from killick.code.meaning.extents import narrowed
from killick.code.text import Span
from killick.evidence.cards.card import Card
from killick.memory.record import Memory, SealedBy

State = Literal["ok", "moved", "stale", "unanchored"]
Condition = Literal[
    "violated",
    "stale",
    "contradicted",
    "tension",
    "edited",
    "moved",
    "unchecked",
    "inferred",
    "unsealed",
    "verified",
    "unanchored",
]
ReasonCode = Literal[
    "symbol-missing",
    "pin-lost",
    "pattern-missing",
    "forbidden",
    "path-missing",
    "file-changed",
    "support-lost",
    "expired",
    "unparsed",
    "unchecked",
    "moved",
    "edited",
    "contradicted",
    "invalid",
    "tension",
]

FILE, SHAPE = "file", "shape"
"""Two more sorts of change: to a whole file, and to a declaration sealed without its reach."""


class Place(NamedTuple):
    path: str
    span: Span


class Breach(NamedTuple):
    """A line that an `absent:` anchor forbids."""

    place: Place
    line: str


class Rewording(NamedTuple):
    """Text to put in place of a stretch of the claim."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Change:
    """A declaration that differs from the seal. For a `file:` or `contains:` anchor, the file."""

    path: str
    symbol: str | None
    """Where it is now or, if it is gone, where it was."""
    fate: Literal["edited", "gone", "new"] = "edited"
    was: str = ""
    now: str = ""
    """Its addresses in the seal and today, as the reach knows them."""
    sort: str = "declaration"
    sealed_code: str = ""
    sealed_blob: str = ""
    """Digests of its sealed code and of that code's file, by which the earlier text is found."""
    code: str = ""
    """A digest of its present code, which tells one edit from another."""
    place: Place | None = None
    diff: str | None = None
    """Only a verdict with a card has it."""
    is_complete: bool = False
    """False when the earlier text cannot be had, and `diff` is the present text."""

    @property
    def name(self) -> str:
        return self.symbol or self.path


@dataclass(frozen=True, slots=True)
class Evidence:
    """What became of one anchor. `path`, `symbol` and `span` say where its evidence is now."""

    spec: str
    state: State = "ok"
    edited: bool = False
    sealed: bool = True
    reason_code: ReasonCode | None = None
    reason: str = ""
    path: str | None = None
    symbol: str | None = None
    span: Span | None = None
    move: str = ""
    """`old → new`, when the evidence was followed."""
    followed: str = ""
    """The anchor as it would be written today."""
    pins: tuple[str, ...] = ()
    implied: bool = False
    altitude: int | None = 0
    proves: bool = True
    """False when it can make its memory stale, but not verified."""
    blame: Place | None = None
    """The code that a warning belongs on."""
    rewordings: tuple[Rewording, ...] | None = ()
    """What would bring the claim up to date. None when that is not known."""
    changes: tuple[Change, ...] = ()
    is_cut: bool = False
    """Its reach is wider than its seal."""
    breaches: tuple[Breach, ...] = ()
    narrowed_to: tuple[str, ...] = ()
    """The patterns to whose statements a function's seal is narrowed."""
    sealed_by: SealedBy | None = None

    @property
    def address(self) -> str:
        """Of its declaration, or of the part of it that is sealed."""
        whole = f"{self.path}::{self.symbol}"
        return narrowed(whole, self.narrowed_to) if self.narrowed_to else whole

    @property
    def start_line(self) -> int | None:
        return self.span.start.line + 1 if self.span else None

    @property
    def end_line(self) -> int | None:
        return self.span.end.line + 1 if self.span else None

    def broken(self, code: ReasonCode, reason: str) -> "Evidence":
        return replace(self, state="stale", reason_code=code, reason=reason, rewordings=None)


@dataclass(frozen=True, slots=True)
class Standing:
    """A memory's track record since its words last changed."""

    confidence: float
    held: int = 0
    corrected: int = 0
    is_proven: bool = False

    def __str__(self) -> str:
        return "proven" if self.is_proven else "corrected" if self.corrected else "unproven"


@dataclass(frozen=True, slots=True)
class Link:
    """One subject's link to another, or to an alias. It holds while its memory does."""

    subject: str
    type: str
    target: str
    memory: str


@dataclass(frozen=True, slots=True)
class Step:
    link: Link
    claim: str
    """What the link rests on."""
    is_backward: bool


@dataclass(frozen=True, slots=True)
class Verdict:
    """A memory, checked against the code."""

    memory: Memory
    state: State
    anchors: tuple[Evidence, ...] = ()
    edited: bool = False
    sealed: bool = False
    reason_code: ReasonCode | None = None
    reason: str = ""
    violated: bool = False
    """It is stale because the code breaks it, and it is a rule, which stays in force."""
    suggestion: str | None = None
    """The claim, reworded to fit the code. It is never applied unasked."""
    unsaved: bool = False
    """An unsaved buffer made it worse than the files on disk do."""
    warnings: tuple[str, ...] = ()
    """How well it can be checked. Only `remember` and `get` work these out."""
    altitude: int | None = 0
    """Steps down to something said, observed or anchored in code. None if there is no way down."""
    record: Standing | None = None
    tensions: tuple[str, ...] = ()
    """The ids of the memories that contradict it."""
    never_fires: bool = False
    """It is a hard rule that nothing calls up."""
    falls: tuple[str, ...] = ()
    """The ids of those that rest on it. Only `retract` and `remember` work these out."""
    is_witnessed: bool = False
    """`remember` found that the key had this value already."""
    is_abridged: bool = False
    """Its body did not fit a recall's budget."""
    witnesses: int = 1
    """How often a keyed fact was stated."""
    road: tuple[Step, ...] = ()
    """How a recall got here from a subject that the query names."""
    changes: tuple[Change, ...] = ()
    """What differs from the seal, the likeliest cause first."""
    sealed_by: SealedBy | None = None
    card: Card | None = None
    """The code to settle it by. Only `get`, `review` and the like work this out."""

    @property
    def standing(self) -> Standing:
        return self.record or Standing(self.memory.confidence)

    @property
    def id(self) -> str:
        return self.memory.id

    @property
    def claim(self) -> str:
        return self.memory.claim

    @property
    def is_verified(self) -> bool:
        is_as_sealed = self.state == "ok" and self.sealed and not self.edited
        return is_as_sealed and not self.memory.is_open_question

    @property
    def condition(self) -> Condition:
        """Its state and flags as one word. Every list and every count of memories goes by this."""
        if self.state == "stale":
            is_unparsed = self.reason_code == "unparsed"
            return "violated" if self.violated else "unchecked" if is_unparsed else "stale"
        worst_first: dict[Condition, object] = {
            "contradicted": self.contradiction,
            "tension": self.tensions,
            "inferred": self.memory.is_open_question,
            "unanchored": self.state == "unanchored",
            "edited": self.edited,
            "moved": self.state == "moved",
            "unchecked": self.reason_code == "unchecked",
            "unsealed": not self.sealed,
        }
        return next((name for name, applies in worst_first.items() if applies), "verified")

    @property
    def contradiction(self) -> str:
        """What the code says otherwise, though no pin was lost."""
        reasons = (each.reason for each in self.anchors if each.reason_code == "contradicted")
        return next(reasons, "")

    @property
    def is_doubted(self) -> bool:
        return self.edited or bool(self.contradiction)

    @property
    def needs_a_look(self) -> bool:
        return self.memory.is_active and (self.is_doubted or self.state in ("stale", "moved"))

    @property
    def ways_out(self) -> tuple[str, ...]:
        """What can settle it, short of overruling the code."""
        if self.violated:
            return "mend the code", "supersede", "retract"
        may_hold = not (self.is_broken or self.contradiction)
        return (*["reseal"] * may_hold, "supersede", "retract")

    @property
    def has_lapsed(self) -> bool:
        """Stale, and so out of use. A violated rule is not, and no syntax error lifts a lock."""
        is_firm = self.memory.locked or self.memory.enforce == "hard"
        is_kept = self.violated or (is_firm and self.reason_code == "unparsed")
        return self.state == "stale" and not is_kept

    @property
    def breaches(self) -> list[Breach]:
        return [each for evidence in self.anchors for each in evidence.breaches]

    @property
    def is_broken(self) -> bool:
        """Stale through its evidence, not through age alone."""
        return self.state == "stale" and self.reason_code != "expired"


def gravity(finding: Evidence | Verdict) -> tuple[bool, bool, bool, bool]:
    """Orders findings from sound to broken."""
    is_stale = finding.state == "stale"
    is_certain = is_stale and finding.reason_code != "unparsed"
    return is_stale, is_certain, finding.edited, finding.state == "moved"
