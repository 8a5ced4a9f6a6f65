"""What is wrong with a reference."""

from dataclasses import dataclass
from typing import Literal

from killick.lint.extract.references import Reference

Level = Literal["dead", "unresolved"]


@dataclass(frozen=True)
class Finding:
    reference: Reference
    level: Level
    reason: str
    """Completes "REFERENCE ..."."""
    suggestion: str | None = None
    """What to write in place of the reference's text."""
    is_certain: bool = False
    """Whether the suggestion is a rename that can be applied unseen."""

    @property
    def message(self) -> str:
        return f"`{self.reference.text}` {self.reason}"

    @property
    def rule(self) -> str:
        return f"{self.level}-reference"


def in_commit(commit: str | None) -> str:
    return f"in {commit[:7]}" if commit else "since the last commit"
