"""A per-user record of what agents were given and what was written, for `killick log`."""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from killick.frozen import Frozen, as_dict
from killick.home import data_folder
from killick.lines import JsonLines, parse
from killick.memory import times
from killick.memory.credentials import scrub

_LARGEST_LOG = 2 * 2**20
_LONGEST_PROMPT = 120
_POLL_SECONDS = 0.25


class Activity(Frozen):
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
    log_of(root).append(as_dict(entry))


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
