"""Memories whose code has changed: what to compare, and how to tell that it is still as shown."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from killick.base.errors import KillickError
from killick.code.names import path_of
from killick.code.view import View
from killick.evidence import privacy
from killick.evidence.cards.as_shown import digest_as_shown
from killick.evidence.cards.making import with_card
from killick.evidence.history.earlier_text import History
from killick.evidence.verdicts import Change, Verdict
from killick.memory.record import anchor_kind

Shown = Mapping[str, str]
"""By a memory's id, its `digest_as_shown` when somebody was shown it."""


@dataclass
class Comparison:
    """A file as it was sealed, to lay beside the present one."""

    path: str
    sealed: str | None
    why_not: str
    """Why there is no sealed text."""
    changes: list[Change] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)


def has_changes(verdict: Verdict) -> bool:
    """Of its own. One that only rests on a doubted memory is settled with that memory."""
    own = (each for each in verdict.anchors if anchor_kind(each.spec) != "memory")
    is_in_use = verdict.memory.is_active and verdict.memory.kind != "checkpoint"
    return is_in_use and any(each.changes for each in own)


def in_reading_order(verdicts: Iterable[Verdict]) -> list[Verdict]:
    """By their nearest change, so that a diff opens at the top and its claims follow it down."""

    def places(verdict: Verdict) -> list[tuple[str, int]]:
        return [(c.path, c.place.span.start.line if c.place else 0) for c in verdict.changes]

    return sorted(verdicts, key=places)


def comparisons(view: View, history: History, verdicts: Iterable[Verdict]) -> list[Comparison]:
    """One for each sealed version of a file, however many memories and changes share it."""
    found: dict[tuple[str, str | None], Comparison] = {}
    earlier: dict[Change, tuple[str | None, str]] = {}
    for verdict in verdicts:
        for change in verdict.changes:
            if change not in earlier:
                earlier[change] = _as_sealed(view, history, verdict, change)
            sealed, why_not = earlier[change]
            one = found.setdefault((change.path, sealed), Comparison(change.path, sealed, why_not))
            one.changes += [change] * all(each.name != change.name for each in one.changes)
            one.ids += [verdict.id] * (verdict.id not in one.ids)
    return list(found.values())


def telling_line(view: View, history: History, verdict: Verdict, within: Comparison) -> int | None:
    """Where the change is that tells most about a claim: the one that the smallest card has."""
    changes = tuple(each for each in verdict.changes if each.path == within.path)
    card = with_card(view, history, replace(verdict, changes=changes), budget=1).card
    rows = (
        each.rows[index]
        for each in (card.sections if card else ())
        if each.path == within.path and each.fate != "gone"
        for index in sorted(each.shown)
    )
    return next((row.new - 1 for row in rows if row.is_change), None)


def is_shown_whole(verdict: Verdict) -> bool:
    """Whether its card quotes every change. Nobody is asked to vouch for what they cannot see."""
    sections = verdict.card.sections if verdict.card else ()
    return bool(sections) and all(each.rows and not each.left_out for each in sections)


def refuse_unless_as_shown(view: View, verdict: Verdict, shown: Shown) -> None:
    if shown.get(verdict.id) != digest_as_shown(view, verdict):
        raise KillickError(
            "the code or a claim has changed since it was shown, so nothing was resealed"
        )


def _as_sealed(
    view: View, history: History, verdict: Verdict, change: Change
) -> tuple[str | None, str]:
    for path in filter(None, (change.path, path_of(change.was))):
        if privacy.is_private(view, path):
            return None, privacy.withheld(path, "has changed")
    source = history.as_sealed(view, change, verdict.sealed_by.at if verdict.sealed_by else None)
    if source and source.text.is_binary:
        return None, f"{change.path} is not text"
    if source:
        return privacy.quotable(view, source, str(source.text)), ""
    if change.fate == "new":
        return None, f"{change.name} was not in use when this was sealed"
    return None, "neither git nor this user's cache has the sealed text"
