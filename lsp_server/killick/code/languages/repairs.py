"""Tools for rewriting what a grammar misreads. Every offset stays as it is.

Only the parser sees the result. Fingerprints are read from the real text, so what is blanked here
still counts.
"""

import re
from collections.abc import Iterable

_COMMENT_OR_STRING = re.compile(
    rb"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*"|(?<!\w)'(?:[^'\\\n]|\\.)*'""", re.DOTALL
)
_BRACKET = re.compile(rb"=>|[][(){}<>]")
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_LONGEST_BRACKETS = 4000


def code_only(data: bytes) -> bytes:
    """C-like text with its comments blanked, and its strings filled with quotes."""
    return _COMMENT_OR_STRING.sub(
        lambda match: blank(match[0]) if match[0][:1] == b"/" else b'"' * len(match[0]), data
    )


def blank(text: bytes) -> bytes:
    return text.translate(_BLANKS)


def overwrite(data: bytes, patches: Iterable[tuple[int, bytes]]) -> bytes:
    repaired = bytearray(data)
    for start, patch in patches:
        repaired[start : start + len(patch)] = patch
    return bytes(repaired)


def join_lines(data: bytes, *patterns: bytes) -> bytes:
    """Turns the line breaks and comments in each pattern's first group into blanks."""
    code = code_only(data)
    matches = (match for pattern in patterns for match in re.finditer(pattern, code))
    return overwrite(data, ((each.start(1), each[1].replace(b"\n", b" ")) for each in matches))


def after_brackets(code: bytes, start: int) -> int:
    """The offset after the bracket that closes the one at `start`, or `start` if none does."""
    depth = 0
    for bracket in _BRACKET.finditer(code, start, start + _LONGEST_BRACKETS):
        if bracket[0] != b"=>":
            depth += 1 if bracket[0] in b"([{<" else -1
            if depth == 0:
                return bracket.end()
    return start
