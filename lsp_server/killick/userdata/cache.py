"""Costly results, kept in the user's cache from one command to the next.

Each is kept with a proof, such as a file's digest, and is given back only for the same proof. A
cache that is missing, damaged, locked or unwritable merely has nothing to give.
"""

import pickle
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from killick.base.digests import digest

_SCHEMA = """
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, value BLOB)
"""
_MOST_UNWRITTEN = 2_000


class Cache:
    def __init__(self, file: Path | None = None) -> None:
        """Without a file, nothing is kept."""
        self._file, self._has_failed = file, False
        self._database: sqlite3.Connection | None = None
        self._unwritten: dict[str, bytes] = {}

    def get(self, kind: str, key: str, proof: str) -> Any:
        name = digest(f"{kind} {key}", 24)
        with self._forgiving():
            query = "SELECT value FROM results WHERE key = ?"
            rows = database.execute(query, [name]).fetchall() if (database := self._open()) else []
            for data in filter(None, (self._unwritten.get(name), *(row[0] for row in rows))):
                # zlib has a checksum, so no damaged value is unpickled.
                *made_for, value = pickle.loads(zlib.decompress(data))
                return value if made_for == [name, proof] else None
        return None

    def put(self, kind: str, key: str, proof: str, value: object) -> None:
        if self._file:
            name = digest(f"{kind} {key}", 24)
            self._unwritten[name] = zlib.compress(pickle.dumps((name, proof, value)), level=1)
        if len(self._unwritten) >= _MOST_UNWRITTEN:
            self._write()

    def flush(self) -> None:
        """At the end of an answer. The next one tries again, if this one had to do without."""
        self._write()
        self._has_failed = False

    def close(self) -> None:
        """Forgets what was not flushed."""
        self._unwritten = {}
        with suppress(sqlite3.Error):
            if self._database:
                self._database.close()
        self._database = None

    def _write(self) -> None:
        rows, self._unwritten = self._unwritten.items(), {}
        with self._forgiving():
            if rows and (database := self._open()):
                with database:
                    database.executemany("INSERT OR REPLACE INTO results VALUES (?, ?)", rows)

    def _open(self) -> sqlite3.Connection | None:
        if self._file and not (self._database or self._has_failed):
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._database = sqlite3.connect(self._file, timeout=0.3, check_same_thread=False)
            self._database.executescript(_SCHEMA)
        return self._database

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, zlib.error, OSError, TypeError, UnicodeError) as error:
            self.close()
            self._has_failed = True
            with suppress(OSError):
                if self._file and "locked" not in str(error):
                    self._file.unlink()
