"""A declaration's syntax as a stream that layout, comments and spelling do not affect."""

import hashlib
import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from killick.code import literals
from killick.code.languages.spellings import lex
from killick.code.languages.table import Declaration, Language, Sort, Token
from killick.code.values import is_string, literal_of, string_pieces, string_sort

_IDENTIFIER = re.compile(r"[#@$]*[^\W\d][\w$]*[?!]?$")
_CLOSE = Token(Sort.STRUCTURE, ")")
_HOLE = Token(Sort.STRUCTURE, "hole")


def tokenize(declaration: Declaration, data: bytes, language: Language) -> list[Token]:
    """The tokens of a declaration, without its own name."""
    speller = _Speller(data, language)
    own_name = {node.id for node in declaration.name_nodes}
    respelled_name = (Sort.WORD, declaration.name_start, declaration.name_end)
    lead = speller.gap(declaration.start, declaration.nodes[0].start_byte)
    pending = [*declaration.shared, *lead, *declaration.nodes][::-1]
    tokens = []
    while pending:
        item = pending.pop()
        if isinstance(item, Token):
            if (item.sort, item.start, item.end) != respelled_name:
                tokens.append(item)
        elif item.id not in own_name and not language.is_comment(item):
            pending += reversed(speller.expand(item))
    return tokens


def fingerprint(tokens: Iterable[Token]) -> str:
    stream = "\x1f".join(token.text for token in tokens)
    return hashlib.sha256(stream.encode(errors="replace")).hexdigest()[:12]


class _Speller:
    def __init__(self, data: bytes, language: Language) -> None:
        self.data, self.language = data, language

    def expand(self, node: Node) -> list[Node | Token]:
        """What a node stands for, one level down."""
        language, kind = self.language, node.type
        if not (node.is_named or node.child_count):
            return self._leaf(node)
        if (respell := language.respellings.get(kind)) and (items := respell(node)) is not None:
            return [Token(Sort.STRUCTURE, i) if isinstance(i, str) else i for i in items]
        if is_string(node, language):
            return list(self._string(node))
        if (literal := literal_of(node, self.data, language)) is not None:
            return [_token(Sort.LITERAL, literal, node)]
        if kind in language.verbatim:
            return [_token(Sort.OPERATOR, repr(self._text(node)), node)]
        if node.child_count == 0:
            return self._leaf(node)
        if kind in language.transparent:
            return self._children(node)
        opening = Token(Sort.STRUCTURE, f"({language.synonyms.get(kind, kind)}")
        return [opening, *self._children(node), _CLOSE]

    def gap(self, start: int, end: int) -> list[Node | Token]:
        """Text that the grammar gave no node, or that a repair hid from it."""
        if start >= end or (text := self.data[start:end]).isspace():
            return []
        tokens = [token for token in lex(text, start) if token.text != ","]
        is_empty = all(token.text in self.language.punctuation for token in tokens)
        return [] if is_empty else [*tokens]

    def _children(self, node: Node) -> list[Node | Token]:
        is_punctuated = node.is_error or node.type in self.language.punctuated
        items: list[Node | Token] = []
        position, previous = node.start_byte, ""
        for child in node.children:
            kind = child.type
            items += self.gap(position, child.start_byte)
            position = child.end_byte
            if kind in self.language.comments:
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
        return items + self.gap(position, node.end_byte)

    def _leaf(self, node: Node) -> list[Node | Token]:
        text = self._text(node).strip()
        if not node.is_named:
            is_silent = not text or text in self.language.punctuation
            return [] if is_silent else [_token(Sort.OPERATOR, "".join(text.split()), node)]
        is_word = node.type in self.language.names or _IDENTIFIER.match(text)
        return [_token(Sort.WORD if is_word else Sort.OPERATOR, text, node)] if text else []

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


def _token(sort: Sort, text: str, node: Node) -> Token:
    return Token(sort, text, node.start_byte, node.end_byte)
