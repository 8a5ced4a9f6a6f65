"""SQL, where a later file changes what an earlier one declares."""

import posixpath
import re

from killick.code.meaning.extents import WITH_FIELDS, bare, is_class
from killick.code.names import split_address, split_name
from killick.code.purposes import is_test_only
from killick.code.source import Source
from killick.code.view import View, shared

_NUMBERED_FOLDER = re.compile(r"(?:^|/)\d[^/]*$")


def first_declared(view: View, source: Source, name: str) -> str | None:
    """In this file, or else in one of its series."""
    if name in source.symbols:
        return f"{source.path}::{name}"
    return next(iter(_in_series(view, source.path, name)), None) if name.isidentifier() else None


def redeclarations(view: View, address: str) -> tuple[str, ...]:
    """The statements in the other files of its series that create, alter or drop the same thing."""
    path, name = split_address(bare(address))
    source, extent = view.source(path), WITH_FIELDS * address.endswith(WITH_FIELDS)
    symbol = source.symbols.get(name) if source else None
    # A table without its columns stands in each column's reach, and most changes are to others.
    if symbol is None or (is_class(symbol) and not extent):
        return ()
    return tuple(each + extent for each in _in_series(view, path, name))


@shared
def _in_series(view: View, path: str, name: str) -> tuple[str, ...]:
    word = split_name(name)[0]
    head = re.compile(rb"(?i:create|alter|drop)\s[^;(]{0,200}%b(?!\w)" % re.escape(word.encode()))
    holders = view.reachable_holders([word], like=path)[word]
    paths = (p for p in holders if _is_of_one_series(p, path) and not is_test_only(p, path))
    sources = (s for s in map(view.source, sorted(paths)) if s and head.search(s.code.data))
    return tuple(f"{each.path}::{name}" for each in sources if name in each.symbols)


def _is_of_one_series(one: str, other: str) -> bool:
    """Files of one folder, or of numbered folders side by side, as Prisma's are."""
    homes = {_NUMBERED_FOLDER.sub("", posixpath.dirname(each)) for each in (one, other)}
    return one != other and len(homes) == 1
