"""A successor in the same words vouches for nothing. Only new words or a reseal settle a doubt."""

from collections.abc import Iterable
from dataclasses import replace

from killick.code.view import View
from killick.evidence.history.upgrading import upgraded
from killick.evidence.verdicts import Verdict
from killick.memory.record import Memory, claim_hash


def keeping_doubts(view: View, memory: Memory, predecessors: Iterable[Verdict]) -> Memory:
    """Evidence that it takes over in doubt keeps the seal that it had."""
    for old in predecessors:
        fresh, sealed = memory.seal, old.memory.seal
        if not (fresh and sealed and fresh.claim == sealed.claim == claim_hash(old.claim)):
            continue
        if not old.memory.seals:
            sealed = upgraded(view, old.memory, sealed)
        kept = {
            each.followed: replace(seal, implied=new.implied)
            for each in old.anchors
            if each.edited or each.rewordings
            if (seal := sealed.of(each.spec)) and (new := fresh.of(each.followed))
        }
        if kept:
            seals = tuple(kept.get(each.anchor, each) for each in fresh.anchors)
            memory = replace(
                memory,
                anchors=tuple(each.anchor for each in seals),
                seals=(replace(fresh, anchors=seals, by=sealed.by),),
            )
    return memory
