"""The values that a claim gives, in whatever spelling or unit."""

import re
from decimal import Decimal
from functools import cached_property

from killick.code.names import split_words
from killick.code.syntax import literals
from killick.evidence.claims import english
from killick.evidence.claims.mentions import Mention, Wording

_SCALES = {
    "% percent": ("0.01",),
    "ms milliseconds": ("0.001",),
    "s sec second seconds": ("1000",),
    "min minute minutes": ("60", "60000"),
    "h hour hours": ("60", "3600", "3600000"),
    "day days": ("24", "86400", "86400000"),
    "week weeks": ("7", "604800", "604800000"),
    "million": ("1000000",),
    "k kb kib": ("1000", "1024"),
    "mb mib": ("1000000", "1048576"),
    "gb gib": ("1000000000", "1073741824"),
}
UNITS = {
    unit: tuple(map(Decimal, scales)) for units, scales in _SCALES.items() for unit in units.split()
}
"""What code may have multiplied a claim's number by, given the word after it."""
_CLAUSE_MARKS = frozenset(",;:.!?\N{EM DASH}\N{EN DASH}")
# What is said of "a or b" is said of both.
_CLAUSE_OPENERS = (english.CONJUNCTIONS | english.CONDITIONS) - {"or", "nor"}


class Claim(Wording):
    @cached_property
    def numbers(self) -> list[Mention]:
        return [each for each in self.mentions if self.amount(each) is not None]

    @property
    def in_digits(self) -> str:
        """Its text, with 30 for "thirty"."""
        text = self.text
        for each in reversed([m for m in self.numbers if m.kind == "name"]):
            text = f"{text[: each.start]}{self.amount(each)}{text[each.end :]}"
        return text

    @cached_property
    def clauses(self) -> list[list[Mention]]:
        """Its mentions, divided at punctuation and before conjunctions."""
        clauses: list[list[Mention]] = [[]]
        for each in self.mentions:
            if each.kind == "mark" and each.text in _CLAUSE_MARKS and not each.is_ticked:
                clauses.append([])
            elif each.text.lower() in _CLAUSE_OPENERS and not each.is_code:
                clauses.append([each])
            else:
                clauses[-1].append(each)
        return list(filter(None, clauses))

    def clause_of(self, mention: Mention) -> list[Mention]:
        return next((each for each in self.clauses if mention.end <= each[-1].end), [])

    def constant(self, mention: Mention) -> str | None:
        """The "true", "false" or "null" that a word stands for, as "off" does in "it is off"."""
        if mention.kind != "name":
            return None
        word = mention.text.lower()
        is_state = mention.before in ("is", "are") and (
            mention.after in ("by", "unless") or not mention.after[:1].isalnum()
        )
        return literals.CONSTANTS.get(word) or (english.SWITCHES.get(word) if is_state else None)

    def giving(self, value: str) -> list[Mention]:
        """The mentions of a literal's value, in any spelling."""
        if (text := literals.unquote(value)) is not None:
            return self._giving_text(text)
        if literals.number(value) is not None:
            return [each for each in self.numbers if self.scale(each, value) is not None]
        if value.lower() in literals.CONSTANTS:
            return [m for m in self.names if self.constant(m) == literals.meaning(value)]
        return [each for each in self.names if each.is_code and each.text == value]

    def spelling_out(self, name: str) -> list[Mention]:
        """Where a proper name of several parts is written as prose: "SHA-1" for `sha1`."""
        parts = [re.escape(word.removesuffix("s")) for word in split_words(name)]
        if len(parts) < 2 or not (name[0].isupper() or name[-1].isdigit()):
            return []
        found = re.finditer(rf"\b{'s?[ -]?'.join(parts)}s?\b", self.text, re.IGNORECASE)
        return [Mention("name", match[0], *match.span()) for match in found]

    def amount(self, mention: Mention) -> Decimal | None:
        if mention.kind == "number":
            return literals.number(mention.text.replace(",", ""))
        spelled_out = english.NUMBERS.get(mention.text.lower()) if mention.kind == "name" else None
        return None if spelled_out is None or mention.is_code else Decimal(spelled_out)

    def scale(self, mention: Mention, value: str) -> Decimal | None:
        """What turns the mention into the value: 1, or 1000 from "5 seconds" to 5000."""
        amount, target = self.amount(mention), literals.number(value)
        if amount is None or target is None:
            return None
        scales = (Decimal(1), *UNITS.get(mention.after, ()))
        return next((scale for scale in scales if amount * scale == target), None)

    def _giving_text(self, text: str) -> list[Mention]:
        if found := [each for each in self.mentions if each.kind == "string" and each.text == text]:
            return found
        if not text.strip() or text not in self.text:
            return []
        words = {(each.start, each.end): each for each in self.names}
        for match in re.finditer(rf"(?<![\w/-]){re.escape(text)}(?![\w/]|[-.]\w)", self.text):
            start, end = match.span()
            is_ticked = self.text[start - 1 : start] == "`" == self.text[end : end + 1]
            if text[0].isalnum() and self.text[start - 1 : start] == ".":
                continue
            if is_ticked or any(character.isalnum() for character in text):
                is_code = is_ticked or not text.replace(" ", "").isalpha()
                string = Mention("string", text, start, end, is_ticked, is_code)
                found.append(words.get((start, end), string))
        return found
