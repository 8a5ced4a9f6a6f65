"""Sealing a note that nobody has checked.

That "`total` ignores `discount`" names a real parameter does not make it true. So an imported note
keeps its pins, and is verified by them, only where it states a value that the code has. Otherwise
its anchors can only make it stale, until somebody looks and reseals it.
"""

from dataclasses import replace

from killick.memory.record import AnchorSeal, Memory
from killick.project import Project


class CautiousProject(Project):
    def _write(self, memory: Memory) -> Memory:
        return super()._write(without_mere_names(memory) if memory.is_active else memory)


def without_mere_names(memory: Memory) -> Memory:
    if memory.seal is None:
        return memory
    anchors = tuple(
        each if _pins_a_value(each) else replace(each, pins=()) for each in memory.seal.anchors
    )
    return replace(memory, seal=replace(memory.seal, anchors=anchors))


def _pins_a_value(seal: AnchorSeal) -> bool:
    return any(pin.value for pin in seal.pins)
