"""The facts that a claim about a declaration can be pinned to: its own, and those it uses."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from killick.code import literals
from killick.code.facts import Fact
from killick.code.languages.table import Role
from killick.code.names import last_part
from killick.code.resolve import ancestors, members, resolve
from killick.code.source import Symbol
from killick.code.view import View
from killick.evidence.verdicts import Place

_CONSTANT_KINDS = ("constant", "field")


class Held(NamedTuple):
    """A fact, with the symbol in whose text it stands."""

    fact: Fact
    holder: Symbol

    @property
    def place(self) -> Place:
        return Place(self.holder.path, self.holder.source.text.span(self.fact.start, self.fact.end))

    @property
    def spelling(self) -> str:
        """The value as a claim would give it."""
        text = self.holder.source.text.slice(self.fact.start, self.fact.end)
        is_number = literals.number(text) is not None
        return text if is_number else self.fact.value


class Holdings:
    def __init__(self, view: View, symbol: Symbol) -> None:
        self._view, self.symbol = view, symbol
        self._resolved: dict[str, Symbol | None] = {}

    @cached_property
    def own(self) -> list[Held]:
        return [Held(fact, self.symbol) for fact in self.symbol.facts]

    @cached_property
    def constants(self) -> list[Held]:
        """The values of the constants that it uses, each in the role of the name that it uses."""
        return [held for reference in self.symbol.references for held in self._supplied(reference)]

    def constants_as(self, role: Role) -> list[Held]:
        """Those of them in one role, without a search for the others."""
        # A table of values supplies its keys, wherever it is used.
        wanted = (each for each in self.symbol.references if role in (each.role, Role.KEY))
        return [held for reference in wanted for held in self._supplied(reference)]

    def uses(self, address: str, shape: str) -> bool:
        """Whether one of its constants has this shape. That was last seen at `address`."""
        likely = (r for r in self.symbol.references if address.endswith(last_part(r.value)))
        if any(held.holder.shape == shape for each in likely for held in self._supplied(each)):
            return True
        return any(held.holder.shape == shape for held in self.constants)

    def callees(self) -> Iterator[tuple[str, Symbol]]:
        for name in dict.fromkeys(f.name for f in self.symbol.facts if f.role is Role.CALL):
            if (callee := self._resolve(name)) and callee is not self.symbol:
                yield name, callee
        symbol = self.symbol
        if symbol.owner and any(symbol.holds(word) for word in (b"super", b"base.", b"parent::")):
            overridden = members(self._view, symbol.source, symbol.parts[:-1], symbol.parts[-1:])
            yield from ((each.leaf, each) for each in overridden if each is not symbol)

    def inherited(self) -> list[Held]:
        return [
            Held(fact, ancestor)
            for ancestor in ancestors(self._view, self.symbol)
            for fact in ancestor.facts
            if fact.role is Role.BASE
        ]

    def _supplied(self, reference: Fact) -> Iterator[Held]:
        constant = self._resolve(reference.value) or self._resolve(
            reference.value.removesuffix(".value")
        )
        if constant is None or constant.kind not in _CONSTANT_KINDS or self._is_inside(constant):
            return
        for fact in constant.facts:
            if not literals.is_literal(fact.value):
                continue
            if fact.role is Role.VALUE:
                yield Held(
                    reference._replace(value=fact.value, start=fact.start, end=fact.end), constant
                )
            else:
                yield Held(fact, constant)

    def _is_inside(self, other: Symbol) -> bool:
        symbol = self.symbol
        return other.path == symbol.path and other.parts[: len(symbol.parts)] == symbol.parts

    def _resolve(self, dotted: str) -> Symbol | None:
        if dotted not in self._resolved:
            self._resolved[dotted] = resolve(self._view, self.symbol.source, dotted, self.symbol)
        return self._resolved[dotted]
