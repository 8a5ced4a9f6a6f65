"""`killick setup`: put killick into a host's project files, and take it out again.

`catalog` says which `parts` each host needs, and `fitting` fits them to the project. A part turns
one file's text into new text, with the editors in `formats`. `plan` gathers the changes, and
`files` writes all of them or none.
"""
