"""Pinning an absence: a claim that says "never sleeps" breaks when a call of `sleep` turns up."""

from collections.abc import Iterable, Iterator
from itertools import filterfalse, groupby

from killick.code.names import split_words
from killick.evidence.claims import english, usage
from killick.evidence.claims.claim import Claim
from killick.evidence.pins.holdings import Held, Holdings

_MOST_WORDS = 8


def denied_words(claim: Claim) -> Iterator[str]:
    """The words around each negation, up to the nearest preposition."""
    for clause in filterfalse(usage.is_condition, claim.clauses):
        for _, group in groupby(clause, lambda each: each.text.lower() in english.PREPOSITIONS):
            phrase = [each for each in group if each.kind == "name"]
            # "With no arguments" says when something happens, and denies nothing.
            if phrase and phrase[0].before == "with":
                continue
            if not english.NEGATIONS.isdisjoint(usage.plain_words(phrase)):
                names = (each for each in phrase if each.text.lower() not in english.NEGATIONS)
                words = (word for name in names for word in split_words(name.text))
                yield from (word for word in words if english.telling_stems([word]))


def absent_words(claim: Claim, holdings: Holdings) -> list[str]:
    """The denied words of which the declaration has no trace."""
    if not (denied := dict.fromkeys(denied_words(claim))):
        return []
    symbol = holdings.symbol
    present = english.telling_stems([*symbol.words, *symbol.parts, symbol.path])
    return [word for word in denied if english.stem(word) not in present][:_MOST_WORDS]


def arrival(words: Iterable[str], holdings: Holdings) -> tuple[str, Held] | None:
    """A denied word that the code now uses, and where. Its use in a message does not count."""
    denied = {english.stem(word): word for word in words}
    for held in holdings.in_focus(holdings.own):
        text = held.fact.value or held.fact.name
        if " " not in text and (shared := denied.keys() & english.telling_stems([text])):
            return denied[min(shared)], held
    return None
