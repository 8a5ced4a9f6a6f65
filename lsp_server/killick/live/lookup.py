"""Which memories a place in a file is about."""

import re
from collections import defaultdict
from collections.abc import Iterator

from killick.code.languages.table import Role
from killick.code.resolve import members, resolve
from killick.code.source import Source, Symbol
from killick.code.text import Point, Span
from killick.evidence.verdicts import Evidence, Verdict
from killick.live.board import Board

_TOP = Span(Point(0, 0), Point(0, 0))
_DOTTED = re.compile(r"(?:[\w$]+(?:\(\))?(?:\??\.|::|->))*#?[\w$]+")
# The ways in which languages say that a variable holds an instance of a type.
_TYPINGS = (
    r"\b{name}\s*(?::?=\s*(?:new\s+|&)?|:\s*&?(?:mut\s+)?|\s\*?)(?P<type>(?:\w+\.)?[A-Z]\w*)",
    r"\b(?P<type>[A-Z]\w*)[\s*&]+{name}\s*[=;,)]",
)


def hovered(board: Board, path: str, point: Point) -> list[Verdict]:
    """The memories about the declaration, the matched line or the use of a name at a point."""
    here = [
        verdict
        for verdict in board.verdicts_near(path, point.line, point.line)
        if any(point in span for each in verdict.anchors for span in _hot_spots(board, path, each))
    ]
    if here or not (symbol := _symbol_used(board, path, point)):
        return here
    return [
        verdict
        for verdict in board.verdicts_in(symbol.path)
        if any((each.path, each.symbol) == (symbol.path, symbol.name) for each in verdict.anchors)
    ]


def around(board: Board, path: str, span: Span) -> list[Verdict]:
    """The memories whose evidence or warning touches these lines, the narrowest first."""
    found = []
    for verdict in board.verdicts_near(path, span.start.line, span.end.line):
        spans = [each for evidence in verdict.anchors for each in _extents(path, evidence)]
        touched = [each for each in spans if each.touches_lines(span.start.line, span.end.line)]
        if touched:
            width = min(each.end.line - each.start.line for each in touched)
            found.append(((verdict.state != "stale", width), verdict))
    return [verdict for _, verdict in sorted(found, key=lambda pair: pair[0])]


def by_line(board: Board, path: str) -> dict[int, list[Verdict]]:
    """A file's memories, grouped by the line on which their evidence starts."""
    groups: dict[int, list[Verdict]] = defaultdict(list)
    for verdict in board.verdicts_in(path):
        own = [each for each in verdict.anchors if path == each.path]
        chosen = (
            [each for each in own if not each.implied]
            or [each for each in own if each.symbol]
            or own
        )
        for line in {
            (each.span or (each.blame.span if each.blame else _TOP)).start.line for each in chosen
        }:
            groups[line].append(verdict)
    return dict(sorted(groups.items()))


def declaration_at(source: Source, span: Span) -> Symbol | None:
    """The innermost declaration on a line, even if the cursor stands in its indentation."""
    code = source.text.line_span(span.start.line)
    offset = source.text.offset(min(max(span.start, code.start), code.end))
    return source.symbol_around(offset, offset)


def _extents(path: str, evidence: Evidence) -> Iterator[Span]:
    if evidence.span and evidence.path == path:
        yield evidence.span
    if evidence.blame and evidence.blame.path == path:
        yield evidence.blame.span


def _hot_spots(board: Board, path: str, evidence: Evidence) -> Iterator[Span]:
    is_quiet = evidence.implied and not evidence.symbol and evidence.state == "ok"
    if evidence.blame and evidence.blame.path == path and not is_quiet:
        yield evidence.blame.span
    source = board.project.shown(path)
    if not (source and evidence.span and evidence.path == path):
        return
    if evidence.symbol is None:
        lines = evidence.span.start.line, evidence.span.end.line
        yield Span(source.text.line_span(lines[0]).start, source.text.line_span(lines[1]).end)
    elif symbol := source.symbols.get(evidence.symbol):
        for name, whole in zip(symbol.name_spans, symbol.spans, strict=True):
            yield Span(max(whole.start, source.text.line_span(name.start.line).start), name.end)


def _symbol_used(board: Board, path: str, point: Point) -> Symbol | None:
    source = board.project.shown(path)
    if source is None:
        return None
    node = source.node_at(source.text.offset(point))
    # A word in a comment or a string is part of a longer token.
    if (
        node is None
        or node.child_count
        or not re.search("identifier|name|constant|word", node.type)
    ):
        return None
    line = source.text.slice(source.text.offset(Point(point.line, 0)), node.end_byte)
    match = next((m for m in _DOTTED.finditer(line) if m.end() == len(line)), None)
    if match is None or line[: match.start()].rstrip().endswith((".", "->")):
        return None
    first, *rest = re.split(r"(?:\(\))?(?:\??\.|::|->)", match[0])
    within = source.symbol_around(node.start_byte, node.end_byte)
    if within and any(point in span for span in within.name_spans):
        return None
    is_local = within is not None and _is_local(within, first)
    if not is_local and (found := resolve(board.view, source, ".".join([first, *rest]), within)):
        return found
    owner = _type_of(board, source, within, first) if rest else None
    return next(members(board.view, owner.source, owner.parts, rest), None) if owner else None


def _is_local(within: Symbol, name: str) -> bool:
    """Whether the function assigns to the name, or passes it as a keyword, so it may be its own."""
    is_function = within.kind in ("function", "method")
    return is_function and any(f.role is Role.KEY and f.name == name for f in within.facts)


def _type_of(board: Board, source: Source, within: Symbol | None, variable: str) -> Symbol | None:
    is_function = within is not None and within.kind in ("function", "method")
    scope = (
        "\n".join(source.text.lines(within.span)) if within and is_function else str(source.text)
    )
    names = {
        match["type"]
        for typing in _TYPINGS
        for match in re.finditer(typing.format(name=re.escape(variable)), scope)
    }
    return resolve(board.view, source, names.pop()) if len(names) == 1 else None
