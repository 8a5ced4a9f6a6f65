"""A disposable index of the stores, so that a command reads only the memories that it shows."""

import math
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple, TypeVar

from killick.errors import KillickError
from killick.memory.record import Memory
from killick.memory.store import Store
from killick.recall.keys import keys_of
from killick.recall.terms import terms
from killick.stamps import Stamp

Answer = TypeVar("Answer")
_WEIGHTS = {"claim": 1.0, "tags": 1.0, "anchors": 0.7, "body": 0.4}
# A spill would lock readers out for as long as it takes to read the rest of the files.
_SCHEMA = f"""
    PRAGMA synchronous = OFF;
    PRAGMA cache_spill = OFF;
    CREATE TABLE IF NOT EXISTS files (
        row INTEGER PRIMARY KEY AUTOINCREMENT, store INTEGER, file TEXT, stamp TEXT,
        id TEXT, is_named_for_id INTEGER, is_active INTEGER, age REAL, UNIQUE (store, file));
    CREATE INDEX IF NOT EXISTS files_by_id ON files (id);
    CREATE TABLE IF NOT EXISTS keys (key TEXT, row INTEGER, PRIMARY KEY (key, row)) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS keys_by_row ON keys (row);
    CREATE TABLE IF NOT EXISTS vectors (row INTEGER PRIMARY KEY, vector BLOB);
    CREATE TABLE IF NOT EXISTS totals (mark INTEGER, active INTEGER, unreadable INTEGER);
    CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(
        {", ".join(_WEIGHTS)}, tokenize='porter unicode61 remove_diacritics 2');
"""
_FILES_AT_ONCE = 2_000
_Key = tuple[int, str]
_Outdated = tuple[_Key, str | None]
"""A file and its stamp, which is empty for a young one and None for one that has gone."""


class IndexLostError(KillickError):
    """The index failed in the middle of an answer. The next question starts it anew."""


class Listing(NamedTuple):
    store: int
    """Its place among the stores that were indexed."""
    file: str


class _Totals(NamedTuple):
    mark: int | None = None
    """Of all the files' stamps, which is much quicker to compare than they are."""
    active: int = 0
    unreadable: int = 0


class Index:
    """Memories are known by their row, and only active ones have words and keys."""

    def __init__(self, file: Path, stores: Sequence[Store]) -> None:
        self._file, self._stores = file, stores
        self._database: sqlite3.Connection | None = None
        self._totals, self.is_current = _Totals(), False
        self._marks: list[bytes] = []
        self.basis = object()
        """Another one whenever the index is opened or brought up to date."""

    def consult(self, question: Callable[[], Answer]) -> Answer:
        """Bring the index up to date and ask it. If it is damaged or cannot be kept, make do."""
        for _ in ("as it is", "rebuilt"):
            try:
                self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                return self._ask(self._file, question)
            except IndexLostError as error:
                cause = error.__cause__
            except (sqlite3.Error, OSError) as error:
                self._give_up(cause := error)
            if _is_busy(cause):  # Another process is building it.
                break
        return self._ask(":memory:", question)

    def is_overtaken(self) -> bool:
        return self._marks != [store.mark() for store in self._stores]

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
        return {row for (row,) in self._select("SELECT row FROM keys WHERE key = ?", key)}

    def keys_from(self, start: str) -> list[str]:
        query = "SELECT DISTINCT key FROM keys WHERE key > ? AND key < ?"
        return [key for (key,) in self._select(query, start, start + "\U0010ffff")]

    def with_term(self, term: str, is_prefix: bool = False) -> dict[int, float]:
        """BM25's weight for a term in each memory, without the part that its rarity makes up."""
        weights = ", ".join(map(str, _WEIGHTS.values()))
        query = f"SELECT rowid, -bm25(words, {weights}) FROM words WHERE words MATCH ?"
        rows = self._select(query, f'"{term}"' + "*" * is_prefix)
        rarity = max(math.log((self.size() - len(rows) + 0.5) / (len(rows) + 0.5)), 0) or 1e-6
        return {row: score / rarity for row, score in rows}

    def listing(self, row: int) -> Listing | None:
        found = self._select("SELECT store, file FROM files WHERE row = ?", row)
        return Listing(*found[0]) if found else None

    def file_of(self, memory_id: str) -> str | None:
        """Where one of the project's own memories is. A copy keeps its id but not its name."""
        query = (
            "SELECT file FROM files WHERE id = ? AND store = 0 ORDER BY is_named_for_id DESC, file"
        )
        return next((file for (file,) in self._select(query, memory_id)), None)

    def vectors(self) -> Mapping[int, bytes | None]:
        query = "SELECT row, vector FROM files LEFT JOIN vectors USING (row) WHERE is_active"
        return dict(self._select(query))

    def keep_vectors(self, vectors: Iterable[tuple[int, bytes]]) -> None:
        assert self._database is not None
        with self._database:
            self._database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", vectors)

    def _ask(self, location: Path | str, question: Callable[[], Answer]) -> Answer:
        if self._database is None:
            self._database = sqlite3.connect(location, timeout=3, check_same_thread=False)
            self._database.executescript(_SCHEMA)
        if not self.is_current:
            self._marks = [store.mark() for store in self._stores]
            try:
                self._sync(self._database)
            except BaseException:
                self.close()  # It may be in the middle of a transaction.
                raise
            self.is_current, self.basis = True, object()
        return question()

    def close(self) -> None:
        with suppress(sqlite3.Error):
            if self._database:
                self._database.close()
        self._database, self.is_current, self.basis = None, False, object()

    def _give_up(self, error: Exception) -> None:
        """A file is deleted for being damaged, not for being in use or replaced by another."""
        self.close()
        is_replaced = getattr(error, "sqlite_errorname", "") == "SQLITE_READONLY_DBMOVED"
        if not (_is_busy(error) or is_replaced):
            with suppress(OSError):
                self._file.unlink()

    def _select(self, query: str, *values: object) -> list[Any]:
        if self._database is None:
            raise IndexLostError("the search index was lost; try again")
        try:
            return self._database.execute(query, values).fetchall()
        except sqlite3.Error as error:
            self._give_up(error)
            raise IndexLostError(f"the search index failed ({error}); try again") from error

    def _sync(self, database: sqlite3.Connection) -> None:
        version = self._select("PRAGMA data_version")
        stamps, mark = self._survey()
        self._totals = _Totals(*next(iter(self._select("SELECT * FROM totals")), ()))
        if mark is not None and mark == self._totals.mark:
            return
        outdated: list[_Outdated] | None = None
        done: set[_Outdated] = set()
        # In parts, so that a hook that its host cuts short has still got somewhere.
        while outdated != []:
            database.execute("BEGIN IMMEDIATE")
            # Another process may have entered files that came after this one looked.
            if version != (version := self._select("PRAGMA data_version")):
                (stamps, mark), outdated = self._survey(), None
            if outdated is None:
                outdated = [each for each in self._outdated(stamps) if each not in done]
            part, outdated = outdated[:_FILES_AT_ONCE], outdated[_FILES_AT_ONCE:]
            for key, stamp in part:
                self._refresh(database, key, stamp)
            self._count(database, None if outdated else mark)
            database.commit()
            done.update(part)

    def _survey(self) -> tuple[list[dict[str, Stamp | None]], int | None]:
        """Each store's stamps, and one mark for them all unless a file is too young for it."""
        stamps = [store.stamps() for store in self._stores]
        if not all(all(each.values()) for each in stamps):
            return stamps, None
        # A rename changes no stamp on Windows, and a tombstone none anywhere.
        names = (*stamps, *(sorted(store.purged()) for store in self._stores))
        named = zlib.crc32("\n".join(map("/".join, names)).encode(errors="replace"))
        # Unlike that of a string, the hash of numbers is the same in every process.
        return stamps, hash((named, *(frozenset(each.values()) for each in stamps)))

    def _outdated(self, stamps: list[dict[str, Stamp | None]]) -> list[_Outdated]:
        now = {
            (number, file): str(stamp) if stamp else ""
            for number, files in enumerate(stamps)
            for file, stamp in files.items()
        }
        rows = self._select("SELECT store, file, stamp FROM files")
        known = {(store, file): stamp for store, file, stamp in rows}
        # A file too young for a stamp is read again every time.
        keys = (key for key in known | now if not now.get(key) or now[key] != known.get(key))
        return [(key, now.get(key)) for key in keys]

    def _refresh(self, database: sqlite3.Connection, key: _Key, stamp: str | None) -> None:
        row = self._remove(database, key)
        if stamp is not None and (entry := self._stores[key[0]].read(key[1])):
            self._add(database, (row, *key, stamp), entry if isinstance(entry, Memory) else None)

    def _count(self, database: sqlite3.Connection, mark: int | None) -> None:
        [(active,)] = self._select("SELECT count(*) FROM files WHERE is_active")
        [(rest,)] = self._select("SELECT count(*) - count(DISTINCT id) FROM files WHERE store = 0")
        self._totals = _Totals(mark, active, rest)
        database.execute("DELETE FROM totals")
        database.execute("INSERT INTO totals VALUES (?, ?, ?)", self._totals)

    def _remove(self, database: sqlite3.Connection, key: _Key) -> int | None:
        """Returns the file's row, which it keeps: another process may be holding on to it."""
        for (row,) in self._select("SELECT row FROM files WHERE store = ? AND file = ?", *key):
            for table in ("files", "keys", "vectors"):
                database.execute(f"DELETE FROM {table} WHERE row = ?", [row])
            database.execute("DELETE FROM words WHERE rowid = ?", [row])
            return int(row)
        return None

    def _add(
        self, database: sqlite3.Connection, file: tuple[object, ...], memory: Memory | None
    ) -> None:
        facts: tuple[object, ...] = (None, False, False, 0.0)
        if memory:
            is_named_for_id = PurePosixPath(memory.file).stem == memory.id
            facts = (memory.id, is_named_for_id, memory.is_active, memory.age_order)
        row = database.execute(
            "INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (*file, *facts)
        ).lastrowid
        if memory and memory.is_active:
            anchors = " ".join(anchor.partition(":")[2] for anchor in memory.anchors)
            labels = " ".join((*memory.tags, memory.subject, memory.key))
            texts = (memory.claim, labels, anchors, memory.body)
            words = (" ".join(terms(text)) for text in texts)
            database.execute(
                f"INSERT INTO words (rowid, {', '.join(_WEIGHTS)}) VALUES (?, ?, ?, ?, ?)",
                (row, *words),
            )
            database.executemany(
                "INSERT INTO keys VALUES (?, ?)", ((each, row) for each in keys_of(memory))
            )


def _is_busy(error: BaseException | None) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")
