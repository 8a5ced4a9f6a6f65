"""Respellings and string forms that several languages have in common."""

import re
from collections.abc import Callable, Iterator

from tree_sitter import Node

from killick.code.languages.picks import Pick, pick, text_of
from killick.code.languages.table import Respelling, Sort, Spelling, StringBody, Token
from killick.code.syntax import literals

_LEXEME = re.compile(
    rb"(?P<comment>/\*.*?(?:\*/|\Z)|//[^\n]*|\\\n)"
    rb'|"(?P<string>(?:[^"\\\n]|\\.)*)"'
    rb"|(?P<number>\.?\d[\w.]*)"
    rb"|(?P<word>[\w$\x80-\xff]+)"
    rb"|'(?:[^'\\\n]|\\.)'|\+\+|--|&&|\|\||\S",
    re.DOTALL,
)


def lex(text: bytes, offset: int) -> Iterator[Token]:
    """The tokens of C-like text that has no tree, such as a macro's body."""
    for match in _LEXEME.finditer(text):
        spelling = match[0].decode(errors="replace")
        span = offset + match.start(), offset + match.end()
        if match["string"] is not None:
            yield Token(Sort.LITERAL, literals.quote(literals.unescape(spelling[1:-1])), *span)
        elif match["number"]:
            yield Token(Sort.LITERAL, literals.normal_number(spelling), *span)
        elif not match["comment"]:
            yield Token(Sort.WORD if match["word"] else Sort.OPERATOR, spelling, *span)


def nothing(_node: Node) -> Spelling:
    return ()


def group(kind: str, items: Spelling) -> Spelling:
    """What a node of this type with these children would be spelled as."""
    return [f"({kind}", *items, ")"]


def single_with_comma(items: Pick) -> Respelling:
    """For lists in which the comma after a lone item makes a tuple, as in `x[1,]`."""

    def respell(node: Node) -> Spelling | None:
        is_tuple = len(pick(node, items)) == 1 and pick(node, ":,")
        return group(node.type, [*node.children, "tuple"]) if is_tuple else None

    return respell


def flattened(node: Node, operator: str, is_link: Callable[[Node], bool]) -> Spelling:
    """`a | (b | c)` as one list, for an operator whose grouping does not matter."""
    operands, pending = [], [node]
    while pending:
        item = pending.pop()
        inner = pick(item, "*")
        is_group = len(inner) == 1 and (
            item.type.startswith("parenthesized") or item.type == "type"
        )
        if is_group or is_link(item):
            pending += reversed(inner)
        else:
            operands.append(item)
    return group(operator, operands) if len(operands) > 1 else operands


def text_block(node: Node, data: bytes) -> StringBody | None:
    """Lines between an opening and a closing line, whose common indentation is layout."""
    first = data.find(b"\n", node.start_byte, node.end_byte) + 1
    opening = data[node.start_byte : first].strip()
    if not (opening.endswith(b'"""') or opening.startswith(b"<<<")):
        return None
    is_quoted = opening.endswith(b'"""')
    end = node.end_byte - 3 if is_quoted else data.rfind(b"\n", 0, node.end_byte)
    is_raw = opening.startswith(b"#") or opening.endswith(b"'") or "raw" in node.type
    return StringBody(first, max(first, end), is_raw, margin_of(data[first : node.end_byte]))


def margin_of(text: bytes) -> int:
    lines = [line for line in text.split(b"\n") if line.strip()]
    return min((len(line) - len(line.lstrip()) for line in lines), default=0)


def single_quoted(node: Node) -> str | None:
    """A string in which only the quote and the backslash are escaped."""
    text = text_of(node)
    return literals.quote(re.sub(r"\\([\\'])", r"\1", text[1:-1])) if text[:1] == "'" else None


def constant_named(words: str) -> Callable[[Node], str | None]:
    """For constants that a grammar takes for ordinary names."""
    spellings = frozenset(words.encode().split())
    return lambda node: text_of(node) if node.text in spellings else None
