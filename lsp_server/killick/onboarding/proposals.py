"""A memory that a project could start with, and the everyday tasks that one can be about."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

SOURCE = "onboard"


class Topic(IntEnum):
    """In the order of what a newcomer needs first."""

    TOOLCHAIN = 1
    TEST = 2
    BUILD = 3
    ENTRY = 4
    LINT = 5
    LAYOUT = 6

    @property
    def tag(self) -> str:
        return "entry-point" if self is Topic.ENTRY else self.name.lower()


@dataclass(frozen=True)
class Proposal:
    topic: Topic
    claim: str
    anchors: tuple[str, ...]
    origin: str
    """Which fact this is, whatever its value: `go.mod#go`."""
    supersedes: tuple[str, ...] = ()

    def as_note(self) -> dict[str, object]:
        return {
            "claim": self.claim,
            "anchors": self.anchors,
            "tags": [self.topic.tag],
            "origin": self.origin,
            "supersedes": self.supersedes,
        }


class Task(NamedTuple):
    topic: Topic
    purpose: str
    names: str
    """The likeliest first."""


_TASKS = (
    Task(Topic.TEST, "Run the tests", "test tests test:unit test-unit"),
    Task(Topic.TEST, "Run the end-to-end tests", "test:e2e test-e2e e2e"),
    Task(Topic.TEST, "Run the integration tests", "test:integration test-integration"),
    Task(Topic.BUILD, "Build", "build compile"),
    Task(Topic.ENTRY, "Run it for development", "dev serve"),
    Task(Topic.ENTRY, "Start it", "start run"),
    Task(Topic.LINT, "Lint", "lint"),
    Task(Topic.LINT, "Check types", "typecheck type-check check-types check:types mypy"),
    Task(Topic.LINT, "Format the code", "format fmt"),
    Task(Topic.LINT, "Run the checks", "check"),
)


def everyday(defined: Container[str]) -> Iterator[tuple[Task, str]]:
    """Each task that a project has, with its name there."""
    for task in _TASKS:
        if name := next((each for each in task.names.split() if each in defined), None):
            yield task, name
