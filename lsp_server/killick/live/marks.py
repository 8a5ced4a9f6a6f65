"""What to underline, and what to say there."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from killick.code.text import Point, Span
from killick.evidence.verdicts import Evidence, Place, ReasonCode, Verdict
from killick.live.board import Board
from killick.render.text import one_line

Level = Literal["problem", "stale", "moved", "edited", "tension"]
_MOST_BREACHES = 1_000
_FATES = {"edited": "was edited", "gone": "is gone", "new": "has come into use"}


@dataclass(frozen=True)
class Mark:
    place: Place
    level: Level
    code: ReasonCode
    message: str
    memory_id: str | None = None
    related: tuple[tuple[Place, str], ...] = ()
    cause: str = ""
    """What happened to the code. Marks with the same cause and place are shown as one."""
    is_echo: bool = False
    """Another mark tells the same news, so this one is not counted as a problem."""


def shared_message(marks: Sequence[Mark]) -> str:
    question = ". Are they still true?" if marks[0].level == "edited" else ""
    return one_line(f"{marks[0].cause}; {len(marks)} memories rest on it{question}")


def marks_for(board: Board, key: str) -> list[Mark]:
    """The marks of one memory, by its id, or of one unreadable file, by its path."""
    if problem := board.problem_in(key):
        place = line_of(board, problem.path, problem.line - 1)
        return [Mark(place, "problem", "invalid", one_line(problem.message))]
    verdict = board.verdict(key)
    if verdict is None:
        return []
    if verdict.never_fires:
        message = one_line(f"This hard rule has no trigger, so it never fires: {verdict.claim}")
        idle = [Mark(home_of(board, verdict, "enforce"), "problem", "invalid", message, verdict.id)]
    else:
        idle = []
    if verdict.reason_code in (None, "unparsed", "unchecked"):
        return [*idle, *_tension_marks(board, verdict)]
    # Two anchors that break on one line are one piece of news.
    marks = {
        (m.place.path, m.place.span.start.line): m for m in reversed(list(_marks(board, verdict)))
    }
    counted = _counted_once(list(reversed(marks.values())), verdict.memory.file)
    return [*idle, *counted, *_tension_marks(board, verdict)]


def _counted_once(marks: list[Mark], home: str) -> Iterator[Mark]:
    """In the code if it can be. Each forbidden line and each edit is news of its own."""
    first: dict[Level, Mark] = {}
    for mark in sorted(marks, key=lambda each: each.place.path == home):
        is_own_news = mark.place.path != home and mark.code in ("forbidden", "edited")
        is_echo = first.setdefault(mark.level, mark) is not mark and not is_own_news
        yield replace(mark, is_echo=is_echo)


def line_of(board: Board, path: str, line: int) -> Place:
    source = board.last_seen(path)
    return Place(
        path, source.text.line_span(line) if source else Span(Point(line, 0), Point(line, 0))
    )


def home_of(board: Board, verdict: Verdict, key: str = "claim") -> Place:
    """The line of a key, or of an anchor, in the memory's file."""
    memory = verdict.memory
    return line_of(board, memory.file, memory.lines.get(key, memory.lines.get("claim", 0)))


def _marks(board: Board, verdict: Verdict) -> Iterator[Mark]:
    claim = verdict.claim
    if verdict.reason_code == "expired":
        message = one_line(f"Stale memory, {verdict.reason}: {claim}")
        home = home_of(board, verdict, "expires")
        yield Mark(
            home,
            "stale",
            "expired",
            message,
            verdict.id,
            ((home_of(board, verdict), "the memory"),),
        )
        return
    # That a declaration is gone explains whatever else broke.
    for evidence in sorted(verdict.anchors, key=lambda each: each.reason_code != "symbol-missing"):
        if not (level := _level(verdict, evidence)) or not evidence.reason_code:
            continue
        if level == "edited":
            yield from _hints(board, verdict, evidence)
            continue
        lead = "Contradicted" if evidence.reason_code == "contradicted" else "Stale"
        message = {
            "stale": f"{lead} memory: {claim} — {evidence.reason}",
            "moved": f"Memory [moved: {evidence.move}]: {claim}",
        }[level]
        home, code = home_of(board, verdict, evidence.spec), evidence.reason_code
        to_home = ((home, "the memory's anchor"),)
        if verdict.violated and level == "stale":
            message = _violation(verdict, evidence.reason)
        for place, line in evidence.breaches[:_MOST_BREACHES]:
            words = _violation(verdict, f"`{line}`") if verdict.violated else message
            yield Mark(place, level, code, one_line(words), verdict.id, to_home)
        if evidence.blame and not evidence.breaches:
            cause = f"Moved: {evidence.move}" if level == "moved" else ""
            yield Mark(evidence.blame, level, code, one_line(message), verdict.id, to_home, cause)
        to_code = ((evidence.blame, "the code"),) if evidence.blame else ()
        to_claim = ((home_of(board, verdict), "the claim"),)
        yield Mark(home, level, code, one_line(message), verdict.id, to_claim + to_code)


def _violation(verdict: Verdict, reason: str) -> str:
    return f"The code breaks a {verdict.memory.kind}: {verdict.claim} — {reason}. Mend the code."


def _hints(board: Board, verdict: Verdict, evidence: Evidence) -> Iterator[Mark]:
    """On the code that is being edited, be it the anchored declaration or one that it uses.

    Once an edit is committed, whoever could judge it has moved on, and a hint would only nag.
    """
    home, own = home_of(board, verdict, evidence.spec), (evidence.path, evidence.symbol)
    to_home, to_claim = (home, "the memory's anchor"), (home_of(board, verdict), "the claim")
    to_code = ((evidence.blame, "the code"),) if evidence.blame else ()
    for change in (each for each in evidence.changes if not board.is_committed(each)):
        is_own = (change.path, change.symbol) == own
        lead = (
            "Edited since it was sealed"
            if is_own
            else f"{evidence.symbol or 'A memory'} rests on {change.name}"
        )
        message = one_line(f"{lead}; is this still true? {verdict.claim}")
        if place := change.place or evidence.blame:
            related = (to_home,) if place == evidence.blame else (to_home, *to_code)
            cause = f"{change.name} {_FATES[change.fate]}"
            yield Mark(place, "edited", "edited", message, verdict.id, related, cause)
        if is_own:
            yield Mark(home, "edited", "edited", message, verdict.id, (to_claim, *to_code))


def _tension_marks(board: Board, verdict: Verdict) -> Iterator[Mark]:
    for rival in filter(None, map(board.verdict, verdict.tensions)):
        home = home_of(board, verdict)
        message = one_line(f"Memories in tension: {verdict.claim} — but {rival.id}: {rival.claim}")
        if rival.id == verdict.id:
            fate = verdict.memory.retired_elsewhere
            message = one_line(f"Locked on one branch, and {fate} on another: {verdict.claim}")
        related = ((home, "this memory"), (home_of(board, rival), "the other"))
        code = next((each.blame for each in verdict.anchors if each.blame), None)
        # Where both rest on the same code, one mark there says it all.
        is_told = rival.id < verdict.id and code in (each.blame for each in rival.anchors)
        if code and not is_told:
            yield Mark(code, "tension", "tension", message, verdict.id, related)
        yield Mark(home, "tension", "tension", message, verdict.id, related, is_echo=bool(code))


def _level(verdict: Verdict, evidence: Evidence) -> Level | None:
    if verdict.state == "stale":
        return "stale" if evidence.state == "stale" and evidence.reason_code != "unparsed" else None
    if evidence.reason_code == "contradicted":
        return "stale"
    if evidence.state == "moved":
        return "moved"
    return "edited" if evidence.edited and evidence.path else None
