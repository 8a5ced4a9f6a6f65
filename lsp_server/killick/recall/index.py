"""A BM25 index of memories."""

import sqlite3
from collections.abc import Iterable

from killick.memory.record import Memory
from killick.recall.terms import terms

_WEIGHTS = {"claim": 1.0, "tags": 1.0, "anchors": 0.7, "body": 0.4}
_MOST_QUERY_TERMS = 200


class Index:
    def __init__(self) -> None:
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._database.execute(
            f"CREATE VIRTUAL TABLE memories USING fts5(id UNINDEXED, {', '.join(_WEIGHTS)}, "
            "tokenize='porter unicode61 remove_diacritics 2')"
        )
        self._rows: dict[str, tuple[Memory, int | None]] = {}

    def sync(self, memories: Iterable[Memory]) -> None:
        wanted = {memory.id: memory for memory in memories}
        for memory_id, (memory, row) in list(self._rows.items()):
            if wanted.get(memory_id) is not memory:
                self._database.execute("DELETE FROM memories WHERE rowid = ?", [row])
                del self._rows[memory_id]
        for memory in wanted.values():
            if memory.id not in self._rows:
                anchors = " ".join(anchor.partition(":")[2] for anchor in memory.anchors)
                texts = (memory.claim, " ".join(memory.tags), anchors, memory.body)
                row_values = [memory.id, *(" ".join(terms(text)) for text in texts)]
                cursor = self._database.execute(
                    "INSERT INTO memories VALUES (?, ?, ?, ?, ?)", row_values
                )
                self._rows[memory.id] = memory, cursor.lastrowid

    def search(self, query: str) -> dict[str, float]:
        """Scores by id, higher being better."""
        wanted = list(dict.fromkeys(terms(query)))[:_MOST_QUERY_TERMS]
        if not wanted:
            return {}
        weights = ", ".join(map(str, _WEIGHTS.values()))
        rows = self._database.execute(
            f"SELECT id, -bm25(memories, 0, {weights}) FROM memories WHERE memories MATCH ?",
            [" OR ".join(f'"{term}"' for term in wanted)],
        )
        return dict(rows)
