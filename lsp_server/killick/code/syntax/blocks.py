"""For a file that has no grammar: a keyword and a name, then a block by brackets or indentation.

In doubt a block is too long, and layout counts. An edit that is flagged for nothing costs a look,
and one that is missed costs trust.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from killick.code.languages.table import Declaration, Sort, Token
from killick.code.syntax.dialects import Dialect, Layout
from killick.code.text import Text

_KEYWORDS = (
    "class|const|data|def|defmacro|defmodule|defn|defp|defun|enum|fn|fun|func|function|interface|"
    "let|local|macro|message|module|object|package|proc|procedure|record|rpc|service|struct|sub|"
    "subroutine|table|trait|type|val|var|view"
)
_DECLARATION = re.compile(
    (
        rf"^[ \t(]*(?:\w+[ \t]+)*?(?:(?i:{_KEYWORDS})[ \t]+)+(?i:if not exists )?"
        r"(?P<name>[A-Za-z_][\w.:-]*[\w?!]|\w)"
        r"|^(?:export[ \t]+)?(?P<bare>[A-Za-z_][\w.-]*)[ \t]*(?:[:?+]?=|<-|:|\(\))"
    ).encode(),
    re.MULTILINE,
)
_ROUTINE = re.compile(rb"(?i)[ \t]*(?:\w+[ \t]+)*?(?:function|procedure|sub|subroutine|def)\b")
_GOES_ON = re.compile(
    rb"(?i)[{|=.]|(?:begin|when|where|els(?:e|e?if)|elif|rescue|catch|ifn?(?:eq|def))\b"
)
_END = re.compile(rb"(?i)end(?:if|function|procedure|sub|macro|module)?\b")
_UNFINISHED = (b"\\", b"=", b"->", b"<-", b"+", b"&&", b"||", b"|>", b"%>%")
_OPENING, _CLOSING = (b"(", b"[", b"{"), (b")", b"]", b"}")
_WRAPS_AFTER = (",", "(", "[")
_SORTS = {"literal": Sort.LITERAL, "word": Sort.WORD}
_LONGEST_LINE = 400


@dataclass(slots=True)
class _Line:
    """A line that has code, with those that a string runs on into."""

    start: int
    code_start: int
    code_end: int
    indentation: int
    last_bracketed: int
    """The index of the last line on which a bracket of this one closes."""


def guess_outline(text: Text, dialect: Dialect) -> list[Declaration]:
    data = text.data
    names = list(_names(data, dialect))
    blocks = _Blocks(data, _lines(data, dialect) if names else [], dialect.full_stop)
    found = []
    for line_start, start, end in names:
        parts = tuple(filter(None, re.split(r"[.:]+", data[start:end].decode())))
        extent = blocks.extent(line_start, data[start:end]) or (start, end)
        found.append(Declaration(parts, "function", *extent, start, end))
    return found


def block_tokens(declaration: Declaration, data: bytes, dialect: Dialect) -> list[Token]:
    """Without its own name, its comments, and the layout that means nothing."""
    tokens, levels, position = list[Token](), list[int](), declaration.start
    for lexeme in _lexemes(data, dialect, declaration.start, declaration.end):
        start, end = lexeme.span()
        previous = tokens[-1].text if tokens else ""
        if dialect.layout is Layout.NONE:
            if (previous, lexeme[0]) == ("}", b";"):
                continue
            if previous == "," and lexeme[0] in _CLOSING:
                tokens.pop()
        elif dialect.layout is Layout.LINES and (
            previous in _WRAPS_AFTER or lexeme[0] in (b")", b"]")
        ):
            pass
        elif not levels or data.find(b"\n", position, start) >= 0:
            indentation = _indentation(data, start)
            levels = [*(each for each in levels if each < indentation), indentation]
            tokens.append(Token(Sort.STRUCTURE, f"line {len(levels)}"))
        elif dialect.layout is Layout.BLANKS and position < start:
            tokens.append(Token(Sort.STRUCTURE, " "))
        if not declaration.name_start <= start < end <= declaration.name_end:
            sort = _SORTS.get(lexeme.lastgroup or "", Sort.OPERATOR)
            tokens.append(Token(sort, lexeme[0].decode(errors="replace"), start, end))
        position = end
    return tokens


def _names(data: bytes, dialect: Dialect) -> Iterator[tuple[int, int, int]]:
    """The offsets of each name's line, and of the name."""
    offset, own = 0, re.compile(dialect.declaration.encode()) if dialect.declaration else None
    for line in data.split(b"\n"):
        common = _DECLARATION.match(head := line[:_LONGEST_LINE])
        spans = [common.span("name" if common["name"] else "bare")] if common else []
        spans += [special.span(1)] if own and (special := own.match(head)) else []
        yield from ((offset, offset + start, offset + end) for start, end in dict.fromkeys(spans))
        offset += len(line) + 1


def _lines(data: bytes, dialect: Dialect) -> list[_Line]:
    lines, unclosed = list[_Line](), list[tuple[bytes, _Line]]()
    for lexeme in _lexemes(data, dialect, 0, len(data)):
        start, end = lexeme.span()
        if not lines or data.find(b"\n", lines[-1].code_end, start) >= 0:
            line_start = data.rfind(b"\n", 0, start) + 1
            lines.append(_Line(line_start, start, end, _indentation(data, start), len(lines)))
        lines[-1].code_end = end
        if (text := lexeme[0]) in _OPENING:
            unclosed.append((_CLOSING[_OPENING.index(text)], lines[-1]))
        elif unclosed and text == unclosed[-1][0]:
            unclosed.pop()[1].last_bracketed = len(lines) - 1
    return lines


class _Blocks:
    def __init__(self, data: bytes, lines: list[_Line], full_stop: bytes) -> None:
        self._data, self._lines, self._full_stop = data, lines, full_stop
        self._indexes = {line.start: index for index, line in enumerate(lines)}

    def extent(self, line_start: int, name: bytes) -> tuple[int, int] | None:
        """None for a line inside a comment or a string."""
        if (head := self._indexes.get(line_start)) is None:
            return None
        first, last = head, self._last(head, name)
        while first and self._text(first - 1).startswith(b"@"):
            first -= 1
        if _ROUTINE.match(self._text(head)) and not self._is_closed(head, last):
            last = max(self._ends_after(head, last), default=last)
        return self._lines[first].code_start, self._lines[last].code_end

    def _last(self, head: int, name: bytes) -> int:
        lines, last, bracketed = self._lines, head, head
        while last + 1 < len(lines):
            bracketed = max(bracketed, lines[last].last_bracketed)
            if last >= bracketed and not self._continues(head, last + 1, name):
                break
            last += 1
        return last

    def _continues(self, head: int, index: int, name: bytes) -> bool:
        deeper = self._lines[index].indentation - self._lines[head].indentation
        if self._full_stop:
            is_next_clause = deeper == 0 and self._text(index).startswith(name + b"(")
            ends = (self._full_stop, b";") if is_next_clause else self._full_stop
            return not self._text(index - 1).endswith(ends)
        if deeper > 0:
            return True
        if _DECLARATION.match(text := self._text(index)):
            return self._text(index - 1).endswith(b"\\")
        if self._text(index - 1).endswith(_UNFINISHED):
            return True
        is_clause = text.startswith(name + b" ")  # As Haskell's functions have.
        is_part = is_clause or _GOES_ON.match(text) or _END.match(text) or text[:1] in _CLOSING
        return deeper == 0 and bool(is_part) and not self._is_closed(head, index - 1)

    def _is_closed(self, head: int, index: int) -> bool:
        text = self._text(index)
        is_level = self._lines[index].indentation == self._lines[head].indentation
        is_indented = (
            index > head and self._lines[head + 1].indentation > self._lines[head].indentation
        )
        is_end = is_indented and _END.match(text) and text.lower() != b"endif"
        return is_level and bool(is_end or text.endswith((b"}", b"};")))

    def _ends_after(self, head: int, last: int) -> Iterator[int]:
        """The lines that may end a routine whose body is not indented."""
        margin = self._lines[head].indentation
        for index in range(last + 1, len(self._lines)):
            deeper, text = self._lines[index].indentation - margin, self._text(index)
            if deeper < 0 or (deeper == 0 and _ROUTINE.match(text) and not _END.match(text)):
                return
            if deeper == 0 and _END.match(text):
                yield index

    def _text(self, index: int) -> bytes:
        """The code on a line: of a long one, both ends."""
        line = self._lines[index]
        text = self._data[line.code_start : line.code_end]
        return text if len(text) <= _LONGEST_LINE else text[:_LONGEST_LINE] + text[-8:]


def _indentation(data: bytes, offset: int) -> int:
    return len(data[data.rfind(b"\n", 0, offset) + 1 : offset].expandtabs())


def _lexemes(data: bytes, dialect: Dialect, start: int, end: int) -> Iterator[re.Match[bytes]]:
    found = _lexer(dialect).finditer(data, start, end)
    return (each for each in found if each.lastgroup != "comment")


@cache
def _lexer(dialect: Dialect) -> re.Pattern[bytes]:
    pattern = (
        rf"(?P<comment>{dialect.comments})|(?P<literal>{dialect.strings}|\d\w*(?:\.\d\w*)?)"
        r"|(?P<word>[\w\x80-\xff]+)|\\\S|\S"
    )
    return re.compile(pattern.encode(), re.MULTILINE)
