"""Whether a memory still holds: anchors, seals, pins, moves and verdicts. Writes nothing."""
