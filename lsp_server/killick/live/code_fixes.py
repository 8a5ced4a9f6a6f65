"""Mending code that breaks a rule, by putting a few lines back or taking one out."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import islice
from typing import NamedTuple

from tree_sitter import Node

from killick.code.languages import flow
from killick.code.languages.picks import text_of
from killick.code.meaning.scopes import ancestors_of
from killick.code.source import Source
from killick.code.text import Point, Span, Text
from killick.code.view import View
from killick.evidence import privacy
from killick.evidence.judge import Judge
from killick.evidence.verdicts import Verdict
from killick.live.board import Board
from killick.render.text import clipped, one_line

_MOST_LINES, _MOST_TRIED, _LONGEST_QUOTE = 3, 3, 60


class Mend(NamedTuple):
    span: Span
    text: str

    @property
    def title(self) -> str:
        code = clipped(one_line(self.text), _LONGEST_QUOTE)
        first, last = self.span.start.line + 1, self.span.end.line + bool(self.span.end.column)
        lines = f"line {first}" if first == last else f"lines {first}-{last}"
        return "Mend the code: " + (f"put back `{code}`" if code else f"take out {lines}")


def mend_for(board: Board, verdict: Verdict, path: str, line: int) -> Mend | None:
    """The small edit near a line after which the code keeps to a rule, or breaks it less."""
    view, source = board.view, board.view.source(path)
    if not (verdict.violated and source and source.is_parsable) or board.is_held(verdict):
        return None
    if (buffer := board.project.buffer(path)) and buffer.text.data != source.text.data:
        return None
    if (path, line) in ((place.path, place.span.start.line) for place, _ in verdict.breaches):
        removal = _replacing(source.text, line, line + 1, [])
        return removal if _stands_alone(source, line) and _mended(source, removal) else None
    change = next((each for each in verdict.changes if each.path == path), None)
    sealed_at = verdict.sealed_by.at if verdict.sealed_by else None
    if not (sealed := change and board.history.as_sealed(view, change, sealed_at)):
        return None
    mends = sorted(_undoings(sealed.text, source.text), key=lambda m: abs(m.span.start.line - line))
    shown = (m for m in mends if privacy.quotable(view, sealed, m.text) == m.text)
    whole = (each for each in shown if privacy.MASK not in each.text)
    return next((m for m in islice(whole, _MOST_TRIED) if _keeps(board, verdict, source, m)), None)


def _stands_alone(source: Source, line: int) -> bool:
    """Whether the line is one whole statement of a block, so that no other takes its place."""
    span = source.text.line_span(line)
    start, end = source.in_code(source.text.offset(span.start), source.text.offset(span.end))
    if (node := source.node_at(start)) is None:
        return False
    statements = (n for n in (node, *ancestors_of(node)) if n.parent and _is_a_block(n.parent))
    if (statement := next(statements, None)) is None or statement.start_byte != start:
        return False
    code, written = text_of(statement).rstrip(), source.text.line(line).strip()
    rest = written.removeprefix(code).lstrip("; \t")
    is_remark = not rest or source.is_comment_in_code(end - len(rest.encode()), end)
    return written.startswith(code) and is_remark


def _is_a_block(node: Node) -> bool:
    return node.parent is None or node.type in flow.SEQUENCES


def _undoings(sealed: Text, now: Text) -> Iterator[Mend]:
    old, new = (each.data.splitlines(keepends=True) for each in (sealed, now))
    for tag, old_start, old_end, start, end in SequenceMatcher(None, old, new).get_opcodes():
        lines = old[old_start:old_end]
        if tag == "replace" and len(lines) == end - start:  # One by one, which undoes least.
            yield from (_replacing(now, n, n + 1, [each]) for n, each in enumerate(lines, start))
        elif tag != "equal" and max(len(lines), end - start) <= _MOST_LINES:
            yield _replacing(now, start, end, lines)


def _replacing(text: Text, first: int, end: int, lines: list[bytes]) -> Mend:
    span = text.span(text.offset(Point(first, 0)), text.offset(Point(end, 0)))
    return Mend(span, b"".join(lines).decode(errors="replace"))


def _mended(source: Source, mend: Mend) -> Source | None:
    """None if that would break its syntax."""
    text = source.text
    start, end = text.offset(mend.span.start), text.offset(mend.span.end)
    mended = Source(source.path, Text(text.data[:start] + mend.text.encode() + text.data[end:]))
    return mended if len(mended.errors) <= len(source.errors) else None


def _keeps(board: Board, verdict: Verdict, source: Source, mend: Mend) -> bool:
    if (mended := _mended(source, mend)) is None:
        return False
    view = View(board.view.disk, {**board.view.buffers, source.path: mended})
    judge = Judge(view, board.memory_set.find, board.project.now())
    return judge.verdict(verdict.memory).state != "stale"
