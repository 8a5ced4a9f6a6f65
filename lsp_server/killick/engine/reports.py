"""Answers about a whole store: its verdicts, cards, counts, worklist and graph."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from operator import attrgetter

from killick.base.progress import Progress, tracked
from killick.engine import feedback
from killick.engine.snapshot import Snapshot
from killick.evidence.cards.making import in_order_of_settling
from killick.evidence.verdicts import Verdict
from killick.results.relations import Graph
from killick.results.upkeep import Chore, Report, Stats
from killick.trust import lineage
from killick.trust.lineage import is_sound
from killick.trust.trends import ENOUGH_RECALLS, gaps, weeks
from killick.trust.worklist import chores
from killick.userdata.inbox import Inbox
from killick.userdata.recall_log import RecallLog


def report(snapshot: Snapshot, progress: Progress = None) -> Report:
    memories = [each for each in snapshot.memories.oldest_first() if each.is_active]
    # File by file, since only a few syntax trees are kept.
    in_turn = tracked(sorted(memories, key=attrgetter("anchors")), progress)
    verdicts = {m.id: snapshot.appraise(m, snapshot.memories.similar_to(m)) for m in in_turn}
    return Report(tuple(verdicts[m.id] for m in memories), tuple(snapshot.memories.all.problems))


def cards(
    snapshot: Snapshot, references: Sequence[str], limit: int | None, progress: Progress
) -> list[Verdict]:
    named = [snapshot.appraise(snapshot.find(each)) for each in references]
    due = named or [each for each in report(snapshot, progress).memories if each.needs_a_look]
    due = in_order_of_settling(due)
    dealt = list(islice(snapshot.cards(due), limit))
    return [*dealt, *due[len(dealt) :]]


def stats(snapshot: Snapshot) -> Stats:
    stored = snapshot.memories.all
    retired = (Verdict(each, "unanchored") for each in stored.by_id.values() if not each.is_active)
    verdicts = [*report(snapshot).memories, *retired]
    recalls = RecallLog(snapshot.root).all()
    has_trend = len(recalls) >= ENOUGH_RECALLS
    trend = weeks(recalls, snapshot.journal.all(), stored.active()) if has_trend else ()
    return replace(Stats.of(verdicts, stored.problems), recalls=len(recalls), weeks=trend)


def worklist(snapshot: Snapshot) -> list[Chore]:
    verdicts, inbox = report(snapshot).memories, Inbox(snapshot.root)
    if snapshot.caller.guest:
        return list(chores(verdicts, [], [], snapshot.now))
    feedback.capture_commits(snapshot.root)
    closed = snapshot.workspace.cleanups.closed_items()
    items = [each for each in inbox.items() if each.id not in closed]
    return list(chores(verdicts, items, RecallLog(snapshot.root).all(), snapshot.now))


def graph(snapshot: Snapshot) -> Graph:
    verdicts = report(snapshot).memories
    links = (link for v in verdicts if is_sound(v) for link in lineage.links_of(v.memory))
    recalls = [] if snapshot.caller.guest else RecallLog(snapshot.root).all()
    return Graph(
        snapshot.root.name,
        verdicts,
        lineage.subjects_of(verdicts),
        tuple(each for each in links if each.type != lineage.ALIAS),
        tuple(each.query for each in gaps(recalls)),
    )
