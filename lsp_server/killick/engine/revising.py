"""Changing a memory by editing its text."""

from dataclasses import replace

from killick.base.errors import KillickError
from killick.engine import saving
from killick.engine.transaction import Transaction
from killick.evidence.drafting import renewed
from killick.evidence.verdicts import Verdict
from killick.memory.format import values
from killick.memory.format.front_matter import FormatError
from killick.memory.format.memory_file import format_memory, parse_memory
from killick.memory.note import Note
from killick.memory.record import Memory

_REMARKS = ("body", "tags", "confidence", "ttl")
"""These can change in place, since nobody has vouched for them."""
_SUBSTANCE = (
    *("claim", "anchors", "kind", "voice", "falsifier", "triggers", "applies_to", "group"),
    *("enforce", "links", "subject", "subject_kind", "aliases", "key", "value"),
)
_GUIDE = "# A new claim, anchor or role supersedes {id}. To give up, empty this file."


def draft_of(verdict: Verdict) -> str:
    memory = _editable(verdict)
    text = format_memory(replace(memory, foreign=(_GUIDE.format(id=verdict.id),)))
    return text.replace(f'status: "{memory.status}"\n', "", 1)


def revise(transaction: Transaction, reference: str, text: str, source: str) -> saving.Saved:
    old = transaction.active(reference)
    before, after = _editable(transaction.judge.verdict(old)), _parsed(text)
    fields = {key: getattr(after, key) for key in (*_REMARKS, *_SUBSTANCE)}
    note = Note(
        **fields | {"value": values.decode(after.value)}, supersedes=[old.id], source=source
    )
    if any(getattr(before, key) != fields[key] for key in _SUBSTANCE):
        return saving.remember(transaction, note)
    memory = replace(old, **{key: fields[key] for key in _REMARKS})
    if memory.ttl != old.ttl:
        memory = renewed(memory, memory.ttl, transaction.now)
    return saving.Saved(transaction.save(memory), False, ())


def _editable(verdict: Verdict) -> Memory:
    """With the anchors that its author gave, where their evidence is now."""
    memory = Memory("", **{key: getattr(verdict.memory, key) for key in (*_REMARKS, *_SUBSTANCE)})
    given = (each for each in verdict.anchors if not each.implied)
    return replace(memory, anchors=tuple(each.followed or each.spec for each in given))


def _parsed(text: str) -> Memory:
    try:
        memory = parse_memory(text, "draft.md")
    except FormatError as error:
        raise KillickError(f"line {error.line + 1}: {error}") from None
    known = (key for key in memory.lines if key not in memory.anchors)
    unknown = (each.partition(":")[0] for each in memory.foreign if not each.startswith("#"))
    if strays := [key for key in (*known, *unknown) if key not in (*_REMARKS, *_SUBSTANCE)]:
        raise KillickError(f"`{strays[0]}` cannot be set here")
    return memory
