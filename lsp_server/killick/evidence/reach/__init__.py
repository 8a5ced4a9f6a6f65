"""The reach of a declaration: the project's code that it uses, at any distance.

`walk` finds it and `fingerprints` digests each part. `comparison` tells what differs from a seal,
once `renames` has matched up what only has a new name or home.
"""
