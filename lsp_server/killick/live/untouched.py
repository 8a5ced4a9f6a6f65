"""Most memories of an edited file are about other declarations, and need no new check.

In a file of 10,000 lines with 323 memories, this saves about 130 ms after each key.
"""

from dataclasses import replace

from killick.code.footprint import Footprint
from killick.code.source import Source
from killick.evidence.anchors import parse_anchor
from killick.evidence.kinds.case import top_of
from killick.evidence.kinds.contains import keeps_to_one_line
from killick.evidence.verdicts import Evidence, Place, Verdict


def is_carriable(verdict: Verdict, footprint: Footprint) -> bool:
    """Whether it is verified by one file alone, but for its reach, which the view keeps up."""
    has_looked_around = len(footprint.paths) != 1 or footprint.searches or footprint.has_listed
    return verdict.is_verified and not has_looked_around


def carried_over(verdict: Verdict, old: Source, new: Source) -> Verdict | None:
    """Its spans in a file's new version, or None if it needs a check. Neither may have errors."""
    deciding = tuple(each for each in verdict.anchors if not _is_match_inside(each, verdict))
    found = tuple(filter(None, (_found_again(each, old, new) for each in deciding)))
    if found == deciding:
        return verdict
    # A pattern's match moves with its declaration, and only a check says where to.
    return replace(verdict, anchors=found) if len(found) == len(verdict.anchors) else None


def _found_again(evidence: Evidence, old: Source, new: Source) -> Evidence | None:
    if evidence.followed == f"exists:{new.path}":
        return evidence if evidence.blame == top_of(new) else None
    before, now = (each.symbols.get(evidence.symbol or "") for each in (old, new))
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
