"""A batch of revisions, which applies whole or not at all."""

from collections.abc import Callable, Mapping
from typing import Any

from killick.base.errors import KillickError
from killick.engine.transaction import Transaction
from killick.memory.note import Note
from killick.trust.inbox import Inbox, InboxItem


class Consolidation:
    def __init__(self, revision: Transaction, inbox: Inbox | None, source: str) -> None:
        self._revision, self._inbox, self._source = revision, inbox, source

    def apply(self, step: object) -> None:
        actions: dict[str, Callable[[dict[str, Any]], object]] = {
            "remember": self._remember,
            "supersede": self._supersede,
            "merge": self._supersede,
            "retract": self._retract,
            "reseal": lambda fields: self._revision.reseal(
                _text(fields, "id"), force=False, ttl="", source=self._source
            ),
            "narrow": self._narrow,
            "link": self._link,
            "accept": self._accept,
            "dismiss": self._take_letter,
        }
        action = step.get("action") if isinstance(step, Mapping) else None
        if not (isinstance(step, Mapping) and isinstance(action, str) and action in actions):
            raise KillickError(f"it needs an `action`: one of {', '.join(actions)}")
        actions[action]({key: value for key, value in step.items() if key != "action"})

    def _remember(self, fields: dict[str, Any]) -> None:
        self._revision.remember(
            Note.from_json({**fields, "source": self._source}, self._source, force=False)
        )

    def _supersede(self, fields: dict[str, Any]) -> None:
        ids = fields.pop("ids", None) or [_text(fields, "id")]
        self._remember({**{k: v for k, v in fields.items() if k != "id"}, "supersedes": ids})

    def _retract(self, fields: dict[str, Any]) -> None:
        self._revision.retract(
            _text(fields, "id"), _text(fields, "reason", ""), _text(fields, "evidence", "")
        )

    def _narrow(self, fields: dict[str, Any]) -> None:
        """Have a memory offered only when one of these words comes up."""
        checked = Note.from_json(
            {"claim": "any", "triggers": fields.get("triggers")}, "", force=False
        )
        if not checked.triggers:
            raise KillickError("it needs `triggers`")
        self._revision.narrow(_text(fields, "id"), checked.triggers)

    def _link(self, fields: dict[str, Any]) -> None:
        self._revision.link(_text(fields, "id"), _text(fields, "link"))

    def _accept(self, fields: dict[str, Any]) -> None:
        """An agent's proposal stays the agent's words, whoever accepts it."""
        revision = self._take_letter(fields).revision
        source = str(revision.get("source") or self._source)
        Consolidation(self._revision, self._inbox, source).apply(revision)

    def _take_letter(self, fields: dict[str, Any]) -> InboxItem:
        if self._inbox is None:
            raise KillickError("the inbox is its user's own")
        letter = self._inbox.find(_text(fields, "id"))
        if letter.needs_person and self._revision.is_by_agent:
            raise KillickError(f"{letter.id} waits for a person")
        self._revision.letters.append(letter.id)
        return letter


def _text(fields: Mapping[str, Any], key: str, default: str | None = None) -> str:
    if not isinstance(value := fields.get(key, default), str):
        raise KillickError(f"it needs `{key}`, as a string")
    return value
