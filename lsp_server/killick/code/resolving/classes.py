"""Classes: their bases, their subclasses, and which member a name means on each."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum

from killick.code.languages.scoping import CALL, EVERY_MEMBER, Scoping
from killick.code.meaning.by_name import is_only_set, reading_of
from killick.code.meaning.construction import is_constructor
from killick.code.meaning.extents import WITH_FIELDS, is_class, is_function
from killick.code.names import join_name, name_of, path_of, split_address, split_name
from killick.code.purposes import is_test_only
from killick.code.resolving.hooks import is_library_base, is_marked_hook, is_unmarked_hook
from killick.code.resolving.names import offered_by, package_of, symbol_at, targets_of
from killick.code.source import Source, Symbol
from killick.code.view import View, shared

CONSTRUCTION = CALL
"""Stands for the members that run without being named: constructors, `__iter__` and the like."""
HOOKS = "<hooks>"
"""Stands for the members that are marked as being there for a library."""
WHOLE_MODULE = "<module>"
"""In an address, the name of the file itself, whose members are what it offers to others."""
_CLASS_HEAD = re.compile(
    rb"\b(?:class|struct|interface|object|enum|record|protocol|extension|include|prepend|extend|use)"
    rb"(?=\s((?:(?!\):)[^{};]){0,340}))"
)
_RENAMED = re.compile(rb"\w++(?=\s+as\s)")
_MOST_SUBCLASSES, _MOST_ALIASES = 200, 3


class Receiver(StrEnum):
    """How much is known of the object whose member is used."""

    EXACT = "exact"
    ANY_SUBCLASS = "instance"
    BASE = "super"


@shared
def bases_of(view: View, address: str) -> tuple[str, ...]:
    """Those of the project."""
    if (symbol := symbol_at(view, address)) is None:
        return ()
    found = (_class_named(view, symbol, tuple(name.split("."))) for name in symbol.bases)
    return tuple(dict.fromkeys(each for each in found if each and each != address))


def ancestors_of(view: View, address: str) -> list[str]:
    """Nearest first."""
    for each in (lineage := [address]):
        lineage += (base for base in bases_of(view, each) if base not in lineage)
    return lineage[1:]


@shared
def members_meant(view: View, address: str, receiver: Receiver, name: str) -> tuple[str, ...]:
    """What a member's name leads to on such an object of a class: its own, then any override."""
    if name_of(address) == WHOLE_MODULE:
        return tuple(dict.fromkeys(offered_by(view, path_of(address))))
    if name == HOOKS:
        return tuple(_marked_hooks(view, address))
    starts = bases_of(view, address) if receiver is Receiver.BASE else [address]
    found = _inherited(view, starts, name)
    if receiver is Receiver.ANY_SUBCLASS and name not in (EVERY_MEMBER, CONSTRUCTION):
        is_method = bool(found) and all(is_function(symbol_at(view, each)) for each in found)
        for relative in _relatives(view, address):
            found += own_members(view, relative, name, is_declared=is_method)
    return tuple(dict.fromkeys(found))


def own_members(view: View, address: str, name: str, is_declared: bool = False) -> list[str]:
    """Unless it must be declared, a field also counts where it is only set."""
    path, owner = split_address(address)
    if (source := view.source(path)) is None or source.language is None:
        return []
    parts, scoping, found = split_name(owner), source.scoping, list[str]()
    for home in _files_with_members(view, source, parts[-1]):
        for inside in dict.fromkeys([parts, parts[-1:]] if home is not source else [parts]):
            if name in (EVERY_MEMBER, CONSTRUCTION):
                members = home.by_owner.get(inside, ())
                wanted = (m for m in members if name == EVERY_MEMBER or _is_special(m, scoping))
                found += (each.address for each in wanted)
                continue
            for leaf in dict.fromkeys((name, scoping.field_prefix + name)):
                member = join_name((*inside, leaf))
                if not home.once(_spells, leaf):
                    continue
                if member in home.symbols or (not is_declared and is_only_set(home, member)):
                    found.append(f"{home.path}::{member}")
    return found


@shared
def unmarked_hooks(view: View, address: str) -> tuple[str, ...]:
    """They are no lookup: a method's first caller must not look like a change to the class."""
    source = view.source(path_of(address))
    if not ((source and source.scoping.has_implicit_interfaces) or has_library_base(view, address)):
        return ()
    return tuple(each.address for each in _members(view, address) if is_unmarked_hook(view, each))


def _marked_hooks(view: View, address: str) -> Iterator[str]:
    is_derived, bases = has_library_base(view, address), ancestors_of(view, address)
    for member in _members(view, address):
        # What overrides only the project's own declaration is followed from where it is called.
        above = [each for base in bases for each in own_members(view, base, member.leaf, True)]
        first = (symbol_at(view, above[-1]) if above and is_function(member) else None) or member
        if is_marked_hook(view, first, is_derived):
            yield member.address + WITH_FIELDS * is_class(member)


def _members(view: View, address: str) -> Iterator[Symbol]:
    """Those that do not run with every construction already."""
    found = (symbol_at(view, each) for each in _inherited(view, [address], EVERY_MEMBER))
    return (each for each in found if each and not _is_special(each, each.source.scoping))


@shared
def has_library_base(view: View, address: str) -> bool:
    lineage = (symbol_at(view, each) for each in (address, *ancestors_of(view, address)))
    return any(
        is_library_base(name) and not _class_named(view, symbol, tuple(name.split(".")))
        for symbol in filter(None, lineage)
        for name in symbol.bases
    )


def _inherited(view: View, starts: Iterable[str], name: str) -> list[str]:
    """A method hides those above it. A field is set by every class that says so."""
    found: list[str] = []
    for each in (pending := list(starts)):
        own = own_members(view, each, name)
        if name in (EVERY_MEMBER, CONSTRUCTION):
            hidden = {_leaf(member) for member in found}
            found += (member for member in own if _leaf(member) not in hidden)
        else:
            found += own
            if any(is_function(symbol_at(view, member)) for member in own):
                continue
        pending += (base for base in bases_of(view, each) if base not in pending)
    return found


@shared
def _relatives(view: View, address: str) -> tuple[str, ...]:
    """Its subclasses at any distance, and the other classes that those mix in."""
    source = view.source(path_of(address))
    if not (source and source.scoping.has_overrides):
        return ()
    for each in (family := [address]):
        if len(family) < _MOST_SUBCLASSES:
            family += (subclass for subclass in _subclasses(view, each) if subclass not in family)
    own = {address, *ancestors_of(view, address)}
    mixed_in = (base for each in family[1:] for base in ancestors_of(view, each))
    return tuple(each for each in dict.fromkeys([*family, *mixed_in]) if each not in own)


@shared
def _subclasses(view: View, address: str) -> tuple[str, ...]:
    if not is_class(base := symbol_at(view, address)) or base is None:
        return ()
    found: list[str] = []
    paths = view.reachable_holders([base.leaf], like=base.path)[base.leaf]
    for source in filter(None, map(view.source, paths)):
        is_hinted = f" {base.leaf} ".encode() in source.once(_possible_bases)
        if is_hinted and not is_test_only(source.path, seen_from=base.path):
            found += (each for each in source.once(_derived) if address in bases_of(view, each))
    return tuple(found)


def _derived(source: Source) -> list[str]:
    return [each.address for each in source.symbols.values() if is_class(each) and each.bases]


def _possible_bases(source: Source) -> bytes:
    """The words in the heads of its classes and its renaming imports, told without a parse."""
    data = source.code.data
    heads = b" ".join([*_CLASS_HEAD.findall(data), *_RENAMED.findall(data)])
    return b" %b " % b" ".join(set(re.findall(rb"[\w\x80-\xff]+", heads)))


def _class_named(view: View, subclass: Symbol, parts: tuple[str, ...], hops: int = 0) -> str | None:
    for size in range(len(subclass.parts) - 1, 0, -1):
        sibling = subclass.source.symbols.get(join_name((*subclass.parts[:size], *parts)))
        if sibling and sibling is not subclass and is_class(sibling):
            return sibling.address
    for target in targets_of(view, subclass.path, parts, ()):
        if not target.address:
            continue
        symbol = symbol_at(view, ".".join((target.address, *target.rest)))
        if symbol is None or symbol is subclass:
            continue
        reading = None if is_class(symbol) else reading_of(symbol.source, symbol.name)
        # A base may be named by an alias: `Base = Model`.
        aliases = [each.steps for each in reading.gives if each == each.name] if reading else []
        if aliases and hops < _MOST_ALIASES:
            return _class_named(view, symbol, aliases[0], hops + 1)
        return symbol.address
    return None


def _files_with_members(view: View, source: Source, class_name: str) -> Iterator[Source]:
    """The files that may give members to one of this file's classes."""
    assert source.language
    yield source
    paths: Sequence[str] = ()
    if source.scoping.has_open_types:
        paths = view.reachable_holders([class_name], like=source.path)[class_name]
    elif source.language.packaging == "go":
        paths = package_of(view, source)
    others = (p for p in paths if p != source.path and not is_test_only(p, source.path))
    yield from (s for s in map(view.source, others) if s and class_name.encode() in s.text.data)


def _spells(source: Source, word: str) -> bool:
    return word.encode() in source.code.data


def _is_special(member: Symbol, scoping: Scoping) -> bool:
    pattern = scoping.special_members
    return is_constructor(member) or bool(pattern and re.fullmatch(pattern, member.leaf))


def _leaf(address: str) -> str:
    return split_name(name_of(address))[-1]
