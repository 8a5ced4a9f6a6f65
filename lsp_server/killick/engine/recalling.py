"""Recall: from a query to the checked memories that bear on it."""

import secrets
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

from killick.base.errors import KillickError
from killick.engine import checkpoints, place_scores, rulings
from killick.engine.selection import RecallOptions, news_of, select
from killick.engine.snapshot import Snapshot
from killick.engine.subject_walk import walk
from killick.memory.record import TASKS, Memory, claim_hash
from killick.memory.store.folder import MOST_READINGS
from killick.recall.keys import LOCKED, OPEN_ISSUE, TRIGGERED, paths_in
from killick.recall.memory_index import Scores, added
from killick.render import recalled
from killick.results.handoffs import Brief
from killick.results.recall import Gate, Recall
from killick.trust.gate import weigh
from killick.trust.rules import fired
from killick.userdata import activity
from killick.userdata.recall_log import RecallLog
from killick.userdata.records import RecallEntry
from killick.userdata.sessions import Session

_CALLED_UP = 1e6
"""The score of a rule that the occasion calls up, which puts it before all else."""
_MOST_WEIGHED = 10


class Request(NamedTuple):
    query: str
    tag: str | None
    session: str | None
    action: str
    reversibility: str
    tool: str


class Occasion(NamedTuple):
    """What may call up a rule: words for its triggers, and files for its scope."""

    words: str
    paths: Collection[str] = ()

    @classmethod
    def of(cls, query: str) -> "Occasion":
        return cls(query, list(paths_in(query)))


def answer(snapshot: Snapshot, request: Request, options: RecallOptions) -> Recall:
    """For somebody who asks. A hook calls `recall`, and keeps a record only if it speaks."""
    query, tag, name, action, reversibility, tool = request
    query = f"{query}\n{action}".strip()
    find = partial(search, snapshot, query, tag)
    gate = _gate(snapshot, find, action, reversibility, tool) if action or reversibility else None
    session = Session(snapshot.root, name, heeds_mutes=bool(name) or not snapshot.caller.guest)
    asked = Occasion.of(query) if query and not tag else None
    result = recall(snapshot, find, asked, options, session, follows_links=True)
    activity.record(snapshot.root, "recall", query, recalled.as_text(result))
    return replace(record(snapshot, result, query, name, tool), gate=gate)


def search(snapshot: Snapshot, query: str, tag: str | None = None) -> Scores:
    """By its words, and by the errors and the stack trace that may be pasted into it."""
    index, scores = snapshot.index, snapshot.index.search(query, tag)
    if tag or not query:
        return scores
    return added(
        scores, index.naming_errors_in(query), place_scores.on_stack_frames(snapshot, query)
    )


def recall(
    snapshot: Snapshot,
    find: Callable[[], Scores],
    occasion: Occasion | None,
    options: RecallOptions,
    session: Session,
    with_own: bool = True,
    follows_links: bool = False,
) -> Recall:
    """Triggered rules come up only if the `occasion` calls them, or it is None as in a listing."""
    stores = snapshot.workspace.stores
    for _ in range(MOST_READINGS):
        marks = [each.mark() for each in stores]
        result = _chosen(snapshot, find(), occasion, options, session, with_own, follows_links)
        if marks == [each.mark() for each in stores]:
            break
        snapshot.reread()  # A change of several files has begun or ended meanwhile.
    return replace(result, memories=tuple(v for v in result.memories if session.tell(news_of(v))))


def record(
    snapshot: Snapshot, result: Recall, query: str, session: str | None, tool: str
) -> Recall:
    """Gives it the id by which its outcome can be reported."""
    entry = RecallEntry(
        f"r{secrets.token_hex(4)}",
        snapshot.now.timestamp(),
        activity.shortened(query),
        session or "",
        tool,
        {each.id: claim_hash(each.claim) for each in result.memories},
        proven=sum(each.standing.is_proven for each in result.memories),
        is_miss=not (result.memories or result.repeated or result.more),
    )
    RecallLog(snapshot.root).add(entry)
    return replace(result, id=entry.id)


def _gate(
    snapshot: Snapshot, find: Callable[[], Scores], action: str, reversibility: str, tool: str
) -> Gate:
    """Weighs more memories than a budget may show, whatever the session has had or muted."""
    if not action.strip():
        raise KillickError("a reversibility needs the action that it is about")
    options = RecallOptions(limit=_MOST_WEIGHED, stale=True)
    found = recall(
        snapshot,
        find,
        Occasion.of(action),
        options,
        Session(snapshot.root, None, heeds_mutes=False),
    )
    bearing = [each for each in found.memories if not each.memory.file.startswith(f"{TASKS}/")]
    outcomes = [outcome for each in bearing for outcome in snapshot.journal.of(each.id)]
    unread = [rulings.unreadable_notice(each) for each in rulings.unreadable_hard_rules(snapshot)]
    return weigh(reversibility, tool, bearing, outcomes, snapshot.now, unread)


def brief(snapshot: Snapshot) -> Brief:
    found = list(snapshot.index.holding([LOCKED, OPEN_ISSUE]))
    issues = sorted((m for m in found if m.is_open_issue), key=lambda m: -m.age_order)
    verdicts = list(map(snapshot.appraise, issues))
    return Brief(
        tuple(snapshot.appraise(each) for each in found if each.locked),
        checkpoints.open_ones(snapshot),
        tuple(each for each in verdicts if each.state != "stale"),
        hidden=sum(each.state == "stale" for each in verdicts),
        unreadable=snapshot.index.unreadable(),
    )


def mute(snapshot: Snapshot, reference: str, session: str | None) -> str:
    memory = snapshot.find(reference)
    if memory.locked or memory.enforce == "hard":
        raise KillickError(f"{memory.id} is a locked or hard rule, which cannot be muted")
    if snapshot.caller.guest and not session:
        raise KillickError("name the `session` in which to mute it")
    sessions = (each.session for each in reversed(RecallLog(snapshot.root).all()))
    latest = next((each for each in sessions if each and not each.startswith("key:")), None)
    # An agent seldom knows the name that its host's hooks give to its conversation.
    for name in {session} if session else {None, latest}:
        Session(snapshot.root, name).mute(memory.id)
    return memory.id


def _called_up(snapshot: Snapshot, occasion: Occasion) -> dict[str, Memory]:
    index = snapshot.index
    triggered = fired(index.holding([TRIGGERED]), occasion.words) if occasion.words else []
    # A rule with triggers that is only anchored on a folder waits for its triggers.
    scoped = rulings.on_files(
        snapshot, occasion.paths, lambda m: m.applies_to or not m.is_triggered
    )
    return {each.id: each for each in (*triggered, *scoped)}


def _chosen(
    snapshot: Snapshot,
    scores: Scores,
    occasion: Occasion | None,
    options: RecallOptions,
    session: Session,
    with_own: bool,
    follows_links: bool,
) -> Recall:
    index, roads = snapshot.index, {}
    if follows_links and occasion and (reached := walk(snapshot, occasion.words)):
        # The chain of links is shown only for a memory that the search missed.
        linked = {each: found.road for each, found in reached.items() if each not in scores}
        roads = {m.id: road for each, road in linked.items() for m, _ in index.read({each: 0})}
        scores = added(scores, {each: found.score for each, found in reached.items()})
    if occasion and (maps := index.maps()):
        # A claim was vouched for, and a map only tells where a task went.
        scores = dict(sorted(scores.items(), key=lambda pair: pair[0] in maps))
    found: Iterable[tuple[Memory, float]] = index.read(scores, with_own)
    rules = _called_up(snapshot, occasion) if occasion else {}
    if occasion is not None:
        others = (pair for pair in found if not (pair[0].is_triggered or pair[0].id in rules))
        found = chain(((rule, _CALLED_UP) for rule in rules.values()), others)
    result = select(snapshot, found, len(scores) + len(rules), roads, options, session)
    return replace(result, unreadable=index.unreadable())
