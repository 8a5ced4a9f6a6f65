"""The code that a card may quote: what changed, what took the place of what went, and what is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby, takewhile

from killick.code.meaning.extents import bare, is_class, patterns_in
from killick.code.names import fold, last_part, path_of, split_address
from killick.code.resolving.names import symbol_at
from killick.code.resolving.uses import reading_at, uses_of
from killick.code.source import Source, Symbol
from killick.code.view import View
from killick.evidence import privacy
from killick.evidence.cards.alignment import as_it_is, diff, plain_diff
from killick.evidence.cards.card import Fate, Row, Section
from killick.evidence.cards.lines import Line, lines_at, lines_of, own_lines
from killick.evidence.claims.claim import Claim
from killick.evidence.history.earlier_text import History
from killick.evidence.reach.comparison import was_passed_over
from killick.evidence.reach.fingerprints import DECLARATION, IMPORT, leaf_of
from killick.evidence.verdicts import Change, Evidence, Verdict
from killick.memory.record import AnchorSeal

_LEAST_LIKENESS = 0.5
_MOST_NEWCOMERS = 20
_LINES_AROUND_A_MATCH = 2


class Sections:
    def __init__(self, view: View, history: History, verdict: Verdict) -> None:
        self._view, self._history, self._verdict = view, history, verdict
        self._claim = Claim(verdict.claim)
        self._anchored = [each for each in verdict.anchors if each.path]

    def of_change(self, change: Change) -> Section:
        view, line = self._view, change.place.span.start.line + 1 if change.place else None
        section = Section(change.path, change.symbol, line, change.fate, is_own=self.is_own(change))
        if any(privacy.is_private(view, path_of(p)) for p in (change.path, change.was) if p):
            return section
        by = self._verdict.sealed_by
        earlier = self._history.as_sealed(view, change, by.at if by else None)
        now = view.once(_present_lines, change.sort, change.now) if change.now else []
        if earlier is None and change.fate != "new":
            rows = tuple(as_it_is(now if change.symbol else ()))
            return replace(section, rows=rows, fate="present" if rows else change.fate)
        before = lines_of(view, earlier, change.sort, change.was) if change.was else []
        if earlier and change.fate == "gone" and (heir := self._successor(change, before, earlier)):
            now, section = self._lines(heir), replace(section, successor=heir)
        if not (patterns_in(change.was) and change.fate == "edited"):
            return self._compared(section, before, now)
        # Narrowed first, lines that only came to bear on the match would pass for new ones.
        whole_before = lines_of(view, earlier, change.sort, bare(change.was))
        whole_now = view.once(_present_lines, change.sort, bare(change.now))
        return _narrowed(self._compared(section, whole_before, whole_now), before, now)

    def present(self, changed: Sequence[Section]) -> Iterator[Section]:
        """The anchored code where it has not changed, and all else that it uses now."""
        taken = {(each.path, each.symbol) for each in changed}
        taken |= {_place(each.successor) for each in changed if each.successor}
        # A match is shown with the function that it narrows.
        narrowing = {f"contains:{e.path}::{each}" for e in self._anchored for each in e.narrowed_to}
        for evidence in (each for each in self._anchored if each.followed not in narrowing):
            if {(evidence.path, evidence.symbol), (evidence.path, None)}.isdisjoint(taken):
                taken.add((evidence.path or "", evidence.symbol))
                yield from self._as_anchored(evidence, changed)
        for address in (each for each in self._used if _place(each) not in taken):
            fate: Fate = "new" if self._is_new(address) else "unchanged"
            taken.add(_place(address))
            yield from _section(*_place(address), fate, self._lines(address))

    def is_own(self, change: Change) -> bool:
        """An anchor on a file, or on a match in it, does not make its every declaration so."""
        here = [each.symbol for each in self._anchored if each.path == change.path]
        if change.sort == IMPORT or not here:
            return False
        is_inside = (f"{change.symbol}.".startswith(f"{each}.") for each in here if each)
        return not change.symbol or any(is_inside)

    def way_to(self, change: Change) -> tuple[str, ...]:
        """A seal lists the nearest code first, so the first to name a declaration leads to it."""
        symbols = [symbol for each in self._sealed if (symbol := symbol_at(self._view, each))]
        way, name = list[str](), last_part(change.name)
        before = takewhile(lambda each: each.address != f"{change.path}::{change.symbol}", symbols)
        nearer = [each for each in before if not is_class(each) or each is symbols[0]]
        while user := next((each for each in nearer if _names(each, name)), None):
            if user is symbols[0]:
                return tuple(way)
            way.insert(0, user.name)
            nearer, name = nearer[: nearer.index(user)], user.leaf
        return ()

    def _compared(self, section: Section, before: list[Line], now: list[Line]) -> Section:
        heeded = {part for each in self._claim.names if each.is_code for part in each.parts}
        # A seal notices a type that its claim is about, and a secret, whose mask hides the change.
        unmasked = [each for each in before if privacy.MASK not in each.text]
        for rows in (diff(before, now, heeded), plain_diff(before, now), plain_diff(unmasked, now)):
            if any(row.is_change for row in rows):
                return replace(section, rows=tuple(rows))
        # If no line differs, a name in them now means something else, so all are shown.
        if now and not section.successor:
            section = replace(section, fate="present", reads_the_same=True)
        return replace(section, rows=tuple(as_it_is(now)))

    def _as_anchored(self, evidence: Evidence, changed: Sequence[Section]) -> Iterator[Section]:
        source, span = self._view.source(evidence.path or ""), evidence.span
        if source is None or span is None:
            return
        lines = self._lines(evidence.address) if evidence.symbol else []
        if not lines:
            around = _LINES_AROUND_A_MATCH * (evidence.symbol is None)
            last = min(span.end.line + around, source.text.line_count - 1)
            rows = (row for each in changed if each.path == source.path for row in each.rows)
            quoted = {row.new - 1 for row in rows if row.sign != "-"}
            if span.start.line in quoted:
                return
            numbers = range(max(span.start.line - around, 0), last + 1)
            lines = lines_at(self._view, source, sorted({*numbers} - quoted), is_code=False)
        for each in _section(source.path, evidence.symbol, "unchanged", lines):
            yield replace(each, is_own=True, line=span.start.line + 1)

    def _successor(self, change: Change, before: Sequence[Line], earlier: Source) -> str | None:
        """The newcomer that is most like it, in the reach or in its file."""
        if change.sort == IMPORT or not change.symbol:
            return None
        file = self._view.source(change.path)
        beside = (
            (s.address for n, s in file.symbols.items() if n not in earlier.symbols) if file else ()
        )
        used = filter(self._is_new, self._used)
        old_words = _vocabulary(before)

        def likeness(address: str) -> float:
            words = _vocabulary(self._lines(address))
            is_namesake = fold(leaf_of(address)) == fold(leaf_of(change.was))
            return len(words & old_words) / (len(words | old_words) or 1) + is_namesake / 2

        score, best = max(((likeness(a), a) for a in {*used, *beside}), default=(0, ""))
        return best if score >= _LEAST_LIKENESS else None

    def _lines(self, address: str) -> list[Line]:
        return self._view.once(own_lines, address)

    @cached_property
    def _used(self) -> list[str]:
        """What the anchored and the changed code use now, and what the newcomers among it use."""
        own = (each.address for each in self._anchored if each.symbol)
        changed = (each.now for each in self._verdict.changes if each.sort == DECLARATION)
        near = [a for user in filter(None, (*own, *changed)) for a in self._uses(user)]
        newcomers = list(filter(self._is_new, dict.fromkeys(near)))[:_MOST_NEWCOMERS]
        return list(dict.fromkeys([*near, *(a for user in newcomers for a in self._uses(user))]))

    def _uses(self, address: str) -> Sequence[str]:
        return uses_of(self._view, address).certain if reading_at(self._view, address) else ()

    def _is_new(self, address: str) -> bool:
        if not self._sealed or bare(address) in self._sealed:
            return False
        return not any(was_passed_over(each, address) for each in self._seals)

    @cached_property
    def _seals(self) -> list[AnchorSeal]:
        memory = self._verdict.memory
        return list(filter(None, map(memory.seal_of, memory.anchors)))

    @cached_property
    def _sealed(self) -> dict[str, None]:
        reaches = (each.reach for each in self._seals if each.reach)
        return dict.fromkeys(bare(d.address) for each in reaches for d in each.dependencies)


def _present_lines(view: View, sort: str, address: str) -> list[Line]:
    return lines_of(view, view.source(path_of(address)), sort, address)


def _narrowed(section: Section, before: Sequence[Line], now: Sequence[Line]) -> Section:
    """Only these lines, and each run of changes that has one of them."""
    old, new = ({line.number for line in each} for each in (before, now))

    def bears(row: Row) -> bool:
        return row.old in old if row.sign == "-" else row.new in new

    rows = list[Row]()
    for is_change, group in groupby(section.rows, lambda row: row.is_change):
        run = list(group)
        rows += run if is_change and any(map(bears, run)) else filter(bears, run)
    has_lost_its_changes = section.changed_rows and not any(row.is_change for row in rows)
    return section if has_lost_its_changes else replace(section, rows=tuple(rows))


def _section(path: str, name: str | None, fate: Fate, lines: Sequence[Line]) -> Iterator[Section]:
    if rows := as_it_is(lines):
        yield Section(path, name, rows[0].new, fate, tuple(rows))


def _names(symbol: Symbol, name: str) -> bool:
    code = symbol.source.code.slice(symbol.start, symbol.end)
    return re.search(rf"\b{re.escape(name)}\b", code) is not None


def _place(address: str) -> tuple[str, str]:
    return split_address(bare(address))


def _vocabulary(lines: Sequence[Line]) -> set[str]:
    return {word for each in lines if not each.is_remark for word in re.findall(r"\w+", each.text)}
