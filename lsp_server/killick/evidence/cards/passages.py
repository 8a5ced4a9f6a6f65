"""A card's code cut into short passages, each scored by how near it is to the claim."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from killick.code.names import last_part
from killick.evidence.cards.card import Row, Section
from killick.evidence.claims import english
from killick.evidence.claims.claim import Claim

_LONGEST_CHANGE, _LONGEST_QUOTE = 8, 3
_MOST_HEADS = 3
_CLOSE_BEARING = 1.5
_EXACT = "="
"""Marks a name or a value that is to be found as it is written."""


class Passage(NamedTuple):
    section: int
    rows: frozenset[int]
    """With the context that it takes to read them."""
    is_change: bool
    score: float


def passages_of(claim: Claim, sections: Sequence[Section]) -> list[Passage]:
    """`sections` are in the order of their distance from the anchored code."""
    cuts = [(number, run) for number, each in enumerate(sections) for run in _runs(each)]
    texts = [[sections[number].rows[index].text for index in run] for number, run in cuts]
    said = _said(claim)
    shared = [said & _terms(each) for each in texts]
    # A word that most passages have tells none of them apart.
    counts = Counter(term for each in shared for term in each)
    weights = {t: (1 + t.startswith(_EXACT)) / math.sqrt(counts[t] or 1) for t in said}
    nearness = [sum(weights[term] for term in each) for each in shared]

    # What a telling or changed line names is telling too.
    named = defaultdict[tuple[int, str], float](float)
    for (number, run), lines, near in zip(cuts, texts, nearness, strict=True):
        section = sections[number]
        is_news = section.rows[run[0]].sign == "+" or section.fate == "new"
        weight = (near + is_news) * (1 if section.is_own else 0.5)
        for word in {word for line in lines for word in re.findall(r"\w+", line)}:
            named[number, word] = max(named[number, word], weight)

    def bearing(number: int, section: Section) -> float:
        leaf = last_part(section.name)
        by_name = sum(weights[term] for term in said & _terms([leaf]))
        by_use = max((named[n, leaf] for n in range(len(sections)) if n != number), default=0)
        return 2.0 if section.is_own else by_name + by_use / 2

    bearings = [bearing(number, each) for number, each in enumerate(sections)]
    found = []
    for (number, run), near in zip(cuts, nearness, strict=True):
        section = sections[number]
        is_change = section.rows[run[0]].is_change or section.fate == "present"
        score = _score(section, is_change, near, bearings[number], number)
        found.append(Passage(number, _with_context(section.rows, run), is_change, score))
    return found


def _score(section: Section, is_change: bool, near: float, bearing: float, place: int) -> float:
    """Zero for what is not worth a reader's time."""
    if is_change:
        is_mere_removal = section.fate == "gone" and not section.successor
        return (near + bearing + 1 / (1 + place / 4)) * (0.4 if is_mere_removal else 1)
    if section.is_own:
        return 0.7 * near + 0.3
    if section.fate == "unchanged":
        return 0.25 * (near + bearing) * (bearing >= _CLOSE_BEARING)
    return 0.5 * (near + bearing) * (near > 0 or section.fate == "new") * (bearing > 0)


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
    beside = (run[0] - 1, run[-1] + 1) if rows[run[0]].is_change else ()
    heads: list[int] = []
    depth = min(_indentation(rows[index]) for index in run)
    for index in range(run[0] - 1, -1, -1):
        is_head = _indentation(rows[index]) < depth and re.search(r"\w", rows[index].text)
        if is_head and rows[index].sign != "-" and len(heads) < _MOST_HEADS:
            heads.append(index)
            depth = _indentation(rows[index])
    unchanged = (n for n in beside if 0 <= n < len(rows) and not rows[n].is_change)
    return frozenset([*run, *heads, *unchanged])


def _said(claim: Claim) -> set[str]:
    exact = (m for m in claim.mentions if m.is_code or m.kind in ("number", "string"))
    words = {_EXACT + word for each in exact for word in re.findall(r"\w+", each.text)}
    return english.telling_stems([claim.text]) | words


def _terms(lines: Iterable[str]) -> set[str]:
    words = {word for line in lines for word in re.findall(r"\w+", line)}
    return english.telling_stems(words) | {_EXACT + word for word in words}


def _indentation(row: Row) -> int:
    return len(row.text) - len(row.text.lstrip())
