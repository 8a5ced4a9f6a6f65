"""Saving a note. One memory, a batch, a successor and an import all come this way."""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from datetime import timedelta
from typing import NamedTuple

from killick.base.errors import ConflictError, KillickError
from killick.base.progress import Progress, tracked
from killick.engine import amending
from killick.engine.guards import Wish
from killick.engine.snapshot import Snapshot
from killick.engine.transaction import Transaction, transact
from killick.evidence.claims.claim import Claim
from killick.evidence.drafting import distinct, drafted, renewed
from killick.evidence.repeating import keeping_doubts
from killick.evidence.sealing import (
    KeptPins,
    keeping_pins,
    refuse_if_contradicted,
    seal_new,
    surviving_anchors,
)
from killick.evidence.verdicts import Verdict
from killick.memory.format.values import stated
from killick.memory.note import Draft, Note
from killick.memory.outcomes import Witness
from killick.memory.record import PERSONAL, TASKS, Memory
from killick.memory.store.folder import Store
from killick.memory.store.journal import stage_witness
from killick.recall.conflict_keys import alias_key
from killick.render.account import named
from killick.render.text import one_line
from killick.trust import decided
from killick.trust.conflicts import agree, conflicts_of, relation
from killick.trust.keyed import only_repeats, why_it_wins
from killick.trust.lineage import is_sound

_FRESH = timedelta(days=30)


class Saved(NamedTuple):
    memory: Memory
    is_witnessed: bool
    """Its key had this value already, so the note became a witness of that memory."""
    warnings: tuple[str, ...]


def save(
    snapshot: Snapshot,
    notes: Sequence[Note | KillickError],
    is_personal: bool = False,
    progress: Progress = None,
) -> list[Verdict | KillickError]:
    """A receipt or a refusal for each. One refusal does not stop the others."""
    homes = [snapshot.workspace.personal if is_personal else store_for(snapshot, n) for n in notes]

    def change(transaction: Transaction) -> list[Saved | KillickError]:
        turns = tracked(list(zip(homes, notes, strict=True)), progress)
        return [attempt(transaction.within(home), note) for home, note in turns]

    outcomes = transact(snapshot, change, homes[0] if len(set(homes)) == 1 else None)
    return [receipt(snapshot, each) if isinstance(each, Saved) else each for each in outcomes]


def store_for(snapshot: Snapshot, note: Note | KillickError) -> Store:
    """What replaces one of the user's own memories is their own too."""
    replaced = note.supersedes if isinstance(note, Note) else ()
    return snapshot.home_of(replaced[0]).store if replaced else snapshot.workspace.store


def attempt(
    transaction: Transaction, note: Note | KillickError, pins: KeptPins = "all"
) -> Saved | KillickError:
    try:
        return remember(transaction, note, pins) if isinstance(note, Note) else note
    except KillickError as refusal:
        return refusal


def remember(
    transaction: Transaction, note: Note, pins: KeptPins = "all", is_accepted: bool = False
) -> Saved:
    """A proposal that a person has accepted in place of a decision is that person's decision."""
    judge, guards, store = transaction.judge, transaction.guards, transaction.store
    if transaction.caller.is_agent:  # What was imported counts as a person's word.
        note = replace(note, origin="", created="")
    links = [amending.resolved_link(transaction, each) for each in note.links]
    replaced = [*note.supersedes, *(to for kind, to in links if kind == "supersedes")]
    found = (_replaceable(transaction, each) for each in replaced)
    predecessors = list({each.id: each for each in found}.values())
    note, holders = _on_its_key(transaction, note.succeeding(predecessors[0]) if replaced else note)
    verdicts = [judge.verdict(old) for old in predecessors]

    memory = drafted(_blank(transaction), note, links, verdicts, judge)
    if store.name == PERSONAL and note.anchors:
        raise KillickError("a personal memory applies to every project, so it has no anchors")
    if store.name != PERSONAL and memory.kind != "checkpoint":
        inherited = [anchor for old in predecessors for anchor in old.anchors]
        guards.refuse_private_evidence(memory.anchors or inherited)
        memory = seal_new(judge, memory, [v for v in verdicts if not _drops_anchors(note, v)])

    if is_accepted and any(map(decided.is_decided, predecessors)) and not memory.is_open_question:
        memory = replace(memory, confirmed_by=transaction.person)

    guards.refuse_idle_rule(memory)
    guards.refuse_unsound_support(memory)
    if not note.force:
        guards.refuse_conflicts(memory)
    is_forced = store.name == TASKS or (note.force and not transaction.caller.is_agent)
    olds = [*verdicts, *map(judge.verdict, (*holders, *_repeated(transaction, memory)))]
    memory = keeping_pins(refuse_if_contradicted(judge.view, memory, olds, is_forced), pins)
    if not is_forced:
        memory = keeping_doubts(judge.view, memory, olds)
    # A batch goes on after a refusal, so none may come once the successor is staged.
    _guard_predecessors(transaction, note, memory, verdicts)
    rivals = [each for each in holders if each not in predecessors]
    proposals = _dispute(transaction, note, memory, rivals)

    succession = _Succession(transaction)
    if rivals:
        saved, witnesses = succession.contend(memory, rivals)
        for witness in witnesses:
            stage_witness(store, saved.id, witness)
    else:
        saved = succession.succeed(memory, predecessors)
    is_witnessed = saved.id != memory.id
    warnings = _warnings(transaction, note, saved, is_witnessed)
    return Saved(saved, is_witnessed, (*warnings, *proposals))


def promote(transaction: Transaction, reference: str) -> Saved:
    own = transaction.within(transaction.snapshot.workspace.tasks)
    task = own.active(reference)
    saved = remember(transaction, Note(task.claim, tags=task.tags, source=task.source))
    amending.retract(own, task.id, f"promoted as {saved.memory.id}")
    return saved


def successor_of(snapshot: Snapshot, reference: str, claim: str, source: str, force: bool) -> Note:
    """New words about the same evidence."""
    old = snapshot.find(reference)
    anchors = list(map(str, surviving_anchors(snapshot.judge.verdict(old), implied=False)))
    note = Note(
        claim, anchors, old.body, old.tags, old.ttl, old.confidence, [old.id], source, force
    )
    return replace(note, subject=old.subject, aliases=old.aliases, links=old.subject_links)


def meets_a_memory(snapshot: Snapshot, note: Note) -> bool:
    """Whether this store has its key, or a memory that it repeats or contradicts."""
    note, holders = _on_its_key(Transaction(snapshot), note)
    memories, memory = snapshot.memories, drafted(Memory("", ""), note, (), (), snapshot.judge)
    # Sealing is costly, and without anchors a memory finds all that could conflict with it.
    if holders or not any(memories.similar_to(replace(memory, anchors=(), subject=""))):
        return bool(holders)
    memory = seal_new(snapshot.judge, memory)
    return bool(conflicts_of(memory, memories.similar_to(memory)))


def receipt(snapshot: Snapshot, saved: Saved) -> Verdict:
    """All that its author should know."""
    verdict = snapshot.in_full(saved.memory)
    replaced = () if saved.is_witnessed else saved.memory.supersedes
    falls = (each.id for old in replaced for each in snapshot.memories.dependants_of(old))
    return replace(
        verdict,
        warnings=(*verdict.warnings, *saved.warnings),
        is_witnessed=saved.is_witnessed,
        falls=tuple(dict.fromkeys(falls)),
    )


def _repeated(transaction: Transaction, memory: Memory) -> list[Memory]:
    """An agent that says a memory again answers for its evidence, though it replaces nothing."""
    if not transaction.caller.is_agent:
        return []
    found = []
    for words in dict.fromkeys((memory.claim, Claim(memory.claim).in_digits)):
        plain = Memory(memory.id, words, anchors=memory.anchors)
        similar = transaction.memories.similar_to(plain)
        found += [each for each in similar if relation(plain, each) == "duplicates"]
    return found


def _drops_anchors(note: Note, old: Verdict) -> bool:
    """A draft shows no implied anchors, so to lack only those is no deletion."""
    is_bare = isinstance(note, Draft) and not note.anchors
    return is_bare and bool(surviving_anchors(old, implied=False))


def _guard_predecessors(
    transaction: Transaction, note: Note, memory: Memory, predecessors: Sequence[Verdict]
) -> None:
    wish = _wish_to_replace(note, memory, predecessors)
    cited = [each for each in memory.anchors if note.anchors and not memory.is_implied(each)]
    for old in (each.memory for each in predecessors):
        retired = replace(old, status="superseded", superseded_by=memory.id, updated=memory.updated)
        transaction.guards.refuse_to_overrule(old, retired, wish)
        transaction.guards.refuse_to_take_sides(old, cited, wish)
        transaction.store.rehearse(retired)


def _dispute(
    transaction: Transaction, note: Note, memory: Memory, holders: Sequence[Memory]
) -> list[str]:
    """Proposes the note in place of each value of its key that is not an agent's to replace."""
    guards, answers = transaction.guards, []
    for old in (transaction.judge.verdict(m) for m in holders if not guards.may_retire(m)):
        instead = replace(note, supersedes=[*note.supersedes, old.id])
        others = map(transaction.judge.verdict, map(transaction.memories.find, memory.supersedes))
        wish = _wish_to_replace(instead, memory, [*others, old])
        # Beside a stale or violated one, it would pass for the value.
        if old.state == "stale":
            guards.refuse_to_overrule(old.memory, replace(old.memory, status="superseded"), wish)
        elif not agree(memory, old.memory):
            answers.append(f"only a person can replace {old.id}; {guards.propose(wish)}")
    return answers


def _wish_to_replace(note: Note, memory: Memory, predecessors: Sequence[Verdict]) -> Wish:
    """Its words have all that the person who accepts it would give up."""
    olds = " and ".join(named(each.memory) for each in predecessors)
    locked = any(each.memory.locked for each in predecessors) and not memory.is_open_question
    heir = replace(memory, locked=locked)
    notes = [f"value {memory.value}"] if memory.value and memory.value not in memory.claim else []
    notes += distinct(loss for old in predecessors for loss in decided.losses(old, heir))
    words = f"replace {olds} by “{memory.claim}”" + (f" ({'; '.join(notes)})" if notes else "")
    words += f": {note.reason}" if note.reason else ""
    return Wish(words, {"action": "remember", **asdict(note)})


def _blank(transaction: Transaction) -> Memory:
    store = transaction.store
    while (store.root / store.file_for(memory_id := secrets.token_hex(4))).exists():
        continue
    return Memory(memory_id, "", author=transaction.author, file=store.file_for(memory_id))


def _replaceable(transaction: Transaction, reference: str) -> Memory:
    memory = transaction.memories.find(reference)
    if not memory.is_active and (heir := transaction.memories.all.heir_of(memory)):
        message = f"{memory.id} was already superseded by {heir.id}: {one_line(heir.claim)}"
        raise ConflictError(message, [heir.id])
    return transaction.active(reference)


def _on_its_key(transaction: Transaction, note: Note) -> tuple[Note, list[Memory]]:
    """The note under its subject's own name, and the memories that hold its key."""
    if not note.key:
        return note, []
    memories = transaction.memories
    if not (holders := memories.on_key(note.subject, note.key)):
        aliased = memories.with_keys([alias_key(note.subject)])
        sound = (each for each in aliased if is_sound(transaction.judge.verdict(each)))
        note = replace(note, subject=next((each.subject for each in sound), note.subject))
        holders = memories.on_key(note.subject, note.key)
    return (note.in_the_role_of(holders[0]) if holders else note), holders


def _warnings(
    transaction: Transaction, note: Note, memory: Memory, is_witnessed: bool
) -> Iterator[str]:
    olds = map(transaction.memories.find, memory.supersedes)
    if is_witnessed:
        if note.claim not in (memory.claim, stated(note.subject, note.key, note.value)):
            yield "your words were not kept; supersede it to reword it"
    elif memory.key and not memory.value and any(each.value for each in olds):
        yield f"the key {memory.key} no longer has a value; give it one"


class _Succession:
    """A new memory taking the place of others, or standing beside them."""

    def __init__(self, transaction: Transaction) -> None:
        self._transaction, self._memories = transaction, transaction.memories
        self._judge, self._guards = transaction.judge, transaction.guards
        self._journal = transaction.snapshot.journal

    def succeed(self, memory: Memory, predecessors: Iterable[Memory]) -> Memory:
        # The successor goes first: a copy of the tree between the two writes then loses nothing.
        memory = self._transaction.save(memory, is_new=True)
        for old in predecessors:
            retired = replace(old, status="superseded")
            linked = replace(retired, superseded_by=memory.id, updated=self._judge.now)
            # Two branches that each set a key then change this file alike, and git merges them.
            saved = self._transaction.save(retired if old.key else linked)
            self._memories.put(replace(saved, superseded_by=memory.id))
        return memory

    def contend(self, memory: Memory, holders: Sequence[Memory]) -> tuple[Memory, list[Witness]]:
        """A statement on a key that is taken: a witness, a successor, or one side of a tension.

        Returns the memory that stands for it, and the witnesses that this one gains.
        """
        rivals = list(map(self._judge.verdict, holders))
        same = next((each.memory for each in rivals if self._stands_for(each, memory)), None)
        reasons = self._beaten(memory, [v for v in rivals if v.memory is not same])
        beaten = [*map(self._memories.find, memory.supersedes), *reasons]
        if same and not (beaten and self._guards.may_retire(same)):
            joined = self._joined(same, memory)
            return (same if joined == same else self._transaction.save(joined)), [_witness(memory)]
        if same:
            heir, beaten = self._copy_of(same, memory), [same, *beaten]
            witnesses = [*self._journal.witnesses(same.id), _witness(memory)]
        else:
            heir, agreeing = memory, [old for old in beaten if agree(memory, old)]
            witnesses = [
                w for old in agreeing for w in (_witness(old), *self._journal.witnesses(old.id))
            ]
        reason = memory.reason or next(iter(reasons.values()), "")
        return self._prevail(heir, beaten, reason), witnesses

    def _prevail(self, heir: Memory, beaten: Sequence[Memory], reason: str) -> Memory:
        heir = replace(
            heir,
            reason=reason,
            supersedes=tuple(old.id for old in beaten),
            locked=any(old.locked for old in beaten) and not heir.is_open_question,
        )
        self._guards.refuse_unsound_support(heir)
        return self.succeed(heir, beaten)

    def _copy_of(self, old: Memory, new: Memory) -> Memory:
        """A new file, so that branches that settle a tension in opposite ways are in one again."""
        copy = replace(self._joined(old, new), id=new.id, file=new.file, created=new.created)
        return replace(copy, confirmed_by=new.confirmed_by or old.confirmed_by)

    def _stands_for(self, old: Verdict, new: Memory) -> bool:
        is_fixed = not self._guards.may_retire(old.memory) and not old.has_lapsed
        return agree(new, old.memory) if is_fixed else only_repeats(new, old)

    def _beaten(self, memory: Memory, rivals: Iterable[Verdict]) -> dict[Memory, str]:
        new = self._judge.verdict(memory)
        within_reach = (old for old in rivals if self._guards.may_retire(old.memory))
        reasons = {
            v.memory: why_it_wins(new, v, self._journal.witnesses(v.id)) for v in within_reach
        }
        return {old: reason for old, reason in reasons.items() if reason}

    def _joined(self, old: Memory, new: Memory) -> Memory:
        """A witness leaves the file alone, which merges best, unless it adds to it or renews it."""
        if not self._guards.may_retire(old):
            return old
        now = self._judge.now
        is_mortal = not (old.anchors or old.is_timeless)
        is_aging = is_mortal and (old.expires or (old.updated and now - old.updated > _FRESH))
        return replace(
            renewed(old, "", now) if is_aging else old,
            body=old.body or new.body,
            subject_kind=old.subject_kind or new.subject_kind,
            tags=distinct([*old.tags, *new.tags]),
            links=distinct([*old.links, *new.links]),
            aliases=distinct([*old.aliases, *new.aliases]),
        )


def _witness(memory: Memory) -> Witness:
    return Witness(memory.author, memory.source, memory.spoken, memory.age_order)
