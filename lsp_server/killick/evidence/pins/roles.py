"""The roles that a pin can have besides those of facts, and how pins are shown."""

from collections.abc import Iterable

from killick.memory.record import Pin

ACTION = "action"
"""A verb that the claim uses and the code calls."""
VERSION = "version"
"""The role of a number that is part of a version, as 3.11 is of ">=3.11"."""
USES = "uses"
"""A constant behind a number, which cannot be lost. It is read in stored seals, and never made."""
ABSENT = "absent"
"""The role of the words that the claim denies and the code lacks."""


def shown(pins: Iterable[Pin]) -> tuple[str, ...]:
    """The pins to list for a memory: those that support its claim."""
    return tuple([_describe(pin) for pin in pins if pin.role not in (USES, ABSENT)])


def _describe(pin: Pin) -> str:
    """`default timeout=30`, `call round`, `literal 30 from MAX_DISCOUNT`."""
    via = f" from {pin.via.partition('::')[2]}" if pin.via else ""
    return f"{pin.role} {'='.join(filter(None, (pin.name, pin.value)))}{via}"
