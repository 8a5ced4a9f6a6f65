"""The facts that a claim about a declaration can be pinned to: its own, and those of its reach."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple

from killick.code.languages.table import Role
from killick.code.meaning.aliases import aliases_in
from killick.code.meaning.by_name import excerpt_of, reading_of
from killick.code.meaning.extents import is_class, is_variable, narrowed
from killick.code.names import last_part, name_of
from killick.code.resolving.names import symbol_at
from killick.code.resolving.resolve import ancestors, resolve
from killick.code.resolving.uses import meanings_of, uses_of
from killick.code.source import Symbol
from killick.code.syntax import literals
from killick.code.syntax.facts import Fact
from killick.code.view import View
from killick.evidence.claims import english
from killick.evidence.moves.sketch import short_hash
from killick.evidence.privacy import is_private
from killick.evidence.reach.walk import Walk
from killick.evidence.verdicts import Place

_FAR = 9
_REST_OF_OPERAND = rb"[^,;:)\]}#\n]{0,40}"


class Held(NamedTuple):
    """A fact, with the symbol in whose text it stands."""

    fact: Fact
    holder: Symbol
    hops: int = 0
    """How far from the declaration. A constant's value counts as standing where it is used."""
    constant: str = ""
    """The constant whose whole value it is, where the fact is a use of that constant."""

    @property
    def place(self) -> Place:
        return Place(self.holder.path, self.holder.source.span(self.fact.start, self.fact.end))

    @property
    def origin(self) -> tuple[str, int, int]:
        """The same for every use of one constant."""
        return self.holder.address, self.fact.start, self.fact.end

    @property
    def spelling(self) -> str:
        """The value as a claim would give it."""
        text = self.holder.source.code.slice(self.fact.start, self.fact.end)
        is_number = literals.number(text) is not None
        return text if is_number else self.fact.value

    @property
    def label(self) -> str:
        """What the value is given to: a parameter, a key or a constant. Empty for an operand."""
        if self.fact.role is Role.VALUE and not self.constant:
            return self.holder.leaf
        return last_part(self.fact.name) or self.constant

    @property
    def site(self) -> str:
        """A hash of its place: what it is given to, or else the tokens before it."""
        fact = self.fact
        is_bound = fact.value and fact.role is not Role.LITERAL
        return short_hash(f"{fact.role} {self.label}" if is_bound else fact.site)

    def stands_at(self, sites: tuple[str, ...]) -> bool:
        return self.site in sites or short_hash(self.fact.site) in sites

    @property
    def lead(self) -> str:
        """A hash of the operator or keyword before it, which an extraction leaves as it is."""
        token = self.fact.site.rpartition(" ")[2]
        return short_hash("name" if token in self.holder.words else token)

    @property
    def is_commonplace(self) -> bool:
        """Whether any code might hold it by chance."""
        value = self.fact.value
        if (amount := literals.number(value)) is not None:
            return amount in (-1, 0, 1, 2) or (self.hops > 1 and amount in (*range(11), 100, 1000))
        text = last_part(self.fact.name) if not value else literals.unquote(value)
        return text is None or len(text) <= 3 or text.lower() in english.ALL_PURPOSE_WORDS

    def affinity(self, stems: set[str]) -> int:
        """How many of these stems occur around it. Those in its label count double."""
        around = [self.holder.leaf]
        if self.fact.role is not Role.DEFAULT:  # What stands around a default is other parameters.
            rest = re.compile(_REST_OF_OPERAND).match(self.holder.source.code.data, self.fact.end)
            around += [self.fact.site, rest[0].decode(errors="ignore") if rest else ""]
        label = english.telling_stems([self.label])
        return len(stems & label) + len(stems & (label | english.telling_stems(around)))


class Holdings:
    def __init__(self, view: View, symbol: Symbol, patterns: Sequence[str] = ()) -> None:
        """`patterns` are those that its seal is narrowed to."""
        self._view, self.symbol, self._patterns = view, symbol, patterns
        self._resolved: dict[str, Symbol | None] = {}

    @cached_property
    def walk(self) -> Walk:
        """Without guessed dependencies: a guess may flag a claim, but must not hide it."""
        return Walk(self._view, self.symbol, guesses=False)

    @cached_property
    def dependencies(self) -> list[tuple[int, Symbol]]:
        """What the declaration uses, nearest first, each with its distance in hops."""
        found = ((hops, symbol_at(self._view, each)) for each, hops in self.walk.hops.items())
        # A constant that is imported and then set again has only its later value.
        meant = {held.holder.leaf: held.holder for held in self.constants if not held.hops}
        return [
            (hops, symbol)
            for hops, symbol in found
            if symbol and hops and (hops > 1 or meant.get(symbol.leaf, symbol) is symbol)
        ]

    @cached_property
    def own(self) -> list[Held]:
        return [Held(_worked_out(fact), self.symbol) for fact in self.symbol.facts]

    @cached_property
    def constants(self) -> list[Held]:
        """The values of the constants that it uses, each in the role of the name that it uses."""
        named = (held for reference in self.symbol.references for held in self._supplied(reference))
        return [*named, *self._aliased]

    def in_focus(self, facts: Iterable[Held]) -> list[Held]:
        """Those that the seal covers: all of them, unless it is narrowed."""
        if not self._patterns:
            return list(facts)
        (lines, reach), code = self._focus, self.symbol.source.code
        return [
            held
            for held in facts
            if held.holder.address in reach
            or (held.holder is self.symbol and code.point(held.fact.start).line in lines)
        ]

    @cached_property
    def _focus(self) -> tuple[set[int], set[str]]:
        symbol, patterns = self.symbol, self._patterns
        lines = excerpt_of(symbol.source, narrowed(symbol.name, patterns))
        return set(lines), set(Walk(self._view, symbol, guesses=False, patterns=patterns).hops)

    def constants_as(self, role: Role) -> list[Held]:
        """`constants` in one role, without resolving the others."""
        # A table of values supplies its keys, wherever it is used.
        wanted = (each for each in self.symbol.references if role in (each.role, Role.KEY))
        return [*(held for each in wanted for held in self._supplied(each)), *self._aliased]

    def beyond(self, *needles: str) -> list[Held]:
        """The facts of its dependencies. Given some texts, only of those that hold one of them.

        A type gives only its bases, since the members that are used are dependencies themselves.
        """
        sought = [needle.encode() for needle in needles or [""]]
        return [
            Held(_worked_out(fact), symbol, hops)
            for hops, symbol in self.dependencies
            if any(map(symbol.holds, sought)) and not self._is_inside(symbol)
            for fact in symbol.facts
            if not is_class(symbol) or fact.role is Role.BASE
        ]

    def near(self, via: str = "") -> list[Held]:
        """Its own facts and constants, and the facts of the dependency last seen at `via`."""
        found = [*self.own, *self.constants]
        if via:
            leaf = last_part(name_of(via))
            namesakes = [held for held in self.beyond(leaf) if held.holder.leaf == leaf]
            # It may still exist beyond the bound of the reach.
            if not namesakes and self.walk.is_cut and (far := symbol_at(self._view, via)):
                namesakes = [Held(_worked_out(fact), far, _FAR) for fact in far.facts]
            found += [held for held in namesakes if held.holder.address == via] or namesakes
        return found

    def foreign(self, via: str, is_wanted: Callable[[Held], bool]) -> list[Held]:
        """Its names whose value is outside the project, and those of the dependency at `via`."""
        holders = filter(None, dict.fromkeys([self.symbol, symbol_at(self._view, via)]))
        names = (Held(reference, each) for each in holders for reference in each.references)
        return [held for held in names if is_wanted(held) and self._is_foreign(held)]

    def used_by(self, user: Symbol) -> list[Symbol]:
        """The dependencies that one of them, or the declaration with its members, uses directly."""
        hops = self.walk.hops
        users = [each for each in hops if not hops[each]] if user is self.symbol else [user.address]
        uses = (uses_of(self._view, each) for each in users)
        used = dict.fromkeys(a for each in uses for a in (*each.certain, *each.possible))
        return [s for each in used if hops.get(each) and (s := symbol_at(self._view, each))]

    def inherited(self) -> list[Held]:
        return [
            Held(fact, ancestor, 1)
            for ancestor in ancestors(self._view, self.symbol)
            for fact in ancestor.facts
            if fact.role is Role.BASE
        ]

    def _supplied(self, reference: Fact) -> Iterator[Held]:
        name = reference.value
        constant = self._resolve(name) or self._resolve(name.removesuffix(".value"))
        if constant is None or not is_variable(constant) or self._is_inside(constant):
            return
        if constant.path != self.symbol.path and is_private(self._view, constant.path):
            return
        for fact in map(_worked_out, constant.facts):
            if not literals.is_literal(fact.value):
                continue
            if fact.role is Role.VALUE:
                yield Held(_given(reference, fact), constant, 0, constant.leaf)
            else:
                yield Held(fact, constant, 1)

    @cached_property
    def _aliased(self) -> list[Held]:
        """An alias supplies its value as a constant does."""
        aliases, found = aliases_in(self.symbol.source), list[Held]()
        bindings = {fact.start: fact for fact in self.symbol.facts if fact.value} if aliases else {}
        for start, alias in aliases.items():
            if not any(each.start <= start < each.end for each in self.symbol.declarations):
                continue
            use = bindings.get(start) if alias.is_scalar else None
            for holder in filterfalse(self._is_inside, alias.holders):
                found += (
                    Held(_given(use, fact), holder, 0, holder.leaf)
                    if use
                    else Held(fact, holder, 1)
                    for fact in holder.facts
                    if fact.start in alias.value and literals.is_literal(fact.value)
                )
        return found

    def _is_foreign(self, held: Held) -> bool:
        """A reading's names leave out the variables."""
        source, steps = held.holder.source, tuple(held.fact.value.split("."))
        user = source.symbol_around(held.fact.start, held.fact.end) or held.holder
        reading = reading_of(source, user.name)
        names = (n for n in (reading.names if reading else ()) if n.steps[: len(steps)] == steps)
        meanings = (meanings_of(self._view, source.path, name) for name in names)
        return any(not any(target.address for target in each) for each in meanings)

    def _is_inside(self, other: Symbol) -> bool:
        symbol = self.symbol
        return other.path == symbol.path and other.parts[: len(symbol.parts)] == symbol.parts

    def _resolve(self, dotted: str) -> Symbol | None:
        if dotted not in self._resolved:
            self._resolved[dotted] = resolve(self._view, self.symbol.source, dotted, self.symbol)
        return self._resolved[dotted]


def distinct(facts: Iterable[Held]) -> list[Held]:
    """Each once, however often its constant is used."""
    first: dict[tuple[str, int, int], Held] = {}
    for held in facts:
        first.setdefault(held.origin, held)
    return list(first.values())


def tally(texts: Iterable[str]) -> tuple[str, ...]:
    """How often each text occurs, in a form that a seal may store: `a1b2`, or `a1b2x3`."""
    counts = Counter(map(short_hash, texts))
    return tuple([f"{key}x{count}" if count > 1 else key for key, count in counts.items()])


def tallied(stored: tuple[str, ...], text: str) -> int:
    key = short_hash(text)
    counts = (each.partition("x")[2] for each in stored if each.startswith(key))
    return sum(int(count) if count.isdecimal() else 1 for count in counts)


def _given(use: Fact, value: Fact) -> Fact:
    """A value in the role of the name that stands for it."""
    return use._replace(value=value.value, start=value.start, end=value.end)


def _worked_out(fact: Fact) -> Fact:
    """`5 * 60` is the value 300."""
    is_product = "*" in fact.value or "<<" in fact.value
    value = literals.computed(fact.value) if is_product else None
    return fact._replace(value=value) if value else fact
