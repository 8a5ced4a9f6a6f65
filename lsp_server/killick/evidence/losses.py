"""Checking pins against a declaration that has changed, and finding what took their place."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from killick.code import literals
from killick.code.languages.table import Role
from killick.code.names import fold, last_part
from killick.evidence.denials import arrival
from killick.evidence.holdings import Held, Holdings
from killick.evidence.pin_roles import ABSENT, ACTION, VERSION
from killick.evidence.pins import count_names, has_version, holds_text, site_of, version_in
from killick.evidence.sketch import Sketch
from killick.frozen import replace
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
    """The one thing that clearly stands in the pin's place."""
    culprit: Held | None = None


def find_loss(pin: Pin, holdings: Holdings, sealed_words: Sketch) -> Loss | None:
    if pin.role == ACTION:
        return _lost_action(pin, holdings)
    if pin.role == ABSENT and (arrived := arrival(pin.name.split(), holdings)):
        word, held = arrived
        found = held.fact.value or held.fact.name
        reason = f'the claim denies "{word}", and {holdings.symbol.leaf} now has {found}'
        return Loss(pin, reason, culprit=held)
    if pin.role == VERSION:
        return _lost_version(pin, holdings)
    if pin.role not in tuple(Role):  # It cannot be lost, or is unknown to this release.
        return None
    check = _Check(pin, holdings, sealed_words)
    if not pin.value:
        return check.name()
    return check.loose_value() if pin.role == Role.LITERAL else check.bound_value()


def _lost_action(pin: Pin, holdings: Holdings) -> Loss | None:
    """Any trace of the verb will do: `warn` may have become `logger.warning`."""
    symbols = [holdings.symbol, *(callee for _, callee in holdings.callees())]
    stem = pin.name.removesuffix("e").lower()
    if any(stem in word.lower() for symbol in symbols for word in symbol.words):
        return None
    return Loss(pin, f"{holdings.symbol.leaf} no longer calls {pin.name}")


def _lost_version(pin: Pin, holdings: Holdings) -> Loss | None:
    versions = [held for held in (*holdings.own, *holdings.constants) if version_in(held.fact)]
    if any(has_version(held.fact, pin.value) for held in versions):
        return None
    in_place = [held for held in versions if site_of(held.fact) in pin.sites]
    if (found := _single(in_place or versions, lambda held: held.fact.value)) is None:
        return Loss(pin, f"{holdings.symbol.leaf} no longer holds {pin.value}")
    now = ".".join((version_in(found.fact) or "").split(".")[: pin.value.count(".") + 1])
    successor = Held(found.fact._replace(value=literals.quote(now)), found.holder)
    return Loss(
        replace(pin, value=literals.quote(pin.value)), f"was {pin.value}, now {now}", successor
    )


def same_value(old: str, new: str) -> bool:
    return (
        literals.meaning(old) == literals.meaning(new)
        or _as_octal(old) == literals.number(new)
        or _as_octal(new) == literals.number(old)
    )


def _as_octal(value: str) -> int | str:
    """`0644` may be a file mode, which `0o644` spells too."""
    return int(value, 8) if value.startswith("0") and set(value) <= set("01234567") else value


class _Check:
    def __init__(self, pin: Pin, holdings: Holdings, sealed_words: Sketch) -> None:
        self._pin, self._role, self._holdings, self._sealed_words = (
            pin,
            Role(pin.role),
            holdings,
            sealed_words,
        )

    def bound_value(self) -> Loss | None:
        pin, holdings = self._pin, self._holdings
        if any(map(self._has_value, filter(self._is_binding, holdings.own))):
            return None
        # A constant's value goes first: `timeout=LIMIT` is best reported as the number it now is.
        supplied = list(filter(self._is_binding, holdings.constants_as(self._role)))
        if any(map(self._has_value, supplied)):
            return None
        bindings = supplied or list(filter(self._is_binding, holdings.own))
        subject = {
            Role.VALUE: holdings.symbol.leaf,
            Role.DEFAULT: f"the default of {pin.name}",
        }.get(self._role, pin.name)
        if successor := _single(bindings, lambda held: held.fact.value):
            return Loss(pin, f"{subject} was {pin.value}, now {successor.spelling}", successor)
        if self._role is Role.KEY and not bindings and self._is_restructured():
            return None
        return Loss(pin, f"{subject} is no longer {pin.value}")

    def loose_value(self) -> Loss | None:
        pin, holdings = self._pin, self._holdings
        if not pin.via and sum(map(self._has_value, holdings.own)) >= pin.count:
            return None
        values = [
            held
            for held in (*holdings.own, *holdings.constants)
            if literals.is_literal(held.fact.value)
        ]
        kept = list(filter(self._has_value, values))
        if len(kept) >= pin.count:
            return None
        others = [held for held in values if not self._has_value(held) and self._is_same_sort(held)]
        vacated = set(pin.sites) - {site_of(held.fact) for held in kept}
        replacements = [held for held in others if site_of(held.fact) in vacated]
        if not replacements and (
            kept or self._became_a_name() or self._in_new_callee(self._has_value)
        ):
            return None
        replacements = replacements or [
            held
            for held in others
            if held.holder.address == (pin.via or holdings.symbol.address)
            and (bool(pin.via) or self._sealed_words.lacks(held.fact.value))
        ]
        successor = _single(replacements, lambda held: held.fact.value)
        if successor is None:
            return Loss(pin, f"{holdings.symbol.leaf} no longer holds {pin.value}")
        subject = "" if successor.holder is holdings.symbol else f"{successor.holder.name} "
        return Loss(pin, f"{subject}was {pin.value}, now {successor.spelling}", successor)

    def name(self) -> Loss | None:
        pin, role, holdings = self._pin, self._role, self._holdings
        if role is Role.BASE and pin.name in map(last_part, holdings.symbol.bases):
            return None
        if any(map(self._has_name, holdings.own)) or self._holds_one_hop_away():
            return None
        peers = [held for held in holdings.own if held.fact.role is role and not held.fact.value]
        fresh = [held for held in peers if self._sealed_words.lacks(last_part(held.fact.name))]
        in_place = [held for held in peers if site_of(held.fact) in pin.sites]
        # When a name is deleted, the next one slides into its place without succeeding it.
        has_shrunk = count_names(holdings, role) < pin.count
        is_rare_role = role in (Role.RAISE, Role.BASE, Role.DECORATOR)
        candidates = (
            [held for held in peers if fold(last_part(held.fact.name)) == fold(pin.name)]
            or [held for held in in_place if held in fresh or not has_shrunk]
            or (fresh if is_rare_role else [])
        )
        successor = _single(candidates, lambda held: held.fact.name)
        reason = (
            f"{holdings.symbol.leaf} {_GONE.get(role, 'no longer mentions {}').format(pin.name)}"
        )
        if successor:
            reason += f": was {pin.name}, now {last_part(successor.fact.name)}"
        return Loss(pin, reason, successor)

    def _has_name(self, held: Held) -> bool:
        fact, role = held.fact, self._role
        if role in (Role.NAME, Role.KEY):
            return holds_text(fact, self._pin.name)
        # A function may now be passed on, and an error built first and raised later.
        accepted = {Role.CALL: (Role.NAME,), Role.RAISE: (Role.CALL,)}.get(role, ())
        return fact.role in (role, *accepted) and last_part(fact.name) == self._pin.name

    def _holds_one_hop_away(self) -> bool:
        holdings = self._holdings
        if self._role is Role.BASE:
            return any(map(self._has_name, holdings.inherited()))
        if self._role in (Role.PARAMETER, Role.DECORATOR):
            return False
        return any(map(self._has_name, holdings.constants)) or self._in_new_callee(self._has_name)

    def _in_new_callee(self, matches: Callable[[Held], bool]) -> bool:
        """Whether it went into a helper that was split off, or the method that this extends."""
        return any(
            matches(Held(fact, callee))
            for name, callee in self._holdings.callees()
            if callee.kind in ("function", "method")
            and (
                callee.leaf == self._holdings.symbol.leaf
                or self._sealed_words.lacks(last_part(name))
            )
            for fact in callee.facts
        )

    def _became_a_name(self) -> bool:
        """As when `getattr(self, "strict")` becomes `self.strict`."""
        return literals.unquote(self._pin.value) in self._holdings.symbol.words

    def _is_restructured(self) -> bool:
        """Whether the key and its value are both still there, if no longer side by side."""
        own = self._holdings.own
        is_kept = any(map(self._has_name, own)) and any(map(self._has_value, own))
        return is_kept or self._in_new_callee(lambda h: self._is_binding(h) and self._has_value(h))

    def _is_binding(self, held: Held) -> bool:
        fact = held.fact
        return (
            fact.role is self._role
            and bool(fact.value)
            and last_part(fact.name) == last_part(self._pin.name)
        )

    def _has_value(self, held: Held) -> bool:
        return bool(held.fact.value) and same_value(self._pin.value, held.fact.value)

    def _is_same_sort(self, held: Held) -> bool:
        value = held.fact.value
        return value.lower() not in literals.CONSTANTS and value.startswith(
            '"'
        ) == self._pin.value.startswith('"')


def _single(candidates: Iterable[Held], key: Callable[[Held], str]) -> Held | None:
    distinct = {key(held): held for held in reversed(list(candidates))}
    return distinct.popitem()[1] if len(distinct) == 1 else None
