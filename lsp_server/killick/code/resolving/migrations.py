"""SQL, where a later file changes what an earlier one declares."""

import posixpath
import re

from tree_sitter import Node

from killick.code.languages.picks import pick, pick_text, text_of
from killick.code.meaning.extents import WITH_FIELDS, bare
from killick.code.names import join_name, split_address
from killick.code.purposes import is_test_only
from killick.code.source import Source, Symbol
from killick.code.view import View, shared

_NUMBERED_FOLDER = re.compile(r"(?:^|/)\d[^/]*$")
_FOREIGN_TARGET = re.compile(r"(?i)\breferences\s+[^\s(]+\s*(?:\([^)]*\))?")


def first_declared(view: View, source: Source, name: str) -> str | None:
    """In this file, or else in one of its series."""
    if name in source.symbols:
        return f"{source.path}::{name}"
    others = _series(view, source.path, name) if name.isidentifier() else ()
    return next((f"{each.path}::{name}" for each in others if name in each.symbols), None)


def redeclarations(view: View, address: str) -> tuple[str, ...]:
    """The statements of its series that create, alter or drop it, or attach something to it."""
    path, name = split_address(bare(address))
    source, extent = view.source(path), WITH_FIELDS * address.endswith(WITH_FIELDS)
    symbol = source.symbols.get(name) if source else None
    # A table without its columns stands in each column's reach, and most changes are to others.
    if symbol is None or (symbol.kind == "class" and not extent):
        return ()
    others = _series(view, path, symbol.parts[0])
    same = [f"{each.path}::{name}{extent}" for each in others if name in each.symbols]
    if symbol.kind not in ("class", "field"):
        return tuple(same)
    homes = (symbol.source, *others)
    changes = (f"{s.path}::{n}" for s in homes for n in s.once(_bearing_on, symbol.parts))
    own_table = f"{path}::{join_name(symbol.parts[:1])}"
    return (*same, *(each for each in changes if each != own_table))


def _bearing_on(source: Source, parts: tuple[str, ...]) -> list[str]:
    """What is attached to a table. For a column, what of that, or of the table, may concern it."""
    table, *column = parts

    def bears(statement: Node, symbol: Symbol) -> bool:
        is_attached = pick_text(statement, "table").strip('"`[]') == table
        if not column:
            return is_attached
        return (is_attached or symbol.parts == (table,)) and _may_concern(statement, column[0])

    symbols = source.by_owner.get((), ())
    return [s.name for s in symbols if any(bears(each.nodes[0], s) for each in s.syntax)]


def _may_concern(statement: Node, column: str) -> bool:
    """A clause is about the columns that it names. One that lists none is about them all."""
    clauses = [*pick(statement, ":constraint"), *pick(statement, ":column")]
    if not clauses and statement.type == "table":
        return True
    word = re.compile(rf"(?<!\w){re.escape(column)}(?!\w)", re.IGNORECASE)

    def concerns(clause: Node) -> bool:
        text, lists = _FOREIGN_TARGET.sub("", text_of(clause)), pick(clause, ":brackets")
        if clause.type == "column":  # Its own name counts as a declaration, and its type is none.
            return bool(word.search(text.partition("(")[2]))
        return not lists or bool(word.search(text))

    return any(map(concerns, clauses or [statement]))


def _series(view: View, path: str, word: str) -> list[Source]:
    """Its other files in which a statement may change what has this name."""
    return list(filter(None, map(view.source, _paths_of_series(view, path, word))))


@shared
def _paths_of_series(view: View, path: str, word: str) -> tuple[str, ...]:
    head = re.compile(
        rb"(?i:create|alter|drop|rename)\s[^;(]{0,2000}%b(?!\w)" % re.escape(word.encode())
    )
    holders = view.reachable_holders([word], like=path)[word]
    paths = (p for p in holders if _is_of_one_series(p, path) and not is_test_only(p, path))
    return tuple(s.path for s in map(view.source, sorted(paths)) if s and head.search(s.code.data))


def _is_of_one_series(one: str, other: str) -> bool:
    """Files of one folder, or of numbered folders side by side, as Prisma's are."""
    homes = {_NUMBERED_FOLDER.sub("", posixpath.dirname(each)) for each in (one, other)}
    return one != other and len(homes) == 1
