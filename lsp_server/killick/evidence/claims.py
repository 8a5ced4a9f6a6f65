"""The values that a claim gives, in whatever spelling or unit."""

import re
from decimal import Decimal
from functools import cached_property

from killick.code import literals
from killick.evidence import english
from killick.evidence.mentions import Mention, Wording

_SCALES = {
    "% percent": ("0.01",),
    "ms milliseconds": ("0.001",),
    "s sec second seconds": ("1000",),
    "min minute minutes": ("60", "60000"),
    "h hour hours": ("60", "3600", "3600000"),
    "day days": ("24", "86400", "86400000"),
    "k kb kib": ("1000", "1024"),
    "mb mib": ("1000000", "1048576"),
    "gb gib": ("1000000000", "1073741824"),
}
_UNITS = {
    unit: tuple(map(Decimal, scales)) for units, scales in _SCALES.items() for unit in units.split()
}
"""What code may have multiplied a claim's number by, given the word after it."""


class Claim(Wording):
    @cached_property
    def numbers(self) -> list[Mention]:
        return [each for each in self.mentions if self.amount(each) is not None]

    def giving(self, value: str) -> list[Mention]:
        """The mentions of a literal's value, in any spelling."""
        if (text := literals.unquote(value)) is not None:
            return self._giving_text(text)
        if literals.number(value) is not None:
            return [each for each in self.numbers if self.scale(each, value) is not None]
        if value.lower() in literals.CONSTANTS:
            return [m for m in self.names if literals.meaning(m.text) == literals.meaning(value)]
        return [each for each in self.names if each.is_code and each.text == value]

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
        scales = (Decimal(1), *_UNITS.get(mention.after, ()))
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
                found.append(
                    words.get((start, end))
                    or Mention("string", text, start, end, is_ticked, is_code)
                )
        return found
