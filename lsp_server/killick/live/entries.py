"""A verdict with the texts that it was reached on, and its places in what the user sees."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from killick.code.source import Source
from killick.code.text import Point, Span, Text
from killick.code.view import View
from killick.evidence.verdicts import Change, Evidence, Place, Verdict
from killick.live.gaps import gap_at, neighbour_at, with_line_above
from killick.live.project import LiveProject
from killick.live.shift import Shift


class Entry(NamedTuple):
    verdict: Verdict
    texts: dict[str, Text]
    """The versions of the files that its spans refer to."""
    expires: datetime | None = None
    """When age will make it stale."""
    is_held: bool = False
    """An earlier verdict, kept because the code cannot be parsed now."""
    is_local: bool = False
    """It rests on some declarations of one file alone, and holds for as long as they do."""


class Placer:
    def __init__(self, project: LiveProject) -> None:
        self._project = project
        self._shifts: dict[str, tuple[Text, Text, Shift]] = {}

    def as_shown(self, entry: Entry) -> Verdict:
        find = self._project.shown if entry.is_held else self._project.buffer
        # The user sees another text while it is half typed, or lags behind the disk.
        shifts = {
            path: self._shift(path, text, source.text)
            for path, text in entry.texts.items()
            if (source := find(path)) and source.text.data != text.data
        }
        if not shifts:
            return entry.verdict

        def shifted(path: str | None, span: Span) -> Span:
            return shifts[path].span(span) if path in shifts else span

        def placed(place: Place | None) -> Place | None:
            return place and Place(place.path, shifted(*place))

        anchors = (
            replace(
                each,
                span=each.span and shifted(each.path, each.span),
                blame=placed(each.blame),
                changes=tuple(replace(c, place=placed(c.place)) for c in each.changes),
                breaches=tuple(
                    b._replace(place=Place(b.place.path, shifted(*b.place))) for b in each.breaches
                ),
            )
            for each in entry.verdict.anchors
        )
        return replace(entry.verdict, anchors=tuple(anchors))

    def _shift(self, path: str, old: Text, new: Text) -> Shift:
        if self._shifts.get(path, ())[:2] != (old, new):
            self._shifts[path] = old, new, Shift(old, new)
        return self._shifts[path][2]


def paths_shown(verdict: Verdict) -> set[str]:
    paths = {each.path for each in verdict.anchors if each.path}
    return paths | {place.path for each in verdict.anchors for place in places_of(each)}


def only_reaches(entry: Entry | None, path: str) -> bool:
    """Whether all that it shows in a file is a doubt about code that it uses there."""
    if entry is None or entry.verdict.state == "stale":
        return False
    own = {each.path for each in entry.verdict.anchors}
    return path in paths_shown(entry.verdict) - own


def places_of(evidence: Evidence) -> list[Place]:
    """Where it is to blame, and where its code has changed."""
    places = [evidence.blame, *(each.place for each in evidence.changes)]
    return [*filter(None, places), *(each.place for each in evidence.breaches)]


def lines_of(verdict: Verdict, path: str, source: Source | None) -> tuple[int, int, str]:
    spans = [span for each in verdict.anchors for span in extents_of(each, path, source)]
    first = min((span.start.line for span in spans), default=0)
    return first, max((span.end.line for span in spans), default=0), verdict.id


def extents_of(evidence: Evidence, path: str, source: Source | None) -> list[Span]:
    """All that it covers in a file: its own code, and each declaration that has changed."""
    spans = [with_line_above(place.span) for place in places_of(evidence) if place.path == path]
    spans += [evidence.span] if evidence.span and evidence.path == path else []
    found: list[Evidence | Change] = [evidence, *evidence.changes]
    for each in found:
        symbol = source.symbols.get(each.symbol or "") if source and each.path == path else None
        spans += symbol.spans if symbol else ()
    return spans


def extent_of(change: Change, source: Source | None) -> Sequence[Span]:
    symbol = source.symbols.get(change.symbol or "") if source else None
    return symbol.spans if symbol else [change.place.span] if change.place else []


def with_gaps(view: View, entry: Entry, old: Entry | None) -> Entry:
    """Put the warning for a vanished declaration where it stood, and never on a neighbour."""

    def with_gap(now: Evidence, before: Evidence) -> Evidence:
        if now.reason_code != "symbol-missing" or not now.blame:
            return now
        path, name = now.blame.path, now.symbol or ""
        if (source := view.source(path)) is None:
            return now
        if old and path in old.texts and (stood := _where_it_stood(before, path)):
            line = Shift(old.texts[path], source.text).point(stood).line
        elif not neighbour_at(source, line := now.blame.span.start.line, name):
            return now
        return replace(now, blame=Place(path, gap_at(source, line, name)))

    if entry.verdict.state != "stale":
        return entry
    anchors = tuple(map(with_gap, entry.verdict.anchors, (old or entry).verdict.anchors))
    # A pattern that went with the declaration around it belongs in the same gap.
    gaps = {e.path: e.blame for e in anchors if e.implied and e.reason_code == "symbol-missing"}
    anchors = tuple(
        replace(e, blame=gaps.get(e.path, e.blame)) if e.reason_code == "pattern-missing" else e
        for e in anchors
    )
    return entry._replace(verdict=replace(entry.verdict, anchors=anchors))


def _where_it_stood(evidence: Evidence, path: str) -> Point | None:
    """Its start, or else its gap. Any other place that is blamed only stands in for those."""
    if evidence.span and evidence.path == path:
        return evidence.span.start
    blame = evidence.blame
    is_gap = blame and blame.path == path and blame.span.start == blame.span.end
    return blame.span.start if blame and is_gap else None
