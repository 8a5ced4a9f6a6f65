"""What each memory's last card showed, since an agent's reseal does not say which card it read.

Losing this only means that a reseal is taken on trust.
"""

from contextlib import suppress
from pathlib import Path

from killick.base.digests import digest
from killick.evidence.cards.as_shown import digest_as_shown
from killick.evidence.judge import Judge
from killick.memory.record import Memory
from killick.userdata.folders import cache_folder


def note(judge: Judge, memory: Memory) -> None:
    with suppress(OSError):
        (file := _file(judge, memory)).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.write_text(f"{_seal(memory)} {_doubt(judge, memory)}", "utf-8")


def is_outdated(judge: Judge, memory: Memory) -> bool:
    """Whether it has had a card since it was sealed, and its code has changed again since that."""
    with suppress(OSError, ValueError):
        seal, doubt = _file(judge, memory).read_text("utf-8").split(" ")
        return seal == _seal(memory) and doubt != _doubt(judge, memory)
    return False


def _doubt(judge: Judge, memory: Memory) -> str:
    return digest_as_shown(judge.view, judge.verdict(memory))


def _seal(memory: Memory) -> str:
    return digest(repr(memory.seal), 16)


def _file(judge: Judge, memory: Memory) -> Path:
    return cache_folder(judge.view.root) / "cards" / digest(memory.id, 16)
