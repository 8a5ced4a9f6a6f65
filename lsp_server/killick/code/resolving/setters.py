"""Other files that change a module's value, as `settings.HOSTS.append()` does."""

import re
from collections.abc import Iterator

from killick.code.meaning.extents import names_written
from killick.code.meaning.units import reading_of
from killick.code.names import split_name
from killick.code.purposes import is_beside_the_program
from killick.code.resolving.names import package_of, symbol_at, targets_of
from killick.code.source import Source, Symbol
from killick.code.view import View, shared


@shared
def set_elsewhere(view: View, address: str) -> tuple[str, ...]:
    """The names that it has in those files. Their code is the statements that do so."""
    symbol = symbol_at(view, address)
    if symbol is None or symbol.kind != "constant" or len(symbol.parts) > 1:
        return ()
    changing = rb"%b(?:[.\[][^\n=]*)?(?:[ \t]*[-+|]?=[^=]|\.\w+\(|\+\+)" % re.escape(
        symbol.leaf.encode()
    )
    return tuple(
        f"{source.path}::{name}"
        for source in _in_sight(view, symbol)
        if re.search(changing, source.text.data)
        for name in names_written(source, symbol.leaf)
        if any(
            each.address == address for each in targets_of(view, source.path, split_name(name), ())
        )
        and reading_of(source, name)
    )


def _in_sight(view: View, symbol: Symbol) -> Iterator[Source]:
    language = symbol.source.language
    if language is None or language.packaging is None:
        return
    if language.packaging == "go":
        paths = package_of(view, symbol.source)
    else:
        paths = view.holders([symbol.leaf], like=symbol.path)[symbol.leaf]
    others = (p for p in paths if p != symbol.path and not is_beside_the_program(p, symbol.path))
    yield from filter(None, map(view.source, others))
