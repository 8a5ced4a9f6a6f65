"""What the inbox and the log of recalls hold."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class InboxItem:
    id: str
    text: str
    revision: Mapping[str, Any] = field(default_factory=dict)
    """What accepting it does, as `consolidate` takes it."""
    needs_person: bool = False


@dataclass(frozen=True)
class RecallEntry:
    id: str
    time: float
    query: str
    session: str
    tool: str
    claims: dict[str, str]
    """The memories that were given, each with the hash of its words."""
    proven: int
    is_miss: bool
