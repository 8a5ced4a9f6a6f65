"""How much each memory bears on a query, and whether that is enough to speak.

Raw BM25 grows with the store, so no one threshold on it holds at every size. Here a word's rarity
is scaled to at most 1, which makes a score roughly the number of telling words in common.
"""

import math
from collections import defaultdict
from collections.abc import Mapping

from killick.recall.index import Index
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
# The cosine that is enough, and what one word in common adds to a cosine.
_ALIKE, _WORD_WORTH = 0.3, 0.05


def rank(index: Index, query: str, likeness: Mapping[int, float]) -> dict[int, float]:
    """Scores by row. `likeness` has each memory's cosine with the query, or nothing."""
    query, size = query[:_LONGEST_QUERY], index.size()
    shared, whole = _shared_words(index, query, size)
    strictness = _PER_TENFOLD ** math.log10(max(size, 10) / 100)
    enough = min(_ENOUGH, _ENOUGH_SHARE * whole) * strictness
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


def _shared_words(index: Index, query: str, size: int) -> tuple[dict[int, float], float]:
    """What each memory shares with the query, and how much the query says."""
    shared: dict[int, float] = defaultdict(float)
    whole = 0.0
    words = list(dict.fromkeys(terms(query)))
    telling = [word for word in words if word not in CHATTER][:_MOST_TERMS]
    # Somebody who searches for just "error" or "version" means that word.
    is_keywords = len(query.split()) <= 2 and telling == words
    for term in telling if is_keywords or not is_chatter(query) else ():
        worth = 1 if is_keywords else _worth(term)
        is_faint = worth == _ROUTINE
        found = _weights(index, term, size)
        rarity = max(found.values(), default=1)
        kin = [] if is_faint else [_weights(index, each, size) for each in synonyms(term)]
        if not found and not is_faint and len(term) >= _SHORTEST_PREFIX:
            kin.append(_weights(index, term, size, is_prefix=True))
        for row in {*found, *(row for each in kin for row in each)}:
            weight = found.get(row) or _KINDRED * max(each.get(row, 0) for each in kin)
            shared[row] += weight * worth
        whole += 1 if worth < 1 else min(rarity, 1)
    return shared, whole


def _worth(term: str) -> float:
    return _ROUTINE if is_routine(term) else _EVERYDAY if is_everyday(term) else 1


def _weights(index: Index, term: str, size: int, is_prefix: bool = False) -> dict[int, float]:
    found = index.with_term(term, is_prefix)
    rarity = math.log(1 + size / len(found)) / math.log(1 + size) if found else 0
    # Repeating a word makes a memory a better match, but does not make two words of it.
    return {row: rarity * weight**0.5 for row, weight in found.items()}
