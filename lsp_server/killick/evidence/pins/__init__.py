"""Pins: the values and names that a claim gives and its code holds."""
