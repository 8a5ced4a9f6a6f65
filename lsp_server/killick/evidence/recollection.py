"""Findings that are kept from one command to the next, while all that they read stays the same.

One that took a search of the project, or rests on another memory, is never kept.
"""

import zlib
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from killick.code.text import Text
from killick.code.view import View
from killick.evidence.verdicts import Evidence
from killick.memory.record import Memory
from killick.memory.store import Store

FINDINGS = "evidence"
Findings = tuple[Evidence, ...]


class _Kept(NamedTuple):
    findings: Findings
    contents: dict[str, str]
    listing: int | None
    """A checksum of the project's paths, where they mattered."""


class Recollection:
    def __init__(self, store: Store, view: View) -> None:
        """The view must have no buffers."""
        self._store, self._view = store, view
        self._contents: dict[str, str] = {}

    def findings(self, memory: Memory, check: Callable[[Memory], Findings]) -> Findings:
        if not (memory.anchors and (digest := self._store.digest_of(memory))):
            return check(memory)
        kept: _Kept | None = self._store.memo.get(FINDINGS, memory.file, digest)
        if kept and self._holds(kept):
            return kept.findings
        with self._view.tracing() as footprint:
            found = check(memory)
        if not (footprint.needles or memory.supports):
            contents = {path: self._as_read(path) for path in footprint.paths}
            kept = _Kept(found, contents, self._listing if footprint.has_listed else None)
            self._store.memo.put(FINDINGS, memory.file, digest, kept)
        return found

    def _holds(self, kept: _Kept) -> bool:
        for path, content in kept.contents.items():
            if path not in self._contents:
                self._contents[path] = self._on_disk(path)
            if self._contents[path] != content:
                return False
        return kept.listing is None or kept.listing == self._listing

    def _as_read(self, path: str) -> str:
        """A file's digest, or else why it has none."""
        source = self._view.source(path)
        self._contents[path] = source.digest if source else self._view.obstacle(path) or ""
        return self._contents[path]

    def _on_disk(self, path: str) -> str:
        """The same, but for a plain file without the parsers, which are a large import."""
        text = self._glance(path)
        return text.digest if text else self._as_read(path)

    @cached_property
    def _glance(self) -> Callable[[str], Text | None]:
        return self._view.disk.skimmer()

    @cached_property
    def _listing(self) -> int:
        return zlib.crc32("\0".join(self._view.paths()).encode(errors="replace"))
