"""Costly results, kept in the user's cache from one command to the next.

Each is kept with a proof, such as a file's stamp, and is given back only for the same proof. A memo
that is missing, damaged, locked or unwritable merely has nothing to give.
"""

import pickle
import sqlite3
import zlib
from collections.abc import Collection, Container, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

_SCHEMA = """
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS memo (
        kind TEXT, key TEXT, proof TEXT, value BLOB, checksum INTEGER, PRIMARY KEY (kind, key))
"""
_MOST_UNWRITTEN = 5_000
_Row = tuple[str, bytes, int]


class Memo:
    def __init__(self, file: Path | None = None) -> None:
        """Without a file, nothing is kept."""
        self._file = file
        self._database: sqlite3.Connection | None = None
        self._whole: dict[str, dict[str, _Row]] = {}
        self._unwritten: list[tuple[str, str, str, bytes, int]] = []

    def get(self, kind: str, key: str, proof: str) -> Any:
        if kind in self._whole:
            row = self._whole[kind].pop(key, None)
        else:
            query = "SELECT proof, value, checksum FROM memo WHERE kind = ? AND key = ?"
            row = next(iter(self._select(query, kind, key)), None)
        if row and row[0] == proof and isinstance(row[1], bytes) and zlib.crc32(row[1]) == row[2]:
            return pickle.loads(row[1])
        return None

    def put(self, kind: str, key: str, proof: str, value: Any) -> None:
        if self._file:
            data = pickle.dumps(value)
            self._unwritten.append((kind, key, proof, data, zlib.crc32(data)))
        if len(self._unwritten) >= _MOST_UNWRITTEN:
            self.flush()

    @contextmanager
    def reading_all(self, kind: str, keys: Collection[str]) -> Iterator[Container[str]]:
        """Fetch a whole kind at once, to give each result once, and drop those of other keys.

        It gives the keys that have a result waiting.
        """
        rows = self._select("SELECT key, proof, value, checksum FROM memo WHERE kind = ?", kind)
        self._whole[kind] = {row[0]: row[1:] for row in rows}
        if gone := [(kind, key) for key in self._whole[kind] if key not in keys]:
            self._change("DELETE FROM memo WHERE kind = ? AND key = ?", gone)
        del rows
        try:
            yield self._whole[kind]
        finally:
            self._whole.pop(kind, None)

    def flush(self) -> None:
        rows, self._unwritten = self._unwritten, []
        if rows:
            self._change("INSERT OR REPLACE INTO memo VALUES (?, ?, ?, ?, ?)", rows)

    def close(self) -> None:
        """Forgets what was not flushed."""
        self._unwritten = []
        with suppress(sqlite3.Error):
            if self._database:
                self._database.close()
        self._database = None

    def _select(self, query: str, *values: str) -> list[Any]:
        with self._forgiving():
            return database.execute(query, values).fetchall() if (database := self._open()) else []
        return []

    def _change(self, statement: str, rows: list[Any]) -> None:
        with self._forgiving():
            if database := self._open():
                with database:
                    database.executemany(statement, rows)

    def _open(self) -> sqlite3.Connection | None:
        if self._file and not self._database:
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._database = sqlite3.connect(self._file, timeout=0.5, check_same_thread=False)
            self._database.executescript(_SCHEMA)
        return self._database

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError:  # A file's name that is not text.
            pass
        except (sqlite3.Error, OSError) as error:
            self.close()
            # The next command starts a new one, and this one does without.
            file, self._file = self._file, None
            with suppress(OSError):
                if file and "locked" not in str(error):
                    file.unlink()
