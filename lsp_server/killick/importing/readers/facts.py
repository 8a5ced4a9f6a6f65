"""JSON Lines of `entity`, `key` and `value`. The latest value of a key is the one that counts."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from killick.base.errors import KillickError
from killick.importing.candidates import LARGEST_EXPORT, Candidate, Entry, Fault, File, date_of
from killick.importing.prose import flowed
from killick.memory.format.values import as_typed, encode

_FORM = '{"entity": "api", "key": "port", "value": 8080}'
_DATE_KEYS = ("updated_at", "updated", "at", "ts", "timestamp", "date", "created_at", "created")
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
        is_outdated = (last := latest.get(each.slot, each)).claim != each.claim
        yield replace(each, objection=f"{last.origin} has a later value") if is_outdated else each


def _records(file: File) -> Iterator[tuple[str, object]]:
    """One value on each line, one spread over several, or one array of them all."""
    text = file.text(LARGEST_EXPORT)
    if not isinstance(whole := _parse(text), KillickError) and isinstance(whole, list):
        yield from ((f"{file.name}#{index}", each) for index, each in enumerate(whole, start=1))
    elif isinstance(whole, dict):
        yield file.at(0), whole
    else:
        lines = enumerate(text.split("\n"))
        yield from ((file.at(number), _parse(line)) for number, line in lines if line.strip())


def _parse(text: str) -> object:
    try:
        return json.loads(text, parse_float=_AsWritten)
    except json.JSONDecodeError as error:
        return KillickError(f"this is not JSON: {error.msg} at column {error.colno}")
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


def _fact(record: object, origin: str) -> Candidate:
    if isinstance(record, KillickError):
        raise record
    fields = {k.strip().lower(): v for k, v in record.items()} if isinstance(record, dict) else {}
    for name in ("entity", "key", "value"):
        if fields.get(name) is None or not _spelled(fields[name]):
            raise KillickError(f"there is no `{name}`; a fact looks like {_FORM}")
    entity, key, value = _spelled(fields["entity"]), _spelled(fields["key"]), fields["value"]
    typed = as_typed(value.spelling) if isinstance(value, _AsWritten) else value
    encode(typed)  # What no memory can hold is a fault of this line alone.
    dates = (_date(name, fields[name]) for name in _DATE_KEYS if name in fields)
    return Candidate(
        f"{entity}: {key} is {_spelled(value)}",
        origin,
        tags=(entity,),
        created=next(filter(None, dates), None),
        subject=entity,
        key=key,
        value=typed,
    )


def _spelled(value: object) -> str:
    if isinstance(value, _AsWritten):
        return value.spelling
    return flowed(value) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _date(key: str, value: object) -> datetime | None:
    """Spelled out, or in seconds or milliseconds since 1970."""
    if isinstance(value, int | float) and 10**8 < value < _LATEST_SECOND * 1000:
        return datetime.fromtimestamp(value if value < _LATEST_SECOND else value / 1000, UTC)
    return date_of(key, value)
