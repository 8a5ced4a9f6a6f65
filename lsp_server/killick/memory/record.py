"""A memory as it is stored: one claim, and the evidence for it."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

from killick.base.digests import digest

Status = Literal["active", "superseded", "retracted", "archived"]

Voice = Literal["said", "observed", "inferred"]
Kind = Literal[
    "fact", "rule", "decision", "preference", "correction", "requirement", "issue", "checkpoint"
]
STATED_KINDS = [each for each in get_args(Kind) if each != "checkpoint"]
Enforce = Literal["soft", "hard"]
LINK_TYPES = (
    "supports",
    "contradicts",
    "supersedes",
    "relates",
    "derived-from",
    "implements",
    "tests",
)
SUBJECT_LINK_TYPES = ("about", "is_a", "part_of", "belongs_to", "has")
PERSONS_SOURCES = ("", "cli", "editor", "python")

TASKS, PERSONAL = "tasks", "personal"
"""The user's own stores: map memories of one project, and memories that apply to all."""

SCHEME = 2
DEFAULT_CONFIDENCE = 0.8


@dataclass(frozen=True, slots=True)
class Pin:
    """Something that the claim mentions and the declaration held, in this role."""

    role: str
    name: str = ""
    value: str = ""
    sites: tuple[str, ...] = ()
    """Hashes of the places where it stood, by which a successor is found."""
    count: int = 1
    """How often the value occurred, or how many names had this role."""
    via: str = ""
    """The constant or helper in which it stood, as `path::Name`."""
    via_shape: str = ""
    lead: str = ""
    """A hash of the operator or keyword before it. A pin without one has no tallies either."""
    peers: tuple[str, ...] = ()
    """A tally of the values or names that stood near it, and so do not succeed it."""
    bystanders: tuple[str, ...] = ()
    """A tally of the dependencies that held it by chance, and so do not keep it alive."""


@dataclass(frozen=True, slots=True)
class Lookalike:
    """A look-alike that was there already, and so is never taken for a move."""

    place: str
    is_copy: bool = False


class Dependency(NamedTuple):
    """One thing that a claim rests on, as it was when the claim was sealed."""

    sort: str
    """`declaration`, `import`, or for a member that is looked up, the kind of receiver."""
    address: str
    """`path::Name`. For a lookup, that of the class."""
    digest: str
    """Of its code and of what the names in it lead to."""
    code: str = ""
    """Of its code alone, by which its earlier text is recognised."""
    member: str = ""
    mentioned: tuple[str, ...] = ()
    """Hashes of annotations and variables, which count only since the claim bears on them."""


@dataclass(frozen=True, slots=True)
class Reach:
    """A declaration and the project's code that it uses, nearest first."""

    dependencies: tuple[Dependency, ...]
    is_cut: bool = False
    """There was more than a seal takes."""


@dataclass(frozen=True, slots=True)
class AnchorSeal:
    """What one anchor's evidence looked like when somebody last vouched for the claim."""

    anchor: str
    implied: bool = False
    """Added by killick rather than given by the author."""
    shape: str = ""
    """The fingerprint of the declaration, or of the file."""
    size: int = 0
    sketch: str = ""
    """A sample of its words, by which it is recognised after a move with edits."""
    probe: str = ""
    """A rare word of the declaration, by which it can be found after a rename."""
    errors: bool = False
    """The file had syntax errors already."""
    comment: bool = False
    """The pattern matched comments only."""
    in_code: bool = False
    """The pattern matched outside block comments too. Older seals could not always tell."""
    crowded: bool = False
    """There were more look-alikes than `twins` lists."""
    inner: bool = False
    """Its reach could see into components, or into Rust's macro calls."""
    outer: bool = False
    """Its reach could see the repository around its store."""
    mended: int = 0
    """How often it had to be resealed or superseded."""
    callers: tuple[str, ...] = ()
    """Hashes of the names of nearby callers: being inlined into one is no rename."""
    matches: tuple[str, ...] = ()
    """Hashes of what the pattern matched, up to the ends of its tokens."""
    functions: tuple[str, ...] = ()
    """Fingerprints of those around its matches, if they are several or have no name."""
    passed_over: str = ""
    """Hashes of what its reach used but did not take in, which is therefore not new later."""
    twins: tuple[Lookalike, ...] = ()
    pins: tuple[Pin, ...] = ()
    reach: Reach | None = None
    blobs: tuple[tuple[str, str], ...] = ()
    """Each file that was sealed, with git's name for the content that it had."""


@dataclass(frozen=True, slots=True)
class SealedBy:
    author: str
    source: str
    at: datetime | None


@dataclass(frozen=True, slots=True)
class Seal:
    claim: str
    """`claim_hash` of the words that it was made for."""
    anchors: tuple[AnchorSeal, ...]
    by: SealedBy = SealedBy("", "", None)
    scheme: int = SCHEME
    may_be_contradicted: bool = False
    """It was saved by force, or before claims were held against the code."""

    def of(self, anchor: str) -> AnchorSeal | None:
        return next((each for each in self.anchors if each.anchor == anchor), None)


@dataclass(frozen=True, slots=True)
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
    updated_by: str = ""
    """The guest who last changed it. Git knows who else did."""
    ttl: str = ""
    expires: datetime | None = None
    tags: tuple[str, ...] = ()
    anchors: tuple[str, ...] = ()
    supersedes: tuple[str, ...] = ()
    superseded_by: str = ""
    retracted_because: str = ""
    overruled_by: str = ""
    overruled_at: datetime | None = None
    """Who last retired or weakened it, and when, if a person had decided it."""
    kind: Kind = "fact"
    voice: Voice | None = None
    """Only where it was given. `spoken` always has one."""
    falsifier: str = ""
    """What would prove an inference wrong."""
    confirmed_by: str = ""
    locked: bool = False
    retired_elsewhere: Status | None = None
    """What a branch that did not know of its lock made of it. It stays active, in a tension."""
    triggers: tuple[str, ...] = ()
    group: str = ""
    """The rules of one group share their triggers."""
    applies_to: tuple[str, ...] = ()
    """Patterns for the files on which it is given."""
    enforce: Enforce = "soft"
    links: tuple[str, ...] = ()
    """Each as `type:id`, or from its subject to another as `type:subject`."""
    subject: str = ""
    subject_kind: str = ""
    aliases: tuple[str, ...] = ()
    key: str = ""
    value: str = ""
    """As JSON, spelled in one way only. Empty where the claim says it all."""
    reason: str = ""
    """Why it took its predecessors' place."""
    seals: Sequence[Seal] = ()
    """Each has a file of its own. Newest first."""
    inline_seal: Seal | None = None
    """Of scheme 1, which stands in the memory's file."""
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

    @property
    def is_personal(self) -> bool:
        return self.file.startswith(f"{PERSONAL}/")

    @property
    def is_map(self) -> bool:
        """Whether it tells which files a task changed. Promoting it keeps its tag and its words."""
        is_promoted = "map" in self.tags and self.claim.startswith("The task “")
        return is_promoted or self.file.startswith(f"{TASKS}/")

    @property
    def task(self) -> str:
        """Of a map memory: the words of the prompt."""
        return self.claim.partition("“")[2].rpartition("” changed ")[0] if self.is_map else ""

    @property
    def spoken(self) -> Voice:
        return self.voice or ("said" if self.source in PERSONS_SOURCES else "observed")

    @property
    def relayed_by(self) -> str:
        """The agent that reports what a person said."""
        return self.source if self.voice == "said" and self.source not in PERSONS_SOURCES else ""

    @property
    def is_open_question(self) -> bool:
        return self.voice == "inferred" and not self.confirmed_by

    @property
    def is_triggered(self) -> bool:
        return bool(self.triggers or self.group)

    @property
    def is_timeless(self) -> bool:
        """Whether it holds until somebody says otherwise, with or without evidence."""
        return self.locked or self.kind not in ("fact", "correction", "checkpoint")

    @property
    def binds_the_code(self) -> bool:
        """Whether code that differs from it is at fault. A fact follows the code instead."""
        forbids = any(anchor_kind(each) == "absent" for each in self.anchors)
        is_meant = forbids or self.kind in ("rule", "decision", "requirement")
        return is_meant and self.is_active and not self.is_open_question

    @property
    def is_open_issue(self) -> bool:
        return self.kind == "issue" and self.value != '"resolved"'

    @property
    def supports(self) -> list[str]:
        """The ids of the memories that it rests on."""
        return [anchor_target(a) for a in self.anchors if anchor_kind(a) == "memory"]

    @property
    def subject_links(self) -> list[str]:
        return [each for each in self.links if each.partition(":")[0] in SUBJECT_LINK_TYPES]

    def linked(self, link_type: str) -> list[str]:
        return [each.partition(":")[2] for each in self.links if each.startswith(f"{link_type}:")]

    @property
    def seal(self) -> Seal | None:
        """The newest."""
        return next(iter(self.seals), self.inline_seal)

    def seal_of(self, anchor: str) -> AnchorSeal | None:
        """An anchor's seal, unless the claim has been reworded since it was made."""
        seal = self.seal
        return seal.of(anchor) if seal and seal.claim == claim_hash(self.claim) else None

    def is_implied(self, anchor: str) -> bool:
        return bool(self.seal and (seal := self.seal.of(anchor)) and seal.implied)


def anchor_kind(anchor: str) -> str:
    """By hand, it may have been written in any case."""
    return anchor.partition(":")[0].lower()


def anchor_target(anchor: str) -> str:
    """All that follows its kind."""
    return anchor.partition(":")[2].strip()


@lru_cache(maxsize=256)
def claim_hash(claim: str) -> str:
    return digest(" ".join(claim.split()), 8)


def fold_name(name: str) -> str:
    """Subjects and keys are the same in any letter case and spacing."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())
