"""How much each memory bears on a query, and whether that is enough to speak.

Raw BM25 grows with the store, so no one threshold on it holds at every size. Here a word's rarity
is scaled to at most 1, which makes a score roughly the number of telling words in common.
"""

import math
from collections import defaultdict
from collections.abc import Mapping

from killick.recall.database import IndexDatabase
from killick.recall.keys import keys_in
from killick.recall.terms import terms
from killick.recall.vocabulary import CHATTER, is_everyday, is_routine, synonyms

_LONGEST_QUERY = 4_000
_MOST_TERMS = 60
_SHORTEST_PREFIX = 4
# What a word is worth when any task might use it, when anybody might, and when it is only like
# one of the query's.
_ROUTINE, _EVERYDAY, _KINDRED = 0.3, 0.6, 0.5
# A memory must share this many words with the query, or this share of all that the query says.
_ENOUGH, _ENOUGH_SHARE = 1.1, 0.28
# A store ten times the size has more chance matches, so both grow by this factor.
_PER_TENFOLD = 1.3
# Once one memory is enough to speak, the others need only this much of that.
_RUNNER_UP = 0.7
_EXACT = 1_000
# A word in more memories than this is dear to weigh in all, and BM25 gives none more than that.
_COMMON, _HEAVIEST = 300, 2.2
# The cosine that is enough, and what one word in common adds to a cosine.
_ALIKE, _WORD_WORTH = 0.3, 0.05


def rank(index: IndexDatabase, query: str, likeness: Mapping[int, float]) -> dict[int, float]:
    """Scores by row. `likeness` has each memory's cosine with the query, or nothing."""
    query = query[:_LONGEST_QUERY]
    words = _words_of(index, query)
    whole = sum(word.says for word in words)
    strictness = _PER_TENFOLD ** math.log10(max(index.size(), 10) / 100)
    enough = min(_ENOUGH, _ENOUGH_SHARE * whole) * strictness
    shared = _shared(words, least=0 if likeness else enough * _RUNNER_UP)
    scores = shared if max(shared.values(), default=0) >= enough else {}
    scores = {row: each for row, each in scores.items() if each >= enough * _RUNNER_UP}
    if likeness and whole:
        fused = {
            row: likeness.get(row, 0) + _WORD_WORTH * shared.get(row, 0)
            for row in {*likeness, *scores}
        }
        scores = {
            row: each
            for row, each in fused.items()
            if each >= _ALIKE * strictness**0.5 or row in scores
        }
    for alternatives in keys_in(query):
        for row in next(filter(None, map(index.with_key, alternatives)), ()):
            scores[row] = scores.get(row, 0) + _EXACT
    return scores


def is_chatter(prompt: str) -> bool:
    """Whether a prompt only steers the conversation, as "thanks, now commit it" does."""
    words = terms(prompt[:_LONGEST_QUERY])
    telling = [word for word in words if word not in CHATTER]
    if any(_worth(word) == 1 for word in telling):
        return False
    return len(telling) < 2 or telling != words


class _Word:
    """One of a query's words, and those that are like it."""

    def __init__(self, index: IndexDatabase, term: str, worth: float) -> None:
        self._index, self._term, self._worth = index, term, worth
        count, is_faint = index.count(term), worth == _ROUTINE
        kin = [] if is_faint else synonyms(term)
        kin += [f"{term}*"] * (not count and not is_faint and len(term) >= _SHORTEST_PREFIX)
        self._counts = {each: index.count(each) for each in kin} | {term: count}
        self.is_common = count > _COMMON
        self._own = None if self.is_common else self._weights(term, None)

    @property
    def says(self) -> float:
        """Its part in all that the query says."""
        if self._worth < 1:
            return 1
        weights = [self._heaviest(self._term)] if self._own is None else self._own.values()
        return min(max(weights, default=1), 1)

    @property
    def most(self) -> float:
        """No memory gets more from it."""
        shares = {each: 1 if each == self._term else _KINDRED for each in self._counts}
        return self._worth * max(share * self._heaviest(each) for each, share in shares.items())

    def scores(self, among: list[int] | None) -> dict[int, float]:
        kindred: dict[int, float] = {}
        for each in self._counts.keys() - {self._term}:
            for row, weight in self._weights(each, among).items():
                kindred[row] = max(kindred.get(row, 0), _KINDRED * weight)
        own = self._weights(self._term, among) if self._own is None else self._own
        return {row: weight * self._worth for row, weight in (kindred | own).items()}

    def _weights(self, term: str, among: list[int] | None) -> dict[int, float]:
        count, rarity = self._counts[term], self._rarity(term)
        found = self._index.with_term(term, count, among) if count and among != [] else {}
        # Repeating a word makes a memory a better match, but does not make two words of it.
        return {row: rarity * weight**0.5 for row, weight in found.items()}

    def _heaviest(self, term: str) -> float:
        return self._rarity(term) * math.sqrt(_HEAVIEST)

    def _rarity(self, term: str) -> float:
        count, size = self._counts[term], self._index.size()
        return math.log(1 + size / count) / math.log(1 + size) if count else 0


def _words_of(index: IndexDatabase, query: str) -> list[_Word]:
    words = list(dict.fromkeys(terms(query)))
    telling = [word for word in words if word not in CHATTER][:_MOST_TERMS]
    # Somebody who searches for just "error" or "version" means that word.
    is_keywords = len(query.split()) <= 2 and telling == words
    if is_chatter(query) and not is_keywords:
        return []
    return [_Word(index, term, 1 if is_keywords else _worth(term)) for term in telling]


def _shared(words: list[_Word], least: float) -> dict[int, float]:
    """What each memory shares with the query. It is exact for those that reach `least`.

    Common words go last. Once the rest of them could not lift a new memory that far, they are
    weighed only in the memories that they still could.
    """
    shared: dict[int, float] = defaultdict(float)
    left = sum(word.most for word in words)
    for word in sorted(words, key=lambda word: (word.is_common, -word.most)):
        is_late = word.is_common and left < least
        hopeful = [row for row, it in shared.items() if it + left >= least] if is_late else None
        for row, score in word.scores(hopeful).items():
            shared[row] += score
        left -= word.most
    return shared


def _worth(term: str) -> float:
    return _ROUTINE if is_routine(term) else _EVERYDAY if is_everyday(term) else 1
