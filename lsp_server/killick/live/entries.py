"""A verdict with the texts that it was reached on, and its places in what the user sees."""

from datetime import datetime
from typing import NamedTuple

from killick.code.source import Source
from killick.code.text import Span, Text
from killick.evidence.verdicts import Evidence, Place, Verdict
from killick.frozen import replace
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
        if not (entry.is_held or any(map(self._project.is_half_typed, entry.texts))):
            return entry.verdict

        def shifted(path: str | None, span: Span) -> Span:
            if path not in entry.texts or not (entry.is_held or self._project.is_half_typed(path)):
                return span
            source = self._project.shown(path)
            return self._shift(path, entry.texts[path], source.text).span(span) if source else span

        anchors = (
            replace(
                each,
                span=each.span and shifted(each.path, each.span),
                blame=each.blame and Place(each.blame.path, shifted(*each.blame)),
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
    return paths | {each.blame.path for each in verdict.anchors if each.blame}


def lines_of(verdict: Verdict, path: str, source: Source | None) -> tuple[int, int, str]:
    spans = [each.blame.span for each in verdict.anchors if each.blame and each.blame.path == path]
    for each in (each for each in verdict.anchors if each.path == path):
        symbol = source.symbols.get(each.symbol or "") if source else None
        spans += filter(None, [each.span, *(symbol.spans if symbol else ())])
    first = min((span.start.line for span in spans), default=0)
    return first, max((span.end.line for span in spans), default=0), verdict.id


def with_gaps(entry: Entry, old: Entry) -> Entry:
    """Put the warning for a vanished declaration where it stood."""

    def with_gap(now: Evidence, before: Evidence) -> Evidence:
        if now.reason_code != "symbol-missing" or not now.blame or not before.blame:
            return now
        path = now.blame.path
        if before.blame.path != path or path not in old.texts:
            return now
        gap = Shift(old.texts[path], entry.texts[path]).gap(before.blame.span)
        return replace(now, blame=Place(path, gap))

    if entry.verdict.state != "stale":
        return entry
    anchors = tuple(map(with_gap, entry.verdict.anchors, old.verdict.anchors))
    return entry._replace(verdict=replace(entry.verdict, anchors=anchors))
