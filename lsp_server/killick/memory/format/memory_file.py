"""A memory as a Markdown file. Reading is lenient about spelling; writing always quotes."""

import re
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import PurePosixPath
from typing import Any, get_args

from killick.base import globs
from killick.base.errors import KillickError
from killick.base.times import format_time, parse_time, parse_ttl
from killick.memory import aletheia
from killick.memory.format import values as json_values
from killick.memory.format.front_matter import (
    Bare,
    Entry,
    FormatError,
    Value,
    escape_unsafe,
    is_empty,
    quoted,
    read_document,
)
from killick.memory.format.seal_file import read_inline_seal, write_inline_seal
from killick.memory.record import Enforce, Kind, Memory, Status, Voice

LONGEST_CLAIM = 2_000
LARGEST_FILE = 256 * 2**10
ID = re.compile(r"\w[\w.-]{0,99}")

_LOCKED_WHILE = "locked_while"
_PROSE_KEYS = frozenset(
    (
        "claim",
        "anchor",
        "anchors",
        "author",
        "falsifier",
        "reason",
        "retracted_because",
        "applies_to",
        "applies-to",
    )
)


def parse_memory(text: str, file: str) -> Memory:
    """Raises FormatError, which has the line."""
    document = read_document(text, _PROSE_KEYS)
    document.refuse_second_matter()
    values: dict[str, Any] = {}
    lines: dict[str, int] = {}
    foreign = document.comments
    for index, entry in enumerate(document.entries):
        key = entry.key if entry.key in _READERS else _usual_spelling(entry.key)
        if key in lines:
            raise FormatError(f"`{key}` is given twice", entry.line)
        if key == "seal" and (seal := read_inline_seal(entry.value)):
            values["inline_seal"], lines[key] = seal, entry.line
        elif key in _READERS:
            lines[key] = entry.line
            # Its line will be written anew, so a comment on it gets a line of its own.
            foreign += document.remarks_on(index)
            if key == "value" or not is_empty(entry.value):
                values[key] = _READERS[key](entry)
            if key == "anchors":
                lines |= _items(entry)
        else:
            foreign.append(document.text_of(index))
    if "id" not in values:
        values["id"] = PurePosixPath(file).stem
    if not values.get("claim"):
        raise FormatError("there is no claim", lines.get("claim", 0))
    if not ID.fullmatch(values["id"]):
        message = f"the id {values['id']!r} may hold only letters, digits, `.`, `-` and `_`"
        raise FormatError(message, lines.get("id", 0))
    # Whoever retires a locked memory takes this key away, so git has merged two versions here.
    was_locked_active = values.pop(_LOCKED_WHILE, None) == "active" and values.get("locked")
    if was_locked_active and values.get("status", "active") != "active":
        values |= {"status": "active", "retired_elsewhere": values["status"]}
    return Memory(**values, body=document.body, foreign=tuple(foreign), file=file, lines=lines)


def format_memory(memory: Memory) -> str:
    is_locked_active = memory.locked and memory.is_active
    values = {key: getattr(memory, key) for key in _READERS if key != _LOCKED_WHILE}
    values[_LOCKED_WHILE] = "active" if is_locked_active else ""
    values["status"] = (is_locked_active and memory.retired_elsewhere) or memory.status
    lines = [line for key in _READERS for line in _format(key, values[key])]
    lines += write_inline_seal(memory.inline_seal) if memory.inline_seal else ()
    # A seal of an unknown scheme is kept until a new one takes its place.
    lines += (text for text in memory.foreign if not (memory.seals and text.startswith("seal:")))
    # Reading takes any line end for a newline.
    body = memory.body.replace("\r\n", "\n").replace("\r", "\n")
    return "\n".join(["---", *lines, "---", *filter(None, [body])]) + "\n"


def _usual_spelling(key: str) -> str:
    key = key.lower().replace("-", "_")
    return f"{key}s" if key in ("anchor", "tag", "trigger") else key


def _format(key: str, value: object) -> Iterator[str]:
    if (key, value) in (("kind", "fact"), ("enforce", "soft")):
        return
    if key == "value" and value:
        yield f"{key}: {escape_unsafe(str(value))}"
    elif isinstance(value, float) or value is True:
        yield f"{key}: {value!r}".lower()
    elif isinstance(value, datetime):
        yield f"{key}: {quoted(format_time(value))}"
    elif value and isinstance(value, tuple):
        yield f"{key}:"
        yield from (f"  - {quoted(item)}" for item in value)
    elif value:
        yield f"{key}: {quoted(str(value))}"


def _text(entry: Entry) -> str:
    if not isinstance(entry.value, str):
        raise FormatError(f"`{entry.key}` must be text; put it in double quotes", entry.line)
    return entry.value.strip()


def _claim(entry: Entry) -> str:
    if len(claim := _text(entry)) > LONGEST_CLAIM:
        raise FormatError(f"the claim is longer than {LONGEST_CLAIM} characters", entry.line)
    return claim


def _items(entry: Entry) -> dict[str, int]:
    """With their lines. A single value needs no list around it."""
    items = {}
    values = entry.value if isinstance(entry.value, list) else [entry.value]
    for item, line in zip(values, entry.item_lines or [entry.line], strict=False):
        if not isinstance(item, str):
            message = f"each item of `{entry.key}` must be text; put it in double quotes"
            raise FormatError(message, line)
        if not is_empty(item):
            items[item.strip()] = line
    return items


def _list(entry: Entry) -> tuple[str, ...]:
    return tuple(_items(entry))


def _words(entry: Entry) -> tuple[str, ...]:
    if isinstance(entry.value, str):
        return tuple(dict.fromkeys(filter(None, map(str.strip, _text(entry).split(",")))))
    return _list(entry)


def _globs(entry: Entry) -> tuple[str, ...]:
    return globs.listed_in(entry.value) if isinstance(entry.value, str) else _list(entry)


def _one_of(*choices: str) -> Callable[[Entry], str]:
    def read(entry: Entry) -> str:
        if (choice := _text(entry).lower()) not in choices:
            message = f"the {entry.key.lower()} {choice!r} is none of {', '.join(choices)}"
            raise FormatError(message, entry.line)
        return choice

    return read


def _flag(entry: Entry) -> bool:
    return _one_of("true", "false", "yes", "no")(entry) in ("true", "yes")


def _confidence(entry: Entry) -> float:
    text = _text(entry)
    try:
        value = float(text.removesuffix("%").replace(",", ".")) / (100 if "%" in text else 1)
    except ValueError:
        value = -1
    if not 0 <= value <= 1:
        raise FormatError(f"the confidence {text!r} is not a number from 0 to 1", entry.line)
    return value


def _time(entry: Entry) -> datetime | None:
    text = _text(entry)
    if (moment := parse_time(text)) is None and not text.startswith(aletheia.UNKNOWN_TIME):
        message = (
            f"`{entry.key}` is {text!r}, not a date such as 2026-12-01 or 2026-12-01T10:00:00Z"
        )
        raise FormatError(message, entry.line)
    return moment


def _value(entry: Entry) -> str:
    try:
        return json_values.encode(_as_json(entry.value))
    except KillickError as error:
        raise FormatError(str(error), entry.line) from error


def _as_json(value: Value) -> object:
    if isinstance(value, dict):
        return {key: _as_json(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_as_json(each) for each in value]
    if not isinstance(value, Bare):
        return value
    return None if is_empty(value) else json_values.as_typed(str(value))


def _ttl(entry: Entry) -> str:
    try:
        parse_ttl(text := _text(entry))
    except KillickError as error:
        raise FormatError(str(error), entry.line) from error
    return text


# In the order in which the keys are written.
_READERS: dict[str, Callable[[Entry], object]] = {
    "id": _text,
    "claim": _claim,
    # Away from the lines that retiring it changes, so that git can merge the two.
    "locked": _flag,
    _LOCKED_WHILE: _one_of(*get_args(Status)),
    "subject": _text,
    "subject_kind": _text,
    "aliases": _list,
    "key": _text,
    "value": _value,
    "confidence": _confidence,
    "status": _one_of(*get_args(Status)),
    "kind": _one_of(*get_args(Kind)),
    "voice": _one_of(*get_args(Voice)),
    "falsifier": _text,
    "confirmed_by": _text,
    "enforce": _one_of(*get_args(Enforce)),
    "group": _text,
    "triggers": _words,
    "applies_to": _globs,
    "source": _text,
    "author": _text,
    "origin": _text,
    "created": _time,
    "updated": _time,
    "updated_by": _text,
    "ttl": _ttl,
    "expires": _time,
    "tags": _words,
    "anchors": _list,
    "links": _words,
    "supersedes": _words,
    "reason": _text,
    "superseded_by": _text,
    "retracted_because": _text,
    "overruled_by": _text,
    "overruled_at": _time,
}
