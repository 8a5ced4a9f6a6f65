"""Recognising the memory that a note became before, whatever has happened to it since."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from killick.importing.candidates import Candidate
from killick.memory.format.values import encode
from killick.memory.record import Memory, claim_hash
from killick.recall.conflict_keys import fact_key


class Provenance:
    def __init__(self, memories: Sequence[Memory], batch: Sequence[Candidate]) -> None:
        self._by_claim: dict[str, Memory] = {}
        self._by_bare_claim: dict[tuple[str, str], Memory] = {}
        self._by_value: dict[tuple[str, str], Memory] = {}
        self._by_slot: dict[str, list[Memory]] = defaultdict(list)
        claims = {_wording(each.claim) for each in batch}
        # Of several with the same words, the active one is entered last.
        for memory in sorted(memories, key=lambda memory: memory.is_active):
            claim = _wording(memory.claim)
            self._by_claim[claim] = memory
            if memory.seal:  # It has the original wording of a claim that was edited by hand.
                self._by_claim.setdefault(memory.seal.claim, memory)
            if memory.origin and claim not in claims:  # Perhaps its heading was renamed.
                for context in re.finditer("^|: ", claim):
                    self._by_bare_claim[_place(memory.origin)[0], claim[context.end() :]] = memory
            if memory.key:
                self._by_value[fact_key(memory.subject, memory.key), memory.value] = memory
            for slot in _slots(memory) if memory.origin and memory.is_active else ():
                self._by_slot[slot].append(memory)

    def memory_of(self, candidate: Candidate) -> Memory | None:
        value = encode(candidate.value)
        known = (
            self._by_value.get((candidate.slot, value))
            or self._by_claim.get(_wording(candidate.claim))
            or self._by_claim.get(claim_hash(candidate.claim))
            or self._by_bare_claim.get(
                (_place(candidate.origin)[0], _wording(candidate.bare_claim))
            )
        )
        # A summary can stay the same while its value changes.
        return None if known and known.value and value and known.value != value else known

    def holders_of(self, fact: Candidate) -> list[Memory]:
        """The imported memories that give its key a value now."""
        return self._by_slot.get(fact.slot, [])

    def returns_to_an_old_value(self, fact: Candidate) -> bool:
        """Whether its words are known only because its key had that value once before."""
        known, holders = self.memory_of(fact), self.holders_of(fact)
        is_past = known is not None and known.status == "superseded"
        return is_past and bool(holders) and all(_comes_after(fact, each) for each in holders)


def _slots(memory: Memory) -> list[str]:
    """A fact that was imported without its key has it in its words, and its subject as its tag."""
    if memory.key:
        return [fact_key(memory.subject, memory.key)]
    if len(memory.tags) != 1 or not memory.claim.startswith(start := f"{memory.tags[0]}: "):
        return []
    rest = memory.claim.removeprefix(start)
    return [fact_key(memory.tags[0], rest[: verb.start()]) for verb in re.finditer(" is ", rest)]


def _comes_after(fact: Candidate, memory: Memory) -> bool:
    if fact.created and memory.created:
        return fact.created > memory.created
    (file, line), (other_file, other_line) = _place(fact.origin), _place(memory.origin)
    return file == other_file and line > other_line


def _wording(claim: str) -> str:
    return " ".join(unicodedata.normalize("NFC", claim).split()).rstrip(".")


def _place(origin: str) -> tuple[str, int]:
    match = re.fullmatch(r"(.*):([0-9]{1,9})", origin)
    return (match[1], int(match[2])) if match else (origin, 0)
