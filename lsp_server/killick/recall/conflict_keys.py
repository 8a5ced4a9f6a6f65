"""Keys by which a memory finds the few others that could repeat or contradict it.

Two such claims have the same words, and the same values but for one, or choose different
names. Unless one of them could be about anything, they also share a topic. The keys say all of
that, so that ten thousand claims of one pattern are not compared pair by pair.
"""

import zlib

from killick.code.names import path_of
from killick.evidence.claims.choices import choice_of
from killick.evidence.claims.claim_signature import signature_of
from killick.memory.record import Memory, anchor_kind, fold_name

_LOOSE, _TIED = "any", "some"
_Keys = tuple[list[str], list[str]]
"""Those that a memory is filed under, and those that those like it are sought under."""


def conflict_keys_of(memory: Memory) -> _Keys:
    skeleton, values, _ = signature_of(memory.claim)
    words, topics = " ".join(skeleton), topics_of(memory)
    common = [fact_key(memory.subject, memory.key)] if memory.key else []
    rivals = memory.linked("contradicts") if memory.links else ()
    common += [f"pair {each}" for each in (memory.id, *rivals, *memory.supersedes)]
    common.append(_short(f"{words} {values}"))
    filed, sought = [*map(alias_key, memory.aliases), *common], common
    patterns = [f"{words} {(*values[:n], '?', *values[n + 1 :])}" for n in range(len(values))]
    patterns += [f"{choice.question}"] if (choice := choice_of(memory.claim)) else []
    for pattern in patterns:
        own = [_short(f"{pattern} {each}") for each in topics]
        tied, loose = _short(f"{pattern} {_TIED}"), _short(f"{pattern} {_LOOSE}")
        filed += [*own, tied] if own else [loose]
        sought += [*(own or [tied]), loose]
    return filed, sought


def fact_key(subject: str, key: str) -> str:
    return f"fact {fold_name(subject)}\n{fold_name(key)}"


def alias_key(alias: str) -> str:
    return f"alias {fold_name(alias)}"


def topics_of(memory: Memory) -> set[str]:
    """What a memory says that it is about."""
    topics = {a if anchor_kind(a) == "symbol" else path_of(a) for a in memory.anchors}
    return topics | {fold_name(memory.subject)} if memory.subject else topics


def _short(key: str) -> str:
    """A collision costs one comparison."""
    return f"#{zlib.crc32(key.encode(errors='replace')):x}"
