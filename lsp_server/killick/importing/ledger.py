"""Recognising the memory that a note became before, whatever has happened to it since."""

import re
from collections import defaultdict
from collections.abc import Sequence

from killick.importing.candidates import Candidate
from killick.memory.record import Memory, claim_hash

_CONTEXT_END = re.compile(r"^|: ")


class Ledger:
    def __init__(self, memories: Sequence[Memory]) -> None:
        self._by_claim: dict[str, Memory] = {}
        self._by_gist: dict[tuple[str, str], Memory] = {}
        self._by_key: dict[str, list[Memory]] = defaultdict(list)
        # Of several with the same words, the active one is entered last.
        for memory in sorted(memories, key=lambda memory: memory.is_active):
            self._by_claim[_wording(memory.claim)] = memory
            if memory.seal:  # It knows the first words of a claim that was reworded by hand.
                self._by_claim.setdefault(memory.seal.claim, memory)
            for start in _CONTEXT_END.finditer(memory.claim):
                gist = _wording(memory.claim[start.end() :])
                self._by_gist[_file(memory.origin), gist] = memory
            if memory.origin and memory.is_active:
                for end in re.finditer(" is ", memory.claim):
                    self._by_key[memory.claim[: end.end()]].append(memory)

    def memory_of(self, candidate: Candidate) -> Memory | None:
        gist = _wording(candidate.gist)
        return (
            self._by_claim.get(_wording(candidate.claim))
            or self._by_claim.get(claim_hash(candidate.claim))
            or self._by_gist.get((_file(candidate.origin), gist))
            or self._by_gist.get(("", gist))
        )

    def holders_of(self, key: str) -> list[Memory]:
        """The imported memories that give a key its value now."""
        return self._by_key.get(key, [])


def _wording(claim: str) -> str:
    return " ".join(claim.split()).rstrip(".")


def _file(origin: str) -> str:
    return re.sub(r":\d+$", "", origin)
