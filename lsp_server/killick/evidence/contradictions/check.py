"""The code that a claim is held against, and what every check of it shares."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from killick.code.source import Symbol
from killick.code.view import View
from killick.evidence.claims import english, usage
from killick.evidence.claims.claim import UNITS, Claim
from killick.evidence.claims.english import words
from killick.evidence.claims.mentions import Mention
from killick.evidence.pins.holdings import Held, Holdings
from killick.evidence.verdicts import Place

MOST_NAMED = 3
MEASURES = frozenset((*UNITS, "times", "bytes"))
ARTICLES = words("a an the")


class Contradiction(NamedTuple):
    message: str
    places: tuple[Place, ...]
    """The code that says otherwise."""


class Code:
    """Some declarations and their reach, taken together."""

    def __init__(self, view: View, symbols: Sequence[Symbol]) -> None:
        self.view, self.symbols = view, symbols
        self._holdings = [Holdings(view, symbol) for symbol in symbols]

    @cached_property
    def near(self) -> list[Held]:
        return [held for each in self._holdings for held in each.near()]

    @cached_property
    def facts(self) -> list[Held]:
        return [*self.near, *(held for each in self._holdings for held in each.beyond())]

    @cached_property
    def reach(self) -> list[Symbol]:
        return [*self.symbols, *(s for each in self._holdings for _, s in each.dependencies)]

    @cached_property
    def is_known_whole(self) -> bool:
        """Whether the reach is complete, so that the absence of something is meaningful."""
        is_cut = any(each.walk.is_cut for each in self._holdings)
        return not (is_cut or any(symbol.has_errors for symbol in self.symbols))

    def has_word(self, word: str) -> bool:
        """In code, in a comment, or behind the alias of an import."""
        aliases = (
            each.local
            for source in {symbol.source for symbol in self.reach}
            for each in source.imports
            if word in re.split(r"\W", f"{each.module} {each.name}")
        )
        spellings = {word, *filter(None, aliases)}
        return any(symbol.holds(each.encode()) for symbol in self.reach for each in spellings)

    def is_named_by(self, mention: Mention) -> bool:
        return mention.kind == "name" and any(mention.leaf in s.parts for s in self.symbols)

    def is_subject_of(self, claim: Claim, mention: Mention) -> bool:
        """Whether the clause is about this code, rather than its callers or another system."""
        clause = claim.clause_of(mention)
        lead = [each for each in clause if each.end <= mention.start and each.kind == "name"]
        opening = [m for m in lead if m.text.lower() not in english.FUNCTION_WORDS - {"it"}][:1]
        if any(self.is_named_by(m) or m.text.lower() == "it" for m in opening):
            return True
        if any(m.is_code or usage.is_proper(m) for m in lead if not self.is_named_by(m)):
            return False
        if clause[0].text.lower() == "and" and lead[1:] and lead[1].text.endswith("s"):
            earlier = claim.clauses[claim.clauses.index(clause) - 1]
            return earlier[0].start < clause[0].start and self.is_subject_of(claim, earlier[-1])
        if clause is not claim.clauses[0] or any(map(self.is_named_by, claim.names)):
            return False
        if len(lead) == 1 and lead[0].text.endswith("s"):  # "Raises `Gone`" has no subject.
            return True
        # "Files are hashed with `hashlib.sha256`" is about the code that uses `hashlib`.
        if len(mention.parts) > 1 and self.has_word(f"{mention.parts[0]}."):
            return True
        is_a_constant = all(each.kind in ("constant", "field", "key") for each in self.symbols)
        if is_a_constant and mention.after in MEASURES:
            return True
        # "Request ids ..." is about `request_id`.
        texts = (text for symbol in self.symbols for text in (*symbol.parts, *symbol.parameters))
        subject = english.telling_stems(each.text for each in (clause if is_a_constant else lead))
        return not subject.isdisjoint(english.telling_stems(texts))


class Check:
    def __init__(self, claim: Claim, code: Code) -> None:
        self._claim, self._code = claim, code

    def _is_stated(self, mention: Mention) -> bool:
        return usage.is_stated_flatly(self._claim, mention)

    def _lead(self, mention: Mention) -> list[str]:
        return [word for word in usage.words_before(self._claim, mention) if word not in ARTICLES]
