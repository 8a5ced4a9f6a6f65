"""Jupyter notebooks: the code cells as one program, without outputs or prose."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from killick.code.embedded.script import Run, Script
from killick.code.languages import language_of
from killick.code.languages.repairs import blank, overwrite
from killick.code.languages.table import Language
from killick.code.text import Text

_SUFFIXES = {
    "python": ".py",
    "ipython": ".py",
    "javascript": ".js",
    "typescript": ".ts",
    "julia": ".jl",
    "ruby": ".rb",
    "rust": ".rs",
    "bash": ".sh",
    "kotlin": ".kt",
    "c++": ".cpp",
    "c#": ".cs",
}
"""By the kernel's language, where that is not its suffix."""
_BETWEEN_CELLS = b"\n\n\n"
_BETWEEN_VALUES = re.compile(r"[ \t\n,:]*")
_STRING = re.compile(rb'"((?:[^"\\]++|\\.)*+)"')
_TEXT_OR_ESCAPE = re.compile(
    rb"[^\\]+|\\r\\n|\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.", re.DOTALL
)
_OTHER_LANGUAGE = re.compile(rb"\s*%%(?!(?:time|timeit|capture|prun|debug)\b)")
_PYTHON_LEXEME = re.compile(
    rb"^[ \t]*(?:[\w, ]+=[ \t]*)?(?P<magic>(?:%%?[A-Za-z]|!(?!=)|\?)(?:\\\n|.)*|[\w.]+\?\??$)"
    rb"|\#.*|\\\n."
    rb"|(?s:'''(?:\\.|.)*?'''|\"\"\"(?:\\.|.)*?\"\"\")|'(?:\\.|[^'\n])*+'|\"(?:\\.|[^\"\n])*+\""
    rb"|(?P<opening>[(\[{])|(?P<closing>[)\]}])|(?P<cell>\n\n\n(?=\S))",
    re.MULTILINE,
)
_DECODER = json.JSONDecoder(strict=False)


def script_of_notebook(text: Text) -> Script:
    try:
        notebook = _Value(text.data.decode("latin-1"), len(text.data) - len(text.data.lstrip()))
        suffix, sources = _suffix(notebook), list(_code_cells(notebook))
    except (ValueError, RecursionError):
        return Script(Text(b""), ".py", _language(".py"), fault="is not a notebook in valid JSON")
    code, runs, parts = bytearray(), list[Run](), list[tuple[int, int]]()
    for start, end in sources:
        pieces = [(start, start, b""), *_decoded(text.data, start, end)]
        if _OTHER_LANGUAGE.match(b"".join(piece for _, _, piece in pieces)):
            continue
        for first, last, piece in pieces:
            runs.append(Run(len(code), len(code) + len(piece), first, last))
            code += piece
        code += _BETWEEN_CELLS
        parts.append((start, end))
    return Script(Text(bytes(code)), suffix, _language(suffix), runs, parts)


class _Value:
    """A JSON value that knows its place. The text has one character for each byte."""

    def __init__(self, text: str, start: int) -> None:
        self._text, self.start = text, start
        self.value, self.end = _DECODER.raw_decode(text, start)

    def children(self) -> Iterator["_Value"]:
        """The items of a list, or the keys and values of an object in turn."""
        position = self.start + 1
        while isinstance(self.value, list | dict):
            gap = _BETWEEN_VALUES.match(self._text, position)
            if gap is None or gap.end() == self.end - 1:
                return
            yield (child := _Value(self._text, gap.end()))
            position = child.end

    def under(self, *keys: str) -> Iterator["_Value"]:
        children = self.children() if isinstance(self.value, dict) else iter(())
        return (value for key, value in zip(children, children, strict=True) if key.value in keys)


def _code_cells(notebook: _Value) -> Iterator[tuple[int, int]]:
    """Format 3 has worksheets around the cells, and calls their source `input`."""
    for cells in notebook.under("cells", "worksheets"):
        for cell in cells.children():
            if (kind := _get(cell.value, "cell_type")) == "code":
                yield from ((each.start, each.end) for each in cell.under("source", "input"))
            elif not kind:
                yield from _code_cells(cell)


def _suffix(notebook: _Value) -> str:
    about = _get(notebook.value, "metadata")
    said = _get(about, "kernelspec", "language") or _get(about, "language_info", "name")
    name = re.sub(r"\d.*", "", str(said or "python")).strip().lower()
    return _SUFFIXES.get(name, f".{name}")


def _get(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _decoded(data: bytes, start: int, end: int) -> Iterator[tuple[int, int, bytes]]:
    """The pieces of a string, or of a list of strings, each with its offsets."""
    for string in _STRING.finditer(data, start, end):
        for each in _TEXT_OR_ESCAPE.finditer(data, *string.span(1)):
            yield *each.span(), _unescaped(each[0]) if each[0][:1] == b"\\" else each[0]


def _unescaped(escape: bytes) -> bytes:
    character: str = json.loads(b'"%b"' % escape)
    return b"\n" if character[0] == "\r" else character.encode(errors="replace")


def _language(suffix: str) -> Language | None:
    language = language_of(f"_{suffix}")
    return _for_ipython(language) if language and suffix == ".py" else language


@cache
def _for_ipython(python: Language) -> Language:
    return replace(python, repair=lambda data: overwrite(data, _magics(data)))


def _magics(data: bytes) -> Iterator[tuple[int, bytes]]:
    """A name in the place of each `%time f()`, `!ls` and `f?`. In brackets, `%` is an operator."""
    depth = position = 0
    while lexeme := _PYTHON_LEXEME.search(data, position):
        position = lexeme.end()
        if lexeme["magic"] and depth:
            position = lexeme.start() + 1
        elif lexeme["magic"]:
            line, end, rest = lexeme["magic"].partition(b"\n")
            yield lexeme.start("magic"), b"_" * len(line) + blank(end + rest)
        elif lexeme["cell"]:
            depth = 0
        else:
            depth = max(depth + bool(lexeme["opening"]) - bool(lexeme["closing"]), 0)
