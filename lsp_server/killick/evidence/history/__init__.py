"""Evidence as it was: diffs, earlier commits, and seals of an earlier scheme."""
