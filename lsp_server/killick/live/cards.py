"""What a hover shows."""

from collections.abc import Callable, Iterator, Sequence

from killick.evidence.cards.dealing import with_card
from killick.evidence.privacy import quotable
from killick.evidence.verdicts import Evidence, Verdict
from killick.live.board import Board
from killick.render import cards as wording
from killick.render import text
from killick.render.markup import Plain

_MOST_CARDS = 8
_MOST_CODE_LINES, _BUDGET = 20, 400
_LONGEST_BODY = 400


def cards(
    board: Board,
    verdicts: Sequence[Verdict],
    markup: Plain,
    uri_of: Callable[[str], str],
    path: str = "",
) -> str:
    """The worst news first. `path` is the file in which they are shown."""
    ordered = sorted(verdicts, key=lambda each: (each.state != "stale", each.is_verified))
    shown = [
        markup.paragraph_break.join(_card(board, each, markup, uri_of(each.memory.file), path))
        for each in ordered[:_MOST_CARDS]
    ]
    more = [f"and {len(ordered) - _MOST_CARDS} more"] if len(ordered) > _MOST_CARDS else []
    return markup.rule.join(shown + more)


def code_card(board: Board, evidence: Evidence, markup: Plain) -> str:
    """The code behind an anchor."""
    state = markup.strong(evidence.state + ", edited" * evidence.edited)
    where = " — ".join(filter(None, (text.pointer(evidence), evidence.reason)))
    parts = [f"{state} {markup.text(where)}"]
    if evidence.span and (source := board.project.shown(evidence.path or "")):
        lines = source.text.dedented_lines(evidence.span)
        lines = lines if len(lines) <= _MOST_CODE_LINES else [*lines[:_MOST_CODE_LINES], "…"]
        if code := quotable(board.view, source, "\n".join(lines)):
            parts.append(
                markup.block(code.split("\n"), source.language.name if source.language else "")
            )
    return markup.paragraph_break.join(parts)


def summary(verdicts: Sequence[Verdict]) -> str:
    """`2 memories, 1 stale`"""
    counts = {
        "stale": sum(each.state == "stale" for each in verdicts),
        "moved": sum(each.state == "moved" for each in verdicts),
        "edited": sum(each.edited for each in verdicts),
        "unsealed": sum(each.state == "ok" and not each.sealed for each in verdicts),
    }
    return ", ".join(
        [text.memories(len(verdicts)), *(f"{n} {name}" for name, n in counts.items() if n)]
    )


def _card(board: Board, verdict: Verdict, markup: Plain, uri: str, path: str) -> Iterator[str]:
    memory = verdict.memory
    headline = f"{markup.strong(f'{_badge(verdict)}:')} {markup.text(memory.claim)}"
    why = "; ".join(_reasons(board, verdict)) if memory.is_active else ""
    # Eglot, which asks for plain text, shows only the first line until asked for more.
    if why and markup.is_plain and verdict.state == "stale":
        yield f"{headline} — {markup.text(why)}"
    else:
        yield headline
        yield from [markup.text(f"Why: {why}")] if why else []
    if verdict.changes:
        yield from wording.evidence(with_card(board.view, board.history, verdict, _BUDGET), markup)
    if remarks := text.standing(verdict):
        yield markup.text(f"Standing: {'; '.join(remarks)}")
    if verdict.suggestion:
        yield markup.text(f"Suggested: {verdict.suggestion}")
    if memory.body:
        yield markup.text(
            f"Note: {memory.body[:_LONGEST_BODY]}{'…' * (len(memory.body) > _LONGEST_BODY)}"
        )
    yield f"Memory {markup.link(memory.id, uri)}, {markup.text(text.provenance(memory))}"


def _badge(verdict: Verdict) -> str:
    if text.flags(verdict) == "open question":
        return "? open question"
    if not verdict.memory.is_active or verdict.state == "unanchored":
        return f"○ {verdict.state if verdict.memory.is_active else verdict.memory.status}"
    if verdict.state == "stale":
        return "? unchecked" if verdict.reason_code == "unparsed" else "✗ stale"
    words = ["moved"] * (verdict.state == "moved") + text.doubts(verdict)
    return f"{'→' if verdict.state == 'moved' else '◐'} {', '.join(words)}" if words else "✓ ok"


def _reasons(board: Board, verdict: Verdict) -> Iterator[str]:
    found = [verdict.reason, *(each.reason for each in verdict.anchors)]
    yield from dict.fromkeys(filter(None, found))
    if verdict.state == "unanchored":
        yield "nothing in the code backs it"
    elif verdict.state != "stale" and not verdict.contradiction:
        pins = ", ".join(dict.fromkeys(pin for each in verdict.anchors for pin in each.pins))
        if not verdict.sealed:
            yield "it has no seal, so only the existence of its evidence is checked"
        elif verdict.is_verified:
            yield "its evidence is as it was sealed" + (f" (pinned: {pins})" if pins else "")
        elif verdict.edited:
            yield f"its pins hold ({pins})" if pins else "nothing is pinned, so read the code"
    if board.is_held(verdict):
        yield "that was before the syntax errors that the code has now"
