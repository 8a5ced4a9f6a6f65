"""Memories as a table, for a terminal or as Markdown."""

from collections.abc import Sequence

from killick.evidence.verdicts import Verdict
from killick.render import text
from killick.render.markup import Markdown

_HEADINGS = ("id", "state", "kind", "where", "claim")


def plain(verdicts: Sequence[Verdict]) -> str:
    """The claim comes last, so that a long one pushes nothing aside."""
    rows = [_HEADINGS, *map(_row, verdicts)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join(lines) if verdicts else "no memory fits"


def markdown(verdicts: Sequence[Verdict]) -> str:
    rows = [_HEADINGS, ["---"] * len(_HEADINGS), *(map(_cell, _row(each)) for each in verdicts)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _row(verdict: Verdict) -> tuple[str, ...]:
    memory = verdict.memory
    state = verdict.condition if memory.is_active else memory.status
    where = next(filter(None, (*map(text.pointer, verdict.anchors), *memory.applies_to)), "")
    return tuple(map(text.one_line, (memory.id, state, memory.kind, where, memory.claim)))


def _cell(content: str) -> str:
    """A bar ends a cell even within a code span."""
    return Markdown().text(content).replace("\\|", "|").replace("|", "\\|")
