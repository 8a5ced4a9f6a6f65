"""Syntax trees, and the errors in them.

Valid code that a grammar misreads is met in two ways. A language's `repair` steps around the gaps
that are known. If errors remain, each top-level piece of the file is parsed on its own, so that
the damage ends where its declaration does.
"""

import importlib
import re
import threading
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import tree_sitter
from tree_sitter import Node, Range, Tree

from killick.code.languages.table import Language

# After a blank line and any comments: a word at the margin, unless it is a label.
_PIECE_START = re.compile(
    rb"\n[ \t]*\n(?=(?:(?://|/\*| \*|#[ \n])[^\n]*\n){0,200}(?!\w+:\s)(?:[A-Za-z_@]|#?\[))"
)
_thread = threading.local()


class Syntax(NamedTuple):
    tree: Tree
    data: bytes
    """What was parsed: the file's text, repaired."""
    pieces: list[Node]
    """One root per piece. Empty unless the tree has errors."""


def parse(data: bytes, language: Language) -> Syntax:
    # Some grammars take a missing last line end for an error.
    plain = data if data.endswith(b"\n") else data + b"\n"
    data = language.repair(plain) if language.repair else plain
    tree = _parser(language).parse(data)
    if not tree.root_node.has_error or not language.parses_in_pieces:
        return Syntax(tree, data, [])
    if data != plain and not (unrepaired := _parser(language).parse(plain)).root_node.has_error:
        return Syntax(unrepaired, plain, [])
    ranges = list(_piece_ranges(tree.root_node, data))
    pieces = [_parser(language, each).parse(data).root_node for each in ranges if len(ranges) > 1]
    return Syntax(tree, data, pieces)


def syntax_errors(syntax: Syntax, language: Language) -> list[str]:
    """One mark per error. A mark stays the same while other parts of the file are edited."""
    root, data = syntax.tree.root_node, syntax.data
    errors = [node for piece in syntax.pieces for node in _error_nodes(piece)]
    errors = errors or list(_error_nodes(root))
    if not errors and language.overlooked_errors:
        errors += language.overlooked_errors(root, data)
    texts = (data[node.start_byte : min(node.end_byte, node.start_byte + 24)] for node in errors)
    lines = (text.partition(b"\n")[0].decode(errors="ignore") for text in texts)
    return [f"{node.type} {line}" for node, line in zip(errors, lines, strict=True)]


def _error_nodes(root: Node) -> Iterator[Node]:
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        damaged = [child for child in node.children if child.has_error]
        if node.is_error or not damaged:
            yield node
        pending += damaged


def _piece_ranges(root: Node, data: bytes) -> Iterator[Range]:
    cuts = (match.end() for match in _PIECE_START.finditer(data))
    # What parsed well is never cut: it may be a string that holds code.
    damaged = (
        cut
        for cut in cuts
        if (around := root.descendant_for_byte_range(cut - 1, cut + 1)) and around.has_error
    )
    row = 0
    for start, end in pairwise([0, *damaged, len(data)]):
        rows = data.count(b"\n", start, end)
        yield Range((row, 0), (row + rows, 0), start, end)
        row += rows


def _parser(language: Language, only: Range | None = None) -> tree_sitter.Parser:
    # A parser releases the GIL, so no two threads may share one.
    parsers: dict[str, tree_sitter.Parser] = vars(_thread).setdefault("parsers", {})
    if language.grammar not in parsers:
        parsers[language.grammar] = tree_sitter.Parser(_grammar(language.grammar))
    parser = parsers[language.grammar]
    parser.included_ranges = [only] if only else []
    return parser


@cache
def _grammar(name: str) -> tree_sitter.Language:
    module, _, function = name.partition(":")
    return tree_sitter.Language(getattr(importlib.import_module(module), function)())
