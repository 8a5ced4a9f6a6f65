"""Whether a reference is dead. There is one check for each kind of reference."""
