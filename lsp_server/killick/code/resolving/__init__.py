"""Which declaration a name means, across the project's files. The language tables drive it all.

`modules` finds the files behind an import, `names` looks a name up from a file, `classes` looks up
a member, and `uses` follows a whole expression, with `guesses` where no type is known. A
declaration is known by its address, `path::Name`.
"""
