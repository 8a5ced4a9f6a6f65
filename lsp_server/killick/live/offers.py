"""What can be done about memories. Nothing is offered that would be refused."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from killick.code.text import Span
from killick.evidence.sealing import awaits_seal, is_plain_move, reseal_refusal
from killick.evidence.verdicts import Verdict
from killick.live import lookup
from killick.live.board import Board
from killick.memory.format.merge_conflicts import Side, lines_of
from killick.memory.record import Memory
from killick.render import text
from killick.trust.conflicts import conflicts_of

Action = Literal[
    "reseal", "supersede", "retract", "restore", "remember", "confirm", "lock", "purge", "resolve"
]
_LONGEST_QUOTE = 70


@dataclass(frozen=True)
class Offer:
    title: str
    action: Action
    arguments: dict[str, object] = field(default_factory=dict)
    mends: tuple[str, ...] = ()
    """The memories whose marks it clears. Without any, it is nothing to draw attention to."""
    is_preferred: bool = False

    def with_arguments(self, arguments: dict[str, object]) -> "Offer":
        return replace(self, arguments=arguments)

    @property
    def is_last_resort(self) -> bool:
        return bool(self.arguments.get("force"))


def offers_at(board: Board, path: str, span: Span) -> list[Offer]:
    if board.project.is_memory_file(path):
        if (memory := board.memory_in(path)) is None:
            return list(_resolve_conflict(board, path))
        return [*offers_for(board, board.verdict_of(memory)), *_purge(memory)]
    verdicts = lookup.around(board, path, span)
    offers = [offer for verdict in verdicts for offer in offers_for(board, verdict)]
    offers = [*_reseal_together(board, verdicts), *offers, *_record_moves(board, verdicts)]
    return offers + list(_restore_retracted(board, path, span))


def offers_for(board: Board, verdict: Verdict) -> list[Offer]:
    memory, quote = verdict.memory, _quote(verdict.claim)
    target: dict[str, object] = {"id": memory.id}
    if not memory.is_active:
        return [Offer(f"Restore {quote}", "restore", target)]
    mends = (
        (memory.id,) if verdict.tensions or verdict.reason_code not in (None, "unparsed") else ()
    )
    offers = list(_restore_predecessors(board, verdict))
    if _can_seal(board, verdict) and memory.kind != "checkpoint":
        reworded = replace(memory, claim=verdict.suggestion or "", supersedes=(memory.id,))
        if verdict.suggestion and not conflicts_of(reworded, board.conflicts.similar_to(reworded)):
            arguments = {**target, "claim": verdict.suggestion}
            title = f"Supersede with {_quote(verdict.suggestion, 2 * _LONGEST_QUOTE)}"
            offers.append(Offer(title, "supersede", arguments, mends, is_preferred=not offers))
        if reseal_refusal(board.view, verdict) is None and (why := _reason_to_reseal(verdict)):
            is_obvious = not offers and is_plain_move(verdict)
            offers.append(
                Offer(f"Reseal, {why}: {quote}", "reseal", target, (memory.id,), is_obvious)
            )
        offers.append(Offer(f"Supersede in your own words: {quote}", "supersede", target, mends))
    offers.append(Offer(f"Retract {quote}", "retract", target, mends))
    offers += _standing(memory)
    if (
        _can_seal(board, verdict)
        and reseal_refusal(board.view, verdict)
        and not reseal_refusal(board.view, verdict, force=True)
    ):
        offers.append(Offer(f"Reseal anyway: {quote}", "reseal", {**target, "force": True}, mends))
    return offers


def _standing(memory: Memory) -> Iterator[Offer]:
    """A plain fact gets none of these."""
    quote = _quote(memory.claim)
    if memory.is_open_question:
        yield Offer(f"Confirm {quote}", "confirm", {"id": memory.id})
    elif fate := memory.retired_elsewhere:
        for title, is_locked in (("Keep it locked", True), (f"Let it be {fate}", False)):
            arguments = {"id": memory.id, "locked": is_locked}
            yield Offer(f"{title}: {quote}", "lock", arguments, (memory.id,))
    elif memory.is_timeless:
        title = f"{'Unlock' if memory.locked else 'Lock'} {quote}"
        yield Offer(title, "lock", {"id": memory.id, "locked": not memory.locked})


def _purge(memory: Memory) -> Iterator[Offer]:
    """It cannot be undone, so it takes two steps: retracting, then opening the memory's file."""
    if memory.status == "retracted":
        yield Offer(
            f"Purge for good: {_quote(memory.claim)}", "purge", {"id": memory.id, "apply": True}
        )


def _resolve_conflict(board: Board, path: str) -> Iterator[Offer]:
    for side in get_args(Side):
        if board.project.side_of(path, side) and (source := board.project.shown(path)):
            lines = _quote(lines_of(str(source.text), side) or "no lines", 2 * _LONGEST_QUOTE)
            title = f"Resolve the conflict with {side}: {lines}"
            yield Offer(title, "resolve", {"file": path, "keep": side}, (path,))


def _can_seal(board: Board, verdict: Verdict) -> bool:
    return not board.is_held(verdict) and verdict.reason_code != "unparsed"


def _reason_to_reseal(verdict: Verdict) -> str | None:
    own_edit = any(each.edited and each.path for each in verdict.anchors)
    if verdict.state == "stale" or own_edit:
        return "still true"
    if verdict.state == "moved":
        return "record the move"
    return "seal its evidence" if awaits_seal(verdict) else None


def _reseal_together(board: Board, verdicts: Sequence[Verdict]) -> Iterator[Offer]:
    edited: dict[str, list[str]] = {}
    for verdict in verdicts:
        if (
            verdict.edited
            and _can_seal(board, verdict)
            and reseal_refusal(board.view, verdict) is None
        ):
            for symbol in {each.symbol for each in verdict.anchors if each.edited and each.symbol}:
                edited.setdefault(symbol, []).append(verdict.id)
    for symbol, ids in edited.items():
        if len(ids) > 1:
            title = text.one_line(f"Reseal all {len(ids)} edited memories of {symbol}")
            yield Offer(title, "reseal", {"ids": ids}, tuple(ids))


def _record_moves(board: Board, verdicts: Sequence[Verdict]) -> Iterator[Offer]:
    if any(map(is_plain_move, verdicts)):
        ids = [v.id for v in board.moved() if is_plain_move(v) and _can_seal(board, v)]
        if len(ids) > 1:
            yield Offer(
                f"Reseal all {len(ids)} plain moves in the project", "reseal", {}, tuple(ids)
            )


def _restore_predecessors(board: Board, verdict: Verdict) -> Iterator[Offer]:
    """When the code goes back to fit an older claim."""
    if not verdict.is_broken or verdict.reason_code == "unparsed":
        return
    for older in board.memory_set.predecessors_of(verdict.memory):
        if board.verdict_of(older).state in ("ok", "moved"):
            yield Offer(
                f"Restore {_quote(older.claim)}", "restore", {"id": older.id}, (verdict.id,), True
            )
            return


def _restore_retracted(board: Board, path: str, span: Span) -> Iterator[Offer]:
    for memory in board.retracted():
        if any(f":{path}" in each for each in memory.anchors):
            verdict = board.verdict_of(memory)
            spans = (each.span for each in verdict.anchors if each.span and each.path == path)
            is_here = any(each.touches_lines(span.start.line, span.end.line) for each in spans)
            if is_here and verdict.is_verified:
                yield from offers_for(board, verdict)


def _quote(claim: str, longest: int = _LONGEST_QUOTE) -> str:
    claim = text.one_line(claim)
    return f"“{claim if len(claim) <= longest else claim[: longest - 1].rstrip() + '…'}”"
