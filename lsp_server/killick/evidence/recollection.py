"""Findings that are kept from one command to the next, while all that they read stays the same.

One that took a search of the project, or rests on another memory, is never kept.
"""

import zlib
from collections.abc import Callable
from functools import cached_property
from typing import Any

from killick.code.text import Point, Span, Text
from killick.code.view import View
from killick.evidence.verdicts import Evidence, Place
from killick.frozen import restored
from killick.memory.record import Memory
from killick.memory.store import Store

FINDINGS = "evidence"
Findings = tuple[Evidence, ...]


class Recollection:
    def __init__(self, store: Store, view: View) -> None:
        """The view must have no buffers."""
        self._store, self._view = store, view
        self._contents: dict[str, str] = {}

    def findings(self, memory: Memory, check: Callable[[Memory], Findings]) -> Findings:
        if not (memory.anchors and (digest := self._store.digest_of(memory))):
            return check(memory)
        if kept := self._store.memo.get(FINDINGS, memory.file, digest):
            packed, contents, listing = kept
            if self._holds(contents, listing):
                return tuple(map(_unpack, packed))
        with self._view.tracing() as footprint:
            found = check(memory)
        if not (footprint.needles or memory.supports):
            contents = {path: self._as_read(path) for path in footprint.paths}
            listing = self._listing if footprint.has_listed else None
            kept = list(map(_pack, found)), contents, listing
            self._store.memo.put(FINDINGS, memory.file, digest, kept)
        return found

    def _holds(self, contents: dict[str, str], listing: int | None) -> bool:
        for path, content in contents.items():
            if path not in self._contents:
                self._contents[path] = self._on_disk(path)
            if self._contents[path] != content:
                return False
        return listing is None or listing == self._listing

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


def _pack(evidence: Evidence) -> dict[str, Any]:
    """As plain values, which the memo takes and gives several times faster than objects."""
    fields = vars(evidence).copy()
    if span := evidence.span:
        fields["span"] = *span.start, *span.end
    if blame := evidence.blame:
        fields["blame"] = blame.path, *blame.span.start, *blame.span.end
    return fields


def _unpack(fields: dict[str, Any]) -> Evidence:
    if span := fields.get("span"):
        fields["span"] = _span(span)
    if blame := fields.get("blame"):
        fields["blame"] = Place(blame[0], _span(blame[1:]))
    return restored(Evidence, fields)


def _span(numbers: tuple[int, ...]) -> Span:
    start, end = tuple.__new__(Point, numbers[:2]), tuple.__new__(Point, numbers[2:])
    return restored(Span, {"start": start, "end": end})
