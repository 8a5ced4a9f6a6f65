"""Keys by which a memory finds the few others that could repeat or contradict it.

Two such claims have the same words, and the same values but for one. Unless one of them could be
about anything, they also share a topic. The keys say all of that, so that ten thousand claims of
one pattern are not compared pair by pair.
"""

import zlib

from killick.evidence.gist import gist_of
from killick.memory.record import Memory, fold_name

_LOOSE, _TIED = "any", "some"


def filed_under(memory: Memory) -> list[str]:
    topics = topics_of(memory)
    return [
        *map(alias_key, memory.aliases),
        *_keys(memory, [*topics, _TIED] if topics else [_LOOSE]),
    ]


def sought_under(memory: Memory) -> list[str]:
    return _keys(memory, [*(topics_of(memory) or [_TIED]), _LOOSE])


def fact_key(subject: str, key: str) -> str:
    return f"fact {fold_name(subject)}\n{fold_name(key)}"


def alias_key(alias: str) -> str:
    return f"alias {fold_name(alias)}"


def topics_of(memory: Memory) -> set[str]:
    """What a memory says that it is about."""
    topics = {a if a.startswith("symbol:") else a.partition("::")[0] for a in memory.anchors}
    return topics | {fold_name(memory.subject)} if memory.subject else topics


def _keys(memory: Memory, topics: list[str]) -> list[str]:
    keys = [fact_key(memory.subject, memory.key)] if memory.key else []
    keys += (
        f"pair {each}" for each in (memory.id, *memory.linked("contradicts"), *memory.supersedes)
    )
    skeleton, values, _ = gist_of(memory.claim)
    words = " ".join(skeleton)
    patterns = ((*values[:index], "?", *values[index + 1 :]) for index in range(len(values)))
    spelled = [f"{words} {each} {topic}" for each in patterns for topic in topics]
    return keys + [_short(each) for each in (f"{words} {values}", *spelled)]


def _short(key: str) -> str:
    """A collision costs one comparison."""
    return f"#{zlib.crc32(key.encode(errors='replace')):x}"
