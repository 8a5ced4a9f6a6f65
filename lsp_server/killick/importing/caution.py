"""Sealing a note that nobody has checked.

That "`total` ignores `discount`" names a real parameter does not make it true. So an imported note
keeps its pins, and is verified by them, only if it is one sentence that states a value which the
code has. Otherwise its anchors can only make it stale, until somebody looks and reseals it.
"""

from dataclasses import replace

from killick.code.languages.table import Role
from killick.code.syntax import literals
from killick.importing.prose import sentences
from killick.memory.record import Memory, Pin
from killick.memory.store.seals import SealFiles
from killick.project import Project


class CautiousProject(Project):
    def _write(self, memory: Memory) -> Memory:
        return super()._write(without_mere_names(memory) if memory.is_active else memory)


def without_mere_names(memory: Memory) -> Memory:
    if isinstance(memory.seals, SealFiles) or not (memory.seals and memory.seal):
        return memory
    is_one_statement = len(sentences(memory.claim)) == 1
    anchors = tuple(
        each if is_one_statement and any(map(_is_a_value, each.pins)) else replace(each, pins=())
        for each in memory.seal.anchors
    )
    return replace(memory, seals=(replace(memory.seal, anchors=anchors),))


def _is_a_value(pin: Pin) -> bool:
    """A loose string is not: "run" occurs in the prose and in the code by chance."""
    is_loose_string = pin.role == Role.LITERAL.value and literals.unquote(pin.value) is not None
    return bool(pin.value) and not is_loose_string
