"""Most memories of an edited file are about other declarations, and need no new check."""

from dataclasses import replace

from killick.code.source import Source
from killick.evidence.kinds.case import top_of
from killick.evidence.verdicts import Evidence, Place, Verdict


def carried_over(verdict: Verdict, old: Source, new: Source) -> Verdict | None:
    """A verdict that rests on one file alone, in its next version. None if it needs a check."""
    if not verdict.is_verified or old.errors or new.errors:
        return None
    seals = verdict.memory.seal.anchors if verdict.memory.seal else ()
    if any(pin.via for seal in seals for pin in seal.pins):
        return None
    anchors = tuple(filter(None, (_carried_over(each, old, new) for each in verdict.anchors)))
    if len(anchors) < len(verdict.anchors):
        return None
    return verdict if anchors == verdict.anchors else replace(verdict, anchors=anchors)


def _carried_over(evidence: Evidence, old: Source, new: Source) -> Evidence | None:
    if evidence.followed == f"exists:{new.path}":
        return evidence if evidence.blame == top_of(new) else None
    before, now = (each.symbols.get(evidence.symbol or "") for each in (old, new))
    if not (before and now and now.is_copy_of(before)):
        return None
    blame = Place(new.path, now.name_spans[0])
    is_in_place = (evidence.span, evidence.blame) == (now.span, blame)
    return evidence if is_in_place else replace(evidence, span=now.span, blame=blame)
