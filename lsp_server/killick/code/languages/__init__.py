"""The languages that have a grammar, by file name."""

import posixpath

from killick.code.languages import go, javascript, python
from killick.code.languages.table import Language

LANGUAGES = (
    python.PYTHON,
    javascript.JAVASCRIPT,
    javascript.TYPESCRIPT,
    javascript.TSX,
    go.GO,
)
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}


def language_of(path: str) -> Language | None:
    return _BY_SUFFIX.get(posixpath.splitext(path)[1].lower())


def family_of(path: str) -> str:
    """Equal for two files when code could move from one to the other."""
    language = language_of(path)
    return (language.family or language.name) if language else posixpath.splitext(path)[1]
