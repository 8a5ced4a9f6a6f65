"""The lines of a declaration, each with what it means once layout and types are set aside."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from textwrap import dedent
from typing import NamedTuple

from tree_sitter import Node

from killick.code.languages.picks import pick
from killick.code.languages.table import Sort, Token
from killick.code.meaning.by_name import excerpt_of
from killick.code.meaning.extents import is_function
from killick.code.names import name_of, path_of
from killick.code.resolving.names import symbol_at
from killick.code.source import Source
from killick.code.syntax.tokens import Speller
from killick.code.view import View
from killick.evidence import privacy
from killick.evidence.reach.fingerprints import DECLARATION, IMPORT
from killick.evidence.verdicts import SHAPE

_LONGEST_LINE = 240


class Word(NamedTuple):
    """A token in its plain spelling, with the nodes that open before it."""

    opened: str
    text: str
    depth: int
    offset: int


class Line(NamedTuple):
    number: int
    """Counted from 1."""
    text: str
    words: tuple[Word, ...] | None
    """None where there is no grammar to go by."""
    is_remark: bool
    """It is blank, a comment or a docstring."""


def lines_of(view: View, source: Source | None, sort: str, address: str) -> list[Line]:
    """Of a declaration or an import. An address without a name is the whole file."""
    if source is None or source.text.is_binary:
        return []
    name = name_of(address)
    numbers: Sequence[int] = range(source.text.line_count)
    if sort == SHAPE:
        numbers = symbol.code_lines if (symbol := source.symbols.get(name)) else ()
    elif name:
        numbers = excerpt_of(source, name, sort == IMPORT)
    return lines_at(view, source, numbers, is_code=bool(name))


def own_lines(view: View, address: str) -> list[Line]:
    """Of a declaration as it is, without the statements elsewhere that a function depends on."""
    symbol = symbol_at(view, address)
    if not (symbol and is_function(symbol)):
        return lines_of(view, view.source(path_of(address)), DECLARATION, address)
    return lines_at(view, symbol.source, symbol.code_lines, is_code=True)


def lines_at(view: View, source: Source, numbers: Sequence[int], is_code: bool) -> list[Line]:
    """`numbers` count from 0, in its code if it `is_code`. Otherwise every character matters."""
    if not numbers or privacy.is_private(view, source.path):
        return []
    line = (source.code if is_code else source.text).line
    quoted = (privacy.quotable(view, source, line(n)) or "" for n in numbers)
    texts = dedent("\n".join(quoted)).split("\n")
    words = _words_by_line(source, numbers) if is_code and source.language else None
    return [
        Line(
            (source.line_span(number).start.line if is_code else number) + 1,
            text if len(text) <= _LONGEST_LINE else f"{text[:_LONGEST_LINE]}…",
            None if words is None else tuple(words[number]),
            words is not None and not words[number] and _is_remark(source, number),
        )
        for number, text in zip(numbers, texts, strict=True)
    ]


def _is_remark(source: Source, number: int) -> bool:
    span = source.code.line_span(number)
    start, end = source.code.offset(span.start), source.code.offset(span.end)
    return not source.code.line(number).strip() or source.is_comment_in_code(start, end)


def _words_by_line(source: Source, numbers: Sequence[int]) -> dict[int, list[Word]]:
    """A string that runs over several lines is a word of each."""
    found: dict[int, list[Word]] = defaultdict(list)
    opened, depth = "", 0
    for token in _tokens(source, numbers):
        if token.sort is Sort.STRUCTURE:
            depth += token.text.startswith("(") - (token.text == ")")
            opened += token.text * (token.text != ")")
            continue
        span = source.code.span(token.start, token.end)
        for number in range(span.start.line, span.end.line + 1):
            found[number].append(Word(opened, token.text, depth, token.start))
        opened = ""
    return found


def _tokens(source: Source, numbers: Sequence[int]) -> Iterator[Token]:
    assert source.language
    speller, annotations = Speller(source.code.data, source.language), set[int]()
    pending: list[Node | Token] = [source.syntax.tree.root_node] if source.syntax else []
    while pending:
        if isinstance(item := pending.pop(), Token):
            yield item
        elif item.id not in annotations and _touches(item, numbers):
            annotations.update(n.id for n in pick(item, source.scoping.annotations.get(item.type)))
            # A parameter that gains a type is wrapped in another node.
            is_wrapper = item.type in source.scoping.unwrapped and item.child_count
            pending += reversed(item.children if is_wrapper else speller.expand(item))


def _touches(node: Node, numbers: Sequence[int]) -> bool:
    nearest = bisect_left(numbers, node.start_point.row)
    return nearest < len(numbers) and numbers[nearest] <= node.end_point.row
