"""What users say of their memories: outcomes, corrections, and words caught for the inbox."""

from collections.abc import Sequence
from pathlib import Path
from typing import cast, get_args

from killick.base.errors import KillickError
from killick.code import git
from killick.engine import saving
from killick.engine.transaction import Transaction
from killick.memory.note import Note
from killick.memory.outcomes import Outcome, Result, pseudonym
from killick.memory.record import Memory
from killick.memory.store.journal import stage_outcome
from killick.results.upkeep import Revisal
from killick.trust import corrections
from killick.userdata.inbox import Inbox
from killick.userdata.recall_log import RecallLog
from killick.userdata.records import RecallEntry

_MOST_COMMITS = 50


def report_outcome(
    transaction: Transaction, recall: str, result: str, ids: Sequence[str], note: str, source: str
) -> list[Revisal]:
    if result not in get_args(Result):
        raise KillickError(f"the outcome {result!r} is none of {', '.join(get_args(Result))}")
    if result == "corrected" and not note.strip():
        raise KillickError("a correction needs a note: what the user said")
    snapshot = transaction.snapshot
    entry = RecallLog(snapshot.root).find(recall)
    targets = [snapshot.find(each) for each in ids or entry.claims]
    if strangers := [each.id for each in targets if each.id not in entry.claims]:
        raise KillickError(f"the recall {entry.id} did not give {strangers[0]}")
    for each in targets:
        note_outcome(transaction.home_of(each.id), entry, each.id, result)
    if result != "corrected":
        return [Revisal(each.id) for each in targets]
    if not targets:
        raise KillickError(
            f"the recall {entry.id} gave nothing to correct; remember the note instead"
        )
    return _keep_correction(transaction, targets, note, entry.query, source)


def note_outcome(transaction: Transaction, entry: RecallEntry, memory_id: str, result: str) -> None:
    time, claim = transaction.now.timestamp(), entry.claims[memory_id]
    names = map(pseudonym, (entry.session, entry.tool))
    if memory_id not in transaction.store.purged():
        outcome = Outcome(entry.id, cast(Result, result), time, claim, *names)
        stage_outcome(transaction.store, memory_id, outcome)


def capture_prompt(root: Path, prompt: str) -> None:
    for kind, sentence in corrections.statements(prompt):
        Inbox(root).capture(kind, sentence, "a prompt")


def capture_commits(root: Path) -> None:
    inbox = Inbox(root)
    for commit, message in git.messages(root, _MOST_COMMITS) if inbox.is_capturing else ():
        for sentence in corrections.decisions(message):
            inbox.capture("decision", sentence, f"commit {commit}")


def _keep_correction(
    transaction: Transaction, targets: list[Memory], words: str, query: str, source: str
) -> list[Revisal]:
    snapshot = transaction.snapshot
    disputed = {each.id for each in targets if corrections.says_something_new(words, each, query)}
    # Words that may be about a personal memory are as private as it is.
    if any(each.is_personal for each in targets):
        transaction = transaction.within(snapshot.workspace.personal)
    beside = [each for each in targets if snapshot.home_of(each.id) is transaction.memories]
    links = tuple(f"{'contradicts' if m.id in disputed else 'relates'}:{m.id}" for m in beside)
    note = Note(words, source=source, force=True, kind="correction", voice="said", links=links)
    active = transaction.memories.all.active()
    same = (each for each in active if (each.claim, each.links) == (words.strip(), links))
    kept = next(same, None) or saving.remember(transaction, note).memory
    # An anchor stays within its store, and a personal memory has none.
    anchors = {m.id: f"memory:{kept.id}" for m in beside if m.id in disputed and not m.is_personal}
    return [
        Revisal(m.id, "revise" if m.id in disputed else "narrow", kept.id, anchors.get(m.id))
        for m in targets
    ]
