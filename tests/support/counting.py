"""Counting work, for tests of how it grows."""

from contextlib import contextmanager
from unittest.mock import patch


@contextmanager
def calls(owner, name):
    """The positional arguments of each call of a function or a method, which still does its job."""
    seen, original = [], getattr(owner, name)

    def spy(*arguments, **keywords):
        seen.append(arguments)
        return original(*arguments, **keywords)

    with patch.object(owner, name, spy):
        yield seen
