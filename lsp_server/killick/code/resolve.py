"""Which declaration a name means: in the same file, the same package, or through an import.

There are no types here, so a name that could mean several things resolves to nothing.
"""

import posixpath
from collections.abc import Iterator, Sequence

from killick.code.languages import family_of
from killick.code.languages.table import Import, Role
from killick.code.names import join_name
from killick.code.source import Source, Symbol
from killick.code.view import View

RECEIVERS = frozenset(("self", "cls", "this", "Self", "static", "$this"))
_MOST_HOPS = 4


def resolve(view: View, source: Source, dotted: str, within: Symbol | None = None) -> Symbol | None:
    """What `dotted` means where it is used: in `source`, inside the declaration `within`."""
    parts = tuple(dotted.split("."))
    if within is None:
        return _in_file(view, source, parts, _MOST_HOPS)
    scope = within.parts if within.kind in ("class", "type", "module") else within.parts[:-1]
    if len(parts) > 1 and (parts[0] in RECEIVERS or parts[0] == _named_receiver(within)):
        return next(members(view, source, scope, parts[1:]), None)
    if parts[0] in within.parameters:
        return None
    # Python's methods do not see their class's names, so the file's own come first.
    if found := _in_file(view, source, parts, _MOST_HOPS):
        return found
    enclosing = (join_name(scope[:size] + parts) for size in range(len(scope), 0, -1))
    return next((source.symbols[name] for name in enclosing if name in source.symbols), None)


def members(
    view: View, source: Source, owner: Sequence[str], rest: Sequence[str]
) -> Iterator[Symbol]:
    """A member of `owner`, then each one that it overrides or inherits."""
    if found := _declared(view, source, (*owner, *rest)):
        yield found
    declared_owner = _declared(view, source, tuple(owner))
    for ancestor in ancestors(view, declared_owner) if declared_owner else ():
        if found := _declared(view, ancestor.source, (*ancestor.parts, *rest)):
            yield found


def ancestors(view: View, symbol: Symbol) -> Iterator[Symbol]:
    """The project's own base types of a type, nearest first."""
    seen, pending = {symbol.address}, [symbol]
    for current in pending:
        for name in base_names(current):
            scopes = (current.parts[:-1], ())
            found = (
                _in_file(view, current.source, (*s, *name.split(".")), _MOST_HOPS) for s in scopes
            )
            base = next(filter(None, found), None)
            if base and base.address not in seen:
                seen.add(base.address)
                pending.append(base)
                yield base


def base_names(symbol: Symbol) -> list[str]:
    return symbol.bases


def _named_receiver(method: Symbol) -> str | None:
    """`s` in Go's `func (s *Store) Get()`: the one name that stands before the method's own."""
    declaration = next(iter(method.syntax), None)
    if declaration is None or len(declaration.name_nodes) < 2:
        return None
    before = (f for f in method.facts if f.role is Role.NAME and f.end < declaration.name_start)
    return next((fact.name for fact in before), None)


def _in_file(view: View, source: Source, parts: tuple[str, ...], hops: int) -> Symbol | None:
    if found := source.symbols.get(join_name(parts)):
        return found
    if hops == 0:
        return None
    candidates = {
        found.address: found
        for imported in source.imports
        for module, rest in _readings(imported, parts)
        for target in _module_sources(view, source, module)
        if rest and (found := _in_file(view, target, rest, hops - 1))
    }
    if len(candidates) == 1:
        return candidates.popitem()[1]
    return None if candidates else _declared(view, source, parts)


def _declared(view: View, source: Source, parts: tuple[str, ...]) -> Symbol | None:
    """A declaration of the file, or of another file of its package."""
    name = join_name(parts)
    if name in source.symbols or not (parts and source.language and source.language.shares_folder):
        return source.symbols.get(name)
    needle = parts[-1].encode()
    siblings = _sources_in(view, posixpath.dirname(source.path), like=source)
    found = [s.symbols[name] for s in siblings if needle in s.text.data and name in s.symbols]
    return found[0] if len(found) == 1 else None


def _readings(imported: Import, parts: tuple[str, ...]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each module in which this import could put the name, with what the name is there."""
    local = tuple(imported.local.split("."))
    if imported.name.endswith("*"):
        yield imported.module, (*imported.name.split(".")[:-1], *parts)
    elif parts[: len(local)] == local:
        rest = parts[len(local) :]
        if imported.name:
            yield imported.module, (*imported.name.split("."), *rest)
        yield posixpath.join(imported.module, imported.name), rest


def _module_sources(view: View, importer: Source, module: str) -> list[Source]:
    language = importer.language
    if language is None:
        return []
    folder = posixpath.dirname(importer.path)
    for stem in _module_stems(view, folder, module, language.shares_folder):
        stems = [stem, *(posixpath.join(stem, index) for index in language.index_files)]
        # TypeScript imports `./cart.js` to mean `./cart.ts`.
        stems += (
            [posixpath.splitext(stem)[0]] if family_of(stem) == family_of(importer.path) else []
        )
        files = [
            path
            for each in stems
            for path in view.folder(posixpath.dirname(each))
            if path.startswith(each)
            and posixpath.splitext(path)[0] == each
            and family_of(path) == family_of(importer.path)
        ]
        # `#include "caps.h"` names its file in full.
        files.sort(key=lambda path: path != stem)
        if sources := list(filter(None, map(view.source, files)))[:1]:
            return sources
        if language.shares_folder and (sources := _sources_in(view, stem, like=importer)):
            return sources
    return []


def _module_stems(view: View, folder: str, module: str, has_prefix: bool) -> Iterator[str]:
    """Where a module could be, without a suffix: the likeliest place first."""
    if module.startswith("."):
        stem = posixpath.normpath(posixpath.join(folder, module))
        yield "" if stem == "." else stem
        return
    parts = module.removeprefix("@/").removeprefix("~/").strip("/").split("/")
    above = folder.split("/") if folder else []
    roots = ["/".join(above[:size]) for size in range(len(above) + 1)]
    yield from (posixpath.join(root, *parts) for root in [*roots, "src", "lib"])
    # Another source root, as when tests import the package.
    homes = view.listing().folders_ending("/".join(parts[:-1] or parts))
    if len(homes) == 1:
        yield posixpath.join(homes[0], parts[-1]) if parts[:-1] else homes[0]
    if has_prefix:  # A Go import starts with the module's own name, which is no folder.
        yield from ("/".join(parts[skipped:]) for skipped in range(1, len(parts)))


def _sources_in(view: View, folder: str, like: Source) -> list[Source]:
    paths = (path for path in view.folder(folder) if family_of(path) == family_of(like.path))
    return list(filter(None, map(view.source, paths)))
