"""Which memories a place in a file is about."""

from collections import defaultdict
from collections.abc import Iterator

from killick.code.resolving.resolve import constructors_called_at, symbol_named_at
from killick.code.source import Symbol
from killick.code.text import Point, Span
from killick.evidence.verdicts import Evidence, Verdict
from killick.live.board import Board
from killick.live.entries import extents_of, places_of
from killick.memory.record import anchor_kind
from killick.trust.rules import has_in_scope


def hovered(board: Board, path: str, point: Point) -> list[Verdict]:
    """The memories about the declaration, the matched line or the use of a name at a point."""
    here = [
        verdict
        for verdict in board.verdicts_near(path, point.line, point.line)
        if any(point in span for each in verdict.anchors for span in _hot_spots(board, path, each))
    ]
    found = {
        verdict.id: verdict
        for symbol in ([] if here else _symbols_used(board, path, point))
        for verdict in board.verdicts_in(symbol.path)
        if any((each.path, each.symbol) == (symbol.path, symbol.name) for each in verdict.anchors)
    }
    return here or list(found.values())


def around(board: Board, path: str, span: Span) -> list[Verdict]:
    """The memories whose evidence or warning touches these lines, the narrowest first."""
    found, source = [], board.project.shown(path)
    for verdict in board.verdicts_near(path, span.start.line, span.end.line):
        spans = [
            each for evidence in verdict.anchors for each in extents_of(evidence, path, source)
        ]
        touched = [each for each in spans if each.touches_lines(span.start.line, span.end.line)]
        if touched:
            width = min(each.end.line - each.start.line for each in touched)
            found.append(((verdict.state != "stale", width), verdict))
    return [verdict for _, verdict in sorted(found, key=lambda pair: pair[0])]


def by_line(board: Board, path: str) -> dict[int | None, list[Verdict]]:
    """A file's memories, grouped by the line on which their evidence starts.

    Those about the whole file, such as the rules whose scope has it, come first and have no line.
    """
    groups: dict[int | None, dict[str, Verdict]] = defaultdict(dict)
    scoped = [each.id for each in board.memory_set.active() if has_in_scope(each, path)]
    for verdict in filter(None, map(board.verdict, scoped)):
        groups[None][verdict.id] = verdict
    for verdict in board.verdicts_in(path):
        # A forbidden line has its warning. A lens would push it down while it is being typed.
        own = [each for each in verdict.anchors if path == each.path and not each.breaches]
        chosen = (
            [each for each in own if not each.implied]
            or [each for each in own if each.symbol]
            or own
        )
        for line in map(_first_line, chosen):
            groups[line][verdict.id] = verdict
    lines = sorted(groups, key=lambda line: -1 if line is None else line)
    return {line: list(groups[line].values()) for line in lines}


def _first_line(evidence: Evidence) -> int | None:
    span = evidence.span or (evidence.blame.span if evidence.blame else None)
    is_whole = anchor_kind(evidence.spec) in ("exists", "file")
    return span.start.line if span and not is_whole else None


def _hot_spots(board: Board, path: str, evidence: Evidence) -> Iterator[Span]:
    is_quiet = evidence.implied and not evidence.symbol and evidence.state == "ok"
    yield from (each.span for each in places_of(evidence) if each.path == path and not is_quiet)
    source = board.project.shown(path)
    if not (source and evidence.span and evidence.path == path):
        return
    if evidence.symbol is None:
        lines = evidence.span.start.line, evidence.span.end.line
        yield Span(source.text.line_span(lines[0]).start, source.text.line_span(lines[1]).end)
    elif symbol := source.symbols.get(evidence.symbol):
        for name, whole in zip(symbol.name_spans, symbol.spans, strict=True):
            yield Span(max(whole.start, source.text.line_span(name.start.line).start), name.end)


def _symbols_used(board: Board, path: str, point: Point) -> list[Symbol]:
    if (source := board.project.shown(path)) is None:
        return []
    in_file = source.text.offset(point)
    offset = source.in_code(in_file, in_file)[0]
    if (named := symbol_named_at(board.view, source, offset)) is None:
        return []
    return [named, *constructors_called_at(board.view, source, offset, named)]
