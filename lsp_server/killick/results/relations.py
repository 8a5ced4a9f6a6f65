"""How memories stand to one another: their versions, their grounds and the graph."""

from dataclasses import dataclass
from datetime import datetime

from killick.evidence.verdicts import Link, Verdict
from killick.memory.record import Memory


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

    @property
    def in_use(self) -> list[Memory]:
        return [each.verdict.memory for each in self.versions if each.verdict.memory.is_active]


@dataclass(frozen=True)
class Grounds:
    """A memory's place among the others."""

    verdict: Verdict
    supports: tuple[Verdict, ...]
    """What it rests on or is supported by, at any distance, nearest first."""
    dependants: tuple[Verdict, ...]
    tensions: tuple[Verdict, ...]
