"""Reports on a whole store, and what outcomes, the worklist and purge answer with."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from killick.evidence.history.baseline import Baseline
from killick.evidence.verdicts import Condition, Verdict
from killick.memory.memory_set import Problem
from killick.results.account import Account, Revision


@dataclass(frozen=True)
class Report:
    memories: tuple[Verdict, ...]
    problems: tuple[Problem, ...] = ()
    resealed: tuple[str, ...] = ()
    strict: bool = False
    """Whether an edited or contradicted memory fails too, and a decision undone by nobody."""
    since: str | None = None
    """A commit. The report then holds only what was broken, edited or moved after it."""
    inherited: int = 0
    """Left out, for being broken or unreadable at that commit already."""
    account: Account | None = None
    """All that has happened to the memories after that commit."""

    @property
    def is_sound(self) -> bool:
        """Nothing is unreadable, and nothing is stale but through age."""
        is_overruled = any(map(self.objects_to, self.overruled))
        return not (self.problems or is_overruled or any(map(self.fails, self.memories)))

    @property
    def overruled(self) -> tuple[Revision, ...]:
        return self.account.overruled if self.account else ()

    def objects_to(self, revision: Revision) -> bool:
        return self.strict and revision.lacks_a_person

    def fails(self, verdict: Verdict) -> bool:
        is_at_fault = verdict.is_broken or (self.strict and verdict.is_doubted)
        return is_at_fault and verdict.memory.is_active

    def after(self, baseline: "Baseline") -> Self:
        """Only what has happened since the baseline."""
        active = (each for each in self.memories if each.memory.is_active)
        news = tuple(filter(None, map(baseline.as_news, active)))
        problems = tuple(each for each in self.problems if not baseline.has(each))
        recent = replace(self, memories=news, problems=problems, since=baseline.snapshot.commit)
        return replace(recent, inherited=self._faults - recent._faults)

    @property
    def _faults(self) -> int:
        broken = (each.is_broken for each in self.memories if each.memory.is_active)
        return sum(broken) + len(self.problems)


@dataclass(frozen=True)
class Sweep:
    """What `lethe` archived, or would."""

    memories: tuple[Verdict, ...]
    """As they stood before."""
    days: int
    applied: bool
    spared: int
    """Stale memories that are not known to have been so for that long."""


@dataclass(frozen=True)
class Week:
    week: str
    recalls: int
    corrections: int
    proven_share: float
    """Of the recalls that gave anything, those that gave a proven memory."""
    repeated_misses: int
    open_questions: int
    """Asked by then, and still open."""


@dataclass(frozen=True)
class Stats:
    """The states and flags count active memories only."""

    total: int
    active: int
    superseded: int
    retracted: int
    archived: int
    ok: int
    moved: int
    stale: int
    unanchored: int
    verified: int
    edited: int
    unsealed: int
    problems: int
    violated: int = 0
    """Of the stale ones."""
    conditions: dict[Condition, int] = field(default_factory=dict)
    """Unlike the flags, these do not overlap: they add up to `active`."""
    recalls: int = 0
    weeks: tuple[Week, ...] = ()
    """Empty while there are too few recalls to judge by."""

    @classmethod
    def of(cls, verdicts: Sequence[Verdict], problems: Sequence[Problem]) -> Self:
        active = [each for each in verdicts if each.memory.is_active]
        statuses = Counter([each.memory.status for each in verdicts])
        states = Counter([each.state for each in active])
        conditions = Counter([each.condition for each in active])
        others = [each for each in active if not each.is_verified]
        return cls(
            total=len(verdicts),
            active=len(active),
            superseded=statuses["superseded"],
            retracted=statuses["retracted"],
            archived=statuses["archived"],
            ok=states["ok"],
            moved=states["moved"],
            stale=states["stale"],
            unanchored=states["unanchored"],
            verified=conditions["verified"],
            edited=sum(each.edited for each in others),
            unsealed=sum(each.state in ("ok", "moved") and not each.sealed for each in others),
            problems=len(problems),
            violated=sum(each.violated for each in others),
            conditions=dict(conditions),
        )


@dataclass(frozen=True)
class Revisal:
    """What an outcome asks to be done about one memory."""

    id: str
    move: str | None = None
    """After a correction: `revise` the claim, or `narrow` where it is offered."""
    correction: str | None = None
    """The id of the memory that keeps the user's words."""
    anchor: str | None = None
    """By which a successor cites those words, if it can cite them."""


@dataclass(frozen=True)
class Chore:
    """One item of the worklist."""

    kind: Literal[
        "doubt",
        "violation",
        "inbox",
        "open-question",
        "no-trigger",
        "tension",
        "near-duplicate",
        "low-confidence",
        "cold",
        "gap",
    ]
    ids: tuple[str, ...]
    text: str
    move: str


@dataclass(frozen=True)
class Purge:
    """What `purge` removed, or would."""

    memories: tuple[str, ...]
    claims: tuple[str, ...]
    log_entries: int
    commits: tuple[str, ...]
    """Those in which git still has the memories' files."""
    applied: bool
