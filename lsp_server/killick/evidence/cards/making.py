"""Making cards: the passages that tell most about a claim, for as long as there is room."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from killick.base.tokens import tokens
from killick.code.view import View
from killick.evidence.cards.card import Card, Row, Section, names_of
from killick.evidence.cards.passages import Passage, passages_of
from killick.evidence.cards.sections import Sections
from killick.evidence.claims.claim import Claim
from killick.evidence.history.earlier_text import History
from killick.evidence.verdicts import Change, Verdict

BUDGET = 1000
"""Tokens for one card."""
# Unchanged code may take as many tokens as the changes do, within these bounds. Most of them are
# kept for the anchored code.
_LEAST_PRESENT, _MOST_PRESENT, _OWN_SHARE = 180, 0.35, 0.8
_CONTEXT = 2
# What the wording adds, in tokens: to the card, to a declaration's name, and to a hunk.
_FRAME, _HEADING, _HUNK = 90, 10, 5

Seen = dict[tuple[str, Row], str]
"""The lines that a reader has had, by file, each with the memory on whose card it was."""


def cards_for(
    view: View,
    history: History,
    verdicts: Iterable[Verdict],
    budget: int | None = BUDGET,
    unsaved: View | None = None,
) -> Iterator[Verdict]:
    """Each with its `card`. Those in doubt for the same change come together, and share it.

    `unsaved` is the view for a verdict that an editor's unsaved text decided.
    """
    seen: Seen = {}
    for each in by_change(verdicts):
        yield with_card(unsaved if unsaved and each.unsaved else view, history, each, budget, seen)


def in_order_of_settling(verdicts: Iterable[Verdict]) -> list[Verdict]:
    """Those that rest on other memories come last, since settling those may settle them."""
    return by_change(sorted(verdicts, key=lambda each: bool(each.memory.supports)))


def by_change(verdicts: Iterable[Verdict]) -> list[Verdict]:
    groups: dict[object, list[Verdict]] = {}
    for each in verdicts:
        first = each.changes[0] if each.changes else None
        groups.setdefault((first.path, first.symbol) if first else each.id, []).append(each)
    return [each for group in groups.values() for each in group]


def with_card(
    view: View,
    history: History,
    verdict: Verdict,
    budget: int | None = BUDGET,
    seen: Seen | None = None,
) -> Verdict:
    """Also gives each change its whole diff, and puts the likeliest cause first.

    With no `budget`, no change is left out. What is in `seen` is not repeated.
    """
    code, seen = Sections(view, history, verdict), {} if seen is None else seen
    # A card that is shown again is shown whole.
    for key in [key for key, holder in seen.items() if holder == verdict.id]:
        del seen[key]
    changes = _distinct([(each, code.of_change(each)) for each in verdict.changes])
    sections = [section for _, section in changes]
    sections += code.present(sections)
    passages = passages_of(Claim(verdict.claim), sections)
    if verdict.state == "stale" and changes:  # The first change holds the pin that was lost.
        passages = [
            p._replace(score=p.score + 10 * (p.is_change and not p.section)) for p in passages
        ]
    fitted = _Fitting(sections, seen).fit(verdict, passages, budget)
    for section in fitted:
        for index in section.shown:
            seen.setdefault((section.path, section.rows[index]), verdict.id)

    def rank(number: int) -> tuple[bool, bool, float]:
        is_changed = number < len(changes)
        scores = (p.score for p in passages if p.section == number and p.is_change == is_changed)
        return not is_changed, not (is_changed or sections[number].is_own), -max(scores, default=0)

    order = sorted(range(len(sections)), key=rank)
    kept = tuple(
        fitted[n]
        for n in order
        if n < len(changes) or fitted[n].shown or (fitted[n].shared and fitted[n].is_own)
    )
    ranked = tuple(_with_diff(*changes[n]) for n in order if n < len(changes))
    return replace(
        verdict,
        changes=ranked,
        card=Card(
            kept, any(map(code.is_own, verdict.changes)), code.way_to(ranked[0]) if ranked else ()
        ),
    )


class _Fitting:
    def __init__(self, sections: Sequence[Section], seen: Seen) -> None:
        self._sections, self._seen = sections, seen
        self._shown: list[set[int]] = [set() for _ in sections]
        self._room = 0.0

    def fit(
        self, verdict: Verdict, passages: Sequence[Passage], budget: int | None
    ) -> list[Section]:
        """A change that is not shown is still named, so the names are paid for first."""
        names = tokens(", ".join(names_of([each for each in self._sections if each.changed_rows])))
        self._room = (
            (budget or math.inf) - _FRAME - tokens(f"{verdict.claim} {verdict.reason}") - names
        )
        # A short passage is preferred, but not in proportion: the deciding one may be long.
        worthwhile = (each for each in passages if each.score and not self._was_seen(each))
        best = sorted(worthwhile, key=lambda p: -p.score / math.sqrt(40 + self._cost(p)))
        changes = [each for each in best if each.is_change]
        own = [p for p in best if not p.is_change and self._sections[p.section].is_own]
        size = sum(map(self._cost, changes))
        for_present = min(max(_LEAST_PRESENT, size), (budget or BUDGET) * _MOST_PRESENT)
        self._take(changes[:1], 0)
        for_present -= self._take(own, for_present * _OWN_SHARE)
        self._take(best, for_present)
        return list(map(self._finished, self._sections, self._shown))

    def _take(self, passages: Iterable[Passage], for_present: float) -> float:
        """Returns what the unchanged lines among them took."""
        taken = 0
        for each in passages:
            cost, is_first = self._cost(each), each.is_change and not any(self._shown)
            if is_first or (cost <= self._room and (each.is_change or taken + cost <= for_present)):
                self._shown[each.section] |= self._bridged(each)
                self._room -= cost
                taken += cost * (not each.is_change)
        return taken

    def _bridged(self, passage: Passage) -> set[int]:
        """The rows that it adds. A gap of one line takes no less room than that line."""
        rows = passage.rows | self._shown[passage.section]
        gaps = (index + 1 for index in rows if index + 2 in rows)
        return {*rows, *gaps} - self._shown[passage.section]

    def _cost(self, passage: Passage) -> int:
        section, shown = self._sections[passage.section], self._shown[passage.section]
        added = self._bridged(passage)
        heading = 0 if shown else _HEADING + tokens(section.path + section.name + section.successor)
        hunks = _count_runs(shown | added) - _count_runs(shown)
        return heading + hunks * _HUNK + tokens("".join(f"  | {section.rows[n]}\n" for n in added))

    def _was_seen(self, passage: Passage) -> bool:
        section = self._sections[passage.section]
        rows = [section.rows[index] for index in passage.rows]
        telling = [row for row in rows if row.is_change and passage.is_change] or rows
        return bool(section.shared) or all((section.path, row) in self._seen for row in telling)

    def _finished(self, section: Section, shown: set[int]) -> Section:
        if section.shared:
            return section
        others = (n for n, row in enumerate(section.rows) if (section.path, row) in self._seen)
        shared = frozenset(others) - shown
        holders = dict.fromkeys(self._seen[section.path, section.rows[n]] for n in sorted(shared))
        return replace(
            section, shown=frozenset(shown), shared=shared, shared_with=", ".join(holders)
        )


def _count_runs(indexes: set[int]) -> int:
    return sum(index - 1 not in indexes for index in indexes)


def _distinct(changes: Iterable[tuple[Change, Section]]) -> list[tuple[Change, Section]]:
    """A field that a constructor sets changes with that constructor, and one diff will do.

    A change that lies within another, as a nested function's does, is named and not shown again.
    """
    kept: list[tuple[Change, Section]] = []
    for change, section in changes:
        lines = _changed_lines(section)
        outer = next((each for _, each in kept if lines and lines <= _changed_lines(each)), None)
        if outer is None:
            kept.append((change, section))
        elif _diff_text(outer) != _diff_text(section):
            within = frozenset(section.changed_rows)
            kept.append((change, replace(section, shared=within, shared_with=outer.name)))
    return kept


def _changed_lines(section: Section) -> set[tuple[str, str, int]]:
    rows = (row for row in section.rows if row.is_change)
    return {(section.path, row.sign, row.old if row.sign == "-" else row.new) for row in rows}


def _diff_text(section: Section) -> list[str]:
    return [str(row) for row in section.rows if row.is_change]


def _with_diff(change: Change, section: Section) -> Change:
    every, changed = range(len(section.rows)), section.changed_rows
    near = {n for index in changed for n in every[max(index - _CONTEXT, 0) : index + _CONTEXT + 1]}
    is_complete = bool(section.rows) and section.fate != "present"
    return replace(change, diff=section.unified(near or every), is_complete=is_complete)
