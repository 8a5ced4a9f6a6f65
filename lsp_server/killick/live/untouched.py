"""Most memories of an edited file are about other declarations, and need no new check."""

from killick.code.outline import shifted
from killick.code.source import Source, Symbol
from killick.code.text import Point
from killick.evidence.kinds.case import top_of
from killick.evidence.verdicts import Evidence, Place, Verdict
from killick.frozen import replace
from killick.live.shift import Shift


class Untouched:
    """What is the same in two versions of a file. Both must be free of errors."""

    def __init__(self, old: Source, new: Source) -> None:
        self._old, self._new = old, new
        self._existence, self._top = f"exists:{new.path}", top_of(new)
        gone, come = Shift(old.text, new.text).changed_lines
        self._start, self._end = (old.text.offset(Point(n, 0)) for n in (gone.start, gone.stop))
        self._growth = len(new.text.data) - len(old.text.data)
        self._keeps_lines = len(gone) == len(come)

    def carried_over(self, verdict: Verdict) -> Verdict | None:
        """A verdict that rests on this file alone, in the new version. None if it needs a check."""
        seals = verdict.memory.seal.anchors if verdict.memory.seal else ()
        if not verdict.is_verified or [pin for seal in seals for pin in seal.pins if pin.via]:
            return None
        anchors = tuple(filter(None, map(self._evidence, verdict.anchors)))
        if len(anchors) < len(verdict.anchors):
            return None
        return verdict if anchors == verdict.anchors else replace(verdict, anchors=anchors)

    def _evidence(self, evidence: Evidence) -> Evidence | None:
        if evidence.followed == self._existence:
            return evidence if evidence.blame == self._top else None
        name = evidence.symbol or ""
        before, now = self._old.symbols.get(name), self._new.symbols.get(name)
        if not (before and now):
            return None
        if self._is_in_place(before, now):
            return evidence
        if not now.is_copy_of(before):
            return None
        span, blame = now.span, Place(now.path, now.name_spans[0])
        is_in_place = (evidence.span, evidence.blame) == (span, blame)
        return evidence if is_in_place else replace(evidence, span=span, blame=blame)

    def _is_in_place(self, before: Symbol, now: Symbol) -> bool:
        """Whether it is clear of the edit and stays on its lines, which is quick to tell."""
        if before.end < self._start:
            growth = 0
        elif before.start >= self._end and self._keeps_lines:
            growth = self._growth
        else:
            return False
        return now.is_self_contained and now.declarations == shifted(before.declarations, growth)
