"""All that a declaration uses: each of its expressions, followed as far as types can be told."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from killick.code.languages.scoping import CALL, EVERY_MEMBER, ITEM
from killick.code.meaning.by_name import reading_of
from killick.code.meaning.construction import is_constructor
from killick.code.meaning.extents import WITH_FIELDS, bare, is_class, is_function, is_only_a_type
from killick.code.meaning.reading import Reading
from killick.code.meaning.references import ASSIGNED, SELF, SUPER, UNKNOWN, Reference
from killick.code.names import join_name, path_of, split_address
from killick.code.resolving.classes import (
    CONSTRUCTION,
    HOOKS,
    WHOLE_MODULE,
    Receiver,
    ancestors_of,
    has_library_base,
    members_meant,
    unmarked_hooks,
)
from killick.code.resolving.names import Target, module_meant, symbol_at, targets_of
from killick.code.resolving.setters import set_elsewhere
from killick.code.source import Symbol
from killick.code.view import View, shared

_MOST_RESULTS_IN_A_ROW, _MOST_VALUES = 3, 6


class Lookup(NamedTuple):
    """A member that is used on an object of a class. A new override gives it another answer."""

    address: str
    receiver: Receiver
    name: str


class Value(NamedTuple):
    address: str
    receiver: Receiver | None = None
    """Set for an object of that class, and None for the declaration itself."""


class Uses(NamedTuple):
    certain: tuple[str, ...]
    possible: tuple[str, ...]
    """Overrides, which only some objects have."""
    unknown: tuple[str, ...]
    """The names of members of objects whose type cannot be told."""
    lookups: tuple[Lookup, ...]
    imports: tuple[str, ...]


def reading_at(view: View, address: str) -> Reading | None:
    path, name = split_address(address)
    return reading_of(source, name) if (source := view.source(path)) else None


@shared
def uses_of(view: View, address: str) -> Uses:
    finder, reading = _UseFinder(view, address, _MOST_RESULTS_IN_A_ROW), reading_at(view, address)
    for reference in reading.uses if reading else ():
        finder.follow(reference)
    for callee, argument in reading.passed if reading else ():
        finder.pass_on(callee, argument)
    for name in reading.wholes if reading else ():
        finder.take_whole(name)
    for method, type_name in reading.conversions if reading else ():
        finder.convert(address, method, type_name)
    # Interfaces help to resolve an expression, but have no effect at run time.
    is_type = is_only_a_type(symbol_at(view, bare(address)))

    def matters(used: str) -> bool:
        return is_type or not is_only_a_type(symbol_at(view, bare(used)))

    return Uses(
        (*filter(matters, finder.certain), *set_elsewhere(view, address)),
        tuple(filter(matters, finder.possible)),
        tuple(finder.unknown),
        tuple(each for each in finder.lookups if matters(each.address)),
        tuple(finder.imports),
    )


@shared
def results_of(view: View, address: str, hops: int = _MOST_RESULTS_IN_A_ROW) -> tuple[Value, ...]:
    """What a function returns, or a constant or a field holds."""
    finder, reading = _UseFinder(view, address, hops), reading_at(view, address)
    given = reading.gives if reading else ()
    found = (value for each in given for value in finder.follow(each))
    return tuple(dict.fromkeys(found))[:_MOST_VALUES]


def values_of(view: View, path: str, reference: Reference) -> list[Value]:
    return _UseFinder(view, f"{path}::", _MOST_RESULTS_IN_A_ROW).follow(reference)


def meanings_of(view: View, path: str, name: Reference) -> tuple[Target, ...]:
    """What the leading names of a reference mean, through any classes and namespaces in them."""
    return _meanings(view, path, name)[0]


@shared
def _meanings(view: View, path: str, name: Reference) -> tuple[tuple[Target, ...], Lookup | None]:
    """`meanings_of`, and the lookup if the name is short for a member of `this`."""
    first, lookup, found = name.steps[0], None, list[Target]()
    source = view.source(path)
    sees = source.scoping.sees_members if source else "never"
    # A class's own name is not its constructor's.
    scopes = (name.scope[:n] for n in range(len(name.scope), 0, -1) if name.scope[n - 1] != first)
    for owner in (each for scope in scopes for each in _classes_at(view, path, scope)):
        if members := members_meant(view, owner, Receiver.EXACT, first):
            found = [Target(each, name.steps[1:]) for each in members]
            lookup = Lookup(owner, Receiver.ANY_SUBCLASS, first) if sees == "always" else None
            break
    hides = sees != "outside bodies" and source is not None and source.scoping.members_hide_globals
    if not (found and hides):
        found += targets_of(view, path, name.steps, name.imports)
    return tuple(inner for each in found for inner in _innermost(view, each)), lookup


def _innermost(view: View, target: Target) -> list[Target]:
    """The nested members that a target names. A prototype and its definition are two."""
    if not (target.rest and (symbol := symbol_at(view, target.address))):
        return [target]
    leaf, *rest = target.rest
    if is_class(symbol):
        members = members_meant(view, target.address, Receiver.EXACT, leaf)
    else:
        member = symbol.source.symbols.get(join_name((*symbol.parts, leaf)))
        members = (member.address,) if member else ()
    inner = (Target(each, tuple(rest), target.imports) for each in members[:_MOST_VALUES])
    return [found for each in inner for found in _innermost(view, each)] or [target]


def _classes_at(view: View, path: str, parts: tuple[str, ...]) -> list[str]:
    """The class that a method belongs to may be declared in another file, as in Go and C++."""
    if symbol_at(view, own := f"{path}::{join_name(parts)}"):
        return [own]
    found = (inner for t in targets_of(view, path, parts, ()) for inner in _innermost(view, t))
    return [each.address for each in found if each.address and not each.rest][:1] or [own]


class _UseFinder:
    def __init__(self, view: View, address: str, hops: int) -> None:
        self._view, self._path, self._hops = view, path_of(address), hops
        self._is_class_head = is_class(symbol_at(view, address))
        self._own_steps = 0
        self.certain: dict[str, None] = {}
        self.possible: dict[str, None] = {}
        self.unknown: dict[str, None] = {}
        self.lookups: dict[Lookup, None] = {}
        self.imports: dict[str, None] = {}

    def follow(self, reference: Reference) -> list[Value]:
        """Notes all that a reference uses, and gives what it stands for."""
        view, (first, *steps) = self._view, reference.steps
        self._own_steps = len(reference.steps) - reference.borrowed
        if first == UNKNOWN:
            return self._take([], steps)
        if first == SELF:
            classes = _classes_at(view, self._path, reference.scope)
            return self._take([Value(each, Receiver.ANY_SUBCLASS) for each in classes], steps)
        if first == SUPER:
            return self._take_from_base(reference.scope, steps)
        targets, lookup = _meanings(view, self._path, name := reference.name)
        after, values = reference.steps[len(name.steps) :], []
        if lookup and not reference.borrowed:
            self._look_up(lookup)
        for target in targets:
            if not reference.borrowed:
                self.imports.update(dict.fromkeys(target.imports))
            if target.address:
                rest = (*target.rest, *after)
                is_whole = not (rest or reference.is_type or self._is_class_head)
                used = self._with_fields(target.address) if is_whole else [target.address]
                # `const { a } = require("b")` adds a step that the reference does not have.
                self._note(used, rest[: len(steps)])
                if is_whole and not reference.borrowed:
                    self._hand_over(target.address)
                values += self._take([Value(target.address)], rest)
        if reference.borrowed and not any(each.address for each in targets):
            self._take([], steps)
        return values

    def pass_on(self, callee: Reference, argument: Reference) -> None:
        """A library that is given an object may call its hooks."""
        view, path = self._view, self._path
        made = (v for v in values_of(view, path, argument) if v.receiver is Receiver.EXACT)
        if hooks := [each for value in made for each in unmarked_hooks(view, value.address)]:
            is_built_in = len(callee.steps) == 1 and not meanings_of(view, path, callee.name)
            if not (is_built_in or values_of(view, path, callee)):
                self.possible.update(dict.fromkeys(hooks))

    def take_whole(self, name: Reference) -> None:
        """Whoever is given a module may use anything in it."""
        view = self._view
        for path in (module_meant(view, each) for each in meanings_of(view, self._path, name)):
            if path:
                lookup = Lookup(f"{path}::{WHOLE_MODULE}", Receiver.EXACT, EVERY_MEMBER)
                self.lookups[lookup] = None
                for member in members_meant(view, *lookup):
                    self.possible.update(dict.fromkeys(self._with_fields(member)))

    def convert(self, user: str, method: str, type_name: str) -> None:
        """The type may be any that the code names, or gets from a field or a function."""
        view = self._view
        used, own = [*map(bare, self.certain)], symbol_at(view, bare(user))
        if own and (owner := own.owner):
            # In a macro, `self.name` is only a member of something unknown.
            fields = (f"{owner.address}.{name}" for name in self.unknown)
            used += [owner.address, *(each for each in fields if symbol_at(view, each))]
        held = [value.address for each in used for value in results_of(view, each)]
        for each in dict.fromkeys([*used, *held]):
            symbol = symbol_at(view, each)
            if symbol and is_class(symbol) and type_name in ("", symbol.leaf):
                for meant in (each, *_aliased(view, symbol)):
                    self.possible.update(
                        dict.fromkeys(members_meant(view, meant, Receiver.EXACT, method))
                    )

    def _note_hooks(self, address: str) -> None:
        """Only a class that is likely to get some is watched for more, which keeps seals small."""
        lookup = Lookup(address, Receiver.EXACT, HOOKS)
        hooks = members_meant(self._view, *lookup)
        self.possible.update(dict.fromkeys(hooks))
        if hooks or has_library_base(self._view, address):
            self.lookups[lookup] = None

    def _hand_over(self, address: str) -> None:
        """Whoever is given a class may make an object of it."""
        if is_class(symbol_at(self._view, address)):
            self.lookups[lookup := Lookup(address, Receiver.EXACT, CONSTRUCTION)] = None
            self.possible.update(dict.fromkeys(members_meant(self._view, *lookup)))
            if (source := self._view.source(self._path)) and source.scoping.passes_declarations:
                self._note_hooks(address)
                self.possible.update(dict.fromkeys(unmarked_hooks(self._view, address)))

    def _take_from_base(self, method: tuple[str, ...], steps: Sequence[str]) -> list[Value]:
        if len(method) < 2:
            return []
        classes = _classes_at(self._view, self._path, method[:-1])
        if not (steps := steps[steps[:1] == [CALL] :]):  # `super(...)` calls its own namesake.
            steps = [CONSTRUCTION if method[-1] == method[-2] else method[-1]]
        return self._take([Value(each, Receiver.BASE) for each in classes], steps)

    def _take(self, values: list[Value], steps: Sequence[str]) -> list[Value]:
        for index, step in enumerate(steps):
            rest = steps[index + 1 :]
            if ASSIGNED in rest[:1]:
                self._assign(values, step)
                return []
            values = list(dict.fromkeys(v for each in values for v in self._step(each, step, rest)))
            if not values and step not in (CALL, ITEM) and len(rest) < self._own_steps:
                self.unknown[step] = None
        return values[:_MOST_VALUES]

    def _assign(self, values: Sequence[Value], name: str) -> None:
        """An assignment depends on a property's setter, but not on other assignments."""
        view = self._view
        for address, receiver in values:
            members = members_meant(view, address, receiver, name) if receiver else ()
            self.certain.update(dict.fromkeys(each for each in members if _is_property(view, each)))

    def _step(self, value: Value, step: str, rest: Sequence[str]) -> list[Value]:
        view, (address, receiver) = self._view, value
        symbol = symbol_at(view, address)
        if receiver is None and not is_class(symbol):
            results = results_of(view, address, self._hops - 1) if self._hops else ()
            if step == CALL and is_function(symbol):
                return list(results)
            deeper = (each for each in results if each.receiver or each.address != address)
            return [v for each in deeper for v in self._beyond(each, step, rest)]
        is_own_class = symbol is not None and step in symbol.source.scoping.own_class
        if step == ITEM or (is_own_class and receiver is not Receiver.BASE):
            return [Value(address, receiver or Receiver.ANY_SUBCLASS)]
        found = [] if step == CALL else self._member(value, step, rest)
        if step == CALL or (step == "new" and not found):
            self._construct(value, rest)
            return [Value(address, Receiver.ANY_SUBCLASS if receiver else Receiver.EXACT)]
        return found

    def _beyond(self, value: Value, step: str, rest: Sequence[str]) -> list[Value]:
        """A step from what a constant holds, which may be another constant."""
        if value.receiver is None:
            self._note([value.address], rest)
        self._hops -= 1
        try:
            return self._step(value, step, rest) if self._hops >= -1 else []
        finally:
            self._hops += 1

    def _member(self, value: Value, name: str, rest: Sequence[str]) -> list[Value]:
        lookup = Lookup(value.address, value.receiver or Receiver.EXACT, name)
        if len(rest) >= self._own_steps:
            return list(map(Value, members_meant(self._view, *lookup)))
        found = self._look_up(lookup)
        if not found and not name.endswith("__"):
            self._note(self._stand_ins(value.address, is_called=CALL in rest), rest)
            # A library's method, such as a thread's `start`, works by way of the hooks.
            if value.receiver is Receiver.EXACT:
                self.possible.update(dict.fromkeys(unmarked_hooks(self._view, value.address)))
        elif any(_is_abstract(self._view, each) for each in found):
            self.unknown[name] = None
        return list(map(Value, found))

    def _stand_ins(self, address: str, is_called: bool) -> Iterator[str]:
        """What may supply a member that a class does not declare."""
        view = self._view
        # A library's base class, as of a model, works from the fields.
        yield from self._with_fields(address) if is_called else ()
        yield from (address, *ancestors_of(view, address))
        yield from members_meant(view, address, Receiver.EXACT, "__getattr__")
        for each in members_meant(view, address, Receiver.EXACT, CONSTRUCTION):
            if (method := symbol_at(view, each)) and _sets_unnamed_fields(method):
                yield each

    def _look_up(self, lookup: Lookup) -> Sequence[str]:
        self.lookups[lookup] = None
        found = members_meant(self._view, *lookup)
        is_open = lookup.receiver is Receiver.ANY_SUBCLASS
        exact = lookup._replace(receiver=Receiver.EXACT)
        own = members_meant(self._view, *exact) if is_open else found
        self.certain.update(dict.fromkeys(own))
        self.possible.update(dict.fromkeys(each for each in found if each not in own))
        return found

    def _construct(self, value: Value, rest: Sequence[str]) -> None:
        if len(rest) < self._own_steps:
            receiver = Receiver.BASE if value.receiver is Receiver.BASE else Receiver.EXACT
            self._look_up(Lookup(value.address, receiver, CONSTRUCTION))
            self._note(self._with_fields(value.address), rest)
            if value.receiver is None:
                self._note_hooks(value.address)

    def _with_fields(self, address: str) -> list[str]:
        """Where no constructor says which fields matter, as in a dataclass or an enum, all do."""
        view = self._view
        if not is_class(symbol_at(view, address)):
            return [address]
        members = members_meant(view, address, Receiver.EXACT, CONSTRUCTION)
        special = (symbol_at(view, each) for each in members)
        if any(each and is_constructor(each) and each.leaf != "__post_init__" for each in special):
            return [address]
        return [each + WITH_FIELDS for each in (address, *ancestors_of(view, address))]

    def _note(self, addresses: Iterable[str], rest: Sequence[str]) -> None:
        if len(rest) < self._own_steps:
            self.certain.update(dict.fromkeys(addresses))


def _aliased(view: View, symbol: Symbol) -> list[str]:
    """The types in an alias, such as the error that a crate's own `Result` has."""
    head = symbol.source.code.slice(symbol.start, symbol.declarations[0].name_start).split()
    reading = reading_of(symbol.source, symbol.name) if head[-1:] == ["type"] else None
    meanings = (meanings_of(view, symbol.path, each) for each in (reading.names if reading else ()))
    return [each.address for targets in meanings for each in targets if each.address]


def _is_property(view: View, address: str) -> bool:
    symbol = symbol_at(view, address)
    return symbol is not None and (symbol.kind == "method" or symbol.holds(b"set"))


def _sets_unnamed_fields(method: Symbol) -> bool:
    return any(method.holds(each.encode()) for each in (*method.source.scoping.setters, "__dict__"))


def _is_abstract(view: View, address: str) -> bool:
    """A member of an interface or a protocol, which any type of the same shape may have."""
    symbol = symbol_at(view, address)
    if symbol is None or (owner := symbol.owner) is None:
        return False
    is_bodiless = symbol.kind == "method" and owner.kind == "type" and not symbol.holds(b"{")
    return is_bodiless or is_only_a_type(owner) or any(b.endswith("Protocol") for b in owner.bases)
