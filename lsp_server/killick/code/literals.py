"""Numbers and strings by their value, whatever their spelling."""

import json
import re
from decimal import Decimal, InvalidOperation

from tree_sitter import Node

from killick.code.languages.table import Language, pick

CONSTANTS = {"true": "true", "false": "false"} | dict.fromkeys(
    ("none", "null", "nil", "nullptr", "undefined"), "null"
)

_NUMBER = re.compile(
    r"(?P<based>-?0(?:x[0-9a-f]+|o[0-7]+|b[01]+))(?P<size>[g-oq-z]\w*)?$"
    r"|(?P<digits>-?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,4})?)(?P<suffix>[a-z]\w*)?$"
)
_OPENING = re.compile(r"""([\w@$]*#*)("{3}|'{3}|["'`])""")
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U000[0-9a-fA-F]{5}|.)", re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": "", **{each: each for each in "\\'\"`"}}
_LONGEST_NUMBER = 100


def number(spelling: str) -> Decimal | None:
    """The value of `1_000`, `0x3e8`, `1e3` or `1000L`."""
    match = _number_match(spelling)
    if match is None:
        return None
    try:
        return Decimal(int(match["based"], 0) if match["based"] else match["digits"])
    except InvalidOperation:
        return None


def normal_number(spelling: str) -> str:
    """One spelling per number. `1`, `1.0`, `01` and `1L` stay apart: they can differ in meaning."""
    match, value = _number_match(spelling), number(spelling)
    if match is None or value is None:
        return spelling.lower()
    digits, suffix = match["digits"] or "", match["size"] or match["suffix"] or ""
    if "." in digits or "e" in digits:
        return f"{float(value)!r}{suffix}"
    return f"{digits or value}{suffix}"


def quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def unquote(value: str) -> str | None:
    """The text of a value made by `quote`; None for any other."""
    try:
        return str(json.loads(value)) if value.startswith('"') else None
    except ValueError:
        return None


def is_literal(value: str) -> bool:
    return unquote(value) is not None or value.lower() in CONSTANTS or number(value) is not None


def meaning(value: str) -> Decimal | str:
    """Equal for two values that a claim would not tell apart, such as 30 and 30.0."""
    amount = number(value)
    return CONSTANTS.get(value.lower(), value) if amount is None else amount


def string_pieces(node: Node, data: bytes, language: Language) -> list[str | Node]:
    """A string's text, with escapes resolved, between the expressions that it interpolates."""
    pieces: list[str | Node] = [""]
    for part in pick(node, "*") if node.type in language.concatenations else [node]:
        for piece in _pieces(part, data, language) if part.type in language.strings else [part]:
            if isinstance(piece, str) and isinstance(pieces[-1], str):
                pieces[-1] += piece
            else:
                pieces.append(piece)
    return pieces


def string_prefix(node: Node, data: bytes) -> str:
    opening = _OPENING.match(data[node.start_byte : node.start_byte + 8].decode(errors="replace"))
    return opening[1].lower() if opening else ""


def _pieces(node: Node, data: bytes, language: Language) -> list[str | Node]:
    start, end = node.start_byte, node.end_byte
    prefix = string_prefix(node, data)
    opening = _OPENING.match(data[start : min(start + 12, end)].decode(errors="replace"))
    if opening:
        start, end = start + opening.end(), end - len(opening[2]) - prefix.count("#")
    is_raw = node.type in language.raw_strings or "r" in prefix or "@" in prefix

    def text(first: int, last: int) -> str:
        body = data[first:last].decode(errors="replace")
        body = body.replace("{{", "{").replace("}}", "}") if "f" in prefix else body
        return body if is_raw else _ESCAPE.sub(_unescape, body)

    pieces: list[str | Node] = []
    for child in node.named_children:
        if child.type in language.interpolations:
            pieces += [text(start, child.start_byte), child]
            start = child.end_byte
    return [*pieces, text(start, end)]


def _unescape(escape: re.Match[str]) -> str:
    code = escape[1]
    if len(code) == 1:
        # An escape that is not listed stays apart from a backslash followed by its letter.
        return _ESCAPES.get(code, f"\0{code}" if code in "abfv01234567uN" else escape[0])
    point = int(code[1:], 16)
    return f"\0{point:x}" if 0xD800 <= point <= 0xDFFF else chr(point)


def _number_match(spelling: str) -> re.Match[str] | None:
    if len(spelling) > _LONGEST_NUMBER or not spelling.lstrip("-.")[:1].isdigit():
        return None
    return _NUMBER.match(spelling.lower().replace("_", "").replace("'", ""))
