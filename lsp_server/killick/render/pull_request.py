"""The account of a change in GitHub's Markdown, for a comment or a job summary."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, takewhile
from typing import NamedTuple

from killick.evidence.verdicts import Verdict
from killick.memory.memory_set import Problem
from killick.memory.record import Memory
from killick.render import cards, text
from killick.render.account import role, what_became_of, what_was_vouched_for
from killick.render.markup import Markdown
from killick.results.account import Account, Reseal, Revision
from killick.results.upkeep import Report

LONGEST = 65_000
"""In bytes. GitHub refuses a comment of more than 65,536 characters."""
_MOST_PLACES = 10
_TITLE = "## What this change does to the project's memory"
_HOW_TO_SEE = "To see some, give the same command their ids, or use `--json`."
# Bytes kept back: for the opening, for each part's title and notes, and in a note for its ids.
_OPENING, _FRAME, _IDS = 600, 1_500, 500
# GitHub finds mentions, references, addresses and emoji once it has undone the backslashes.
_WHERE_TO_PART = re.compile(r"(?<=@)|(?<=#)(?=\d)|(?<=GH-)(?=\d)|(?<=:)(?=[\w+\\-]+:)", re.I)
_ZERO_WIDTH_SPACE = "&#8203;"


class GitHubMarkdown(Markdown):
    def prose(self, content: str) -> str:
        return _WHERE_TO_PART.sub(_ZERO_WIDTH_SPACE, super().prose(content))


_MARKUP = GitHubMarkdown()


class _Entry(NamedTuple):
    name: str
    line: str
    diffs: str = ""
    has_changes: bool = False


class _Part(NamedTuple):
    title: str
    entries: Sequence[_Entry]


def summary(report: Report) -> str:
    """Every memory gets its line before any gets its diffs. What has no room is named."""
    parts = [each for each in _parts(report, report.account or Account()) if each.entries]
    room = LONGEST - _OPENING - _FRAME * len(parts)
    lines, room = _share([[each.line for each in part.entries] for part in parts], room)
    listed = (part.entries[:count] for part, count in zip(parts, lines, strict=True))
    diffs, _ = _share([[each.diffs for each in entries] for entries in listed], room)
    return "\n\n".join([_TITLE, _opening(report, parts), *map(_written, parts, lines, diffs)])


def _parts(report: Report, account: Account) -> Iterator[_Part]:
    yield _Part("Rules and decisions retired or weakened", [*map(_revision, account.overruled)])
    yield _Part("Unreadable", [*map(_problem, report.problems)])
    yield _Part("Rules that the code breaks", [_doubt(v) for v in account.broken if v.violated])
    yield _Part("Broken", [_doubt(each) for each in account.broken if not each.violated])
    yield _Part("Put in doubt", [*map(_doubt, account.doubted)])
    yield _Part("Resealed", [*map(_reseal, account.resealed)])
    yield _Part("Amended", [*map(_revision, account.amended)])
    yield _Part("Added", [*map(_addition, account.added)])
    yield _Part("Retired", [*map(_revision, account.retired)])
    yield _Part("Moved", [*map(_move, account.moved)])


def _opening(report: Report, parts: Sequence[_Part]) -> str:
    counts = ", ".join(f"{each.title.lower()}: {len(each.entries)}" for each in parts)
    start = f"Compared with `{report.since[:7]}`" if report.since else "Nothing is committed yet"
    inherited = f" Stale or unreadable already: {report.inherited}." if report.inherited else ""
    outcome = "passes" if report.is_sound else "**fails**"
    news = counts.capitalize() or "No memory is affected"
    return f"{start}. {news}.{inherited} The check {outcome}."


def _share(wishes: Sequence[Sequence[str]], room: int) -> tuple[list[int], int]:
    """How many of each list fit if they take turns, and the room that is left.

    A list ends at its first misfit, since a card may refer to those before it.
    """
    counts = [0] * len(wishes)
    for turn in range(max(map(len, wishes), default=0)):
        for number, each in enumerate(wishes):
            if counts[number] == turn < len(each) and (cost := _size(each[turn])) <= room:
                counts[number], room = turn + 1, room - cost
    return counts, room


def _written(part: _Part, with_line: int, with_diffs: int) -> str:
    listed = part.entries[:with_line]
    shown = [each.line + each.diffs * (n < with_diffs) for n, each in enumerate(listed)]
    cut = (e for n, e in enumerate(listed) if e.has_changes and not (e.diffs and n < with_diffs))
    notes = _left_out("the diffs of ", [*cut]), _left_out("", part.entries[with_line:])
    return "\n\n".join(filter(None, [f"### {part.title}", "".join(shown).rstrip(), *notes]))


def _left_out(what: str, entries: Sequence[_Entry]) -> str:
    names = [each.name for each in entries]
    sizes = accumulate(_size(each) + 2 for each in names)
    count = len([*takewhile(lambda size: size <= _IDS, sizes)])
    rest = f" and {len(names) - count} others" if count < len(names) else ""
    note = f"No room here for {what}{len(names)} more: {', '.join(names[:count])}{rest}."
    return f"{note} {_HOW_TO_SEE}" if names else ""


def _revision(revision: Revision) -> _Entry:
    return _entry(revision.was, what_became_of(revision))


def _problem(problem: Problem) -> _Entry:
    return _Entry(_MARKUP.text(problem.path), f"- The file {_MARKUP.text(str(problem))}\n")


def _doubt(verdict: Verdict) -> _Entry:
    notes = [verdict.contradiction or verdict.reason, *_tensions(verdict)]
    notes += (text.at(each.place) for each in verdict.breaches[:_MOST_PLACES])
    notes += [f"suggested: “{verdict.suggestion}”"] if verdict.suggestion else []
    return _with_diffs(_entry(verdict.memory, notes), verdict, cards.evidence(verdict, _MARKUP))


def _reseal(reseal: Reseal) -> _Entry:
    over = reseal.over
    # A card points to `get` for the rest, but that has no diff for what is sealed again.
    by_get = f"`get {over.id} --full`"
    paragraphs = (each.replace(by_get, "`--json`") for each in cards.evidence(over, _MARKUP))
    return _with_diffs(_entry(over.memory, what_was_vouched_for(reseal)), over, paragraphs)


def _addition(verdict: Verdict) -> _Entry:
    evidence = ", ".join(dict.fromkeys(filter(None, (e.symbol or e.path for e in verdict.anchors))))
    flags = "" if verdict.state == "unanchored" else text.flags(verdict)
    notes = [
        f"{flags}, on {evidence}" if evidence and flags else flags or "no evidence in the code"
    ]
    return _entry(verdict.memory, [*notes, text.provenance(verdict.memory), *_tensions(verdict)])


def _move(verdict: Verdict) -> _Entry:
    return _entry(verdict.memory, dict.fromkeys(each.move for each in verdict.anchors))


def _tensions(verdict: Verdict) -> list[str]:
    return [text.tension(verdict)] if verdict.tensions else []


def _entry(memory: Memory, notes: Iterable[str]) -> _Entry:
    """The id comes first, so that no claim opens a line, where it could open a heading."""
    name, kind = f"`{memory.id}`", "" if role(memory) == "fact" else f"{role(memory)}:"
    claim = _MARKUP.strong(memory.claim) if memory.claim else ""
    words = " ".join(filter(None, [name, kind, claim]))
    return _Entry(name, f"- {words} — {'; '.join(map(_MARKUP.text, filter(None, notes)))}\n")


def _with_diffs(entry: _Entry, verdict: Verdict, paragraphs: Iterable[str]) -> _Entry:
    lines = [line for each in paragraphs for line in ("", *each.split("\n"))]
    diffs = "".join(f"  {line}\n" if line else "\n" for line in lines)
    is_due = bool(diffs or (verdict.changes and verdict.card is None))
    return entry._replace(diffs=diffs and f"{diffs}\n", has_changes=is_due)


def _size(content: str) -> int:
    return len(content.encode())
