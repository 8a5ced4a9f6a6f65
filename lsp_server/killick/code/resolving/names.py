"""What a name means at the top of a file: a declaration there, one of its package, or an import."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from killick.code.languages import family_of
from killick.code.languages.scoping import ONLY_HERE, THIS_FILE, Import
from killick.code.meaning.extents import is_class, is_function
from killick.code.names import fold, join_name, path_of, split_address
from killick.code.prefilter import namesakes
from killick.code.purposes import is_test_only
from killick.code.resolving.migrations import first_declared
from killick.code.resolving.modules import any_file_like, files_in, module_files
from killick.code.source import Source, Symbol
from killick.code.view import View, shared

_MOST_TARGETS = 4
_MOST_FILES_SEARCHED = 25
_MOST_HOPS = 8
_EXPORT_LIST = re.compile(rb"(?:\bexport\s*\{|\bexports\s*=\s*\{|__all__\s*=\s*[\[(])([^])}]*)")


class Target(NamedTuple):
    address: str
    """Empty outside the project."""
    rest: tuple[str, ...]
    """The members that are yet to be taken. Outside the project, the whole name with its module."""
    imports: tuple[str, ...] = ()
    """The addresses of the imported names on the way."""


def symbol_at(view: View, address: str) -> Symbol | None:
    path, name = split_address(address)
    source = view.source(path) if name else None
    return source.symbols.get(name) if source else None


def is_private(symbol: Symbol) -> bool:
    """Whether only nearby code can use its name, so that a new one changes nothing further off."""
    language, first = symbol.source.language, symbol.declarations[0]
    if is_function(symbol.owner):
        return True
    line = symbol.source.code.data.rfind(b"\n", 0, first.start) + 1
    head = symbol.source.code.slice(line, first.name_end).strip()
    return bool(language and re.search(language.scoping.private, head, re.DOTALL))


@shared
def targets_of(
    view: View, path: str, parts: tuple[str, ...], imports: tuple[Import, ...]
) -> tuple[Target, ...]:
    """`imports` are those inside the function that uses the name."""
    if (source := view.source(path)) is None or source.language is None:
        return ()
    if source.scoping.has_dotted_names:
        return tuple(_by_dotted_name(view, source, parts, imports or source.imports))
    if source.scoping.has_migrations and (first := first_declared(view, source, parts[0])):
        return (Target(first, parts[1:]),)
    search = _Search(view)
    if imports:
        return tuple(search.imported(source, imports, parts))
    found = search.in_file(source, parts)
    # A guess comes last, except in languages whose stored seals have it first.
    guesses = [t for t in found if source.language.package_clause and _is_guess(view, t, parts)]
    found = [each for each in found if each not in guesses] or _in_package(view, source, parts)
    found = found or _in_misnamed_package(view, source, parts)
    has_only_prototypes = all(_is_prototype(symbol_at(view, each.address)) for each in found)
    if source.scoping.has_global_names and has_only_prototypes:
        headers = tuple(path_of(each.address) for each in found if each.address)
        others = declarations_named(view, any_file_like(path), parts[0], headers)
        wanted = (each for each in others if not is_test_only(each, seen_from=path))
        found += (Target(each, parts[1:]) for each in wanted)
    found = found or guesses
    return tuple({each.address: each for each in reversed(found)}.values())[::-1][:_MOST_TARGETS]


@shared
def declarations_named(view: View, like: str, name: str, near: tuple[str, ...]) -> tuple[str, ...]:
    """Anywhere in the project, at the top of a file or of a namespace. None if there are many."""
    paths = view.reachable_holders([name], like)[name]
    if len(paths) > _MOST_FILES_SEARCHED:
        stems = {fold(name), *map(_stem, near)}
        paths = [each for each in paths if _stem(each) in stems]
    found = [
        symbol.address
        for source in filter(None, map(view.source, paths))
        for symbol in namesakes(source, fold(name))
        if symbol.leaf == name and _is_global(symbol)
    ]
    return tuple(found) if len(found) <= _MOST_TARGETS else ()


class _Search:
    def __init__(self, view: View) -> None:
        self._view = view
        self._seen: set[tuple[str, tuple[str, ...]]] = set()

    def in_file(self, source: Source, parts: tuple[str, ...], hops: int = 0) -> list[Target]:
        if not parts or (source.path, parts) in self._seen or hops > _MOST_HOPS:
            return []
        self._seen.add((source.path, parts))
        symbol = source.symbols.get(join_name(parts[:1]))
        own = [Target(symbol.address, parts[1:])] if symbol else []
        # Both count in `try: from fast import f` with `except ImportError: f = slow`.
        named = [each for each in source.imports if not each.name.endswith("*")]
        found = own + self.imported(source, named, parts, hops)
        # So does `from local_settings import *` after a constant.
        for each in source.imports if not found or (symbol and symbol.kind == "constant") else ():
            if each.name.endswith("*") and not (hops and each.local == ONLY_HERE):
                inside = (*each.name.split(".")[:-1], *parts)
                found += self._in_module(source, each.module, inside, hops)
        return found

    def imported(
        self, source: Source, imports: Sequence[Import], parts: tuple[str, ...], hops: int = 0
    ) -> list[Target]:
        inside, outside = list[Target](), list[Target]()
        for each in imports:
            if not each.local.startswith(parts[0]) or not (
                origins := _possible_origins(each, parts)
            ):
                continue
            way = (f"{source.path}::{join_name(parts[:1])}",)
            found = (t for origin in origins for t in self._in_module(source, *origin, hops))
            inside += (each._replace(imports=way + each.imports) for each in found)
            module, rest = origins[0]
            if module != THIS_FILE:
                outside.append(Target("", (module, *rest), way))
        return inside or outside

    def _in_module(
        self, importer: Source, module: str, parts: tuple[str, ...], hops: int
    ) -> list[Target]:
        if module == THIS_FILE:
            return self.in_file(importer, parts, hops + 1)
        files = module_files(self._view, importer, module)
        if importer.language and importer.language.shares_folder:
            return _declared_in(self._view, files, parts) if parts else []
        if not (source := self._view.source(files[0]) if files else None):
            return []
        # `require` gives a module's one export or all of them, and data has only its keys.
        spellings = [parts, ("default", *parts), parts[1:] if parts[:1] == ("default",) else ()]
        found = (self.in_file(source, each, hops + 1) for each in spellings if each)
        submodule = f"{module.rstrip('/')}/{parts[0]}".lstrip("/") if len(parts) > 1 else None
        return next(filter(None, found), None) or (
            self._in_module(importer, submodule, parts[1:], hops) if submodule else []
        )


def module_meant(view: View, target: Target) -> str | None:
    """The file of a target that is no declaration, but a whole module of the project."""
    if target.address or not target.imports:
        return None
    importer = view.source(path_of(target.imports[-1]))
    files = module_files(view, importer, posixpath.join(*target.rest)) if importer else ()
    return files[0] if files else None


def offered_by(view: View, path: str) -> Iterator[str]:
    """The declarations that a module has for others, with those of the modules that it opens."""
    for source in filter(None, map(view.source, paths := [path])):
        lists = b" ".join(_EXPORT_LIST.findall(source.code.data)).decode(errors="replace")
        names = [each.leaf for each in source.by_owner.get((), ()) if not is_private(each)]
        for name in (*names, *re.findall(r"[\w$]+", lists)):
            targets = targets_of(view, source.path, (name,), ())
            yield from (each.address for each in targets if each.address)
        for opened in (each.module for each in source.imports if each.name == "*"):
            paths += (each for each in module_files(view, source, opened) if each not in paths)


def _possible_origins(
    imported: Import, parts: tuple[str, ...]
) -> list[tuple[str, tuple[str, ...]]]:
    """Each module in which this import could put the name, with what the name is there."""
    local = tuple(imported.local.split("."))
    if parts[: len(local)] != local:
        # After `import a.b`, `a` is known too.
        return [(local[0], parts[1:])] if parts[0] == local[0] and not imported.name else []
    rest = parts[len(local) :]
    if not imported.name:
        return [(imported.module, rest)]
    as_member = imported.module, (*imported.name.split("."), *rest)
    return [as_member, *[(posixpath.join(imported.module, imported.name), rest)] * bool(rest)]


def _by_dotted_name(
    view: View, source: Source, parts: tuple[str, ...], imports: Sequence[Import]
) -> list[Target]:
    """By an alias, as it is written, or as a member of a module that an import opens."""
    aliases = {each.local: each.name.split(".") for each in imports}
    if alias := aliases.get(parts[0]):
        whole, way = (*alias, *parts[1:]), (f"{source.path}::{join_name(parts[:1])}",)
        found = _longest_declared(view, source, whole) or [Target("", whole)]
        return [each._replace(imports=way) for each in found]
    opened = (each.name.split(".")[:-1] for each in imports if each.local == "*")
    wholes = ((*aliases.get(first, [first]), *rest, *parts) for first, *rest in opened)
    members = (each for whole in wholes for each in _longest_declared(view, source, whole))
    return _longest_declared(view, source, parts) or [each for each in members if not each.rest]


def _longest_declared(view: View, source: Source, parts: tuple[str, ...]) -> list[Target]:
    names = {size: join_name(parts[:size]) for size in range(len(parts), 0, -1)}
    # A library's `Plug.Crypto` is a module of its own, and no member of the project's `Plug`.
    capitals = [size for size in names if parts[size - 1][:1].isupper()]
    shortest = capitals[0] if capitals and source.scoping.module_keywords else 1
    heads = [
        f"{word} {name} " for word in source.scoping.module_keywords for name in names.values()
    ]
    holders = view.reachable_holders(heads, like=source.path).values() if heads else ()
    paths = dict.fromkeys([*package_of(view, source), *(p for each in holders for p in each)])
    others = (view.source(each) for each in paths if not is_test_only(each, source.path))
    homes = [source, *filter(None, others)]
    for size in range(len(parts), shortest - 1, -1):
        for home in homes:
            if parts[size - 1].encode() in home.code.data and names[size] in home.symbols:
                return [Target(f"{home.path}::{names[size]}", parts[size:])]
    return []


def _is_guess(view: View, target: Target, parts: tuple[str, ...]) -> bool:
    """`import Conf._` offers any name as a member, even one that `Conf` does not declare."""
    members = target.rest[: len(target.rest) - len(parts) + 1]
    is_opened = bool(members) and not target.imports
    return is_opened and not symbol_at(view, f"{target.address}.{join_name(members)}")


def _in_package(view: View, source: Source, parts: tuple[str, ...]) -> list[Target]:
    return _declared_in(view, package_of(view, source), parts)


def _in_misnamed_package(view: View, source: Source, parts: tuple[str, ...]) -> list[Target]:
    """A Go package goes by the name that its files give it, whatever its folder is called."""
    if len(parts) < 2 or not (source.language and source.language.packaging == "go"):
        return []
    clause = re.compile(rb"(?m)^package %b\b" % re.escape(parts[0].encode()))
    for each in source.imports:
        files = module_files(view, source, each.module)
        if files and (first := view.source(files[0])) and clause.search(first.text.data):
            return _declared_in(view, files, parts[1:])
    return []


def package_of(view: View, source: Source) -> Sequence[str]:
    """The other files that share its names."""
    if not (source.language and source.language.shares_folder):
        return ()
    paths = files_in(view, posixpath.dirname(source.path), family_of(source.path))
    return [p for p in paths if p != source.path and not is_test_only(p, source.path)]


def _declared_in(view: View, paths: Sequence[str], parts: tuple[str, ...]) -> list[Target]:
    sources = filter(None, map(view.source, paths))
    symbols = (each for source in sources for each in namesakes(source, fold(parts[0])))
    found = (each for each in symbols if each.leaf == parts[0] and not _has_class(each))
    return [Target(each.address, parts[1:]) for each in found]


def _owners(symbol: Symbol) -> Iterator[Symbol | None]:
    names = (join_name(symbol.parts[:size]) for size in range(1, len(symbol.parts)))
    return map(symbol.source.symbols.get, names)


def _has_class(symbol: Symbol) -> bool:
    return any(owner is None or owner.kind != "module" for owner in _owners(symbol))


def _is_global(symbol: Symbol) -> bool:
    return not _has_class(symbol) and (is_class(symbol) or not is_private(symbol))


def _is_prototype(symbol: Symbol | None) -> bool:
    """Whether it has no definition here, as in a header. True for None too."""
    if symbol is None:
        return True
    text = symbol.source.code.data[symbol.start : symbol.end]
    return text.endswith(b";") and not re.search(rb"[={]", text)


def _stem(path: str) -> str:
    return fold(posixpath.splitext(posixpath.basename(path))[0])
