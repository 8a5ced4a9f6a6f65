"""Syntax trees, and the errors in them.

Valid code that a grammar misreads is met in two ways. A language's `repair` steps around the gaps
that are known. If errors remain, each top-level piece of the file is parsed on its own, so that
the damage ends where its declaration does.
"""

import importlib
import re
import threading
from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial
from itertools import pairwise

import tree_sitter
from tree_sitter import Node, Range, Tree

from killick.code.languages.repairs import blank, overwrite
from killick.code.languages.table import Language, Unparsed
from killick.code.languages.twigs import reshaped

# After a blank line and any comments: a word at the margin, unless it is a label.
_PIECE_START = re.compile(
    rb"\n[ \t]*\n(?=(?:(?://|/\*| \*|#[ \n])[^\n]*\n){0,200}(?!\w+:\s)(?:[A-Za-z_@]|#?\[))"
)
_CHUNK = 1024
_MOST_IDLE_STEPS = 500
_thread = threading.local()


class Syntax:
    def __init__(
        self, tree: Tree, data: bytes, cut: Callable[[], list[Node]] | None = None
    ) -> None:
        self.tree, self._cut = tree, cut
        self.data = data
        """What was parsed: the file's text, repaired."""

    @cached_property
    def pieces(self) -> list[Node]:
        """One root per piece. Empty unless the tree has errors."""
        return self._cut() if self._cut else []

    @property
    def has_error(self) -> bool:
        return self.tree.root_node.has_error


def parse(data: bytes, language: Language) -> Syntax:
    plain = _ended(data)
    data = language.repair(plain) if language.repair else plain
    tree = language.read(data) if language.read else _tree(data, language)
    if tree.root_node.has_error and language.trips_over_comments:
        data = overwrite(data, _blanked_comments(tree.root_node, language))
        tree = _tree(data, language)
    if not tree.root_node.has_error or not language.parses_in_pieces:
        return Syntax(tree, data)
    if data != plain and not (unrepaired := _tree(plain, language)).root_node.has_error:
        return Syntax(unrepaired, plain)
    return Syntax(tree, data, partial(_pieces, tree, plain, data, language))


def parse_inside(outer: Syntax, part: Unparsed, language: Language) -> Syntax:
    opening, closing = part.brackets.children[0], part.brackets.children[-1]
    inside = Range(opening.end_point, closing.start_point, opening.end_byte, closing.start_byte)
    data = overwrite(outer.data, part.repairs) if part.repairs else outer.data
    return Syntax(_tree(data, language, inside), data)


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


def _ended(data: bytes) -> bytes:
    """Some grammars take a missing last line end for an error."""
    return data if data.endswith(b"\n") else data + b"\n"


def _error_nodes(root: Node) -> Iterator[Node]:
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        damaged = [child for child in node.children if child.has_error]
        if node.is_error or not damaged:
            yield node
        pending += damaged


def _pieces(tree: Tree, plain: bytes, repaired: bytes, language: Language) -> list[Node]:
    ranges = list(_piece_ranges(tree.root_node, plain))
    return [_tree(repaired, language, each).root_node for each in ranges if len(ranges) > 1]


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
        first, row = row, row + data.count(b"\n", start, end)
        yield Range((first, 0), (row, 0), start, end)


def _blanked_comments(root: Node, language: Language) -> Iterator[tuple[int, bytes]]:
    pending = [root]
    for node in pending:
        if node.type in language.comments:
            yield node.start_byte, blank(node.text or b"")
        pending += node.named_children


def _tree(data: bytes, language: Language, only: Range | None = None) -> Tree:
    """Some half-typed code sends a grammar in circles. The text then ends there, in an error."""
    furthest, idle = 0, 0

    def is_stuck(offset: int, _has_error: bool) -> bool:
        nonlocal furthest, idle
        furthest, idle = max(furthest, offset), 0 if offset > furthest else idle + 1
        return idle > _MOST_IDLE_STEPS + len(data) // 20

    parser = _parser(language, only)
    try:
        # Progress is reported only for text that is read through a function.
        tree = parser.parse(lambda at, _: data[at : at + _CHUNK], progress_callback=is_stuck)
    except ValueError:
        parser.reset()
        line = data.rfind(b"\n", 0, min(furthest, len(data) - 3))
        return _tree(data[: max(line, 0)] + b"\1\n", language, only)
    return reshaped(tree, data, language.reshape, language.comments) if language.reshape else tree


def _parser(language: Language, only: Range | None) -> tree_sitter.Parser:
    # A parser releases the GIL, so no two threads may share one.
    parsers: dict[str, tree_sitter.Parser] = vars(_thread).setdefault("parsers", {})
    if language.grammar not in parsers:
        parsers[language.grammar] = tree_sitter.Parser(_grammar(language.grammar))
    parser = parsers[language.grammar]
    parser.included_ranges = [only] if only else []
    return parser


@cache
def _grammar(name: str) -> tree_sitter.Language:
    package, _, function = name.partition(":")
    return tree_sitter.Language(getattr(importlib.import_module(package), function)())
