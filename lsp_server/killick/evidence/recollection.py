"""Findings that are kept from one command to the next, while all that they read stays the same.

One that rests on another memory, or looked for a file's content anywhere, is never kept.
"""

import zlib
from collections.abc import Callable, Collection
from functools import cached_property
from typing import cast

from killick.code.names import grouped
from killick.code.text import Text
from killick.code.view import Search, View
from killick.evidence.verdicts import Evidence
from killick.memory.record import Memory
from killick.memory.store.folder import Store

FINDINGS = "evidence"
Findings = tuple[Evidence, ...]


class Recollection:
    def __init__(self, store: Store, view: View) -> None:
        """The view must have no buffers."""
        self._store, self._view = store, view
        self._contents: dict[str, str] = {}
        self._holders: dict[Search, list[str]] = {}
        self._checksums: dict[Search, int] = {}

    def findings(self, memory: Memory, check: Callable[[Memory], Findings]) -> Findings:
        if not (memory.anchors and (digest := self._store.digest_of(memory))):
            return check(memory)
        if kept := self._store.memo.get(FINDINGS, memory.file, digest):
            packed, contents, searches, listing = kept
            if self._holds(contents, searches, listing):
                return cast(Findings, packed)
        with self._view.tracing() as own:
            found = check(memory)
        # A damaged seal may be mended, and one of scheme 1 gains its reach when it is committed.
        has_seal = memory.inline_seal or memory.seals != ()
        may_improve = has_seal and not all(each.sealed for each in found)
        footprint = self._view.flattened(own)
        if all(needle for _, needle in footprint.searches) and not (memory.supports or may_improve):
            searches = self._searched(footprint.searches)
            holders = (path for each in footprint.searches for path in self._holders[each])
            contents = {path: self._as_read(path) for path in footprint.paths.difference(holders)}
            listing = self._listing if footprint.has_listed else None
            kept = found, contents, searches, listing
            self._store.memo.put(FINDINGS, memory.file, digest, kept)
        return found

    def _holds(
        self, contents: dict[str, str], searches: dict[Search, int], listing: int | None
    ) -> bool:
        is_listed_alike = listing is None or listing == self._listing
        if not (is_listed_alike and all(self._content(p) == each for p, each in contents.items())):
            return False
        return self._searched(searches) == searches

    def _searched(self, searches: Collection[Search]) -> dict[Search, int]:
        """For each, a checksum of the files that hold the text."""
        new = [each for each in searches if each not in self._checksums]
        for family, group in grouped(new, lambda each: each[0]).items():
            for needle, paths in self._view.search(family, [each[1] for each in group]).items():
                contents = repr([(path, self._content(path)) for path in paths])
                self._holders[family, needle] = paths
                self._checksums[family, needle] = zlib.crc32(contents.encode(errors="replace"))
        return {each: self._checksums[each] for each in searches}

    def _content(self, path: str) -> str:
        if path not in self._contents:
            self._contents[path] = self._on_disk(path)
        return self._contents[path]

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
        """A checksum of the project's paths."""
        return zlib.crc32("\0".join(self._view.paths()).encode(errors="replace"))
