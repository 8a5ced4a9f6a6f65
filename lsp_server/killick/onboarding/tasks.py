"""The names that projects give to their everyday tasks."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from killick.onboarding.proposals import Topic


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
