"""What can be done at a place in an instruction file: mend it, follow it, or remember it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from killick.code.source import Source
from killick.code.text import Point, Span
from killick.code.view import View
from killick.lint import Resolver, references_in, statement_at
from killick.live.instructions import Instructions, Notice, Spot
from killick.render.text import one_line

_FENCE = re.compile(r"[\s>]*(?:```|~~~)")
_START = Span(Point(0, 0), Point(0, 0))
_MOST_DEFINITIONS = 20
_LONGEST_TITLE = 60


class Fix(NamedTuple):
    title: str
    spot: Spot
    new_text: str
    mends: Notice
    is_preferred: bool = False


class LineMemory(NamedTuple):
    """A memory that a line could become."""

    title: str
    claim: str


def fixes_at(instructions: Instructions, path: str, span: Span) -> Iterator[Fix]:
    for notice in instructions.notices():
        spot, finding = notice.spot, notice.finding
        if spot.source.path != path or not spot.span.touches_lines(span.start.line, span.end.line):
            continue
        reference = finding.reference
        where = f" in {reference.file}" if notice.is_in_code else ""
        if finding.suggestion:
            title = one_line(f"Change {reference.text} to {finding.suggestion}{where}")
            yield Fix(title, notice.reference, finding.suggestion, notice, finding.is_certain)
        notes = notice.reference.source
        # A comment after a backslash would break the command.
        if not notice.is_in_code and not notes.text.line(reference.line).endswith("\\"):
            is_fenced = _FENCE.match(notes.text.line(reference.block))
            comment = " # killick-ignore" if is_fenced else " <!-- killick-ignore -->"
            end = notes.text.line_span(reference.line).end
            title = one_line(f"Ignore the line that names {reference.text}")
            yield Fix(title, Spot(notes, Span(end, end)), comment, notice)


def definitions_at(instructions: Instructions, path: str, point: Point) -> list[Spot]:
    view = instructions.view()
    notes = view.source(path)
    here = (each for each in references_in(notes) if point in each.span) if notes else ()
    targets = [target for each in here for target in Resolver(view).candidates(each)]
    return [
        Spot(source, target.span or _START)
        for target in targets[:_MOST_DEFINITIONS]
        if (source := view.source(target.path))
    ]


def memory_at(instructions: Instructions, path: str, line: int) -> LineMemory | None:
    """None for a line that names nothing to anchor it to, or something that is dead."""
    view = instructions.view()
    if (notes := view.source(path)) is None or not anchors_at(view, notes, line):
        return None
    lines, claim = statement_at(notes, line)
    dead = (notice.finding.reference for notice in instructions.notices())
    if any(each.file == path and each.line in lines for each in dead):
        return None
    short = claim if len(claim) <= _LONGEST_TITLE else f"{claim[: _LONGEST_TITLE - 1]}…"
    return LineMemory(one_line(f"Remember this line: {short}"), claim)


def anchors_at(view: View, notes: Source, line: int) -> list[str]:
    """One for each thing that the statement around a line names beyond doubt."""
    lines = statement_at(notes, line).lines
    named = (each for each in references_in(notes) if each.line in lines)
    targets = filter(None, map(Resolver(view).resolve, named))
    return list(dict.fromkeys(target.anchor for target in targets))
