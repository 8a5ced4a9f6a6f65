"""Evidence as it was: earlier text, earlier commits, and seals of an earlier scheme."""
