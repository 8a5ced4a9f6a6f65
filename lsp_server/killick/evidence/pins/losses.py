"""Checking pins against a reach that has changed, and finding what took their place."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from killick.code.languages.table import Role
from killick.code.names import fold, grouped, last_part
from killick.code.syntax import literals
from killick.evidence.moves.sketch import Sketch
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
from killick.evidence.pins.holdings import Held, Holdings, distinct, tallied
from killick.evidence.pins.roles import ABSENT, ACTION, VERSION
from killick.memory.record import Pin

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


def find_loss(pin: Pin, holdings: Holdings, sealed_words: Sketch) -> Loss | None:
    check = _Check(pin, holdings, sealed_words)
    if pin.role == ACTION:
        return check.action()
    if pin.role == ABSENT:
        return check.absence()
    if pin.role == VERSION:
        return check.version()
    if pin.role not in tuple(Role):  # It cannot be lost, or is unknown to this release.
        return None
    if not pin.value:
        return check.name(Role(pin.role))
    return check.loose_value() if pin.role == Role.LITERAL else check.bound_value(Role(pin.role))


class _Check:
    def __init__(self, pin: Pin, holdings: Holdings, sealed_words: Sketch) -> None:
        self._pin, self._holdings, self._sealed_words = pin, holdings, sealed_words
        self._leaf = holdings.symbol.leaf

    def action(self) -> Loss | None:
        """Any trace of the verb will do: `warn` may have become `logger.warning`."""
        stem = self._pin.name.removesuffix("e").lower()
        calls = (held for held in self._holdings.beyond() if held.fact.role is Role.CALL)
        moved = (h for h in calls if self._may_be_split_off(h) and self._is_no_coincidence(h))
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
        return Loss(
            replace(pin, value=literals.quote(pin.value)), f"was {pin.value}, now {now}", successor
        )

    def bound_value(self, role: Role) -> Loss | None:
        pin, holdings = self._pin, self._holdings
        written = list(filter(self._is_binding, holdings.own))
        if any(map(self._is_it, written)):
            return None
        # A constant's value goes first: `timeout=LIMIT` is best reported as the number it now is.
        supplied = list(filter(self._is_binding, holdings.constants_as(role)))
        if any(map(self._is_it, supplied)):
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
        if any(self._is_it(held) and held.stands_at(pin.sites) for held in self._holdings.own):
            return None
        if any(held.stands_at(pin.sites) for held in (*self._kept, *self._arrivals)):
            return None
        in_place = [held for held in self._peers if held.stands_at(pin.sites)]
        successors = list(filter(self._is_new, in_place))
        # Where nothing is known of its peers, any other value in its place may have ousted it.
        is_ousted = successors if pin.lead else in_place
        # Only a default is sure to be the same place. Elsewhere code may have been reordered.
        is_sure = any(h.fact.role is Role.DEFAULT and h.site in pin.sites for h in successors)
        if len(distinct(self._kept)) >= pin.count and not is_sure:
            return None
        # A truth value is often worked out rather than written, as in `return a == b`.
        if not is_ousted and (
            self._kept or sort_of(pin.value) == "truth" or self._is_a_name() or self._has_moved()
        ):
            return None
        if (successor := _single(successors)) is None:
            return Loss(pin, f"{self._leaf} no longer holds {pin.value}", None, _single(in_place))
        reason, holder = f"was {pin.value}, now {successor.spelling}", successor.holder
        if holder is not self._holdings.symbol:
            is_helper = holder.kind in ("function", "method")
            reason = f"{reason} in {holder.name}" if is_helper else f"{holder.name} {reason}"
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
            return self._pin.name in bases or any(map(self._is_it, holdings.inherited()))
        if any(map(self._is_it, holdings.own)):
            return True
        return role not in (Role.PARAMETER, Role.DECORATOR) and (
            bool(self._kept) or self._has_moved()
        )

    @cached_property
    def _near(self) -> list[Held]:
        return self._holdings.near(self._pin.via)

    @cached_property
    def _kept(self) -> list[Held]:
        return list(filter(self._is_it, self._near))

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
        if not pin.lead:
            return list(filter(self._may_be_split_off, found))
        return [
            held
            for leaf, group in grouped(found, lambda held: held.holder.leaf).items()
            # A method may leave to the one that it extends what both of them did.
            if len(group) > tallied(pin.bystanders, leaf) or leaf == self._leaf
            for held in group
        ]

    def _has_moved(self) -> bool:
        """Whether it went into a helper or a constant, at any depth."""
        return any(map(self._is_no_coincidence, self._arrivals))

    def _is_no_coincidence(self, held: Held) -> bool:
        """A new call brings much code into reach, and what is common will be somewhere in it."""
        pin = self._pin
        if held.hops == 1 or held.fact.role is Role.VALUE or held.stands_at(pin.sites):
            return True
        # Code that was split off the declaration is made of the declaration's words.
        words = held.holder.words - held.holder.parameters
        is_familiar = bool(pin.via) or 2 * sum(map(self._sealed_words.lacks, words)) <= len(words)
        if held.is_commonplace or pin.bystanders:
            return is_familiar and pin.lead in ("", held.lead)
        return is_familiar or held.hops == 2 or held.fact.role is not Role.CALL

    def _may_be_split_off(self, held: Held) -> bool:
        """For a pin without tallies: whether the way to a fact may lead through a new call."""
        if held.hops == 1:
            return held.holder.leaf == self._leaf or self._sealed_words.lacks(held.holder.leaf)
        direct = (symbol for hops, symbol in self._holdings.dependencies if hops == 1)
        return any(self._sealed_words.lacks(symbol.leaf) for symbol in direct)

    def _is_new(self, held: Held) -> bool:
        """Whether it came with the change, and was not there all along."""
        pin, text = self._pin, text_of(held)
        if held.fact.role in (Role.DEFAULT, Role.VALUE) and held.site in pin.sites:
            return True
        if pin.lead:
            return self._peer_counts.get(text, 1) > tallied(pin.peers, text)
        return held.hops == 0 and self._sealed_words.lacks(text)

    def _is_a_name(self) -> bool:
        """As when `getattr(self, "strict")` becomes `self.strict`."""
        return literals.unquote(self._pin.value) in self._holdings.symbol.words

    def _is_binding(self, held: Held) -> bool:
        fact = held.fact
        return (
            fact.role == self._pin.role
            and bool(fact.value)
            and last_part(fact.name) == last_part(self._pin.name)
        )

    def _is_it(self, held: Held) -> bool:
        return is_occurrence(self._pin, held)


def _single(candidates: Iterable[Held]) -> Held | None:
    groups = list(grouped(candidates, text_of).values())
    return groups[0][0] if len(groups) == 1 else None
