"""A request to remember something, checked for form before any file is looked at."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, TypedDict, get_args

from killick.base import globs
from killick.base.credentials import find_credential
from killick.base.errors import KillickError
from killick.base.times import parse_time, parse_ttl
from killick.memory.format import values as json_values
from killick.memory.format.memory_file import LARGEST_FILE, LONGEST_CLAIM
from killick.memory.record import (
    DEFAULT_CONFIDENCE,
    SUBJECT_LINK_TYPES,
    Enforce,
    Kind,
    Memory,
    Voice,
    fold_name,
)

MOST_ANCHORS = 50
_LISTS = ("anchors", "tags", "supersedes", "triggers", "applies_to", "links", "aliases")
_NAMES = ("subject", "subject_kind", "key")
_LONGEST_NAME = 200


class MoreFields(TypedDict, total=False):
    kind: Kind
    voice: Voice | None
    falsifier: str
    triggers: Sequence[str]
    applies_to: Sequence[str]
    group: str
    enforce: Enforce
    links: Sequence[str]
    subject: str
    subject_kind: str
    aliases: Sequence[str]
    key: str
    value: object
    reason: str


@dataclass(frozen=True)
class Note:
    claim: str
    anchors: Sequence[str] = ()
    body: str = ""
    tags: Sequence[str] = ()
    ttl: str = ""
    confidence: float = DEFAULT_CONFIDENCE
    supersedes: Sequence[str] = ()
    source: str = ""
    force: bool = False
    """Save it even if it duplicates or contradicts a memory or, for a person, the code."""
    origin: str = ""
    created: str = ""
    """For an imported note: where it comes from, and when it was first written."""
    kind: Kind = "fact"
    voice: Voice | None = None
    falsifier: str = ""
    triggers: Sequence[str] = ()
    applies_to: Sequence[str] = ()
    group: str = ""
    enforce: Enforce = "soft"
    links: Sequence[str] = ()
    subject: str = ""
    subject_kind: str = ""
    aliases: Sequence[str] = ()
    key: str = ""
    value: object = None
    reason: str = ""

    def __post_init__(self) -> None:
        prose = ("claim", "body", "origin", "falsifier", "group", "reason", *_NAMES)
        for key in (*prose, "ttl", "source", "created"):
            require_text(key, getattr(self, key))
        value = json_values.encode(self.value)
        if not self.claim.strip() and self.key and value:
            object.__setattr__(
                self, "claim", json_values.stated(self.subject, self.key, self.value)
            )
        for key in _LISTS:
            items = getattr(self, key)
            if isinstance(items, str) or not isinstance(items, Sequence):
                raise KillickError(f"`{key}` must be a list of strings")
            for item in items:
                require_text(f"each of {key}", item)
        # The key, and so the words, may yet come from the memory that it supersedes.
        if not self.claim.strip() and not (value and self.supersedes):
            raise KillickError("the claim is empty")
        if len(self.claim) > LONGEST_CLAIM:
            raise KillickError(
                f"the claim is longer than {LONGEST_CLAIM} characters; put details in the body"
            )
        if len(self.anchors) > MOST_ANCHORS:
            raise KillickError(f"a memory can have {MOST_ANCHORS} anchors at most")
        if type(self.confidence) not in (int, float) or not 0 <= self.confidence <= 1:
            raise KillickError(f"the confidence {self.confidence!r} is not a number from 0 to 1")
        if not isinstance(self.force, bool):
            raise KillickError("`force` must be true or false")
        listed = (item for key in _LISTS for item in getattr(self, key))
        texts = [*(getattr(self, key) for key in prose), *listed]
        if sum(map(len, texts)) > LARGEST_FILE:
            raise KillickError(f"the memory is larger than {LARGEST_FILE // 2**10} KiB")
        refuse_credentials(*texts, f"{self.key}: {value}")
        if self.created and parse_time(self.created) is None:
            raise KillickError(f"`created` is {self.created!r}, not a date such as 2026-12-01")
        if self.ttl:
            parse_ttl(self.ttl)
        self._check_standing()
        self._check_subject()

    def succeeding(self, old: Memory) -> Self:
        """New words for a keyed fact are on its key, and for an open question still that."""
        note = self
        is_on_its_subject = fold_name(self.subject) in ("", fold_name(old.subject))
        if old.subject and is_on_its_subject and old.kind != "checkpoint" and not self.key:
            value = json_values.carried(old, self.claim) if self.value is None else self.value
            note = replace(note, subject=old.subject, key=old.key, value=value)
            note = replace(note, subject_kind=self.subject_kind or old.subject_kind)
        if note.value is not None and not note.key:
            raise KillickError("a value needs a subject and a key")
        if self.voice is None and old.is_open_question and not self.key:
            note = replace(note, voice=old.voice, falsifier=old.falsifier or "not stated")
        return note.in_the_role_of(old)

    def in_the_role_of(self, old: Memory) -> Self:
        """What follows a rule is a rule, and what follows an issue is that issue."""
        note = replace(self, applies_to=self.applies_to or old.applies_to)
        has_no_role = self.kind == "fact" and not (self.triggers or self.group)
        if has_no_role and old.kind not in ("correction", "checkpoint"):
            note = replace(
                note, kind=old.kind, triggers=old.triggers, group=old.group, enforce=old.enforce
            )
        is_wordless = self.claim == json_values.stated(self.subject, self.key, self.value)
        is_titled = old.claim != json_values.stated(
            old.subject, old.key, json_values.decode(old.value)
        )
        return (
            replace(note, claim=old.claim)
            if note.kind == "issue" and is_wordless and is_titled
            else note
        )

    def _check_subject(self) -> None:
        for name in (*(getattr(self, key) for key in _NAMES), *self.aliases):
            if len(name) > _LONGEST_NAME or name.isspace():
                raise KillickError(f"a subject, key or alias has 1 to {_LONGEST_NAME} characters")
        links = (each for each in self.links if each.partition(":")[0] in SUBJECT_LINK_TYPES)
        is_on_a_subject = self.subject or (self.supersedes and not self.key)
        if not is_on_a_subject and (self.key or self.subject_kind or self.aliases or any(links)):
            raise KillickError("a key, an alias or a link between subjects needs a subject")
        if self.key or self.supersedes:
            if self.kind == "issue" and self.value not in (None, "open", "resolved"):
                raise KillickError('the value of an issue is "open" or "resolved"')
        elif self.value is not None or self.kind == "issue":
            raise KillickError("a value or an issue needs a subject and a key")

    def _check_standing(self) -> None:
        choices = {"kind": get_args(Kind), "voice": get_args(Voice), "enforce": get_args(Enforce)}
        for key, allowed in choices.items():
            if (value := getattr(self, key)) not in (*allowed, None):
                raise KillickError(f"the {key} {value!r} is none of {', '.join(allowed)}")
        if self.voice == "inferred" and not self.falsifier.strip():
            raise KillickError("an inference needs a falsifier: what would prove it wrong")
        for glob in self.applies_to:
            globs.compiled(glob)
        if not all(map(str.strip, self.triggers)):
            raise KillickError("a trigger is empty")

    @classmethod
    def or_refusal(cls, value: object, source: str, force: bool) -> Self | KillickError:
        try:
            return cls.from_json(value, source, force)
        except KillickError as refusal:
            return refusal

    @classmethod
    def from_json(cls, value: object, source: str, force: bool) -> Self:
        """`source` and `force` are the batch's. A line that could not be read is its error."""
        if isinstance(value, KillickError):
            raise value
        if not isinstance(value, Mapping):
            raise KillickError('a memory must be a JSON object such as {"claim": "..."}')
        known = list(cls.__annotations__)
        if unknown := [key for key in value if key not in known]:
            raise KillickError(f"unknown key {unknown[0]!r}; the keys are {', '.join(known)}")
        values: dict[str, Any] = {
            key: [item] if key in _LISTS and isinstance(item, str) else item
            for key, item in value.items()
            if item is not None
        }
        if "claim" not in values and "value" not in values:
            raise KillickError("there is no claim")
        if values.get("kind") == "checkpoint":
            raise KillickError("a checkpoint is saved with `checkpoint`")
        values["force"] = force or values.get("force", False)
        return cls(**{"claim": "", "source": source, **values})


class Draft(Note):
    """Written over its predecessor's subject, tags and anchors. Those it lacks were deleted."""

    def succeeding(self, old: Memory) -> Self:
        note = super().succeeding(old if self.subject else replace(old, subject=""))
        replace(note, supersedes=())  # Refuses what is left of a subject that has gone.
        return note


class WholeDraft(Draft):
    """Written over its predecessor's key and role too, so it inherits nothing."""

    def succeeding(self, old: Memory) -> Self:
        return super().succeeding(Memory(old.id, old.claim))

    def in_the_role_of(self, old: Memory) -> Self:
        return self


def refuse_credentials(*texts: str) -> None:
    if kind := find_credential("\n".join(texts)):
        raise KillickError(
            f"this looks like it holds {kind}; say where the secret is kept, not what it is"
        )


def require_text(what: str, value: object) -> None:
    if not isinstance(value, str):
        raise KillickError(f"`{what}` must be a string")
    try:
        value.encode()
    except UnicodeEncodeError:
        raise KillickError(f"`{what}` is not valid Unicode text") from None
