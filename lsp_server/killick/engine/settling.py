"""What the agent that edits is told of the doubts that it causes, and asked when it stops."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from killick.base import deadline
from killick.base.deadline import OutOfTimeError
from killick.engine.authorship import Authorship
from killick.engine.rulings import scope_keys
from killick.engine.snapshot import Snapshot
from killick.evidence.cards.making import by_change
from killick.evidence.examination import has_own_change
from killick.evidence.verdicts import Verdict
from killick.recall.keys import evidence_key, reach_key
from killick.render import cards, text
from killick.userdata.sessions import Session

_MOST_LINES = 12
_SECONDS_FOR_CHANGED, _SECONDS_TO_STOP = 2.5, 3
_MOST_CARDS, _CARD_TOKENS, _DECK_TOKENS = 12, 600, 1_500
_LATER = "When the change is complete, check each against it: reseal, supersede or retract."


def after_edit(
    snapshot: Snapshot, authorship: Authorship, session: Session, paths: Collection[str]
) -> list[str]:
    """A line for each memory that these files' edits have broken or put in doubt."""
    news = []
    with suppress(OutOfTimeError):
        for verdict in _verdicts(snapshot, paths):
            if not _is_unsettled(verdict):
                authorship.acquit(verdict)
                continue
            with deadline.within(_SECONDS_FOR_CHANGED):
                is_known = session.knows(_news(verdict)) and not _may_hide_more(verdict)
                caused = None if is_known else authorship.its_doing(verdict)
            if caused:
                authorship.blame(caused)
            news += [caused] if caused and session.tell(_news(caused)) else []
    news = snapshot.shown(news)
    news.sort(key=lambda each: not each.is_broken)
    lines = [text.breakage(v) if v.is_broken else text.doubt(v) for v in news[:_MOST_LINES]]
    lines += [f"and {len(news) - _MOST_LINES} more; verify lists them"] * (len(news) > _MOST_LINES)
    return lines + [_LATER] * (not all(each.is_broken for each in news))


def at_stop(snapshot: Snapshot, authorship: Authorship, session: Session) -> str:
    """The cards of the doubts that it has left open, and has not been asked about."""
    due, dealt = list[Verdict](), list[Verdict]()
    with suppress(OutOfTimeError), deadline.within(_SECONDS_TO_STOP):
        # A locked memory is not the agent's to settle, but code that breaks one is.
        unsettled = filter(_is_unsettled, _verdicts(snapshot, authorship.paths()))
        for verdict in (each for each in unsettled if each.violated or not each.memory.locked):
            caused = verdict if authorship.is_blamed(verdict) else authorship.its_doing(verdict)
            due += [caused] if caused and session.tell_for_good(_question(caused)) else []
        due = by_change(due)
        for each in snapshot.cards(due[:_MOST_CARDS], _CARD_TOKENS):
            dealt.append(each)
    return cards.deck(snapshot.shown([*dealt, *due[len(dealt) :]]), _DECK_TOKENS)


def _is_unsettled(verdict: Verdict) -> bool:
    return verdict.edited or (verdict.is_broken and verdict.reason_code != "unparsed")


def _verdicts(snapshot: Snapshot, paths: Collection[str]) -> Iterator[Verdict]:
    """By the disk, which is what the agent edits."""
    index, judge, first = snapshot.index, snapshot.judge, list[Verdict]()
    direct = index.with_keys([*map(evidence_key, paths), *scope_keys(index, paths)])
    scores = direct | index.with_keys(map(reach_key, paths))
    # A changed declaration gets more time, since an agent that is not told builds on it.
    with suppress(OutOfTimeError), deadline.within(_SECONDS_FOR_CHANGED):
        for memory, _ in index.read(direct, with_own=False):
            if has_own_change(judge.view, memory):
                deadline.check()
                first.append(judge.verdict(memory))
    yield from first
    done = {each.id for each in first}
    for memory, _ in index.read(scores, with_own=False):
        deadline.check()
        if memory.id not in done:
            yield judge.verdict(memory)


def _may_hide_more(verdict: Verdict) -> bool:
    """Its reason names one fault only."""
    return bool(verdict.breaches) or sum(each.state == "stale" for each in verdict.anchors) > 1


def _news(verdict: Verdict) -> str:
    return f"{verdict.id} is broken: {verdict.reason}" if verdict.is_broken else _doubt(verdict)


def _question(verdict: Verdict) -> str:
    """To break what it has only put in doubt so far is a new matter."""
    return f"{_doubt(verdict)}, broken: {verdict.is_broken}"


def _doubt(verdict: Verdict) -> str:
    """One doubt lasts until the next seal, however often the code is edited meanwhile."""
    return (
        f"{verdict.id} is in doubt, with {len(verdict.memory.seals)} seals, by {verdict.sealed_by}"
    )
