"""How memories bear on one another."""
