"""Far-off code that changes a module's value: `settings.HOSTS.append()`, or `@register`."""

import re
from collections.abc import Iterator

from killick.code.meaning.by_name import reading_of
from killick.code.meaning.extents import AT_STARTUP, names_written, written_pieces
from killick.code.meaning.scopes import Scopes
from killick.code.meaning.writes import may_change
from killick.code.names import join_name, path_of, split_name
from killick.code.purposes import is_test_only
from killick.code.resolving.migrations import redeclarations
from killick.code.resolving.names import package_of, symbol_at, targets_of
from killick.code.source import Source, Symbol
from killick.code.view import View, shared


def set_elsewhere(view: View, address: str) -> tuple[str, ...]:
    """Addresses for the statements in other files that change the value at `address`."""
    if (source := view.source(path_of(address))) and source.scoping.has_migrations:
        return redeclarations(view, address)
    symbol = symbol_at(view, address)
    if symbol and symbol.source.scoping.overriding_files:
        return tuple(_merged_with(view, symbol))
    is_a_value = symbol is not None and symbol.kind == "constant" and len(symbol.parts) == 1
    return _setters(view, address) if is_a_value else ()


def _merged_with(view: View, symbol: Symbol) -> Iterator[str]:
    """Its namesakes. An override replaces a nested block or a value whole, with all inside it."""
    overrides, names = re.compile(symbol.source.scoping.overriding_files).search, [symbol.name]
    while (owner := symbol.owner) and (owner.owner or owner.kind == "constant"):
        names.append((symbol := owner).name)
    paths = (p for p in package_of(view, symbol.source) if overrides(p) or overrides(symbol.path))
    for source in filter(None, map(view.source, paths)):
        yield from [f"{source.path}::{name}" for name in names if name in source.symbols][:1]


@shared
def _setters(view: View, address: str) -> tuple[str, ...]:
    symbol = symbol_at(view, address)
    return (*_written(view, symbol), *_registered(view, symbol)) if symbol else ()


def _written(view: View, symbol: Symbol) -> Iterator[str]:
    return (
        f"{source.path}::{name}"
        for source in _in_sight(view, symbol)
        for name in source.once(_names_changed, symbol.leaf)
        if _means(view, source, split_name(name), symbol)
    )


def _names_changed(source: Source, leaf: str) -> tuple[str, ...]:
    """Most files that hold the name only read it, which their text shows without a parse."""
    if not may_change(source, leaf):
        return ()
    return tuple(each for each in names_written(source, leaf) if reading_of(source, each))


def _registered(view: View, table: Symbol) -> Iterator[str]:
    """The calls, made as files are loaded, of the functions beside it that change it."""
    home = table.source
    writes = written_pieces(home, Scopes(home.scoping), table.name)
    inside = (home.symbol_around(each.start, each.end) for each in writes)
    outermost = (home.symbols.get(join_name(each.parts[:1])) for each in inside if each)
    for function in dict.fromkeys(each for each in outermost if each and each.kind == "function"):
        for source in (home, *_in_sight(view, function)):
            reading = reading_of(source, name := function.leaf + AT_STARTUP)
            if reading and any(_means(view, source, n.steps, function) for n in reading.names):
                yield f"{source.path}::{name}"


def _means(view: View, source: Source, parts: tuple[str, ...], symbol: Symbol) -> bool:
    return any(each.address == symbol.address for each in targets_of(view, source.path, parts, ()))


def _in_sight(view: View, symbol: Symbol) -> Iterator[Source]:
    language = symbol.source.language
    if language is None or language.packaging is None:
        return
    if language.packaging == "go":
        paths = package_of(view, symbol.source)
    else:
        paths = view.reachable_holders([symbol.leaf], like=symbol.path)[symbol.leaf]
    others = (p for p in paths if p != symbol.path and not is_test_only(p, symbol.path))
    yield from filter(None, map(view.source, others))
