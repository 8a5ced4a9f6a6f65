"""Whether a memory held when it was used, and who else has said the same."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from killick.base.digests import digest

Result = Literal["held", "corrected", "unused"]


@dataclass(frozen=True)
class Outcome:
    recall: str
    result: Result
    time: float
    claim: str
    """The hash of the memory's words at the time."""
    session: str = ""
    tool: str = ""

    def is_after(self, moment: datetime) -> bool:
        return self.time >= moment.timestamp()


@dataclass(frozen=True)
class Witness:
    author: str
    source: str
    voice: str
    time: float


def pseudonym(name: str | None) -> str:
    """Stands for a session or a tool, whose name is text too."""
    return digest(name, 8) if name else ""
