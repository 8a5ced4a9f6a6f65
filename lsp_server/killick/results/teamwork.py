"""Subjects, hand-offs, histories and the graph."""

from dataclasses import dataclass
from datetime import datetime

from killick.evidence.verdicts import Link, Verdict


@dataclass(frozen=True)
class Subject:
    name: str
    kind: str = ""
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True)
class Graph:
    """All that a project knows, and what it lacks."""

    name: str
    """Of the project's folder."""
    memories: tuple[Verdict, ...]
    """The active ones, oldest first."""
    subjects: tuple[Subject, ...]
    links: tuple[Link, ...]
    """Those that hold."""
    gaps: tuple[str, ...]
    """Questions that keep finding nothing."""


@dataclass(frozen=True)
class Checkpoint:
    """Where a task stood on a branch."""

    verdict: Verdict
    task: str
    branch: str
    step: str
    next: str
    risks: tuple[str, ...]
    files: tuple[str, ...]
    changed: tuple[str, ...]
    """Those of its files that have changed or gone since."""
    absent: tuple[str, ...]
    """Those that were not there then, and are not now."""


@dataclass(frozen=True)
class Brief:
    """What anybody should know before they start."""

    rules: tuple[Verdict, ...]
    """The locked memories, broken ones too."""
    checkpoints: tuple[Checkpoint, ...]
    """The open ones of this branch, newest first."""
    issues: tuple[Verdict, ...]
    hidden: int = 0
    """Open issues that have gone stale."""
    unreadable: int = 0

    @property
    def verdicts(self) -> tuple[Verdict, ...]:
        return *self.rules, *(each.verdict for each in self.checkpoints), *self.issues


@dataclass(frozen=True)
class Version:
    verdict: Verdict
    until: datetime | None
    """When it went out of use."""


@dataclass(frozen=True)
class Writer:
    author: str
    source: str
    statements: int


@dataclass(frozen=True)
class Chronicle:
    versions: tuple[Version, ...]
    """Oldest first."""
    writers: tuple[Writer, ...]
    """Who has written on the subject, or without one on these versions."""


@dataclass(frozen=True)
class Grounds:
    """A memory's place among the others."""

    verdict: Verdict
    supports: tuple[Verdict, ...]
    """What it rests on or is supported by, at any distance, nearest first."""
    dependants: tuple[Verdict, ...]
    tensions: tuple[Verdict, ...]
