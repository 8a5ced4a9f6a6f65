"""What one conversation has been given already. Losing this only makes recall repeat itself."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from killick.evidence.verdicts import Verdict
from killick.home import cache_folder
from killick.render import text


class Session:
    def __init__(self, root: Path, name: str | None) -> None:
        self._file = cache_folder(root) / "sessions" / _digest(name) if name else None
        self._given: set[str] = set()
        with suppress(OSError, ValueError):
            self._given = set(self._file.read_text("ascii").split()) if self._file else set()

    def has_had(self, verdict: Verdict) -> bool:
        return _key(verdict) in self._given

    def give(self, verdicts: Iterable[Verdict]) -> None:
        keys = [_key(each) for each in verdicts]
        self._given.update(keys)
        if self._file and keys:
            with suppress(OSError):
                self._file.parent.mkdir(parents=True, exist_ok=True)
                with self._file.open("a", encoding="ascii") as stream:
                    stream.write("".join(f"{key}\n" for key in keys))


def _key(verdict: Verdict) -> str:
    """A memory is news again when its words or its state change."""
    return _digest(f"{verdict.id} {text.flags(verdict)} {verdict.claim}")


def _digest(content: str) -> str:
    return hashlib.sha256(content.encode(errors="replace")).hexdigest()[:16]
