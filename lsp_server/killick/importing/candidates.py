"""What a reader finds in a source, and what becomes of it."""

import json
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

from killick.base.errors import KillickError
from killick.base.times import FOREVER, format_time, parse_time
from killick.code.source import LARGEST_PARSED_FILE
from killick.code.text import Text
from killick.code.unread import NOT_TEXT
from killick.evidence.verdicts import Verdict
from killick.memory.record import Kind
from killick.recall.conflict_keys import fact_key

UNCHECKED_CONFIDENCE = 0.6
LARGEST_EXPORT = 2**30
Fate = Literal["imported", "known", "older", "left-out", "conflict", "failed"]


@dataclass(frozen=True)
class Candidate:
    claim: str
    origin: str
    """Where it stands, such as `AGENTS.md:12`."""
    body: str = ""
    tags: tuple[str, ...] = ()
    created: datetime | None = None
    confidence: float = UNCHECKED_CONFIDENCE
    kind: Kind = "fact"
    is_lasting: bool = False
    """A rule, a decision or a preference, which age does not make doubtful."""
    ttl: str = ""
    is_locked: bool = False
    is_personal: bool = False
    bare_claim: str = ""
    """The claim without the headings put before it, which may be renamed."""
    subject: str = ""
    key: str = ""
    value: object = None
    applies_to: tuple[str, ...] = ()
    objection: str = ""
    """Why it should not become a memory."""

    @property
    def slot(self) -> str:
        """The same for all values of one key."""
        return fact_key(self.subject, self.key) if self.key else ""

    def is_older_than(self, moment: datetime | None) -> bool:
        return bool(moment and self.created and self.created < moment)

    def as_note(self) -> dict[str, object]:
        return {
            "claim": self.claim,
            "origin": self.origin,
            "body": self.body,
            "tags": self.tags,
            "created": format_time(self.created) if self.created else "",
            "confidence": self.confidence,
            "ttl": FOREVER if self.is_lasting else self.ttl,
            "kind": self.kind,
            "applies_to": self.applies_to,
            "subject": self.subject,
            "key": self.key,
            "value": self.value,
        }


class Fault(NamedTuple):
    """A part of a source that cannot be read."""

    origin: str
    reason: str


class Omission(NamedTuple):
    """A part of a source that holds no note, or none that may be shown."""

    origin: str
    reason: str


Entry = Candidate | Fault | Omission


class File(NamedTuple):
    path: Path
    name: str
    """Its path in the project or else its last parts, since origins are committed."""
    is_in_project: bool
    is_ignored: bool = False
    """By the project's git, so it is the user's own and did not come with a clone."""

    def text(self, largest: int = LARGEST_PARSED_FILE) -> str:
        if not self.path.is_file():
            raise KillickError("this is not a regular file")
        if self.path.stat().st_size > largest:
            raise KillickError(f"this is larger than {largest // 2**20} MiB")
        text = Text.decode(self.path.read_bytes())
        if text.is_binary:
            raise KillickError(f"this {NOT_TEXT}")
        return str(text)

    def json(self) -> object:
        try:
            return json.loads(self.text(LARGEST_EXPORT))
        except json.JSONDecodeError as error:
            raise KillickError(f"line {error.lineno} is not JSON: {error.msg}") from error
        except (ValueError, RecursionError) as error:
            raise KillickError("this JSON is too deep or too large") from error

    def at(self, line: int) -> str:
        """The origin of a line counted from 0."""
        return f"{self.name}:{line + 1}"


def date_of(key: str, value: object) -> datetime | None:
    if value is None or value == "":
        return None
    if (moment := parse_time(value) if isinstance(value, str) else None) is None:
        raise KillickError(f"`{key}` is {value!r}, not a date such as 2026-12-01")
    return moment


class Outcome(NamedTuple):
    fate: Fate
    origin: str
    claim: str = ""
    """Empty for a failure, which may be a secret."""
    reason: str = ""
    verdict: Verdict | None = None
    is_personal: bool = False
