"""The outcome of one check."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    check: str
    state: Literal["ok", "advice", "fault"]
    message: str
    mend: str | None = None


def ok(check: str, message: str) -> Finding:
    return Finding(check, "ok", message)


def advice(check: str, message: str, mend: str | None = None) -> Finding:
    return Finding(check, "advice", message, mend)


def fault(check: str, message: str, mend: str) -> Finding:
    return Finding(check, "fault", message, mend)
