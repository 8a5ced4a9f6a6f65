"""A declaration's syntax as a stream that layout, comments and spelling do not affect."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from tree_sitter import Node

from killick.code import literals
from killick.code.languages.table import Declaration, Language

# The nesting of the nodes already says all that these do.
_PUNCTUATION = frozenset(("(", ")", ",", ";", "\\", ""))
_IDENTIFIER = re.compile(r"[#@$]*[^\W\d][\w$]*[?!]?$")


class Sort(Enum):
    STRUCTURE = auto()
    OPERATOR = auto()
    """Keywords too."""
    WORD = auto()
    LITERAL = auto()


class Token(NamedTuple):
    sort: Sort
    text: str
    start: int = 0
    end: int = 0


_CLOSE = Token(Sort.STRUCTURE, ")")


def tokenize(declaration: Declaration, data: bytes, language: Language) -> list[Token]:
    """The tokens of a declaration, without its own name."""
    own_name = {node.id for node in declaration.name_nodes}
    tokens = []
    pending: list[Node | Token] = list(reversed(declaration.nodes))
    while pending:
        item = pending.pop()
        if isinstance(item, Token):
            tokens.append(item)
        elif item.id not in own_name and item.type not in language.comments:
            pending += reversed(_expand(item, data, language))
    return tokens


def fingerprint(tokens: Iterable[Token]) -> str:
    stream = "\x1f".join(token.text for token in tokens)
    return hashlib.sha256(stream.encode()).hexdigest()[:12]


def literal_of(node: Node, data: bytes, language: Language) -> str | None:
    """The value of a node that is one number, plain string or constant such as `None`."""
    if node.type in language.strings or node.type in language.concatenations:
        first, *rest = literals.string_pieces(node, data, language)
        return literals.quote(first) if isinstance(first, str) and not rest else None
    spelling = _slice(data, node.start_byte, min(node.end_byte, node.start_byte + 200))
    if node.type in language.numbers:
        return literals.normal_number(spelling)
    if spelling.startswith("-") and literals.number(spelling.replace(" ", "")) is not None:
        return literals.normal_number(spelling.replace(" ", ""))
    is_constant = spelling.lower() in literals.CONSTANTS and "identifier" not in node.type
    return spelling if is_constant else None


def _expand(node: Node, data: bytes, language: Language) -> Sequence[Node | Token]:
    kind = node.type
    respelling = language.respellings.get(kind)
    if respelling and (respelled := respelling(node)) is not None:
        return [
            Token(Sort.STRUCTURE, each) if isinstance(each, str) else each for each in respelled
        ]
    if kind in language.strings or kind in language.concatenations:
        return list(_string(node, data, language))
    if node.is_named and (literal := literal_of(node, data, language)) is not None:
        return [Token(Sort.LITERAL, literal, node.start_byte, node.end_byte)]
    if node.child_count == 0:
        return _leaf(data, node.start_byte, node.end_byte, node.is_named)
    children = _children(node, data)
    if kind in language.transparent:
        return children
    return [Token(Sort.STRUCTURE, f"({language.synonyms.get(kind, kind)}"), *children, _CLOSE]


def _children(node: Node, data: bytes) -> list[Node | Token]:
    """The children, and any text between them that the grammar gave no node, such as `.2f`."""
    items: list[Node | Token] = []
    position = node.start_byte
    for child in node.children:
        if child.start_byte > position:
            items += _leaf(data, position, child.start_byte, is_named=False)
        items.append(child)
        position = child.end_byte
    return items + _leaf(data, position, node.end_byte, is_named=False)


def _leaf(data: bytes, start: int, end: int, is_named: bool) -> list[Node | Token]:
    text = _slice(data, start, end).strip()
    if text in _PUNCTUATION:
        return []
    sort = Sort.WORD if is_named and _IDENTIFIER.match(text) else Sort.OPERATOR
    return [Token(sort, text, start, end)]


def _string(node: Node, data: bytes, language: Language) -> Iterator[Node | Token]:
    if "b" in literals.string_prefix(node, data):
        yield Token(Sort.STRUCTURE, "bytes")
    for piece in literals.string_pieces(node, data, language):
        if isinstance(piece, str):
            yield Token(Sort.LITERAL, literals.quote(piece), node.start_byte, node.end_byte)
        else:
            yield piece


def _slice(data: bytes, start: int, end: int) -> str:
    return data[start:end].decode(errors="replace")
