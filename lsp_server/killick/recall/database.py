"""A disposable index of the stores, so that a command reads only the memories that it shows."""

import json
import math
import os
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from killick.memory.store.folder import Store
from killick.recall.indexing import SCHEMA, WEIGHTS, Totals, catch_up, execute

Answer = TypeVar("Answer")
_KEYS_AT_ONCE = 500
_LARGEST_CHECKED = 2**20
# A damaged file can give values of any type, and so any error.
_DAMAGE = (sqlite3.Error, OSError, ValueError, TypeError, LookupError, ArithmeticError, MemoryError)


class IndexedFile(NamedTuple):
    store: Store
    file: str


class IndexDatabase:
    """Memories are known by their row, and only active ones have words and keys."""

    def __init__(self, file: Path, stores: Sequence[Store]) -> None:
        self._file, self._stores = file, stores
        self._database: sqlite3.Connection | None = None
        self._totals, self.is_current = Totals(), False

    def consult(self, question: Callable[[], Answer]) -> Answer:
        """Bring the index up to date and ask it. If it is damaged or cannot be kept, make do."""
        for _ in ("as it is", "rebuilt"):
            try:
                return self._ask(self._file, question)
            except _DAMAGE as error:
                self._give_up(error)
                if _is_busy(error):  # Another process is building it.
                    break
        return self._ask(None, question)

    def size(self) -> int:
        return self._totals.active

    def unreadable(self) -> int:
        """Files that are no memory, or a copy of one."""
        return self._totals.unreadable

    def newest(self) -> list[int]:
        query = "SELECT row FROM files WHERE is_active AND store = 0 ORDER BY age DESC, id"
        return [row for (row,) in self._select(query)]

    def youngest_age(self) -> float:
        return float(self._select("SELECT max(age) FROM files WHERE store = 0")[0][0] or 0)

    def with_key(self, key: str) -> set[int]:
        return self.with_keys([key])

    def with_keys(self, keys: Sequence[str]) -> set[int]:
        """With any of them. Each query takes a lock, so there are as few as can be."""
        query = "SELECT row FROM keys WHERE key IN ({})"
        rows: set[int] = set()
        for start in range(0, len(keys), _KEYS_AT_ONCE):
            some = keys[start : start + _KEYS_AT_ONCE]
            found = self._select(query.format(",".join("?" * len(some))), *some)
            rows.update(row for (row,) in found)
        return rows

    def keys_from(self, start: str) -> list[str]:
        query = "SELECT DISTINCT key FROM keys WHERE key > ? AND key < ?"
        return [key for (key,) in self._select(query, start, start + "\U0010ffff")]

    def count(self, term: str) -> int:
        """How many memories have a term. One that ends in `*` is a prefix."""
        [(count,)] = self._select("SELECT count(*) FROM words WHERE words MATCH ?", _phrase(term))
        return int(count)

    def with_term(self, term: str, count: int, among: Iterable[int] | None) -> dict[int, float]:
        """BM25's weight for a term in each memory, without the part that its rarity makes up."""
        weights = ", ".join(map(str, WEIGHTS.values()))
        query = f"SELECT rowid, -bm25(words, {weights}) FROM words WHERE words MATCH ?"
        # The plus keeps FTS5 from running the search again for each row.
        query += "" if among is None else f" AND +rowid IN ({','.join(map(str, among))})"
        others = max(self.size() - count, 0)  # Another process may have added some since.
        rarity = max(math.log((others + 0.5) / (count + 0.5)), 0) or 1e-6
        return {row: score / rarity for row, score in self._select(query, _phrase(term))}

    def files(self, rows: Iterable[int]) -> dict[int, IndexedFile]:
        query = "SELECT row, store, file FROM files WHERE row IN (SELECT value FROM json_each(?))"
        found = self._select(query, json.dumps(list(rows)))
        return {
            row: IndexedFile(self._stores[store], os.fsdecode(file)) for row, store, file in found
        }

    def file_of(self, memory_id: str) -> str | None:
        """Where one of the project's own memories is. A copy keeps its id but not its name."""
        query = (
            "SELECT file FROM files WHERE id = ? AND store = 0 ORDER BY is_named_for_id DESC, file"
        )
        return next((os.fsdecode(file) for (file,) in self._select(query, memory_id)), None)

    def gists(self) -> dict[int, str]:
        """What the semantic model is to read of each memory, where it can."""
        return dict(self._select("SELECT row, gist FROM files WHERE gist != ''"))

    def _ask(self, file: Path | None, question: Callable[[], Answer]) -> Answer:
        self._database = self._database or _open(file)
        if not self.is_current:
            try:
                self._totals = catch_up(self._database, self._stores)
            except BaseException:
                self.close()  # It may be in the middle of a transaction.
                raise
            self.is_current = True
        return question()

    def close(self) -> None:
        with suppress(sqlite3.Error):
            if self._database:
                self._database.close()
        self._database, self.is_current = None, False

    def _give_up(self, error: Exception) -> None:
        """A file is deleted for being damaged, not for being in use or replaced by another."""
        self.close()
        is_replaced = getattr(error, "sqlite_errorname", "") == "SQLITE_READONLY_DBMOVED"
        if not (_is_busy(error) or is_replaced):
            with suppress(OSError):
                self._file.unlink()

    def _select(self, query: str, *values: object) -> list[Any]:
        assert self._database is not None
        return execute(self._database, query, values).fetchall()


def _open(file: Path | None) -> sqlite3.Connection:
    """Damage that raises no error would lose memories for good, so a small index is checked."""
    if file:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    database = sqlite3.connect(file or ":memory:", timeout=0.5, check_same_thread=False)
    try:
        database.executescript(SCHEMA)
        if file and file.stat().st_size <= _LARGEST_CHECKED:
            if database.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
                raise sqlite3.DatabaseError("the index is damaged")
            with database:
                database.execute("INSERT INTO words (words) VALUES ('integrity-check')")
    except BaseException:
        database.close()
        raise
    return database


def _is_busy(error: BaseException | None) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")


def _phrase(term: str) -> str:
    return f'"{term.removesuffix("*")}"' + "*" * term.endswith("*")
