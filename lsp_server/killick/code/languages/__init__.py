"""The languages that have a grammar, by file name."""

import posixpath
import re

from killick.code.languages import (
    bash,
    c,
    csharp,
    go,
    java,
    javascript,
    kotlin,
    markdown,
    php,
    python,
    ruby,
    rust,
    settings,
    swift,
)
from killick.code.languages.table import Language

LANGUAGES = (
    bash.BASH,
    c.C,
    c.CPP,
    csharp.CSHARP,
    go.GO,
    java.JAVA,
    javascript.JAVASCRIPT,
    javascript.TYPESCRIPT,
    javascript.TSX,
    kotlin.KOTLIN,
    markdown.MARKDOWN,
    php.PHP,
    python.PYTHON,
    ruby.RUBY,
    rust.RUST,
    settings.JSON,
    settings.TOML,
    settings.YAML,
    swift.SWIFT,
)
_BY_SUFFIX = {suffix: each for each in LANGUAGES for suffix in each.suffixes}
_BY_FILE_NAME = {name: each for each in LANGUAGES for name in each.file_names}
_BY_INTERPRETER = {name.encode(): each for each in LANGUAGES for name in each.interpreters}
_SHEBANG = re.compile(rb"#![ \t]*\S*/(?:env(?:[ \t]+-\S+)*[ \t]+)?([a-z]+)[\d.]*(?!\S)")


def language_of(path: str, data: bytes = b"") -> Language | None:
    """By its name or, for a script without a suffix, by the `#!` line of its content."""
    name = posixpath.basename(path)
    suffix = posixpath.splitext(name)[1].lower()
    if not suffix and (shebang := _SHEBANG.match(data)):
        return _BY_INTERPRETER.get(shebang[1])
    return _BY_FILE_NAME.get(name) or _BY_SUFFIX.get(suffix)


def family_of(path: str) -> str:
    """Equal for two files when code could move from one to the other."""
    language = language_of(path)
    return (language.family or language.name) if language else posixpath.splitext(path)[1]
