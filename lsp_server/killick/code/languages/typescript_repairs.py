"""Valid TypeScript that its grammar does not know."""

import re
from collections.abc import Iterator

from killick.code.languages.repairs import after_brackets, blank, code_only, overwrite

_LINE_OPENING_TYPE_PARAMETERS = re.compile(rb"\n[ \t]+<(?=\s*[A-Za-z_])")
_OPERATOR_KEY = re.compile(rb"\n[ \t]+(?=(?:in|instanceof)\??:)")
_GENERIC_TYPE = re.compile(rb"\b(?:interface|class|type)\b(?:\s+[\w$]+)?\s*<")
_VARIANCE = re.compile(rb"[<,]\s*((?:(?:in|out)\s+)+)(?!extends\b)[\w$]")
_TYPE_REEXPORT = re.compile(rb"\nexport (type) \*")
_GENERIC_ARGUMENT = re.compile(rb"<\s*<(?=\s*[A-Za-z_])")
_UNFINISHED = (b"{", b";", b",", b"?", b":", b"=", b"(", b"=>")
_BLANKS = re.compile(rb"\s*")


def repair(data: bytes) -> bytes:
    needed = [patches for sign, patches in _REPAIRS if sign.search(data)]
    code = code_only(data) if needed else b""
    return overwrite(data, [patch for patches in needed for patch in patches(code)])


def _type_reexports(code: bytes) -> Iterator[tuple[int, bytes]]:
    return ((match.start(1), blank(match[1])) for match in _TYPE_REEXPORT.finditer(code))


def _operator_keys(code: bytes) -> Iterator[tuple[int, bytes]]:
    """A line `in: T` needs a semicolon before it, or its key is read as the operator."""
    for match in _OPERATOR_KEY.finditer(code):
        yield from _semicolon_before(code, match.end())


def _generic_arguments(code: bytes) -> Iterator[tuple[int, bytes]]:
    """`f<<T>(x: T) => T>()` starts like a shift. `f< <T>` must give the same tree."""
    for match in _GENERIC_ARGUMENT.finditer(code):
        start = match.end() - 1
        end = after_brackets(code, start)
        if end > start and code.startswith(b"(", _skip_blanks(code, end)):
            yield start, blank(code[start:end])


def _call_signatures(code: bytes) -> Iterator[tuple[int, bytes]]:
    """A line `<T>(x: T): T` needs a semicolon before it, or it continues the type above."""
    for match in _LINE_OPENING_TYPE_PARAMETERS.finditer(code):
        start = match.end() - 1
        parameters = _skip_blanks(code, after_brackets(code, start))
        result = _skip_blanks(code, after_brackets(code, parameters))
        if code.startswith(b"(", parameters) and code.startswith(b":", result):
            yield from _semicolon_before(code, start)


def _semicolon_before(code: bytes, start: int) -> Iterator[tuple[int, bytes]]:
    """In the place of a line's last blank of indentation, if the line above can end there."""
    end = start
    while end and code[end - 1 : end].isspace():
        end -= 1
    if not code.endswith(_UNFINISHED, 0, end):
        yield start - 1, b";"


def _variances(code: bytes) -> Iterator[tuple[int, bytes]]:
    """`in` and `out` before a type parameter."""
    for generic in _GENERIC_TYPE.finditer(code):
        start = generic.end() - 1
        for match in _VARIANCE.finditer(code, start, after_brackets(code, start)):
            yield match.start(1), blank(match[1])


def _skip_blanks(code: bytes, start: int) -> int:
    blanks = _BLANKS.match(code, start)
    return blanks.end() if blanks else start


_REPAIRS = (
    (_LINE_OPENING_TYPE_PARAMETERS, _call_signatures),
    (_OPERATOR_KEY, _operator_keys),
    (_GENERIC_ARGUMENT, _generic_arguments),
    (_VARIANCE, _variances),
    (_TYPE_REEXPORT, _type_reexports),
)
