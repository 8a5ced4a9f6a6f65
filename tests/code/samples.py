"""The fixtures, and short ways to look at a piece of source."""

from pathlib import Path
from textwrap import dedent

from killick.code.languages.table import Role
from killick.code.source import Source
from killick.code.text import Text

FOLDER = Path(__file__).parents[1] / "fixtures" / "languages"
FIXTURES = sorted(path.name for path in FOLDER.iterdir())


def read(path, content):
    return Source(path, Text.of(content))


def written(path, content):
    return read(path, dedent(content).lstrip("\n"))


def fixture(name):
    return read(name, (FOLDER / name).read_text(encoding="utf-8"))


def shapes(source):
    return {name: symbol.shape for name, symbol in source.symbols.items()}


def lines(symbol):
    return [(span.start.line + 1, span.end.line + 1) for span in symbol.spans]


def facts(symbol):
    """Such as `call min` and `default discount=10`, without the plain names."""
    spelled = (
        f"{fact.role} {'='.join(filter(None, (fact.name, fact.value)))}"
        for fact in symbol.facts
        if fact.role is not Role.NAME
    )
    return list(dict.fromkeys(spelled))
