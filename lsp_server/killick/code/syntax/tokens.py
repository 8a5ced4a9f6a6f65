"""A declaration's syntax as a stream that layout, comments and spelling do not affect."""

import re
from collections.abc import Container, Iterable, Iterator
from functools import cache

from tree_sitter import Node

from killick.base.digests import digest
from killick.code.languages.spellings import lex
from killick.code.languages.table import Declaration, Language, Sort, Token
from killick.code.syntax import literals
from killick.code.syntax.values import NEGATIONS, is_string, literal_of, string_pieces, string_sort

_IDENTIFIER = re.compile(r"[#@$]*[^\W\d][\w$]*[?!]?$")
_CLOSE = Token(Sort.STRUCTURE, ")")
_HOLE = Token(Sort.STRUCTURE, "hole")
_SEPARATOR = "\x1f"


def tokenize(declaration: Declaration, data: bytes, language: Language) -> list[Token]:
    """The tokens of a declaration, without its own name."""
    return Speller(data, language).spell(declaration)


def fingerprint(declarations: Iterable[Declaration], data: bytes, language: Language) -> str:
    speller = Speller(data, language)
    tokens = (token for each in declarations for token in speller.spell(each))
    return digest_of(map(_in_lower_case, tokens) if language.ignores_case else tokens)


def digest_of(tokens: Iterable[Token]) -> str:
    return digest(_SEPARATOR.join([token.text for token in tokens]), 12)


class Speller:
    def __init__(self, data: bytes, language: Language) -> None:
        self.data, self.language = data, language
        self._special = _special_types(language)

    def spell(self, declaration: Declaration) -> list[Token]:
        lead = self.gap(declaration.start, declaration.nodes[0].start_byte)
        own_name = {node.id for node in declaration.name_nodes}
        tokens = self.flatten([*declaration.shared, *lead, *declaration.nodes], own_name)
        start, end = declaration.name_start, declaration.name_end
        return [t for t in tokens if t.start != start or t.end != end or t.sort is not Sort.WORD]

    def flatten(self, items: list[Node | Token], left_out: Container[int] = ()) -> list[Token]:
        pending, tokens = items[::-1], []
        while pending:
            item = pending.pop()
            if isinstance(item, Token):
                tokens.append(item)
            elif item.id not in left_out:
                pending += self.expand(item)[::-1]
        return tokens

    def expand(self, node: Node) -> list[Node | Token]:
        """What a node stands for, one level down."""
        kind = node.type
        if kind in self._special and (items := self._expand_special(node, kind)) is not None:
            return items
        if node.child_count == 0:
            return self._leaf(node, kind)
        if kind in self.language.transparent:
            return self._children(node, kind)
        return [
            _opening(self.language.synonyms.get(kind, kind)),
            *self._children(node, kind),
            _CLOSE,
        ]

    def _expand_special(self, node: Node, kind: str) -> list[Node | Token] | None:
        language = self.language
        if language.is_comment(node):
            return []
        if not (node.is_named or node.child_count):
            return None
        if (respell := language.respellings.get(kind)) and (items := respell(node)) is not None:
            return [Token(Sort.STRUCTURE, i) if isinstance(i, str) else i for i in items]
        if is_string(node, language):
            return list(self._string(node))
        if (literal := literal_of(node, self.data, language)) is not None:
            return [_token(Sort.LITERAL, literal, node)]
        if kind in language.verbatim:
            return [_token(Sort.OPERATOR, repr(self._text(node)), node)]
        return None

    def gap(self, start: int, end: int) -> list[Node | Token]:
        """Text that the grammar gave no node, or that a repair hid from it."""
        if start >= end or (text := self.data[start:end]).isspace():
            return []
        tokens = [token for token in lex(text, start) if token.text != ","]
        is_empty = all(token.text in self.language.punctuation for token in tokens)
        return [] if is_empty else [*tokens]

    def _children(self, node: Node, node_kind: str) -> list[Node | Token]:
        data, comments = self.data, self.language.comments
        is_punctuated = node.is_error or node_kind in self.language.punctuated
        items: list[Node | Token] = []
        position, previous = node.start_byte, ""
        for child in node.children:
            kind, start = child.type, child.start_byte
            if position < start and not data[position:start].isspace():
                items += self.gap(position, start)
            position = child.end_byte
            if kind in comments:
                continue
            if is_punctuated and previous == "," and kind not in (")", "]", "}"):
                items.append(Token(Sort.STRUCTURE, "comma"))
            if kind == "," and previous in (",", "[", "("):
                items.append(_HOLE)
            elif is_punctuated and kind in ("(", ")", ";"):
                items.append(_token(Sort.OPERATOR, f"'{kind}'", child))
            else:
                items.append(child)
            previous = kind
        return items if position == node.end_byte else items + self.gap(position, node.end_byte)

    def _leaf(self, node: Node, kind: str) -> list[Node | Token]:
        start, end = node.byte_range
        text = self.data[start:end].decode(errors="replace").strip()
        if not node.is_named:
            is_silent = not text or text in self.language.punctuation
            return [] if is_silent else [Token(Sort.OPERATOR, "".join(text.split()), start, end)]
        is_word = kind in self.language.names or _IDENTIFIER.match(text)
        return [Token(Sort.WORD if is_word else Sort.OPERATOR, text, start, end)] if text else []

    def _string(self, node: Node) -> Iterator[Node | Token]:
        if sort := string_sort(node, self.data, self.language):
            yield Token(Sort.STRUCTURE, sort)
        pieces = string_pieces(node, self.data, self.language)
        if len(pieces) > 1:
            yield Token(Sort.STRUCTURE, "(template")
        for piece in pieces:
            if not isinstance(piece, str):
                yield piece
            elif piece or len(pieces) == 1:
                yield _token(Sort.LITERAL, literals.quote(piece), node)
        if len(pieces) > 1:
            yield _CLOSE

    def _text(self, node: Node) -> str:
        return self.data[node.start_byte : node.end_byte].decode(errors="replace")


@cache
def _special_types(language: Language) -> frozenset[str]:
    """The nodes that may stand for something else than their children or their text."""
    literal = (language.strings, language.concatenations, language.numbers, language.constants)
    others = (language.comments, language.documentation, language.respellings, language.verbatim)
    return NEGATIONS.union(language.readers, *literal, *others)


@cache
def _opening(kind: str) -> Token:
    return Token(Sort.STRUCTURE, f"({kind}")


def _in_lower_case(token: Token) -> Token:
    return token._replace(text=token.text.lower()) if token.sort is Sort.WORD else token


def _token(sort: Sort, text: str, node: Node) -> Token:
    return Token(sort, text, node.start_byte, node.end_byte)
