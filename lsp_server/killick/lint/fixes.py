"""Writing renames into a file, and changing no other byte."""

import os
import re
from collections.abc import Sequence

from killick.base.atomic import replace_file
from killick.base.encoding import decode, encoding_of
from killick.base.errors import KillickError
from killick.code.text import Text
from killick.code.view import View
from killick.lint.findings import Finding

_KEEP_BYTES = "surrogateescape"
_ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be", "cp1252")
_AFTER_LINE_END = re.compile(r"(?<=\n)|(?<=\r)(?!\n)")


def apply_fixes(view: View, path: str, findings: Sequence[Finding]) -> None:
    """Put the suggestions of these findings, which `view` gave, into the file on disk."""
    file, source = view.disk.locate(path), view.source(path)
    raw = file.read_bytes() if file else b""
    if file is None or source is None or Text.decode(raw).data != source.text.data:
        raise KillickError(f"{path} changed while it was being checked")
    if not os.access(file, os.W_OK):
        raise KillickError(f"{path} is read-only")
    try:
        replace_file(file, _with_fixes(raw, source.text, findings))
    except UnicodeError as error:
        raise KillickError(f"{path} cannot be rewritten in its encoding") from error


def _with_fixes(raw: bytes, text: Text, findings: Sequence[Finding]) -> bytes:
    content, encoding = _decoded(raw)
    byte_order_mark = raw.removesuffix(content.encode(encoding, _KEEP_BYTES))
    lines = _AFTER_LINE_END.split(content)
    for finding in sorted(findings, key=lambda each: each.reference.span.start, reverse=True):
        span, new = finding.reference.span, finding.suggestion or finding.reference.text
        # A column counts bytes of UTF-8, whatever the file's encoding.
        start = len(text.line(span.start.line).encode()[: span.start.column].decode())
        old = lines[span.start.line]
        lines[span.start.line] = old[:start] + new + old[start + len(finding.reference.text) :]
    return byte_order_mark + "".join(lines).encode(encoding, _KEEP_BYTES)


def _decoded(raw: bytes) -> tuple[str, str]:
    """A file's text, and the encoding that turns that text into the same bytes again."""
    content = decode(raw)
    for encoding in _ENCODINGS:
        if raw.endswith(content.encode(encoding, "replace")):
            return content, encoding
    if encoding_of(raw) == "utf-16":
        raise UnicodeError("damaged UTF-16")
    return decode(raw, _KEEP_BYTES), "utf-8"
