"""Looking for a word in a file without parsing it."""

import re
from collections.abc import Iterator

from killick.code.source import Source

_TYPE_KEYWORDS = b"class struct type interface enum trait module object record protocol".split()
_BEFORE_TYPE = tuple(keyword + b" " for keyword in _TYPE_KEYWORDS)
_ASSIGNS = re.compile(rb"""["']?\??: | :?= """)


def has_word(source: Source, word: str) -> bool:
    return any(occurrences(source, word))


def occurrences(source: Source, word: str) -> Iterator[tuple[int, int]]:
    """The offsets of its occurrences as a whole word."""
    data, needle = source.text.data, re.escape(word.encode())
    # With the letters first, the search can skip ahead to them.
    for found in re.finditer(rb"%s(?<!\w%s)(?!\w)" % (needle, needle), data):
        yield found.span()


def is_assigned(source: Source, word: str) -> bool:
    return any(_ASSIGNS.match(source.text.data, end) for _, end in occurrences(source, word))


def may_open_type(source: Source, name: str) -> bool:
    return any(
        source.text.data.endswith(_BEFORE_TYPE, 0, at) for at, _ in occurrences(source, name)
    )
