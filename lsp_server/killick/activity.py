"""A per-user record of what agents were given and what was written, for `killick log`."""

import json
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from killick.home import data_folder
from killick.memory import times
from killick.memory.credentials import scrub

_LARGEST_LOG = 2 * 2**20
_LONGEST_PROMPT = 120
_POLL_SECONDS = 0.25


@dataclass(frozen=True)
class Activity:
    time: str
    event: str
    about: str
    text: str


def shortened(prompt: str) -> str:
    """All of a prompt that is ever stored."""
    line = " ".join(scrub(prompt[: 100 * _LONGEST_PROMPT]).split())
    return (
        line
        if len(line) <= _LONGEST_PROMPT
        else line[: _LONGEST_PROMPT - 1].rsplit(" ", 1)[0] + "…"
    )


def record(root: Path, event: str, about: str, text: str) -> None:
    """Never fails: a log that cannot be written must not stop what it records."""
    entry = Activity(times.format_time(times.now()), event, shortened(about), text)
    file = _file(root)
    with suppress(OSError):
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with file.open("ab") as stream:
            stream.write(json.dumps(asdict(entry)).encode() + b"\n")
            is_full = stream.tell() > _LARGEST_LOG
        if is_full:
            file.replace(file.with_suffix(".old"))


def recent(root: Path, count: int) -> list[Activity]:
    lines: list[bytes] = []
    for file in (_file(root).with_suffix(".old"), _file(root)):
        with suppress(OSError):
            lines += file.read_bytes().splitlines()
    return list(filter(None, map(_parse, lines[-count:])))


def follow(root: Path) -> Iterator[Activity]:
    """Whatever is recorded from now on, for ever."""
    return _tail(_file(root), _size(_file(root)))


def _tail(file: Path, position: int) -> Iterator[Activity]:
    while True:
        position = position if position <= _size(file) else 0
        with suppress(OSError), file.open("rb") as stream:
            stream.seek(position)
            whole, _, _ = stream.read().rpartition(b"\n")
            position += len(whole) + bool(whole)
            yield from filter(None, map(_parse, whole.splitlines()))
        time.sleep(_POLL_SECONDS)


def _parse(line: bytes) -> Activity | None:
    try:
        return Activity(**json.loads(line))
    except (ValueError, TypeError):
        return None


def _size(file: Path) -> int:
    return file.stat().st_size if file.exists() else 0


def _file(root: Path) -> Path:
    return data_folder(root) / "activity.jsonl"
