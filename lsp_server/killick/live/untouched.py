"""Most memories of an edited file are about other declarations, and need no new check."""

from dataclasses import replace

from killick.code.footprint import Footprint
from killick.code.source import Source
from killick.code.text import Point
from killick.evidence.anchors import parse_anchor
from killick.evidence.kinds.case import top_of
from killick.evidence.kinds.contains import keeps_to_one_line
from killick.evidence.verdicts import Evidence, Place, Verdict
from killick.live.shift import changed_lines


def is_carriable(verdict: Verdict, footprint: Footprint) -> bool:
    """Whether it is verified by one file alone, but for its reach, which the view keeps up."""
    has_looked_around = len(footprint.paths) != 1 or footprint.searches or footprint.has_listed
    return verdict.is_verified and not has_looked_around


class Untouched:
    """What is the same in two versions of a file. Both must be free of errors."""

    def __init__(self, old: Source, new: Source) -> None:
        self._old, self._new = old.symbols, new.symbols
        self._existence, self._top = f"exists:{new.path}", top_of(new)
        gone, come = changed_lines(old.text, new.text)
        self._start, self._end = (old.text.offset(Point(n, 0)) for n in (gone.start, gone.stop))
        self._growth = len(new.text.data) - len(old.text.data)
        self._keeps_lines = len(gone) == len(come)

    def carried_over(self, verdict: Verdict) -> Verdict | None:
        """A carriable verdict in the new version. None if it needs a check."""
        deciding = (each for each in verdict.anchors if not _is_match_inside(each, verdict))
        if all(map(self._is_in_place, deciding)):
            return verdict
        anchors = tuple(filter(None, map(self._found_again, verdict.anchors)))
        if len(anchors) < len(verdict.anchors):
            return None
        return verdict if anchors == verdict.anchors else replace(verdict, anchors=anchors)

    def _is_in_place(self, evidence: Evidence) -> bool:
        """Whether it is clear of the edit and stays on its lines, which is quick to tell."""
        if evidence.followed == self._existence:
            return evidence.blame == self._top
        name = evidence.symbol or ""
        before, now = self._old.get(name), self._new.get(name)
        if not (before and now and len(before.declarations) == len(now.declarations) == 1):
            return False
        if before.end < self._start:
            growth = 0
        elif before.start >= self._end and self._keeps_lines:
            growth = self._growth
        else:
            return False
        is_there = before.start + growth == now.start and before.end + growth == now.end
        return is_there and now.is_built_like(before)

    def _found_again(self, evidence: Evidence) -> Evidence | None:
        if self._is_in_place(evidence):
            return evidence
        name = evidence.symbol or ""
        before, now = self._old.get(name), self._new.get(name)
        if not (before and now and now.is_copy_of(before)):
            return None
        return replace(evidence, span=now.span, blame=Place(now.path, now.name_spans[0]))


def _is_match_inside(evidence: Evidence, verdict: Verdict) -> bool:
    """Whether it is a pattern's match that only an edit of one of the declarations can alter."""
    if evidence.symbol or not (span := evidence.span):
        return False
    homes = (each.span for each in verdict.anchors if each.symbol and each.span)
    is_inside = any(span.start in home and span.end in home for home in homes)
    seal = verdict.memory.seal_of(evidence.spec)
    is_the_only_one = seal is not None and len(seal.matches) == 1
    return is_inside and is_the_only_one and keeps_to_one_line(parse_anchor(evidence.spec).target)
