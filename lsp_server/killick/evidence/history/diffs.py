"""Giving each of a verdict's changes its diff, and putting the likeliest cause first."""

import difflib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from textwrap import dedent

from killick.code.meaning.by_name import excerpt_of
from killick.code.names import name_of, path_of
from killick.code.source import Source
from killick.code.view import View
from killick.evidence import privacy
from killick.evidence.claims import english
from killick.evidence.history.earlier_text import History
from killick.evidence.reach.fingerprints import IMPORT
from killick.evidence.verdicts import SHAPE, Change, Verdict

_CONTEXT = 2
_LONGEST_LINE = 400
_MOST_LINES_COMPARED = 5_000
_Lines = Sequence[tuple[int, str]]
"""Each with its number in the file, counted from 0."""


def with_diffs(view: View, history: History, verdict: Verdict) -> Verdict:
    if not verdict.changes:
        return verdict
    sealed_at = verdict.sealed_by.at if verdict.sealed_by else None
    shown = [_with_diff(view, history, each, sealed_at) for each in verdict.changes]
    # A field that a constructor sets changes with that constructor, and one diff will do.
    distinct = [each for index, each in enumerate(shown) if not _repeats(each, shown[:index])]
    said = english.telling_stems([verdict.claim])
    ranked = sorted(enumerate(distinct), key=lambda pair: -_likelihood(verdict, said, *pair))
    return replace(verdict, changes=tuple(each for _, each in ranked))


def changed_lines(change: Change) -> list[str]:
    lines = (change.diff or "").split("\n")
    return [each for each in lines[2:] if each.startswith(("+", "-"))] if change.is_complete else []


def _with_diff(view: View, history: History, change: Change, sealed_at: datetime | None) -> Change:
    if any(privacy.is_private(view, path_of(each)) for each in (change.path, change.was) if each):
        return replace(change, diff="")
    earlier = history.as_sealed(view, change, sealed_at)
    now = _excerpt(view, view.source(change.path), change.sort, change.now) if change.now else []
    if earlier is None and change.fate != "new":
        is_whole_file = change.symbol is None
        return replace(change, diff="" if is_whole_file else "\n".join(text for _, text in now))
    before = _excerpt(view, earlier, change.sort, change.was) if change.was else []
    header = f"--- a/{earlier.path if earlier else change.path}", f"+++ b/{change.path}"
    hunks = list(_hunks(before, now))
    if not hunks and any(privacy.MASK in text for _, text in now):
        hunks = list(_hunks([pair for pair in before if privacy.MASK not in pair[1]], now))
    # If no line differs, a name in them now means something else, so all are shown.
    diff = "\n".join([*header, *hunks] if hunks else (text for _, text in now))
    return replace(change, diff=diff, is_complete=bool(hunks))


def _excerpt(view: View, source: Source | None, sort: str, address: str) -> _Lines:
    if source is None or source.text.is_binary:
        return []
    name = name_of(address)
    numbers: Sequence[int] = range(source.text.line_count)
    if sort == SHAPE:
        symbol = source.symbols.get(name)
        numbers = range(symbol.span.start.line, symbol.span.end.line + 1) if symbol else ()
    elif name:
        numbers = excerpt_of(source, name, sort == IMPORT)
    lines = [privacy.quotable(view, source, source.text.line(number)) or "" for number in numbers]
    lines = dedent("\n".join(lines)).split("\n") if numbers else []
    cut = (each if len(each) <= _LONGEST_LINE else f"{each[:_LONGEST_LINE]}…" for each in lines)
    return list(zip(numbers, cut, strict=True))


def _hunks(before: _Lines, now: _Lines) -> Iterator[str]:
    old, new = ([text for _, text in each] for each in (before, now))
    matcher = difflib.SequenceMatcher(None, old, new, autojunk=len(new) > _MOST_LINES_COMPARED)
    for group in matcher.get_grouped_opcodes(_CONTEXT):
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = group[0], group[-1]
        yield f"@@ -{_range(before[old_start:old_end])} +{_range(now[new_start:new_end])} @@"
        for tag, old_start, old_end, new_start, new_end in group:
            sign = " " if tag == "equal" else "-"
            yield from (sign + each for each in old[old_start:old_end])
            yield from (f"+{each}" for each in new[new_start:new_end] if tag != "equal")


def _range(lines: _Lines) -> str:
    return f"{lines[0][0] + 1},{len(lines)}" if lines else "0,0"


def _repeats(change: Change, nearer: Sequence[Change]) -> bool:
    own = changed_lines(change)
    return bool(own) and any(own == changed_lines(n) for n in nearer if n.path == change.path)


def _likelihood(verdict: Verdict, said: set[str], position: int, change: Change) -> float:
    """What holds a lost pin, then what shares most words with the claim, then what is nearest."""
    in_name = len(said & english.telling_stems([change.name]))
    in_lines = len(said & english.telling_stems(changed_lines(change)))
    is_blamed = verdict.state == "stale" and position == 0
    return 100 * is_blamed + 2 * in_name + in_lines - position / 4
