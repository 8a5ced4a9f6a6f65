"""From ranked files to a map that fits its budget."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from killick.base.tokens import tokens
from killick.code.view import View
from killick.codemap.catalog import Purpose, catalog, read
from killick.codemap.outlines import Choice
from killick.codemap.overview import build_files, central_files
from killick.codemap.relevance import relevant_files, symbols_about
from killick.codemap.topic import Topic
from killick.render.text import one_line
from killick.userdata.cache import Cache

_BUDGET_BY_SOURCE_FILES = {250: 600, 25: 300}
_MOST_SYMBOLS = 5


@dataclass(frozen=True)
class MappedSymbol:
    name: str
    start_line: int
    end_line: int

    def __str__(self) -> str:
        end = f"-{self.end_line}" if self.end_line > self.start_line else ""
        return f"{self.name} {self.start_line}{end}"


@dataclass(frozen=True)
class MappedFile:
    path: str
    symbols: tuple[MappedSymbol, ...] = ()

    def __str__(self) -> str:
        """`shop/cart.py: Cart 6-19, Cart.total 15-19`"""
        symbols = ", ".join(map(str, self.symbols))
        return one_line(f"{self.path}: {symbols}" if symbols else self.path)


@dataclass(frozen=True)
class CodeMap:
    files: tuple[MappedFile, ...] = ()
    """Best first."""

    @property
    def text(self) -> str:
        return "\n".join(map(str, self.files))


def build_map(view: View, topic: str, budget: int, cache: Cache | None = None) -> CodeMap:
    """The files that `topic` is about, or an overview without one, in `budget` tokens at most."""
    files: dict[str, MappedFile] = {}
    for choice in _choices(view, Topic(topic), cache or Cache()) if budget > 0 else ():
        if choice.path in files:
            continue
        if not (file := _fitted(choice, budget)):
            break
        files[file.path] = file
        budget -= _cost(file)
    return CodeMap(tuple(files.values()))


def automatic_budget(view: View) -> int:
    """What a map that nobody asked for may cost. A small project is quicker to list."""
    sources = (path for path, purpose in catalog(view) if purpose is Purpose.SOURCE)
    count = len(list(islice(sources, max(_BUDGET_BY_SOURCE_FILES))))
    return next((budget for least, budget in _BUDGET_BY_SOURCE_FILES.items() if count >= least), 0)


def _choices(view: View, topic: Topic, cache: Cache) -> Iterator[Choice]:
    files = dict(catalog(view))
    for source in read(view, topic.files_among(files)):
        yield Choice(
            source.path, symbols_about(source, topic, dict.fromkeys(topic.terms, 1), cache)
        )
    if topic.is_about_building or topic.is_about_everything:
        yield from build_files(view, files, cache)
    if topic.is_about_everything:
        yield from central_files(view, files, cache)
    else:
        yield from relevant_files(view, files, topic, cache)


def _fitted(choice: Choice, budget: int) -> MappedFile | None:
    """The file with as many of its best symbols as there is room for, in the order of the file."""
    best = choice.symbols[:_MOST_SYMBOLS]
    symbols = [MappedSymbol(each.name, each.start_line, each.end_line) for each in best]
    for count in range(len(symbols), -1, -1):
        in_order = sorted(symbols[:count], key=lambda symbol: symbol.start_line)
        if _cost(file := MappedFile(choice.path, tuple(in_order))) <= budget:
            return file
    return None


def _cost(file: MappedFile) -> int:
    return tokens(f"{file}\n")
