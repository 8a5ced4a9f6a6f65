"""Writing renames into a file, and changing no other byte."""

import codecs
import os
import re
from collections.abc import Sequence

from killick.base.atomic import replace_file
from killick.base.errors import KillickError
from killick.code.text import Text
from killick.code.view import View
from killick.lint.findings import Finding

_AFTER_LINE_END = re.compile(r"(?<=\n)|(?<=\r)(?!\n)")


def apply_fixes(view: View, path: str, findings: Sequence[Finding]) -> None:
    """Put the suggestions of these findings, which `view` gave, into the file on disk."""
    file, source = view.disk.locate(path), view.source(path)
    raw = file.read_bytes() if file else b""
    if file is None or source is None or Text.decode(raw).data != source.text.data:
        raise KillickError(f"{path} changed while it was being checked")
    if not os.access(file, os.W_OK):
        raise KillickError(f"{path} is read-only")
    encoding = _encoding_of(raw)
    try:
        fixed = _with_fixes(raw.decode(encoding), findings).encode(encoding)
    except UnicodeError as error:
        raise KillickError(f"{path} cannot be rewritten in its encoding, {encoding}") from error
    replace_file(file, fixed)


def _encoding_of(raw: bytes) -> str:
    """One that keeps a byte order mark as a character."""
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16-le" if raw.startswith(codecs.BOM_UTF16_LE) else "utf-16-be"
    return "utf-8" if raw.decode(errors="ignore").encode() == raw else "cp1252"


def _with_fixes(content: str, findings: Sequence[Finding]) -> str:
    mark = "\ufeff" if content.startswith("\ufeff") else ""
    lines = _AFTER_LINE_END.split(content.removeprefix(mark))
    for finding in sorted(findings, key=lambda each: each.reference.span.start, reverse=True):
        span, new = finding.reference.span, finding.suggestion or finding.reference.text
        old = lines[span.start.line].encode()
        line = old[: span.start.column] + new.encode() + old[span.end.column :]
        lines[span.start.line] = line.decode()
    return mark + "".join(lines)
