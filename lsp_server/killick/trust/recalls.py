"""The user's own record of recalls, which outcomes refer to and trends are counted from."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path

from killick.base.errors import NotFoundError
from killick.memory.record import claim_hash
from killick.recall.terms import terms
from killick.recall.vocabulary import CHATTER, is_routine
from killick.results.recall import Recall
from killick.userdata import activity
from killick.userdata.folders import data_folder
from killick.userdata.json_log import JsonLines

ENOUGH_RECALLS = 20
"""With fewer, there is too little to judge by."""
_LARGEST_LOG = 4 * 2**20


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

    @property
    def topic(self) -> frozenset[str]:
        words = (each for each in terms(self.query) if each not in CHATTER and not is_routine(each))
        return frozenset(each.removesuffix("s") for each in words)


class RecallLog:
    def __init__(self, root: Path) -> None:
        self.log = JsonLines(data_folder(root) / "recalls.jsonl", _LARGEST_LOG)

    def add(self, result: Recall, query: str, session: str | None, tool: str, now: datetime) -> str:
        entry = RecallEntry(
            f"r{os.urandom(4).hex()}",
            now.timestamp(),
            activity.shortened(query),
            session or "",
            tool,
            {each.id: claim_hash(each.claim) for each in result.memories},
            proven=sum(each.standing.is_proven for each in result.memories),
            is_miss=not (result.memories or result.repeated or result.more),
        )
        self.log.append(asdict(entry))
        return entry.id

    def all(self) -> list[RecallEntry]:
        return self.log.read(RecallEntry)

    def find(self, recall_id: str) -> RecallEntry:
        if found := [each for each in self.all() if each.id == recall_id.strip()]:
            return found[0]
        raise NotFoundError(f"no recall has the id {recall_id!r}")

    def last(self, session: str) -> RecallEntry | None:
        return next((r for r in reversed(self.all()) if r.session == session and r.claims), None)


def repeated_misses(recalls: Sequence[RecallEntry]) -> list[RecallEntry]:
    """Each recall that found nothing on a topic on which an earlier one had found nothing."""
    seen: Counter[frozenset[str]] = Counter()
    repeats = []
    for recall in (each for each in recalls if each.is_miss and each.topic):
        if seen[recall.topic]:
            repeats.append(recall)
        seen[recall.topic] += 1
    return repeats


def gaps(recalls: Sequence[RecallEntry]) -> list[RecallEntry]:
    """One recall for each topic that found nothing twice, and has not since."""
    is_answered = {each.topic: not each.is_miss for each in recalls}
    latest = {each.topic: each for each in repeated_misses(recalls)}
    return [each for each in latest.values() if not is_answered[each.topic]]
