"""What a new memory about a place in a file can rest on."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from killick.code.patterns import matches
from killick.code.source import Source, Symbol
from killick.code.text import Span
from killick.code.view import View
from killick.evidence.anchors import Anchor
from killick.evidence.kinds.contains import line_pattern
from killick.evidence.privacy import quotable
from killick.evidence.selecting import anchor_for_selection
from killick.render.text import one_line

_FUNCTIONS, _VARIABLES = ("function", "method"), ("field", "constant")
_MOST_SELECTED = 5
_LONGEST_NAME = 40
_CHECKS = {
    "symbol": "Checked against it, and against the code that it uses.",
    "contains": "Checked against that code and, in a function, against what leads to it.",
    "absent": "Holds while no code matches it.",
    "file": "Any edit of the file makes the claim stale.",
    "exists": "Nothing checks the claim, only that the file exists.",
    "memory": "Holds while that memory does.",
}


class Targets(NamedTuple):
    meant: list[Anchor]
    """What somebody at this place most likely means."""
    around: list[Anchor]
    """All that holds the place, the narrowest first."""


class _Declared(NamedTuple):
    symbol: Symbol
    span: Span

    def holds(self, line: int) -> bool:
        return self.span.touches_lines(line, line)


def targets_at(view: View, source: Source, span: Span) -> Targets:
    declared = [_Declared(s, each) for s in source.symbols.values() for each in s.spans]
    first, last = _lines_meant(source, declared, span)
    holders = _holders(source, declared, span, first, last)
    symbols = list(filter(_is_worth_sealing, holders))
    is_bare_line = not (holders and _is_worth_sealing(holders[0]))
    selected = anchor_for_selection(view, source, span)
    if is_bare_line:
        narrowest = selected or _line(view, source, first, holders)
    else:
        narrowest = selected or anchor_for_selection(view, source, source.text.line_span(first))
    whole = [Anchor("file", source.path), Anchor("exists", source.path)]
    around = [*filter(None, [narrowest]), *map(_anchor, symbols), *whole]

    if selected:
        return Targets([selected], around)
    is_in_function = any(each.kind in _FUNCTIONS for each in symbols)
    # An attribute that a function sets is one of its statements.
    likeliest = [each for each in symbols if not (is_in_function and each.kind in _VARIABLES)]
    several = [] if is_in_function else _outermost_between(declared, first, last)
    meant = [*map(_anchor, several or ([] if is_bare_line else likeliest[:1]))]
    return Targets(meant or [narrowest or whole[-1]], around)


def declarations_in(source: Source) -> list[Anchor]:
    return [_anchor(each) for each in source.symbols.values() if _is_worth_sealing(each)]


def name_of(view: View, anchor: Anchor) -> str:
    """To follow "something about"."""
    if anchor.kind in ("contains", "absent"):
        return one_line(f"“{_first_line(view, anchor) or anchor.target}”")
    names = {"file": f"all of {anchor.path}", "memory": f"memory {anchor.target}"}
    return one_line(names.get(anchor.kind) or anchor.target or anchor.path)


def check_of(anchor: Anchor) -> str:
    return _CHECKS[anchor.kind]


def _lines_meant(source: Source, declared: list[_Declared], span: Span) -> tuple[int, int]:
    """The first and the last. A blank line or a comment stands for the declaration below it."""
    top, bottom = span.start.line, span.end.line
    # A selection of whole lines ends at the start of the next.
    if bottom > top and span.end <= source.text.line_span(bottom).start:
        bottom -= 1
    if lines := list(_with_code(source, range(top, bottom + 1))):
        return lines[0], lines[-1]
    below = next(_with_code(source, range(top, source.text.line_count)), top)
    opened = [each.span.start for each in declared if each.span.start.line == below]
    functions = (each for each in declared if each.symbol.kind in _FUNCTIONS and each.holds(top))
    if not (opened and all(each.holds(below) for each in functions)):
        return top, top
    # A comment that is indented further ends the code above it.
    comment = source.text.line_span(top)
    if comment.end.column > comment.start.column > opened[0].column:
        below = next(_with_code(source, range(top, -1, -1)), below)
    return below, below


def _with_code(source: Source, numbers: range) -> Iterator[int]:
    for number in numbers:
        line = source.text.line_span(number)
        start, end = source.text.offset(line.start), source.text.offset(line.end)
        if start < end and not source.is_comment(start, end):
            yield number


def _holders(
    source: Source, declared: list[_Declared], span: Span, first: int, last: int
) -> list[Symbol]:
    """Innermost first. Where several share a line, the cursor decides."""
    offset, line = source.text.offset, source.text.line_span(first)
    cursor = min(max(span.start, line.start), line.end)
    on_the_lines = [each for each in declared if each.holds(first) and each.holds(last)]
    at_the_cursor = [each for each in on_the_lines if cursor in each.span]
    is_told = any(each.span.start.line == first for each in at_the_cursor)
    found = at_the_cursor if is_told else on_the_lines

    def narrowness(each: _Declared) -> tuple[int, int]:
        distance = min(abs(offset(name.start) - offset(cursor)) for name in each.symbol.name_spans)
        return offset(each.span.end) - offset(each.span.start), distance

    return list(dict.fromkeys(each.symbol for each in sorted(found, key=narrowness)))


def _outermost_between(declared: list[_Declared], first: int, last: int) -> list[Symbol]:
    """The declarations that a selection runs through, if they are few."""
    touched = [
        each
        for each in declared
        if each.span.touches_lines(first, last) and not (each.holds(first) and each.holds(last))
    ]
    found: dict[Symbol, Span] = {}
    for symbol, span in sorted(touched, key=lambda each: (each.span.start, len(each.symbol.parts))):
        if _is_worth_sealing(symbol) and not any(span.start in each for each in found.values()):
            found[symbol] = span
        if len(found) > _MOST_SELECTED:
            return []
    return list(found)


def _is_worth_sealing(symbol: Symbol) -> bool:
    """Without a grammar, only a pattern can pin a line's value."""
    return not symbol.is_guessed or len(symbol.code_lines) > 1


def _line(view: View, source: Source, number: int, guessed: list[Symbol]) -> Anchor | None:
    line = source.text.line(number).strip()
    # The anchor is committed, so it may spell no more of a secret's line than its name.
    if quotable(view, source, line) != line:
        line = guessed[0].leaf if guessed else ""
    return Anchor("contains", source.path, line_pattern(line)) if re.search(r"\w", line) else None


def _first_line(view: View, anchor: Anchor) -> str:
    """Of a pattern's match. The pattern itself may spell no more than `if (`."""
    source = view.source(anchor.file) if anchor.file else None
    if not (source and (match := next(matches(source, anchor.target), None))):
        return ""
    first, *others = source.text.lines(source.text.span(*match))
    line = quotable(view, source, first.strip()) or ""
    return line[:_LONGEST_NAME] + " …" * bool(line and (others or line[_LONGEST_NAME:]))


def _anchor(symbol: Symbol) -> Anchor:
    return Anchor("symbol", symbol.path, symbol.name)
