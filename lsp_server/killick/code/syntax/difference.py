"""How much two versions of a text have in common at either end."""

from collections.abc import Callable


def shared_head(old: bytes, new: bytes) -> int:
    return _longest(min(len(old), len(new)), lambda near, far: old[near:far] == new[near:far])


def shared_tail(old: bytes, new: bytes, most: int) -> int:
    def agree(near: int, far: int) -> bool:
        return old[len(old) - far : len(old) - near] == new[len(new) - far : len(new) - near]

    return _longest(most, agree)


def _longest(most: int, agree: Callable[[int, int], bool]) -> int:
    """How far two texts agree. It halves, since Python compares slices far faster than bytes."""
    known = 0
    while known < most:
        middle = (known + most + 1) // 2
        known, most = (middle, most) if agree(known, middle) else (known, middle - 1)
    return known
