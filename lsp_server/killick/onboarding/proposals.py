"""A memory that a project could start with."""

from dataclasses import dataclass
from enum import IntEnum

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
