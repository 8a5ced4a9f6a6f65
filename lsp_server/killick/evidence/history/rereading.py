"""Scheme 1 read all of a file as Windows-1252 if any of it was no UTF-8, and sealed that text."""

from contextlib import suppress
from dataclasses import replace

from killick.base.encoding import encoding_of
from killick.code.disk import UnreadableError
from killick.code.git.timeline import CommitFiles, content
from killick.code.source import Source
from killick.code.text import Text
from killick.code.view import View
from killick.evidence.anchors import Anchor
from killick.evidence.moves.sketch import sketch_of
from killick.memory.record import AnchorSeal


def reread(view: View, anchor: Anchor, sealed: AnchorSeal) -> AnchorSeal:
    """With the fingerprint that the sealed bytes have today, if the view has those bytes."""
    source = view.source(anchor.path) if sealed.shape else None
    if source is None or _fits(source, anchor, sealed):
        return sealed
    raw = _bytes_of(view, anchor.path)
    if raw is None or not _fits(Source(anchor.path, _as_scheme_1_read(raw)), anchor, sealed):
        return sealed
    source = Source(anchor.path, Text.decode(raw))  # Not an editor's text, which may be edited.
    if anchor.kind != "symbol":
        return replace(sealed, shape=source.digest, sketch=str(sketch_of(source)))
    if (symbol := source.symbols.get(anchor.target)) is None:
        return sealed
    return replace(sealed, shape=symbol.shape, size=symbol.size, sketch=str(sketch_of(symbol)))


def _fits(source: Source, anchor: Anchor, sealed: AnchorSeal) -> bool:
    if anchor.kind != "symbol":
        return source.digest == sealed.shape
    symbol = source.symbols.get(anchor.target)
    return symbol is not None and symbol.shape == sealed.shape


def _bytes_of(view: View, path: str) -> bytes | None:
    disk = view.disk
    if isinstance(disk, CommitFiles) and path in disk.changed and path in disk.tree:
        return content(disk.root, disk.commit, disk.tree[path])
    with suppress(OSError, UnreadableError):
        return file.read_bytes() if (file := disk.locate(path)) else None
    return None


def _as_scheme_1_read(raw: bytes) -> Text:
    if encoding_of(raw) == "utf-16":
        return Text.of(raw.decode("utf-16", "replace"))
    if Text(raw).is_binary:
        return Text(raw)
    try:
        return Text.of(raw.decode())
    except UnicodeDecodeError:
        return Text.of(raw.decode("cp1252", "replace"))
