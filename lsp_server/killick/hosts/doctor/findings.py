"""The outcome of one check."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    check: str
    state: Literal["ok", "advice", "fault"]
    message: str
    mend: str | None = None

    def lines(self) -> list[str]:
        first = f"{self.state:<7} {self.check:<9} {' '.join(self.message.split())}"
        return [first, f"{'':<17} → {' '.join(self.mend.split())}"] if self.mend else [first]


def ok(check: str, message: str) -> Finding:
    return Finding(check, "ok", message)


def advice(check: str, message: str, mend: str | None = None) -> Finding:
    return Finding(check, "advice", message, mend)


def fault(check: str, message: str, mend: str) -> Finding:
    return Finding(check, "fault", message, mend)
