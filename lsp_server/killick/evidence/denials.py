"""Pinning an absence: a claim that says "no Unix sockets" breaks when `AF_UNIX` turns up."""

import re
from collections.abc import Iterable, Iterator

from killick.code.names import split_words
from killick.code.source import Symbol
from killick.evidence import english
from killick.evidence.claims import Claim
from killick.evidence.holdings import Held, Holdings

_CLAUSE_END = re.compile(r"[,;:]|\.\s|\s[-\N{EM DASH}]\s|\b(?:so|because|but|which)\b")
# "Never more than 30" sets a bound, and "if you don't" a condition. Neither denies anything.
_NO_DENIAL = english.words("more less than over above below if unless when")
_MOST_WORDS = 8


def denied_words(claim: Claim, symbol: Symbol) -> list[str]:
    """The words of the claim's negative clauses of which the declaration has no trace."""
    present = _stems([*symbol.words, *symbol.parts, symbol.path])
    found = {word: None for word in _negated(claim) if _stem(word) not in present}
    return list(found)[:_MOST_WORDS]


def arrival(words: Iterable[str], holdings: Holdings) -> tuple[str, Held] | None:
    """A denied word that the code now uses, and where. A message that has it is only talk."""
    denied = {_stem(word): word for word in words}
    for held in holdings.own:
        text = held.fact.value or held.fact.name
        if " " not in text and (shared := denied.keys() & _stems([text])):
            return denied[min(shared)], held
    return None


def _negated(claim: Claim) -> Iterator[str]:
    for clause in _CLAUSE_END.split(claim.text):
        said = set(re.findall(r"[\w']+", clause.lower()))
        if said & english.DENIALS and not said & _NO_DENIAL:
            words = split_words(re.sub(r"\w+n't\b|'\w+", " ", clause))
            dull = english.FUNCTION_WORDS | english.DENIALS | english.ALL_PURPOSE_WORDS
            yield from (
                w for w in words if len(w) > 1 and not w.isdigit() and dull.isdisjoint((w, w[:-1]))
            )


def _stems(texts: Iterable[str]) -> set[str]:
    return {_stem(word) for text in texts for word in split_words(text)}


def _stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(?:ies|ing|ed|es|s|e|y)$", "", word)
