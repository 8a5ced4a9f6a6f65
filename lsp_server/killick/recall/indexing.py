"""The index's tables, and keeping them up to date with the memory files."""

import os
import re
import sqlite3
import zlib
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from killick.base import deadline
from killick.base.stamps import Stamp
from killick.code.names import split_words
from killick.memory.record import Memory, anchor_target
from killick.memory.store.folder import Store
from killick.recall.keys import keys_of
from killick.recall.terms import indexed_terms, terms
from killick.recall.vocabulary import is_routine

WEIGHTS = {"claim": 1.0, "tags": 1.0, "anchors": 0.7, "body": 0.4}
# A spill would lock readers out for as long as it takes to read the rest of the files.
SCHEMA = f"""
    PRAGMA synchronous = OFF;
    PRAGMA cache_spill = OFF;
    CREATE TABLE IF NOT EXISTS files (
        row INTEGER PRIMARY KEY AUTOINCREMENT, store INTEGER, file TEXT, stamp TEXT,
        id TEXT, is_named_for_id INTEGER, is_active INTEGER, age REAL, gist TEXT,
        UNIQUE (store, file));
    CREATE INDEX IF NOT EXISTS files_by_id ON files (id);
    CREATE TABLE IF NOT EXISTS keys (key TEXT, row INTEGER, PRIMARY KEY (key, row)) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS keys_by_row ON keys (row);
    CREATE TABLE IF NOT EXISTS totals (active INTEGER, unreadable INTEGER);
    CREATE TABLE IF NOT EXISTS marks (store INTEGER PRIMARY KEY, mark INTEGER);
    CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(
        {", ".join(WEIGHTS)}, tokenize='porter unicode61 remove_diacritics 2');
"""
_SUFFIX = re.compile(r"\.\w+(?=::|$)")
_FILES_AT_ONCE = 500
_Outdated = tuple[str, str | None]
"""A file and its stamp, which is empty for a young one and None for one that has gone."""


class Totals(NamedTuple):
    active: int = 0
    unreadable: int = 0


def catch_up(database: sqlite3.Connection, stores: Sequence[Store]) -> Totals:
    """It looks at every file, since one that is rewritten in place leaves its folder as it was."""
    for number, store in enumerate(stores):
        _Indexer(database, number, store).catch_up()
    return Totals(*database.execute("SELECT * FROM totals").fetchone() or ())


def execute(database: sqlite3.Connection, statement: str, values: Sequence[Any]) -> sqlite3.Cursor:
    """A file's name need not be text. It then goes in as bytes, for `os.fsdecode` to restore."""
    try:
        return database.execute(statement, values)
    except UnicodeEncodeError as error:
        odd = error.object
        return execute(database, statement, [os.fsencode(v) if v == odd else v for v in values])


class _Indexer:
    def __init__(self, database: sqlite3.Connection, number: int, store: Store) -> None:
        self._database, self._number, self._store = database, number, store

    def catch_up(self) -> None:
        version = self._run("PRAGMA data_version")
        stamps, mark = self._survey()
        known = self._run("SELECT mark FROM marks WHERE store = ?", self._number)
        if mark is not None and known == [(mark,)]:
            return
        outdated: list[_Outdated] | None = None
        done: set[_Outdated] = set()
        # In parts, so that a hook that runs out of time has still got somewhere.
        while outdated != []:
            self._run("BEGIN IMMEDIATE")
            # Another process may have entered files that came after this one looked.
            if version != (version := self._run("PRAGMA data_version")):
                (stamps, mark), outdated = self._survey(), None
            if outdated is None:
                outdated = [each for each in self._outdated(stamps) if each not in done]
            part, outdated = outdated[:_FILES_AT_ONCE], outdated[_FILES_AT_ONCE:]
            for file, stamp in part:
                self._refresh(file, stamp)
            if not outdated or deadline.has_passed():
                self._sum_up()
            reached = None if outdated else mark
            self._run("INSERT OR REPLACE INTO marks VALUES (?, ?)", self._number, reached)
            self._database.commit()
            done.update(part)
            if deadline.has_passed():
                return

    def _survey(self) -> tuple[dict[str, Stamp | None], int | None]:
        """The files' stamps, and one mark for them all, unless a file is too young for a stamp."""
        store = self._store
        stamps = {file: store.stamp_with_seals(file, each) for file, each in store.stamps().items()}
        if not all(stamps.values()):
            return stamps, None
        # A rename changes no stamp on Windows, and a tombstone none anywhere.
        names = "/".join([*stamps, "\n", *sorted(store.purged())]).encode(errors="replace")
        # Unlike that of a string, the hash of numbers is the same in every process.
        return stamps, hash((zlib.crc32(names), frozenset(stamps.values())))

    def _outdated(self, stamps: dict[str, Stamp | None]) -> list[_Outdated]:
        now = {file: str(stamp) if stamp else "" for file, stamp in stamps.items()}
        rows = self._run("SELECT file, stamp FROM files WHERE store = ?", self._number)
        known = {os.fsdecode(file): stamp for file, stamp in rows}
        # A file too young for a stamp is read again every time.
        files = (each for each in known | now if not now.get(each) or now[each] != known.get(each))
        return [(file, now.get(file)) for file in files]

    def _refresh(self, file: str, stamp: str | None) -> None:
        row = self._remove(file)
        if stamp is not None and (entry := self._store.read(file)):
            self._add(row, file, stamp, entry if isinstance(entry, Memory) else None)

    def _sum_up(self) -> None:
        [(active,)] = self._run("SELECT count(*) FROM files WHERE is_active")
        [(rest,)] = self._run("SELECT count(*) - count(DISTINCT id) FROM files WHERE store = 0")
        self._run("DELETE FROM totals")
        self._run("INSERT INTO totals VALUES (?, ?)", active, rest)

    def _remove(self, file: str) -> int | None:
        """Returns the file's row, which it keeps: another process may be holding on to it."""
        query = "SELECT row FROM files WHERE store = ? AND file = ?"
        for (row,) in self._run(query, self._number, file):
            for table in ("files", "keys"):
                self._run(f"DELETE FROM {table} WHERE row = ?", row)
            self._run("DELETE FROM words WHERE rowid = ?", row)
            return int(row)
        return None

    def _add(self, row: int | None, file: str, stamp: str, memory: Memory | None) -> None:
        facts: tuple[object, ...] = (None, False, False, 0.0, "")
        if memory:
            is_named_for_id = PurePosixPath(memory.file).stem == memory.id
            facts = (memory.id, is_named_for_id, memory.is_active, memory.age_order, _gist(memory))
        insert = "INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
        row = execute(self._database, insert, (row, self._number, file, stamp, *facts)).lastrowid
        if memory and memory.is_active:
            anchors = " ".join(map(anchor_target, memory.anchors))
            labels = " ".join((*memory.tags, memory.subject, memory.key))
            task = " ".join(word for word in terms(memory.task) if not is_routine(word))
            texts = (task if memory.task else memory.claim, labels, anchors, memory.body)
            words = (" ".join(indexed_terms(text)) for text in texts)
            columns = ", ".join(WEIGHTS)
            self._run(f"INSERT INTO words (rowid, {columns}) VALUES (?, ?, ?, ?, ?)", row, *words)
            keys = ((each, row) for each in keys_of(memory))
            self._database.executemany("INSERT INTO keys VALUES (?, ?)", keys)

    def _run(self, statement: str, *values: object) -> list[Any]:
        return execute(self._database, statement, values).fetchall()


def _gist(memory: Memory) -> str:
    """The claim, after the words of its place.

    Tasks sound alike whatever they are about, so a map memory goes by its words alone.
    """
    is_readable = memory.is_active and not memory.is_map
    places = map(anchor_target, memory.anchors[:1])
    place = " ".join(split_words(_SUFFIX.sub("", "".join(places))))
    gist = f"{place}: {memory.claim}" if place else memory.claim
    return gist.encode(errors="replace").decode() if is_readable else ""
