"""A card's code cut into short passages, each scored by how near it is to the claim."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from killick.code.names import last_part
from killick.evidence.cards.card import Row, Section
from killick.evidence.claims import english
from killick.evidence.claims.claim import Claim

_LONGEST_CHANGE, _LONGEST_QUOTE = 8, 3
_MOST_HEADS, _MOST_HOPS = 3, 3
_SHORT = 15
"""Lines of anchored code that are shown whatever they say."""
_CLOSE_BEARING = 1.2
_OPENING = re.compile(r"(?!\s*[)\]>])\W*\w")
"""A line that says something, and does not just end a list of parameters."""
_EXACT = "="
"""Marks a name or a value that is to be found as it is written."""


class Passage(NamedTuple):
    section: int
    rows: frozenset[int]
    """With the context that it takes to read them."""
    is_change: bool
    score: float
    """Zero for what is not worth a reader's time."""


class _Cut(NamedTuple):
    section: int
    rows: list[int]
    words: set[str]


def passages_of(claim: Claim, sections: Sequence[Section]) -> list[Passage]:
    """The changes among `sections` are in the order of their distance from the anchored code."""
    cuts = [
        _Cut(number, run, _words(section.rows[index].text for index in run))
        for number, section in enumerate(sections)
        for run in _runs(section)
    ]
    nearness = _Nearness(claim, [each.words for each in cuts])
    near = [nearness.of(each.words) for each in cuts]
    bearings = _bearings(sections, cuts, near, nearness)
    found = []
    for (number, run, _), own_score in zip(cuts, near, strict=True):
        section = sections[number]
        rows = [section.rows[index] for index in run]
        is_change = rows[0].is_change or section.fate == "present"
        if is_change:
            # What the code says now tells more than what it said.
            is_removal = len(rows) > _LONGEST_QUOTE and all(row.sign == "-" for row in rows)
            score = (1 + own_score) * (0.2 + bearings[number]) * (0.5 if is_removal else 1)
        else:
            score = _score_of_present(section, own_score, bearings[number])
        found.append(Passage(number, _with_context(section.rows, run), is_change, score))
    return found


class _Nearness:
    """How much some code has to do with a claim, by the words that they share."""

    def __init__(self, claim: Claim, passages: Iterable[set[str]]) -> None:
        exact = _words(
            m.text for m in claim.mentions if m.is_code or m.kind in ("number", "string")
        )
        self._said = english.telling_stems([claim.text]) | {_EXACT + word for word in exact}
        self._counts = Counter(term for words in passages for term in self._shared(words))

    def of(self, words: set[str]) -> float:
        """A word that most passages have tells none apart, and each further word adds less."""
        weights = (1 / math.sqrt(self._counts[term] or 1) for term in self._shared(words))
        return 2 * math.log1p(sum(weights))

    def _shared(self, words: set[str]) -> set[str]:
        return self._said & (english.telling_stems(words) | {_EXACT + word for word in words})


def _bearings(
    sections: Sequence[Section], cuts: Sequence[_Cut], near: Sequence[float], nearness: _Nearness
) -> list[float]:
    """How much each declaration matters: by its name, and by the lines that name it.

    It passes from the anchored code to what that uses, and most of it through a line that is near
    to the claim, or new.
    """
    leaves = [last_part(each.name) for each in sections]
    by_name = [nearness.of({leaf}) / 2 for leaf in leaves]
    by_use = [2.0 * each.is_own for each in sections]
    for _ in range(_MOST_HOPS):
        for (user, run, words), own_score in zip(cuts, near, strict=True):
            is_news = sections[user].rows[run[0]].is_change or sections[user].fate == "new"
            passed = by_use[user] * min(0.3 + 0.2 * own_score + 0.1 * is_news, 0.9)
            for number in (n for n, leaf in enumerate(leaves) if leaf in words):
                by_use[number] = max(by_use[number], passed)
    # The way to a change may lead through code that is not on the card.
    return [
        2.0 if each.is_own else by_name[n] + max(by_use[n], 0.5 * _is_changed(each) / (1 + n / 3))
        for n, each in enumerate(sections)
    ]


def _is_changed(section: Section) -> bool:
    return bool(section.changed_rows) or section.fate == "present"


def _score_of_present(section: Section, near: float, bearing: float) -> float:
    if section.is_own:
        return 0.5 + 2 * near if near or len(section.rows) <= _SHORT else 0
    if len(section.rows) == 1 and section.rows[0].text.endswith((":", "{")):
        return 0  # The head of a class.
    if section.fate == "new":
        return (0.5 + near) * bearing
    if _is_changed(section):
        return near * bearing / 2
    is_a_value = len(section.rows) <= _LONGEST_QUOTE
    is_telling = bearing >= _CLOSE_BEARING and (is_a_value or near > _CLOSE_BEARING)
    return (0.5 + near) * bearing / 3 if is_telling else 0


def _runs(section: Section) -> Iterator[list[int]]:
    for is_change, run in groupby(range(len(section.rows)), lambda n: section.rows[n].is_change):
        indexes = list(run)
        is_whole = is_change or section.fate in ("new", "present")
        size = _LONGEST_CHANGE if is_whole else _LONGEST_QUOTE
        parts = -(-len(indexes) // size)
        for part in range(parts):
            yield indexes[part * len(indexes) // parts : (part + 1) * len(indexes) // parts]


def _with_context(rows: Sequence[Row], run: Sequence[int]) -> frozenset[int]:
    """A line on either side of a change, and the heads of the blocks that it is in."""
    beside = [run[0] - 1, run[-1] + 1] if rows[run[0]].is_change else []
    # A condition says little without the first line that it guards.
    following = range(run[-1] + 1, min(run[-1] + 1 + _LONGEST_QUOTE, len(rows)))
    beside += [n for n in following if _indentation(rows[n]) > _indentation(rows[n - 1])][:1]
    heads: list[int] = []
    depth = min(_indentation(rows[index]) for index in run)
    for index in range(run[0] - 1, -1, -1):
        is_head = _indentation(rows[index]) < depth and _OPENING.match(rows[index].text)
        if is_head and rows[index].sign != "-" and len(heads) < _MOST_HEADS:
            heads.append(index)
            depth = _indentation(rows[index])
    unchanged = (n for n in beside if 0 <= n < len(rows) and not rows[n].is_change)
    return frozenset([*run, *heads, *(n for n in unchanged if _OPENING.match(rows[n].text))])


def _words(lines: Iterable[str]) -> set[str]:
    return {word for line in lines for word in re.findall(r"\w+", line)}


def _indentation(row: Row) -> int:
    return len(row.text) - len(row.text.lstrip())
