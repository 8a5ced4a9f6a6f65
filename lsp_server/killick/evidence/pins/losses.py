"""Checking pins against a reach that has changed, and finding what took their place."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from killick.code.languages.picks import text_of as node_text
from killick.code.languages.table import Role
from killick.code.meaning.extents import is_function
from killick.code.meaning.scopes import Scopes
from killick.code.names import fold, grouped, last_part
from killick.code.syntax import literals
from killick.evidence.pins.choosing import (
    count_names,
    holds_text,
    is_occurrence,
    occurrences_beyond,
    peers_of,
    sort_of,
    text_of,
    version_in,
)
from killick.evidence.pins.denials import arrival
from killick.evidence.pins.extraction import Extraction
from killick.evidence.pins.holdings import Held, Holdings, distinct, tallied
from killick.evidence.pins.roles import ABSENT, ACTION, VERSION
from killick.memory.record import AnchorSeal, Pin

_GONE = {
    Role.CALL: "no longer calls {}",
    Role.RAISE: "no longer raises {}",
    Role.BASE: "no longer inherits from {}",
    Role.DECORATOR: "is no longer decorated with {}",
    Role.PARAMETER: "no longer takes {}",
}


class Loss(NamedTuple):
    pin: Pin
    reason: str
    successor: Held | None = None
    """The one thing that clearly took the pin's place."""
    culprit: Held | None = None


def find_losses(pins: Iterable[Pin], holdings: Holdings, seal: AnchorSeal) -> list[Loss]:
    extraction = Extraction(holdings, seal)
    return [loss for pin in pins if (loss := _Check(pin, holdings, extraction).loss())]


class _Check:
    def __init__(self, pin: Pin, holdings: Holdings, extraction: Extraction) -> None:
        self._pin, self._holdings, self._extraction = pin, holdings, extraction
        self._leaf = holdings.symbol.leaf

    def loss(self) -> Loss | None:
        role = self._pin.role
        special = {ACTION: self.action, ABSENT: self.absence, VERSION: self.version}
        if role in special:
            return special[role]()
        if role not in tuple(Role):  # It cannot be lost, or is unknown to this release.
            return None
        if not self._pin.value:
            return self.name(Role(role))
        return self.loose_value() if role == Role.LITERAL else self.bound_value(Role(role))

    def action(self) -> Loss | None:
        """Any trace of the verb will do: `warn` may have become `logger.warning`."""
        stem = self._pin.name.removesuffix("e").lower()
        calls = (held for held in self._holdings.beyond() if held.fact.role is Role.CALL)
        moved = (h for h in calls if self._is_behind_a_new_name(h) and self._is_no_coincidence(h))
        facts = (*self._holdings.own, *moved)
        if any(stem in f"{held.fact.name} {held.fact.value}".lower() for held in facts):
            return None
        return Loss(self._pin, f"{self._leaf} no longer calls {self._pin.name}")

    def absence(self) -> Loss | None:
        if (arrived := arrival(self._pin.name.split(), self._holdings)) is None:
            return None
        word, held = arrived
        found = held.fact.value or held.fact.name
        reason = f'the claim denies "{word}", and {self._leaf} now has {found}'
        return Loss(self._pin, reason, culprit=held)

    def version(self) -> Loss | None:
        pin = self._pin
        if self._kept or self._has_moved():
            return None
        in_place = (h for h in self._near if version_in(h.fact) and h.stands_at(pin.sites))
        if (found := _single(in_place)) is None:
            return Loss(pin, f"{self._leaf} no longer holds {pin.value}")
        now = ".".join((version_in(found.fact) or "").split(".")[: pin.value.count(".") + 1])
        successor = Held(found.fact._replace(value=literals.quote(now)), found.holder)
        as_string = replace(pin, value=literals.quote(pin.value))
        return Loss(as_string, f"was {pin.value}, now {now}", successor)

    def bound_value(self, role: Role) -> Loss | None:
        pin, holdings = self._pin, self._holdings
        if role is Role.DEFAULT and self._is_unpacked():
            return _Check(replace(pin, role=Role.KEY.value), holdings, self._extraction).loss()
        written = list(filter(self._is_binding, holdings.own))
        if any(map(self._is_pinned, written)):
            return None
        # A constant's value goes first: `timeout=LIMIT` is best reported as the number it now is.
        supplied = list(filter(self._is_binding, holdings.constants_as(role)))
        if any(map(self._is_pinned, supplied)):
            return None
        bindings = supplied or written
        if role is Role.KEY:  # A key can be set in many places.
            bindings = list(filter(self._is_new, bindings))
        is_removed = role is Role.DEFAULT and not bindings
        if not (is_removed or any(literals.is_literal(held.fact.value) for held in bindings)):
            # The key and its value may both be there still, if no longer side by side.
            is_named = any(holds_text(held.fact, pin.name) for held in holdings.own)
            if (role is Role.KEY and is_named and self._kept) or self._has_moved():
                return None
        subjects = {Role.VALUE: self._leaf, Role.DEFAULT: f"the default of {pin.name}"}
        subject = subjects.get(role, pin.name)
        if successor := _single(bindings):
            return Loss(pin, f"{subject} was {pin.value}, now {successor.spelling}", successor)
        return Loss(pin, f"{subject} is no longer {pin.value}")

    def loose_value(self) -> Loss | None:
        pin = self._pin
        if any(self._is_pinned(held) and held.stands_at(pin.sites) for held in self._holdings.own):
            return None
        if any(held.stands_at(pin.sites) for held in (*self._kept, *self._arrivals)):
            return None
        in_place = [held for held in self._peers if held.stands_at(pin.sites)]
        successors = list(filter(self._is_new, in_place))
        # An older pin has no tally of its peers, so any other value there may have replaced it.
        is_replaced = successors if pin.lead else in_place
        # Only a default is sure to be the same place. Elsewhere code may have been reordered.
        is_sure = any(h.fact.role is Role.DEFAULT and h.site in pin.sites for h in successors)
        if len(distinct(self._kept)) >= pin.count and not is_sure:
            return None
        # A truth value is often worked out rather than written, as in `return a == b`.
        if not is_replaced and (
            self._kept or sort_of(pin.value) == "truth" or self._is_a_name() or self._has_moved()
        ):
            return None
        if (successor := _single(successors)) is None:
            return Loss(pin, f"{self._leaf} no longer holds {pin.value}", None, _single(in_place))
        reason, holder = f"was {pin.value}, now {successor.spelling}", successor.holder
        if holder is not self._holdings.symbol:
            name = holder.name
            reason = f"{reason} in {name}" if is_function(holder) else f"{name} {reason}"
        return Loss(pin, reason, successor)

    def name(self, role: Role) -> Loss | None:
        pin = self._pin
        if self._still_has_name(role):
            return None
        new = list(filter(self._is_new, self._peers))
        # There are so few of these that a new one succeeds the old wherever it stands.
        is_rare_role = role in (Role.RAISE, Role.BASE, Role.DECORATOR)
        successor = _single(
            [held for held in self._peers if fold(text_of(held)) == fold(pin.name)]
            or [held for held in new if held.stands_at(pin.sites)]
            or (new if is_rare_role and count_names(self._near, role) >= pin.count else [])
        )
        reason = f"{self._leaf} {_GONE.get(role, 'no longer mentions {}').format(pin.name)}"
        if successor:
            reason += f": was {pin.name}, now {text_of(successor)}"
        return Loss(pin, reason, successor)

    def _still_has_name(self, role: Role) -> bool:
        holdings = self._holdings
        if role is Role.BASE:
            bases = map(last_part, holdings.symbol.bases)
            return self._pin.name in bases or any(map(self._is_pinned, holdings.inherited()))
        if any(map(self._is_pinned, holdings.own)):
            return True
        if role is Role.PARAMETER:
            return self._is_unpacked()
        return role is not Role.DECORATOR and (bool(self._kept) or self._has_moved())

    @cached_property
    def _near(self) -> list[Held]:
        return self._holdings.near(self._pin.via)

    @cached_property
    def _kept(self) -> list[Held]:
        return list(filter(self._is_pinned, self._near))

    @cached_property
    def _peers(self) -> list[Held]:
        return peers_of(self._pin, self._near)

    @cached_property
    def _peer_counts(self) -> Counter[str]:
        return Counter(map(text_of, distinct(self._peers)))

    @cached_property
    def _arrivals(self) -> list[Held]:
        """Its occurrences in the dependencies that hold it more often than they did."""
        pin, near = self._pin, {held.origin for held in self._kept}
        found = [h for h in occurrences_beyond(pin, self._holdings) if h.origin not in near]
        if not pin.lead:  # An older pin has no tallies.
            return list(filter(self._is_behind_a_new_name, found))
        return [
            held
            for leaf, group in grouped(found, lambda held: held.holder.leaf).items()
            # An override may have dropped what the base method did all along.
            if len(group) > tallied(pin.bystanders, leaf) or leaf == self._leaf
            for held in group
            # The seal does not know the words of a helper, so no trail can be told from there.
            if pin.via or held.holder in self._extraction.trail
        ]

    def _has_moved(self) -> bool:
        """Whether it went into a helper or a constant, at any depth."""
        return any(map(self._is_no_coincidence, self._arrivals))

    def _is_no_coincidence(self, held: Held) -> bool:
        """The further off and the more common it is, the more its surroundings must fit."""
        pin, extraction = self._pin, self._extraction
        is_unnamed = held.hops == 1 and not extraction.is_named(held.holder)
        if held.fact.role is Role.VALUE or (held.hops == 1 and not is_unnamed):
            return True
        is_familiar = bool(pin.via) or extraction.is_familiar(held.holder)
        is_close = held.hops == 2 and self._is_behind_a_new_name(held)
        if held.stands_at(pin.sites) or not (held.is_commonplace or pin.bystanders):
            return is_familiar or is_close
        return is_familiar and pin.lead in ("", held.lead)

    def _is_behind_a_new_name(self, held: Held) -> bool:
        return self._extraction.trail.get(held.holder, False)

    def _is_new(self, held: Held) -> bool:
        """Whether it came with the change, and was not there all along."""
        pin, text = self._pin, text_of(held)
        if held.fact.role in (Role.DEFAULT, Role.VALUE) and held.site in pin.sites:
            return True
        if pin.lead:
            return self._peer_counts.get(text, 1) > tallied(pin.peers, text)
        return held.hops == 0 and self._extraction.sealed_words.lacks(text)

    def _is_unpacked(self) -> bool:
        """Whether a parameter is now taken out of another, as by `const { delay } = props`."""
        symbol, name = self._holdings.symbol, self._pin.name
        source, scopes = symbol.source, Scopes(symbol.source.scoping)
        nodes = (source.node_at(fact.start) for fact in symbol.facts if fact.name == name)
        homes = (s.home_of(n) for n in nodes if n and (s := scopes.around(n)))
        return name not in symbol.parameters and any(
            binding.name.type in source.scoping.shorthands
            and not symbol.parameters.isdisjoint(map(node_text, binding.values))
            for home in filter(None, homes)
            for binding in home.bindings.get(name, ())
        )

    def _is_a_name(self) -> bool:
        """As when `getattr(self, "strict")` becomes `self.strict`."""
        return literals.unquote(self._pin.value) in self._holdings.symbol.words

    def _is_binding(self, held: Held) -> bool:
        fact, pin = held.fact, self._pin
        is_same_name = last_part(fact.name) == last_part(pin.name)
        return is_same_name and fact.role == pin.role and bool(fact.value)

    def _is_pinned(self, held: Held) -> bool:
        return is_occurrence(self._pin, held)


def _single(candidates: Iterable[Held]) -> Held | None:
    groups = list(grouped(candidates, text_of).values())
    return groups[0][0] if len(groups) == 1 else None
