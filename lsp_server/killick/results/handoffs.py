"""What one person or agent hands on to the next."""

from dataclasses import dataclass

from killick.evidence.verdicts import Verdict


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
