"""What can be done about memories. Nothing is offered that would be refused."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from killick.code.text import Span
from killick.evidence.cards.as_shown import digest_as_shown
from killick.evidence.sealing import awaits_seal, is_plain_move, reseal_refusal
from killick.evidence.verdicts import Verdict
from killick.live import lookup
from killick.live.board import Board
from killick.live.change_pages import Page
from killick.live.doubts import has_changes
from killick.live.entries import paths_shown
from killick.memory.format.merge_conflicts import Side, lines_of
from killick.memory.record import Memory
from killick.render import text
from killick.trust.conflicts import conflicts_of

Action = Literal[
    "reseal",
    "supersede",
    "retract",
    "restore",
    "remember",
    "confirm",
    "lock",
    "purge",
    "resolve",
    "showChanges",
]
_LONGEST_QUOTE = 70
_MOST_DOUBTS_LISTED = 3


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
    changed = list(filter(has_changes, verdicts))
    # The actions of many doubts would fill the menu. They are at hand once the change is shown.
    is_crowded = sum(each.edited for each in changed) > _MOST_DOUBTS_LISTED
    listed = (v for v in verdicts if not (is_crowded and v.edited and has_changes(v)))
    offers = [_as_shown(board, v, offer) for v in listed for offer in offers_for(board, v)]
    if len(changed) > 1:
        offers = [each for each in offers if each.action != "showChanges"]
        offers.insert(1 if offers and offers[0].is_preferred else 0, show_changes(changed))
    return [
        *offers,
        *_record_moves(board, verdicts),
        *_show_more_changes(board, path, changed),
        *_restore_retracted(board, path, span),
    ]


def offers_on_page(board: Board, page: Page, at_hand: Collection[str]) -> list[Offer]:
    """To settle all that it shows at once, and those `at_hand` one by one."""
    shown = page.shown
    verdicts = [each for each in map(board.verdict, shown) if each and has_changes(each)]
    if any(digest_as_shown(board.view, each) != shown[each.id] for each in verdicts):
        return [show_changes(verdicts, " since")]
    listed = (v for v in verdicts if v.id in at_hand or len(verdicts) <= _MOST_DOUBTS_LISTED)
    offers = [offer for verdict in listed for offer in offers_as_shown(board, verdict)]
    ids = [each.id for each in verdicts if _can_reseal(board, each) and each.id not in page.in_part]
    if len(ids) > 1:
        title = f"Still true: all {len(ids)} edited memories" + " shown in full" * bool(
            page.in_part
        )
        arguments: dict[str, object] = {"ids": ids, "shown": {each: shown[each] for each in ids}}
        offers.insert(0, Offer(title, "reseal", arguments, tuple(ids)))
    return offers


def offers_as_shown(board: Board, verdict: Verdict) -> Iterator[Offer]:
    """For a memory whose changes are on show."""
    others = (each for each in offers_for(board, verdict) if each.action != "showChanges")
    return (_as_shown(board, verdict, each) for each in others)


def _as_shown(board: Board, verdict: Verdict, offer: Offer) -> Offer:
    """A reseal holds only while the changes stay as they were when it was offered."""
    if offer.action != "reseal":
        return offer
    shown = {verdict.id: digest_as_shown(board.view, verdict)}
    return offer.with_arguments({**offer.arguments, "shown": shown})


def offers_for(board: Board, verdict: Verdict) -> list[Offer]:
    memory, quote = verdict.memory, _quote(verdict.claim)
    target: dict[str, object] = {"id": memory.id}
    if not memory.is_active:
        return [Offer(f"Restore {quote}", "restore", target)]
    mends = (
        (memory.id,)
        if verdict.tensions or verdict.reason_code not in (None, "unparsed", "unchecked")
        else ()
    )
    offers = list(_restore_predecessors(board, verdict))
    if _can_seal(board, verdict) and memory.kind != "checkpoint":
        reworded = replace(memory, claim=verdict.suggestion or "", supersedes=(memory.id,))
        if verdict.suggestion and not conflicts_of(reworded, board.conflicts.similar_to(reworded)):
            arguments = {**target, "claim": verdict.suggestion}
            title = f"Supersede with {_quote(verdict.suggestion, 2 * _LONGEST_QUOTE)}"
            offers.append(Offer(title, "supersede", arguments, mends, is_preferred=not offers))
        offers += [show_changes([verdict])] if has_changes(verdict) else []
        if _can_reseal(board, verdict) and (verb := _reseal_title(board, verdict)):
            is_obvious = not offers and is_plain_move(verdict)
            offers.append(Offer(f"{verb}: {quote}", "reseal", target, (memory.id,), is_obvious))
        verb = f"Change the {memory.kind}" if verdict.violated else "Reword"
        offers.append(Offer(f"{verb} {quote}", "supersede", target, mends))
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


def _can_reseal(board: Board, verdict: Verdict) -> bool:
    return _can_seal(board, verdict) and reseal_refusal(board.view, verdict) is None


def _reseal_title(board: Board, verdict: Verdict) -> str | None:
    own_edit = any(each.edited and each.path for each in verdict.anchors)
    if verdict.state == "stale" or own_edit:
        return "Still true"
    if verdict.state == "moved":
        return "Reseal, record the move"
    return "Reseal, seal its evidence" if awaits_seal(board.view, verdict) else None


def show_changes(verdicts: Sequence[Verdict], where: str = "") -> Offer:
    ids = [each.id for each in verdicts]
    about = _quote(verdicts[0].claim) if len(ids) == 1 else text.memories(len(ids))
    mends = () if where else tuple(ids)
    return Offer(f"Show what changed{where}: {about}", "showChanges", {"ids": ids}, mends)


def _show_more_changes(board: Board, path: str, here: Sequence[Verdict]) -> Iterator[Offer]:
    """Each wider scope that has more to show."""
    everywhere = board.in_doubt()
    in_file = [each for each in everywhere if path in paths_shown(each)]
    if len(in_file) > len(here):
        yield show_changes(in_file, " in this file")
    if len(everywhere) > len(in_file):
        yield show_changes(everywhere, " in the project")


def _record_moves(board: Board, verdicts: Sequence[Verdict]) -> Iterator[Offer]:
    if any(map(is_plain_move, verdicts)):
        ids = [v.id for v in board.moved() if is_plain_move(v) and _can_seal(board, v)]
        if len(ids) > 1:
            yield Offer(
                f"Reseal all {len(ids)} plain moves in the project", "reseal", {}, tuple(ids)
            )


def _restore_predecessors(board: Board, verdict: Verdict) -> Iterator[Offer]:
    """When the code goes back to fit an older claim."""
    if not verdict.is_broken or verdict.violated or verdict.reason_code == "unparsed":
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
    return f"“{text.clipped(text.one_line(claim), longest)}”"
