"""A batch of revisions, which applies whole or not at all."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from killick.base.errors import KillickError
from killick.engine import amending, resealing, saving
from killick.engine.transaction import Transaction
from killick.memory.note import Note
from killick.memory.record import Memory
from killick.userdata.inbox import Inbox
from killick.userdata.records import InboxItem


def consolidate(transaction: Transaction, steps: Sequence[object], source: str) -> list[Memory]:
    inbox = None if transaction.caller.guest else Inbox(transaction.snapshot.root)
    for number, step in enumerate(steps, start=1):
        try:
            _Consolidation(transaction, inbox, source).apply(step)
        except KillickError as refusal:
            refusal.args = (f"revision {number} was refused, so none was made: {refusal}",)
            raise
    return list({memory.id: memory for _, memory in transaction.log}.values())


class _Consolidation:
    def __init__(
        self, transaction: Transaction, inbox: Inbox | None, source: str, is_accepted: bool = False
    ) -> None:
        self._transaction, self._inbox, self._source = transaction, inbox, source
        self._is_accepted = is_accepted

    def apply(self, step: object) -> None:
        actions: dict[str, Callable[[dict[str, Any]], object]] = {
            "remember": self._remember,
            "supersede": self._supersede,
            "merge": self._supersede,
            "retract": self._retract,
            "reseal": self._reseal,
            "ttl": lambda fields: amending.set_ttl(*self._target(fields), _text(fields, "ttl")),
            "restore": lambda fields: amending.restore(*self._target(fields)),
            "narrow": self._narrow,
            "link": lambda fields: amending.link(*self._target(fields), _text(fields, "link")),
            "accept": self._accept,
            "dismiss": self._take_item,
        }
        if isinstance(step, KillickError):
            raise step
        action = step.get("action") if isinstance(step, Mapping) else None
        if not (isinstance(step, Mapping) and isinstance(action, str) and action in actions):
            raise KillickError(f"it needs an `action`: one of {', '.join(actions)}")
        actions[action]({key: value for key, value in step.items() if key != "action"})

    def _remember(self, fields: dict[str, Any]) -> None:
        note = Note.from_json({**fields, "source": self._source}, self._source, force=False)
        part = self._transaction.within(saving.store_for(self._transaction.snapshot, note))
        saving.remember(part, note, is_accepted=self._is_accepted)

    def _supersede(self, fields: dict[str, Any]) -> None:
        ids = fields.pop("ids", None) or [_text(fields, "id")]
        self._remember({**{k: v for k, v in fields.items() if k != "id"}, "supersedes": ids})

    def _retract(self, fields: dict[str, Any]) -> None:
        reason, evidence = _text(fields, "reason", ""), _text(fields, "evidence", "")
        amending.retract(*self._target(fields), reason, evidence)

    def _reseal(self, fields: dict[str, Any]) -> None:
        ttl = _text(fields, "ttl", "")
        resealing.reseal(*self._target(fields), force=False, ttl=ttl, source=self._source)

    def _narrow(self, fields: dict[str, Any]) -> None:
        """Have a memory offered only when one of these words comes up."""
        checked = Note.from_json(
            {"claim": "any", "triggers": fields.get("triggers")}, "", force=False
        )
        if not checked.triggers:
            raise KillickError("it needs `triggers`")
        amending.narrow(*self._target(fields), checked.triggers)

    def _accept(self, fields: dict[str, Any]) -> None:
        """An agent's proposal stays the agent's words, whoever accepts it."""
        item = self._take_item(fields)
        source = str(item.revision.get("source") or self._source)
        accepted = _Consolidation(self._transaction, self._inbox, source, item.needs_person)
        accepted.apply(item.revision)

    def _target(self, fields: dict[str, Any]) -> tuple[Transaction, str]:
        """The id, after the part of the change that is in that memory's store."""
        return self._transaction.home_of(reference := _text(fields, "id")), reference

    def _take_item(self, fields: dict[str, Any]) -> InboxItem:
        if self._inbox is None:
            raise KillickError("the inbox is its user's own")
        item = self._inbox.find(_text(fields, "id"))
        if item.needs_person and self._transaction.caller.is_agent:
            raise KillickError(f"{item.id} waits for a person")
        self._transaction.closed_items.append(item.id)
        return item


def _text(fields: Mapping[str, Any], key: str, default: str | None = None) -> str:
    if not isinstance(value := fields.get(key, default), str):
        raise KillickError(f"it needs `{key}`, as a string")
    return value
