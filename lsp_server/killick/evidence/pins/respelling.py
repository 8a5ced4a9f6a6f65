"""A pinned literal has gone, but its value may be there still, in another spelling."""

import re
from collections import Counter
from decimal import Decimal

from killick.code.languages.table import Role
from killick.code.names import last_part, split_words
from killick.code.syntax import literals
from killick.evidence.claims.claim import Claim
from killick.evidence.claims.mentions import Mention
from killick.evidence.pins.choosing import MOST_PEERS, has_version
from killick.evidence.pins.holdings import Held, Holdings, tallied
from killick.evidence.pins.losses import Loss
from killick.evidence.pins.roles import VERSION

_SECONDS = {
    unit: Decimal(seconds)
    for units, seconds in {
        "ms milli millis millisecond milliseconds": "0.001",
        "s sec secs second seconds": "1",
        "m min mins minute minutes": "60",
        "h hour hours": "3600",
        "d day days": "86400",
        "week weeks": "604800",
    }.items()
    for unit in units.split()
}
_NAME_AFTER = re.compile(r"[\s*,.]*([\w.:]*)")


def may_be_respelled(claim: Claim, loss: Loss, holdings: Holdings) -> bool:
    """Whether there is no telling that the value is lost."""
    if not loss.pin.value:
        return False
    respelling = _Respelling(claim, loss, holdings)
    return respelling.is_written_otherwise() or respelling.is_named_elsewhere()


class _Respelling:
    def __init__(self, claim: Claim, loss: Loss, holdings: Holdings) -> None:
        self._claim, self._holdings = claim, holdings
        self._pin, self._successor = pin, successor = loss.pin, loss.successor
        is_bare = pin.role == VERSION and not successor
        self._said = claim.giving(literals.quote(pin.value) if is_bare else pin.value)
        self._numbers = [each for each in claim.numbers if any(map(each.overlaps, self._said))]

    def is_written_otherwise(self) -> bool:
        """Whether the claim's words fit what took its place, or else another value near it."""
        near, successor = self._holdings.near(self._pin.via), self._successor
        if successor is None:
            found = [held for held in near if last_part(self._pin.name) in ("", held.label)]
        elif literals.is_literal(successor.fact.value):
            found = [successor]
        else:
            inside = range(successor.fact.start, successor.fact.end)
            found = [h for h in near if h.holder is successor.holder and h.fact.start in inside]
        return any(self._reads_the_same(held) or self._measures_the_same(held) for held in found)

    def is_named_elsewhere(self) -> bool:
        """Whether it gave way to a name whose value is outside the project."""
        pin = self._pin
        if self._successor and literals.is_literal(self._successor.fact.value):
            return False
        names = self._holdings.foreign(pin.via, self._is_in_place)
        counts = Counter(held.fact.value for held in names)
        new = (h for h in names if counts[h.fact.value] > tallied(pin.peers, h.fact.value))
        return any(map(self._may_stand_for_it, new))

    def _reads_the_same(self, held: Held) -> bool:
        """As 20, "20" and "20.x" do."""
        value = held.fact.value
        text = literals.unquote(value) or value
        if literals.meaning(value) == literals.meaning(self._pin.value):
            return False  # The same literal in another place has been judged already.
        return literals.is_literal(value) and any(
            re.fullmatch(rf"{re.escape(said.text)}(?:\.[x*])*", text)
            or (literals.number(text) is None and has_version(held.fact, said.text))
            for said in self._said
            if self._claim.scale(said, self._pin.value) in (None, 1)
        )

    def _measures_the_same(self, held: Held) -> bool:
        """As 2000 milliseconds and 2 seconds do."""
        pin, value, unit = self._pin, held.fact.value, None
        if match := re.fullmatch(r'"([\d.]+) ?([a-z]+)"', value):
            amount, unit = literals.number(match[1]), _SECONDS.get(match[2])
        elif amount := literals.number(value):
            unit = next(filter(None, map(_unit_in, _names_beside(held))), None)
        if amount and unit:
            return amount * unit in map(self._seconds, self._numbers)
        # Only a new place can have brought a new unit: `sleep(2000)` is not `sleep(2)`.
        has_tally = pin.role == Role.LITERAL and bool(pin.lead) and len(pin.peers) < MOST_PEERS
        is_new = has_tally and not (tallied(pin.peers, value) or held.stands_at(pin.sites))
        is_given = value != pin.value and any(self._claim.scale(n, value) for n in self._numbers)
        return is_new and is_given and not self._successor

    def _is_in_place(self, held: Held) -> bool:
        pin, fact = self._pin, held.fact
        if pin.via and fact.role is Role.VALUE:
            return True
        is_bound = fact.role == pin.role != Role.LITERAL and fact.name == pin.name
        return is_bound or held.stands_at(pin.sites)

    def _may_stand_for_it(self, held: Held) -> bool:
        """Not if the name shows another value, as `HTTP_403_FORBIDDEN` and `time.Hour` may."""
        leaf, value = last_part(held.fact.value), self._pin.value
        durations = set(filter(None, map(self._seconds, self._numbers)))
        if durations and (unit := _SECONDS.get(leaf.lower())):
            is_factor = _text_after(held).lstrip().startswith(("*", "/"))
            return unit in durations and not is_factor
        numbers = [each for each in leaf.split("_") if each.isdecimal() and len(each) == len(value)]
        return value in numbers or not (numbers and value.isdecimal())

    def _seconds(self, number: Mention) -> Decimal:
        return (self._claim.amount(number) or Decimal(0)) * _SECONDS.get(number.after, 0)


def _names_beside(held: Held) -> list[str]:
    """The likeliest to give its unit first: `minutes=1`, `1 * time.Minute`, `from_mins(1)`."""
    after = _NAME_AFTER.findall(_text_after(held))[:1]
    return [held.label, *after, *reversed(held.fact.site.split())]


def _text_after(held: Held) -> str:
    end = held.fact.end
    return held.holder.source.code.data[end : end + 60].decode(errors="ignore")


def _unit_in(name: str) -> Decimal | None:
    """Not `min` or a single letter, which in code are seldom units."""
    words = [each for each in split_words(last_part(name)) if len(each) > 1 and each != "min"]
    return next((_SECONDS[each] for each in reversed(words) if each in _SECONDS), None)
