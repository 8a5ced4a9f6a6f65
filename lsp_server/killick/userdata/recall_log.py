"""The user's own record of recalls, which outcomes refer to and trends are counted from."""

from dataclasses import asdict
from pathlib import Path

from killick.base.errors import NotFoundError
from killick.userdata.folders import data_folder
from killick.userdata.json_log import JsonLines
from killick.userdata.records import RecallEntry

_LARGEST_LOG = 4 * 2**20


class RecallLog:
    def __init__(self, root: Path) -> None:
        self.log = JsonLines(data_folder(root) / "recalls.jsonl", _LARGEST_LOG)

    def add(self, entry: RecallEntry) -> None:
        self.log.append(asdict(entry))

    def all(self) -> list[RecallEntry]:
        return self.log.read(RecallEntry)

    def find(self, recall_id: str) -> RecallEntry:
        if found := [each for each in self.all() if each.id == recall_id.strip()]:
            return found[0]
        raise NotFoundError(f"no recall has the id {recall_id!r}")

    def last(self, session: str) -> RecallEntry | None:
        return next((r for r in reversed(self.all()) if r.session == session and r.claims), None)
