"""What the project's files say: text, outlines, fingerprints and facts. Knows no memories."""
