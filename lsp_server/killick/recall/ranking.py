"""How much each memory bears on a query, and whether that is enough to speak.

Raw BM25 grows with the store, so no one threshold on it holds at every size. Here a word's rarity
is scaled to at most 1, which makes a score roughly the number of telling words in common.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Mapping
from typing import TypeVar

from killick.recall.database import IndexDatabase
from killick.recall.keys import keys_in
from killick.recall.terms import terms
from killick.recall.vocabulary import (
    CHATTER,
    FOREIGN_FUNCTION_WORDS,
    is_english,
    is_everyday,
    is_routine,
    synonyms,
)

_LONGEST_QUERY = 4_000
_MOST_TERMS = 60
_SHORTEST_PREFIX = 4
# What a word is worth when anybody might use it, and when it is only like one of the query's.
# One that any task might use counts only in a query that has no other.
_EVERYDAY, _KINDRED, _ROUTINE = 0.6, 0.5, 0.35
# A memory must share this many words with the query, or this share of all that the query says.
_ENOUGH, _ENOUGH_SHARE = 1.03, 0.3
# The cosine that is enough, and what one word in common adds to a cosine.
_ALIKE, _WORD_WORTH = 0.31, 0.05
# A store ten times the size has more chance matches, so those bars grow by these factors.
_WORDS_PER_TENFOLD, _ALIKE_PER_TENFOLD = 1.15, 1.26
# Once one memory is enough to speak, the others need only this much of that.
_RUNNER_UP = 0.7
_NEAR_THE_BEST, _MOST_UNASKED = 0.85, 3
EXACT = 1_000
# A word in more memories than this is dear to weigh in all, and BM25 gives none more than that.
_COMMON, _HEAVIEST = 300, 2.2
_Key = TypeVar("_Key")


def rank(index: IndexDatabase, query: str, likeness: Mapping[int, float]) -> dict[int, float]:
    """Scores by row. `likeness` has the query's cosine with each memory that is embedded."""
    query, tenfolds = query[:_LONGEST_QUERY], math.log10(max(index.size(), 10) / 100)
    words, whole = _words_of(index, query)
    enough = min(_ENOUGH, _ENOUGH_SHARE * whole) * _WORDS_PER_TENFOLD**tenfolds
    shared = _shared(words, least=0 if likeness else enough * _RUNNER_UP)
    scores = shared if max(shared.values(), default=0) >= enough else {}
    scores = {row: each for row, each in scores.items() if each >= enough * _RUNNER_UP}
    if likeness and words:
        alike = _ALIKE * _ALIKE_PER_TENFOLD ** max(tenfolds, 0)
        cosines = {**dict.fromkeys(scores, alike), **likeness}
        fused = ((row, each + _WORD_WORTH * shared.get(row, 0)) for row, each in cosines.items())
        # Twice the words that would do are enough, whatever the model makes of them.
        scores = {r: each for r, each in fused if each >= alike or scores.get(r, 0) >= 2 * enough}
    for alternatives in keys_in(query):
        for row in next(filter(None, map(index.with_key, alternatives)), ()):
            scores[row] = scores.get(row, 0) + EXACT
    return scores


def near_the_best(scores: dict[_Key, float]) -> dict[_Key, float]:
    """For a reader who has not asked: the exact matches, and of the others only the best."""
    best = heapq.nlargest(_MOST_UNASKED, (each for each in scores.values() if each < EXACT))
    least = max(best[0] * _NEAR_THE_BEST, best[-1]) if best else 0
    return {key: each for key, each in scores.items() if each >= least}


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


def _words_of(index: IndexDatabase, query: str) -> tuple[list[_Word], float]:
    """Those that count, and how much the whole query says."""
    empty = frozenset() if is_english(query) else FOREIGN_FUNCTION_WORDS
    all_words = [word for word in dict.fromkeys(terms(query)) if word not in empty]
    telling = [word for word in all_words if word not in CHATTER]
    # Somebody who searches for just "error" or "version" means that word.
    is_keywords = len(query.split()) <= 2 and telling == all_words
    if is_chatter(query) and not is_keywords:
        return [], 0
    counted = telling if is_keywords else [w for w in telling if not is_routine(w)] or telling
    words = [_Word(index, w, 1 if is_keywords else _worth(w)) for w in counted[:_MOST_TERMS]]
    return words, sum(word.says for word in words) + len(telling) - len(counted)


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
