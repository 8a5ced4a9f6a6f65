"""Syntax trees, and the errors in them."""

import importlib
import threading
from collections.abc import Iterator
from functools import cache

import tree_sitter
from tree_sitter import Node, Tree

from killick.code.languages.table import Language, text_of

_thread = threading.local()


def parse(data: bytes, language: Language) -> Tree:
    # A parser releases the GIL, so no two threads may share one.
    parsers: dict[str, tree_sitter.Parser] = vars(_thread).setdefault("parsers", {})
    if language.grammar not in parsers:
        parsers[language.grammar] = tree_sitter.Parser(_grammar(language.grammar))
    # Some grammars take a missing last line end for an error.
    return parsers[language.grammar].parse(data if data.endswith(b"\n") else data + b"\n")


def syntax_errors(root: Node, language: Language) -> list[str]:
    """One mark per error. A mark stays the same while other parts of the file are edited."""
    errors = list(_error_nodes(root))
    if not errors and language.overlooked_errors:
        errors += language.overlooked_errors(root)
    return [f"{node.type} {text_of(node).partition(chr(10))[0][:24]}" for node in errors]


def _error_nodes(root: Node) -> Iterator[Node]:
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        damaged = [child for child in node.children if child.has_error]
        if node.is_error or not damaged:
            yield node
        pending += damaged


@cache
def _grammar(name: str) -> tree_sitter.Language:
    module, _, function = name.partition(":")
    return tree_sitter.Language(getattr(importlib.import_module(module), function)())
