"""A project at a glance: how it is built, and the files that the rest use on."""

import math
import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping

from killick.code.source import Source
from killick.code.view import View
from killick.codemap.catalog import Purpose, depth, module_name, read
from killick.codemap.outlines import Choice, Entry, key_symbols, outline_of
from killick.userdata.cache import Cache

_IMPORT = re.compile(rb"\n[ \t]*(?:import|from|use|using|require|#include|\} from)\b(.*)")
_WORD = re.compile(r"[\w-]+")
_BUILD_SECTION = re.compile(r"(project\.)?(scripts|dependencies)|jobs\.[\w-]+|workspaces?")
_MOST_BUILD_FILES = 4
_MOST_CI_FILES = 2
_EACH_NEIGHBOUR = 0.7
"""Keeps one crowded folder from filling the map."""


def build_files(view: View, files: Mapping[str, Purpose], cache: Cache) -> Iterator[Choice]:
    for purpose, most in ((Purpose.BUILD, _MOST_BUILD_FILES), (Purpose.CI, _MOST_CI_FILES)):
        paths = sorted((p for p in files if files[p] is purpose), key=lambda p: (depth(p), len(p)))
        for source in read(view, paths[:most]):
            yield Choice(source.path, _build_steps(source, cache))


def central_files(view: View, files: Mapping[str, Purpose], cache: Cache) -> Iterator[Choice]:
    """Best first. Each is parsed only when its turn comes."""
    sources = list(read(view, sorted((p for p in files if files[p] is Purpose.SOURCE), key=depth)))
    importers = Counter(word for source in sources for word in _imported_words(source))
    # An import names its top folder too, which says nothing for a file that shares the name.
    namesakes = Counter(
        name for each in sources for name in {module_name(each.path), each.path.partition("/")[0]}
    )

    def weight(source: Source) -> float:
        name = module_name(source.path)
        use = 1 + importers[name] / namesakes[name]
        return math.sqrt(use * len(source.text.data)) / (1 + depth(source.path))

    neighbours: Counter[str] = Counter()
    scores = {}
    for source in sorted(sources, key=weight, reverse=True):
        folder = posixpath.dirname(source.path)
        scores[source] = weight(source) * _EACH_NEIGHBOUR ** neighbours[folder]
        neighbours[folder] += 1
    for source in sorted(scores, key=lambda source: -scores[source]):
        if symbols := key_symbols(outline_of(source, cache), importers):
            yield Choice(source.path, symbols)


def _imported_words(source: Source) -> set[str]:
    lines = _IMPORT.findall(b"\n" + source.text.data)
    return set(_WORD.findall(b" ".join(lines).decode(errors="replace"))) - {"from", "import"}


def _build_steps(source: Source, cache: Cache) -> list[Entry]:
    """A makefile's targets, a workflow's jobs, a manifest's scripts and dependencies."""
    symbols = outline_of(source, cache)
    if source.path.lower().endswith(("makefile", "justfile")):
        return [symbol for symbol in symbols if symbol.leaf.islower()]
    return [symbol for symbol in symbols if _BUILD_SECTION.fullmatch(symbol.name)]
