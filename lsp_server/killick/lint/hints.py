"""Words and patterns: what may stand for a part of the project, without being spelled as one."""

import re
from collections.abc import Iterator

from killick.lint.references import Setting, Sighting
from killick.lint.spellings import in_drawing, is_plain_path

_HYPHENATED = re.compile(r"[a-z][a-z\d]*(?:-[a-z\d]+)+")
_PRODUCT = re.compile(r"^.?[A-Z]{2}|[A-Z\d]$|^_|(?:Script|Hub|Lab|Case|_case)$")
"""As "ESLint", "macOS" and "GitHub" are. Each word that the code lacks costs a search in git."""
_WILDCARD_NAME = re.compile(r"(?:^|/)(?=[^/]*\*)[^/]*\.\w+$")


def in_code_span(text: str, seen: list[Sighting]) -> Iterator[Sighting]:
    """What was `seen`, then a key like `gift-wrap`, `rules/*.py`, or the names in an expression."""
    yield from seen
    if _HYPHENATED.fullmatch(text):
        yield Sighting("word", "code", 0, text, text)
    elif "/" in text and _WILDCARD_NAME.search(text) and is_plain_path(text.replace("*", "a")):
        yield Sighting("pattern", "code", 0, text, text)
    else:
        yield from _words(text, seen, "code")


def in_prose(text: str, seen: list[Sighting]) -> Iterator[Sighting]:
    """What was `seen`, then the names that stand unmarked."""
    yield from seen
    yield from (each for each in _words(text, seen, "prose") if not _PRODUCT.search(each.text))


def _words(text: str, seen: list[Sighting], setting: Setting) -> Iterator[Sighting]:
    for word in in_drawing(text):
        if not any(0 <= word.start - each.start < len(each.text) for each in seen):
            yield word._replace(kind="word", setting=setting)
