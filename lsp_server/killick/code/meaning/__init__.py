"""What a declaration means, as far as its own file can tell.

`extents` finds the code that belongs to a name, and `reading` boils it down to a fingerprint and
the names that it uses. `by_name` is the way in. `narrowing` cuts a function down to what bears on
some of its `statements`.
"""
