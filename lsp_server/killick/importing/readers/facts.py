"""Facts of `entity`, `key` and `value`, as Iranti has them. A key's latest value counts."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from killick.base import times
from killick.base.errors import KillickError
from killick.importing.candidates import (
    LARGEST_EXPORT,
    UNCHECKED_CONFIDENCE,
    Candidate,
    Entry,
    Fault,
    File,
    Omission,
    date_of,
)
from killick.importing.prose import claim_and_rest, flowed
from killick.memory.format.values import as_typed, encode

_FORM = '{"entity": "api", "key": "port", "value": 8080}'
_DATE_KEYS = (
    "updatedat",
    "updated",
    "at",
    "ts",
    "timestamp",
    "date",
    "validfrom",
    "createdat",
    "created",
)
_IRANTI_KEYS = {"valueraw": "value", "valuesummary": "summary"}
_OF_ITS_AGENTS = ("attendant_state", "profile", "stats")
_LATEST_SECOND = 10**11


def read(file: File) -> Iterator[Entry]:
    return (_entry(record, origin) for origin, record in _records(file))


def with_latest_only(batch: Sequence[Candidate]) -> Iterator[Candidate]:
    """Marks the earlier values of each key as left out, whichever files they are from."""
    latest: dict[str, Candidate] = {}
    for fact in (each for each in batch if each.key):
        if not ((rival := latest.get(fact.slot)) and fact.is_older_than(rival.created)):
            latest[fact.slot] = fact
    for each in batch:
        last = latest.get(each.slot, each)
        is_outdated = (last.claim, last.value) != (each.claim, each.value)
        yield replace(each, objection=f"{last.origin} has a later value") if is_outdated else each


def _records(file: File) -> Iterator[tuple[str, object]]:
    """One value on each line, one spread over several, or one array of them all."""
    text = file.text(LARGEST_EXPORT)
    whole = _parse(text, is_one_line=False)
    if isinstance(whole, dict) and "key" not in whole:  # A list in a wrapper, as a search gives it.
        lists = [each for each in whole.values() if isinstance(each, list)]
        whole = lists[0] if len(lists) == 1 else whole
    if isinstance(whole, list):
        yield from ((f"{file.name}#{index}", each) for index, each in enumerate(whole, start=1))
    elif isinstance(whole, dict):
        yield file.at(0), whole
    else:
        lines = enumerate(text.split("\n"))
        records = [(file.at(number), _parse(line)) for number, line in lines if line.strip()]
        is_spread = text.lstrip().partition("\n")[0].strip() in ("[", "{", "[{")
        yield from [(file.name, whole)] if is_spread else records


def _parse(text: str, is_one_line: bool = True) -> object:
    try:
        return json.loads(text, parse_float=_AsWritten)
    except json.JSONDecodeError as error:
        place = f"column {error.colno}" if is_one_line else f"line {error.lineno}"
        return KillickError(f"this is not JSON: {error.msg} at {place}")
    except (ValueError, RecursionError):
        return KillickError("this JSON is too deep or too large")


class _AsWritten(float):
    """Keeps version 3.10 from becoming 3.1."""

    def __init__(self, spelling: str) -> None:
        self.spelling = spelling


def _entry(record: object, origin: str) -> Entry:
    try:
        return _fact(record, origin)
    except KillickError as error:
        return Fault(origin, str(error))


def _fact(record: object, origin: str) -> Candidate | Omission:
    if isinstance(record, KillickError):
        raise record
    fields = _fields(record) if isinstance(record, dict) else {}
    if reason := _why_not_a_fact(fields):
        return Omission(origin, reason)
    for name in ("entity", "key", "value"):
        if fields.get(name) is None or not _spelled(fields[name]):
            raise KillickError(f"there is no `{name}`; a fact looks like {_FORM}")
    entity, key, value = _spelled(fields["entity"]), _spelled(fields["key"]), fields["value"]
    typed = as_typed(value.spelling) if isinstance(value, _AsWritten) else value
    encode(typed)  # What no memory can hold is a fault of this line alone.
    dates = (_date(name, fields[name]) for name in _DATE_KEYS if name in fields)
    summary, rest = claim_and_rest(_spelled(fields.get("summary") or ""))
    has_own_words = summary not in ("", _spelled(value))
    percent, end = fields.get("confidence"), _date("validUntil", fields.get("validuntil"))
    is_rated = summary and type(percent) is int and 0 <= percent <= 100
    return Candidate(
        f"{entity}: {key}: {summary}" if has_own_words else f"{entity}: {key} is {_spelled(value)}",
        origin,
        body=rest,
        confidence=fields["confidence"] / 100 if is_rated else UNCHECKED_CONFIDENCE,
        ttl=f"{max((end - times.now()).total_seconds() / 3600, 0.1):.1f}h" if end else "",
        tags=(entity,),
        created=next(filter(None, dates), None),
        subject=entity,
        key=key,
        value=typed,
    )


def _fields(record: dict[str, Any]) -> dict[str, Any]:
    """Under one name, whether a key is written `valueRaw`, `value_raw` or `Value`."""
    plain = {key.strip().lower().replace("_", ""): value for key, value in record.items()}
    fields = {_IRANTI_KEYS.get(key, key): value for key, value in plain.items()}
    parts = (_spelled(fields[key]) for key in ("entitytype", "entityid") if fields.get(key))
    return {"entity": "/".join(parts), **fields} if fields.get("entityid") else fields


def _why_not_a_fact(fields: dict[str, Any]) -> str:
    """Iranti keeps its own settings, and the hashes of its API keys, among the facts."""
    kind = fields.get("entitytype")
    is_of_an_agent = kind == "agent" and fields.get("key") in _OF_ITS_AGENTS
    if fields.get("isprotected") or kind == "system" or is_of_an_agent:
        return "it is one of Iranti's own records"
    if fields.get("archivedat"):
        return "it was archived in Iranti"
    end = _date("validUntil", fields.get("validuntil"))
    return f"it held until {end:%Y-%m-%d}" if end and end <= times.now() else ""


def _spelled(value: object) -> str:
    if isinstance(value, _AsWritten):
        return value.spelling
    return flowed(value) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _date(key: str, value: object) -> datetime | None:
    """Spelled out, or in seconds or milliseconds since 1970."""
    if isinstance(value, int | float) and 10**8 < value < _LATEST_SECOND * 1000:
        return datetime.fromtimestamp(value if value < _LATEST_SECOND else value / 1000, UTC)
    return date_of(key, value)
