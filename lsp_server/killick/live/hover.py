"""What a hover shows."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from killick.evidence.cards.making import by_change, cards_for
from killick.evidence.privacy import quotable
from killick.evidence.verdicts import Evidence, Verdict
from killick.live.board import Board
from killick.live.doubts import has_changes, is_shown_whole
from killick.live.offers import Offer, offers_as_shown, show_changes
from killick.render import cards as wording
from killick.render import conditions, text
from killick.render.markup import Plain

_MOST_ENTRIES, _MOST_LISTED = 8, 20
_MOST_CODE_LINES, _BUDGET = 20, 400
_LONGEST_BODY = 400


@dataclass(frozen=True)
class Hover:
    board: Board
    markup: Plain
    uri_of: Callable[[str], str]
    """Of a file in the project."""
    link_to: Callable[[Offer], str] | None
    """A URI that takes an offer, if the editor runs such links."""

    def about(self, verdicts: Sequence[Verdict]) -> str:
        """The worst news first. A memory whose diff is shown already gets only a line."""
        board, markup = self.board, self.markup
        ordered = worst_first(verdicts)
        listed = by_change(ordered)[:_MOST_LISTED]
        cards = cards_for(board.view, board.history, (v for v in listed if v.changes), _BUDGET)
        with_card = {each.id: each for each in cards}
        entries, told = list[list[str]](), list[Verdict]()
        for verdict in (with_card.get(each.id, each) for each in listed):
            if _adds_nothing(verdict, told):
                entries[-1].append(" · ".join([*self._brief(verdict), *self._links(verdict)]))
            elif len(entries) < _MOST_ENTRIES:
                entries.append(list(self._entry(verdict)))
            else:
                break
            told.append(verdict)
        if rest := len(ordered) - len(told):
            entries.append([f"and {rest} more"])
        if doubted := list(filter(has_changes, ordered)):
            offer = show_changes(doubted)
            if self.link_to:  # First, since a long hover has to be scrolled.
                entries[0].insert(0, markup.link("Show what changed", self.link_to(offer)))
            else:
                entries.append([markup.text(f"Code action: {offer.title}")])
        return markup.rule.join(map(markup.paragraph_break.join, entries))

    def _entry(self, verdict: Verdict) -> Iterator[str]:
        memory, markup = verdict.memory, self.markup
        headline = " · ".join([self._headline(verdict), *self._links(verdict)])
        why = "; ".join(_reasons(self.board, verdict)) if memory.is_active else ""
        # Eglot shows only the first line until asked for more.
        if why and not self.link_to and verdict.state == "stale":
            yield f"{headline} — {markup.text(why)}"
        else:
            yield headline
            yield from [markup.text(f"Why: {why}")] if why else []
        yield from wording.evidence(verdict, markup)
        if remarks := text.standing(verdict):
            yield markup.text(f"Standing: {'; '.join(remarks)}")
        if verdict.violated:
            yield markup.text("It stays in force. Mend the code, or else change the rule.")
        if verdict.suggestion:
            yield markup.text(f"Suggested: {verdict.suggestion}")
        if memory.body:
            yield markup.text(f"Note: {text.clipped(memory.body, _LONGEST_BODY)}")
        yield f"Memory {self._file_link(verdict)}, {markup.text(text.provenance(memory))}"

    def _brief(self, verdict: Verdict) -> Iterator[str]:
        yield self._headline(verdict)
        yield from map(self.markup.text, text.standing(verdict))
        yield self._file_link(verdict)

    def _headline(self, verdict: Verdict) -> str:
        return f"{self.markup.strong(f'{_badge(verdict)}:')} {self.markup.text(verdict.claim)}"

    def _file_link(self, verdict: Verdict) -> str:
        return self.markup.link(verdict.id, self.uri_of(verdict.memory.file))

    def _links(self, verdict: Verdict) -> Iterator[str]:
        if not (self.link_to and has_changes(verdict)):
            return
        for offer in offers_as_shown(self.board, verdict):
            if offer.action == "reseal" and is_shown_whole(verdict) and not offer.is_last_resort:
                yield self.markup.link("Still true", self.link_to(offer))
            elif offer.action == "supersede" and "claim" not in offer.arguments:
                title = "Change the rule" if verdict.violated else "Reword"
                yield self.markup.link(title, self.link_to(offer))


def worst_first(verdicts: Iterable[Verdict]) -> list[Verdict]:
    return sorted(verdicts, key=lambda each: (each.state != "stale", each.is_verified))


def code_card(board: Board, evidence: Evidence, markup: Plain) -> str:
    """The code behind an anchor."""
    state = markup.strong(evidence.state + ", edited" * evidence.edited)
    where = " — ".join(filter(None, (text.pointer(evidence), evidence.reason)))
    parts = [f"{state} {markup.text(where)}"]
    if evidence.span and (source := board.project.shown(evidence.path or "")):
        lines = source.dedented_lines(evidence.span)
        lines = lines if len(lines) <= _MOST_CODE_LINES else [*lines[:_MOST_CODE_LINES], "…"]
        if code := quotable(board.view, source, "\n".join(lines)):
            parts.append(
                markup.block(code.split("\n"), source.language.name if source.language else "")
            )
    return markup.paragraph_break.join(parts)


def summary(verdicts: Sequence[Verdict]) -> str:
    """`2 memories, 1 stale`"""
    counts = Counter(each.condition for each in verdicts)
    del counts["verified"], counts["unanchored"]
    return ", ".join([text.memories(len(verdicts)), *conditions.counted(counts)])


def _adds_nothing(verdict: Verdict, earlier: Sequence[Verdict]) -> bool:
    """Whether it is merely edited, and its card has no change that earlier ones lack."""
    told = {(change.path, change.symbol) for each in earlier for change in each.changes}
    is_told = all((change.path, change.symbol) in told for change in verdict.changes)
    if not (verdict.card and verdict.reason_code == "edited" and is_told):
        return False
    return all(each.shown.isdisjoint(each.changed_rows) for each in verdict.card.sections)


def _badge(verdict: Verdict) -> str:
    if verdict.memory.is_active and verdict.condition in ("tension", "inferred"):
        return f"? {conditions.CONDITIONS[verdict.condition].label}"
    if not verdict.memory.is_active or verdict.state == "unanchored":
        return f"○ {verdict.state if verdict.memory.is_active else verdict.memory.status}"
    if verdict.violated:
        return "✗ violated"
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
