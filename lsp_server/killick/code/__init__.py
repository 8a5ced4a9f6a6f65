"""What the project's files say: text, outlines, fingerprints and facts. Knows no memories.

`embedded/` takes the code out of components and notebooks. `syntax/` parses and outlines it, by the
tables in `languages/`. `meaning/` reads what one declaration uses, and `resolving/` follows those
names across files. A declaration's fingerprint leaves out what its names mean, and so depends on
one file. What they lead to is a `@shared` answer of the view, which all seals that reach it use.
"""
