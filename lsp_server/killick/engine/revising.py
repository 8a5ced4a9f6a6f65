"""Changing a memory by editing its text."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from killick.base.errors import KillickError
from killick.engine import saving
from killick.engine.transaction import Transaction
from killick.evidence.drafting import renewed
from killick.evidence.verdicts import Verdict
from killick.memory.format import values
from killick.memory.format.front_matter import FormatError
from killick.memory.format.memory_file import format_memory, parse_memory
from killick.memory.note import Draft, WholeDraft
from killick.memory.record import Memory
from killick.render.text import one_line

_ROLE = ("kind", "voice", "falsifier", "triggers", "applies_to", "group", "enforce")
_REMARKS = ("body", "tags", "confidence", "ttl", *_ROLE)
"""These change in place, since a seal does not vouch for them."""
_SUBSTANCE = ("claim", "anchors", "links", "subject", "subject_kind", "aliases", "key", "value")
_GUIDE = "# A new claim or anchor supersedes {id}. To give up, empty this file."


def draft_of(verdict: Verdict) -> str:
    memory = _editable(verdict)
    guide = [_GUIDE.format(id=verdict.id)]
    if verdict.needs_a_look:
        guide.append(one_line(f"# New words vouch for the code as it is now: {verdict.reason}"))
    text = format_memory(replace(memory, foreign=tuple(guide)))
    return text.replace(f'status: "{memory.status}"\n', "", 1)


def revise(transaction: Transaction, reference: str, text: str, source: str) -> saving.Saved:
    old = transaction.active(reference)
    before, after = _editable(transaction.judge.verdict(old)), _in_step(old, parse_draft(text))
    fields = _fields_of(after)
    note = note_from(replace(after, supersedes=(old.id,)), source, WholeDraft)
    if any(getattr(before, key) != fields[key] for key in _SUBSTANCE):
        return saving.remember(transaction, note)
    memory = replace(old, **{key: fields[key] for key in _REMARKS})
    transaction.guards.refuse_idle_rule(memory)
    if memory.ttl != old.ttl:
        memory = renewed(memory, memory.ttl, transaction.now)
    return saving.Saved(transaction.save(memory), False, ())


def _in_step(old: Memory, draft: Memory) -> Memory:
    """A keyed fact's claim and its value say the same, whichever of them was edited."""
    if not (old.value and draft.value):
        return draft
    was, now = values.decode(old.value), values.decode(draft.value)
    if draft.claim != old.claim:
        shown = values.carried(old, draft.claim) if draft.value == old.value else None
        return draft if shown is None else replace(draft, value=values.encode(shown))
    if old.claim == values.stated(old.subject, old.key, was):
        return replace(draft, claim=values.stated(draft.subject, draft.key, now))
    if draft.value != old.value and old.kind != "issue" and values.carried(old, old.claim) == was:
        raise KillickError(f"the claim still says {old.value}; change it with the value")
    return draft


def _editable(verdict: Verdict) -> Memory:
    """With the anchors that its author gave, where their evidence is now."""
    memory = Memory("", **_fields_of(verdict.memory))
    given = (each for each in verdict.anchors if not each.implied)
    return replace(memory, anchors=tuple(each.followed or each.spec for each in given))


def _fields_of(memory: Memory) -> dict[str, Any]:
    return {key: getattr(memory, key) for key in (*_REMARKS, *_SUBSTANCE)}


def note_from(draft: Memory, source: str, form: type[Draft] = Draft) -> Draft:
    fields = _fields_of(draft) | {"value": values.decode(draft.value)}
    return form(**fields, supersedes=draft.supersedes, source=source)


def parse_draft(text: str, other_keys: Collection[str] = ()) -> Memory:
    """Refuses a key that would be lost."""
    try:
        memory = parse_memory(text, "draft.md")
    except FormatError as error:
        raise KillickError(f"line {error.line + 1}: {error}") from None
    known = (key for key in memory.lines if key not in memory.anchors)
    unknown = (each.partition(":")[0] for each in memory.foreign if not each.startswith("#"))
    allowed = (*_REMARKS, *_SUBSTANCE, *other_keys)
    if strays := [key for key in (*known, *unknown) if key not in allowed]:
        raise KillickError(f"`{strays[0]}` cannot be set here")
    return memory
