"""The code raises another error than the claim names."""

import builtins
import re

from killick.code.languages.table import Role
from killick.code.names import last_part
from killick.code.resolving.resolve import RECEIVERS, ancestors
from killick.evidence.claims import usage
from killick.evidence.claims.english import words
from killick.evidence.claims.mentions import Mention
from killick.evidence.contradictions.check import ARTICLES, MOST_NAMED, Check, Contradiction
from killick.evidence.pins.holdings import Held, distinct

_RAISING = words("raises raise throws throw")
# What the language itself raises, without a `raise` to show for it.
_AMBIENT_ERRORS = words(
    "TypeError AttributeError NameError RecursionError MemoryError ReferenceError NoMethodError "
    "NullPointerException NullReferenceException ClassCastException"
)
_CATCH_ALLS = words("Error Exception BaseException Throwable RuntimeException StandardError")
_STANDARD_ERRORS = _CATCH_ALLS | words(
    "RangeError ArgumentError IllegalArgumentException IllegalStateException ArgumentException "
    "InvalidOperationException UnsupportedOperationException"
)
# Calls that raise nothing worth a claim, and those that raise only what they are listed for.
_HARMLESS_CALLS = words(
    "abs all any append bool endsWith endswith enumerate includes isArray isdigit isEmpty "
    "isFinite isinstance isInteger isNaN items join keys len list lower Number parseFloat parseInt "
    "push repr set sorted split startsWith startswith str String strip sum toLowerCase toUpperCase "
    "trim tuple upper values"
)
_CONVERSIONS = words("int float min max round range")
_CONVERSION_ERRORS = words("ValueError OverflowError ArithmeticError")
_OPERATOR_ERRORS = {
    r"Key|Index|Lookup": rb"[\w)\]]\[",
    r"Division|Arithmetic|Overflow": rb"[/%]|\*\*",
    r"Assertion": rb"\bassert\b",
    r"Import|Module": rb"\bimport\b",
    r"Value": rb",\s*\w+\s*(?:=|in\b)",
}


class Errors(Check):
    def against(self, mention: Mention) -> Contradiction | None:
        if mention.kind != "name" or _RAISING.isdisjoint(self._lead(mention)[-1:]):
            return None
        code, error = self._code, mention.leaf
        is_a_class = error[:1].isupper() and mention.before in _RAISING | ARTICLES
        if not (is_a_class and self._is_stated(mention)) or error in _CATCH_ALLS | _AMBIENT_ERRORS:
            return None
        if not code.is_subject_of(self._claim, mention) and not self._is_about_an_input(mention):
            return None
        raised = distinct(held for held in code.facts if held.fact.role is Role.RAISE)
        said = {each.leaf for each in self._claim.names if usage.is_asserted(self._claim, each)}
        rivals = [held for held in raised if last_part(held.fact.name) not in said]
        if not rivals or code.has_word(error) or not code.is_known_whole:
            return None
        if any(self._may_be(h, error) for h in raised) or self._may_come_unseen(error, raised):
            return None
        names = list(dict.fromkeys(last_part(held.fact.name) for held in rivals))[:MOST_NAMED]
        return Contradiction(
            f"the claim says that {error} is raised, but the code raises {', '.join(names)}",
            tuple([held.place for held in rivals[:MOST_NAMED]]),
        )

    def _is_about_an_input(self, mention: Mention) -> bool:
        """As in "An empty url raises Gone"."""
        lead = [each for each in self._claim.names if each.end <= mention.start]
        is_an_input = lead[0].text.lower() in ("a", "an", "any") or lead[0].text.endswith("ing")
        return is_an_input and not any(each.is_code or usage.is_proper(each) for each in lead)

    def _may_be(self, raised: Held, error: str) -> bool:
        """Whether what is raised is a kind of that error, or has ancestors that are unknown."""
        name, code = last_part(raised.fact.name), self._code
        lineage = [name]
        if declared := next((s for s in code.reach if s.leaf == name and s.kind == "class"), None):
            family = [declared, *ancestors(code.view, declared)]
            own = {each.leaf for each in family}
            if error in own:
                return True
            bases = (last_part(base) for each in family for base in each.bases)
            lineage = [base for base in bases if base not in own]
        claimed = getattr(builtins, error, None)
        for each in lineage:
            known = getattr(builtins, each, None)
            if not isinstance(known, type):
                if each == error or each not in _STANDARD_ERRORS:
                    return True
            elif isinstance(claimed, type) and issubclass(known, claimed):
                return True
        return False

    def _may_come_unseen(self, error: str, raised: list[Held]) -> bool:
        """Whether a library, a builtin or an operator could raise it."""
        code = self._code
        known = {last_part(held.fact.name) for held in raised} | _HARMLESS_CALLS
        known |= {symbol.leaf for symbol in code.reach if symbol.kind in ("function", "class")}
        known |= _CONVERSIONS if error not in _CONVERSION_ERRORS else set()
        methods = {symbol.leaf for symbol in code.reach if symbol.kind == "method"}
        for fact, *_ in code.facts:
            owner, _dot, name = fact.name.rpartition(".")
            is_seen = name in known or (name in methods and owner in ("", *RECEIVERS))
            if fact.role in (Role.CALL, Role.DECORATOR) and not is_seen:
                return True
        texts = [symbol.source.code.data[symbol.start : symbol.end] for symbol in code.reach]
        operators = (use for kind, use in _OPERATOR_ERRORS.items() if re.search(kind, error))
        return any(re.search(use, text) for use in operators for text in texts)
