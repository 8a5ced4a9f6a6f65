"""A per-user record of what agents were given and what was written, for `killick log`."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from killick.base import times
from killick.base.credentials import scrub
from killick.userdata.folders import data_folder
from killick.userdata.json_log import JsonLines, parse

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


def log_of(root: Path) -> JsonLines:
    return JsonLines(data_folder(root) / "activity.jsonl", _LARGEST_LOG)


def record(root: Path, event: str, about: str, text: str) -> None:
    entry = Activity(times.format_time(times.now()), event, shortened(about), text)
    log_of(root).append(asdict(entry))


def recent(root: Path, count: int) -> list[Activity]:
    return log_of(root).read(Activity)[-count:]


def follow(root: Path) -> Iterator[Activity]:
    """Whatever is recorded from now on, for ever."""
    file = log_of(root).file
    return _tail(file, _size(file))


def _tail(file: Path, position: int) -> Iterator[Activity]:
    while True:
        position = position if position <= _size(file) else 0
        with suppress(OSError), file.open("rb") as stream:
            stream.seek(position)
            whole, _, _ = stream.read().rpartition(b"\n")
            position += len(whole) + bool(whole)
            yield from parse(whole.splitlines(), Activity)
        time.sleep(_POLL_SECONDS)


def _size(file: Path) -> int:
    return file.stat().st_size if file.exists() else 0
