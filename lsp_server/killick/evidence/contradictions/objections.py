"""What the code has to say against a claim, with the lines that say it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from killick.code.purposes import is_a_test
from killick.code.resolving.names import symbol_at
from killick.code.source import Symbol
from killick.code.view import View
from killick.evidence.claims.claim import Claim
from killick.evidence.contradictions.check import Code, Contradiction
from killick.evidence.contradictions.errors import Errors
from killick.evidence.contradictions.restating import restated
from killick.evidence.contradictions.sources import Sources
from killick.evidence.contradictions.values import Values
from killick.evidence.privacy import quotable, withheld
from killick.evidence.verdicts import Place, Verdict
from killick.memory.record import Memory

_LONGEST_LINE = 120


class Objection(NamedTuple):
    reason: str
    places: tuple[Place, ...]

    def with_lines(self, view: View) -> str:
        lines = dict.fromkeys(filter(None, (_line_at(view, each) for each in self.places)))
        return f"{self.reason} ({'; '.join(lines)})" if lines else self.reason


def contradictions(view: View, claim: Claim, symbols: Sequence[Symbol]) -> list[Contradiction]:
    """`symbols` are all the declarations that the claim is anchored on."""
    if not symbols or any(symbol.is_guessed for symbol in symbols):
        return []
    code = Code(view, symbols)
    checks = (Values(claim, code), Errors(claim, code), Sources(claim, code))
    found = (check.against(mention) for mention in claim.mentions for check in checks)
    return list(dict.fromkeys(filter(None, found)))


def objection_to(view: View, claim: str, addresses: Iterable[str]) -> Objection | None:
    """`addresses` are those of all the declarations that it is anchored on."""
    symbols = [symbol_at(view, each) for each in addresses]
    # A test is full of wrong values and expected errors.
    code = [each for each in symbols if each and not is_a_test(each)]
    found = contradictions(view, Claim(claim), code) if all(symbols) else []
    if not found:
        return None
    reason: str | None = "; ".join(each.message for each in found)
    places = tuple(place for each in found for place in each.places)
    for source in filter(None, (view.source(each.path) for each in places)):
        if (reason := quotable(view, source, reason or "")) is None:
            return Objection(withheld(source.path, "does not bear it out"), places)
    return Objection(reason or "", places)


def objection_to_succeeding(view: View, new: Memory, olds: Sequence[Verdict]) -> Objection | None:
    for old in olds:
        if evidence := restated(view, new, old):
            reason = f"it still says what made {old.id} stale: {evidence.reason}"
            is_in_place = evidence.blame and evidence.reason_code == "pin-lost"
            return Objection(reason, (evidence.blame,) if evidence.blame and is_in_place else ())
    return None


def _line_at(view: View, place: Place) -> str | None:
    source, number = view.source(place.path), place.span.start.line
    line = source and quotable(view, source, source.text.line(number).strip())
    return f"{place.path}:{number + 1}: {line[:_LONGEST_LINE]}" if line else None
