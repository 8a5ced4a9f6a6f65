"""The value of a literal in a syntax tree."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from killick.code.languages.picks import pick, text_of
from killick.code.languages.table import Language, StringBody, types
from killick.code.syntax import literals

_OPENING = re.compile(rb"""([\w@$:]*#*)("{3}|'{3}|["'`])""")
_BRACKETS = types("{ } \\( )")
NEGATIONS = types("unary unary_expression unary_operator unary_op_expression prefix_expression")


def literal_of(node: Node, data: bytes, language: Language) -> str | None:
    """The value of a node that is one number, plain string or constant such as `None`."""
    kind = node.type
    if (reader := language.readers.get(kind)) and (value := reader(node)) is not None:
        return value
    if is_string(node, language):
        first, *rest = string_pieces(node, data, language)
        return literals.quote(first) if isinstance(first, str) and not rest else None
    if kind in language.numbers:
        return literals.normal_number(text_of(node))
    if kind in NEGATIONS and data[node.start_byte] == ord("-") and node.children[0].type == "-":
        operand = language.bare(node.children[-1])
        if operand.type in language.numbers:
            return f"-{literal_of(operand, data, language)}"
    return text_of(node) if kind in language.constants and node.is_named else None


def is_string(node: Node, language: Language) -> bool:
    return node.is_named and (node.type in language.strings or node.type in language.concatenations)


def string_pieces(node: Node, data: bytes, language: Language) -> list[str | Node]:
    """A string's text, with escapes resolved, between the expressions that it interpolates."""
    pieces: list[str | Node] = [""]
    for part in _parts(node, language):
        for piece in _pieces(part, data, language) if part.type in language.strings else [part]:
            if isinstance(piece, str) and isinstance(pieces[-1], str):
                pieces[-1] += piece
            else:
                pieces.append(piece)
    return pieces


def string_sort(node: Node, data: bytes, language: Language) -> str:
    """What sets a string apart from a plain one of the same text, such as the `b` of bytes."""
    letters = {letter for part in _parts(node, language) for letter in _prefix(part, data)}
    marks = "".join(sorted(letters - set(language.plain_prefixes)))
    return marks + node.type if node.type in language.distinct_strings else marks


def _parts(node: Node, language: Language) -> list[Node]:
    return list(pick(node, "*")) if node.type in language.concatenations else [node]


def _prefix(node: Node, data: bytes) -> str:
    opening = _OPENING.match(data, node.start_byte, node.end_byte)
    return opening[1].decode().lower() if opening else ""


def _body(node: Node, data: bytes, language: Language) -> StringBody:
    if (find := language.string_bodies.get(node.type)) and (body := find(node, data)):
        return body
    start, end, prefix = node.start_byte, node.end_byte, _prefix(node, data)
    if opening := _OPENING.match(data, start, end):
        # Three quotes open a long string only if three more close it: `@"""a"` is `"a`.
        quotes = len(opening[2]) if data.endswith(opening[2], opening.end(), end) else 1
        start, end = opening.start(2) + quotes, end - quotes - prefix.count("#")
    return StringBody(start, end, node.type in language.raw_strings or bool({*prefix} & {*"r@#"}))


def _pieces(node: Node, data: bytes, language: Language) -> Iterator[str | Node]:
    if (reader := language.readers.get(node.type)) and (value := reader(node)) is not None:
        yield literals.unquote(value) or ""
        return
    body, doubles_braces = _body(node, data, language), bool({*_prefix(node, data)} & {*"ft$"})

    def text(start: int, end: int) -> str:
        piece = data[start:end].decode(errors="replace")
        if body.margin:
            line_start = r"(?:^|(?<=\n))" if start == body.start else r"(?<=\n)"
            piece = re.sub(rf"{line_start}[ \t]{{1,{body.margin}}}", "", piece)
        if doubles_braces:
            piece = piece.replace("{{", "{").replace("}}", "}")
        return piece if body.is_raw else literals.unescape(piece, language.keeps_unknown_escapes)

    position = body.start
    for child in node.children:
        # Some grammars leave the brackets around an interpolation outside its node.
        if child.type in language.interpolations or child.type in _BRACKETS:
            yield text(position, child.start_byte)
            yield from [child] if child.is_named else ()
            position = child.end_byte
    yield text(position, body.end)
