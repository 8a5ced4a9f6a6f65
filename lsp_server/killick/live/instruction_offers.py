"""What can be done at a place in an instruction file: mend it, follow it, or remember it."""

import re
from collections.abc import Iterator
from posixpath import basename
from typing import NamedTuple
from urllib.parse import unquote

from killick.code.names import grouped
from killick.code.source import Source
from killick.code.text import Point, Span
from killick.code.view import View
from killick.lint import Finding, Resolver, references_in, statement_at
from killick.live.instructions import Instructions, Notice, Spot
from killick.render.text import clipped, one_line

_FENCE = re.compile(r"[\s>]*(?:```|~~~)")
_START = Span(Point(0, 0), Point(0, 0))
_MOST_DEFINITIONS = 20
_LONGEST_TITLE = 60


class Fix(NamedTuple):
    title: str
    edits: list[tuple[Spot, str]]
    """All in one file."""
    mends: Notice
    is_preferred: bool = False


class LineMemory(NamedTuple):
    """A memory that a line could become."""

    title: str
    claim: str


def fixes_at(instructions: Instructions, path: str, span: Span) -> Iterator[Fix]:
    """Those for the reference at the cursor come first."""
    here = [
        each
        for each in instructions.notices()
        if each.spot.source.path == path
        and each.spot.span.touches_lines(span.start.line, span.end.line)
    ]
    here.sort(key=lambda each: _distance(each, span.start))
    for notice in here:
        if notice.finding.suggestion:
            yield _change(notice, is_nearest=notice is here[0])
    in_notes = (each for each in here if not each.is_in_code)
    for line, (notice, *_) in grouped(in_notes, lambda each: each.spot.span.start.line).items():
        notes, reference = notice.spot.source, notice.finding.reference
        # A comment after a backslash would break the command.
        if not notes.text.line(line).endswith("\\"):
            is_fenced = _FENCE.match(notes.text.line(reference.block))
            comment = " # killick-ignore" if is_fenced else " <!-- killick-ignore -->"
            end = notes.text.line_span(line).end
            title = one_line(f"Ignore the line that names {reference.text}")
            yield Fix(title, [(Spot(notes, Span(end, end)), comment)], notice)


def _change(notice: Notice, is_nearest: bool) -> Fix:
    finding, notes = notice.finding, notice.reference.source
    where = f" in {finding.reference.file}" if notice.is_in_code else ""
    title = one_line(f"Change {finding.reference.text} to {finding.suggestion}{where}")
    edits = [
        (Spot(notes, each.reference.span), each.suggestion)
        for each in (notice.label, finding)
        if each and each.suggestion
    ]
    edits = edits if notice.label else [*_renamed_label(notes, finding), *edits]
    return Fix(title, edits, notice, is_preferred=finding.is_certain and is_nearest)


def _renamed_label(notes: Source, link: Finding) -> Iterator[tuple[Spot, str]]:
    """A label that is just the file's name is no reference, but follows its link all the same."""
    old, new = (unquote(basename(each)) for each in (link.reference.text, link.suggestion or ""))
    line, column = link.reference.span.start
    lead = notes.text.line(line).encode()[:column]
    label = re.search(rb"\[[`*]*(%b)[`*]*\]\(<?$" % re.escape(old.encode()), lead)
    if label and old and new and old != new:
        yield Spot(notes, Span(Point(line, label.start(1)), Point(line, label.end(1)))), new


def _distance(notice: Notice, cursor: Point) -> tuple[int, int]:
    """In lines, and then in columns. A link counts from its label."""
    start, end = notice.spot.span.start, notice.spot.span.end
    start = notice.label.reference.span.start if notice.label else start
    nearest = min(max(cursor, start), end)
    return abs(nearest.line - cursor.line), abs(nearest.column - cursor.column)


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
    return LineMemory(one_line(f"Remember this line: {clipped(claim, _LONGEST_TITLE)}"), claim)


def anchors_at(view: View, notes: Source, line: int) -> list[str]:
    """One for each thing that the statement around a line names beyond doubt."""
    lines = statement_at(notes, line).lines
    named = (each for each in references_in(notes) if each.line in lines)
    targets = filter(None, map(Resolver(view).resolve, named))
    return list(dict.fromkeys(target.anchor for target in targets))
