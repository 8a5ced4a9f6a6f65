"""What a reference means in the files as they are now."""

import os
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from killick.code.resolve import members
from killick.code.source import Source, Symbol
from killick.code.text import Span
from killick.code.view import View
from killick.evidence.kinds.contains import line_pattern
from killick.lint.files import home_of, is_instruction_file, is_markdown
from killick.lint.paths import PathIndex, readings
from killick.lint.references import Reference
from killick.lint.tasks import find_task, runner_of

_PROSE = re.compile(r"\.(?:rst|adoc)$|(?:^|/)(?:CHANGE|HISTORY|NEWS|llms)[^/]*$")
_RECORDED = re.compile(r"(?:^|/)(?:testdata|cassettes|__snapshots__)/|[.-](?:lock|min)\b")
_LARGEST_WRITTEN_FILE = 2**20
_TYPE_KEYWORDS = b"class struct type interface enum trait module object record protocol".split()


@dataclass(frozen=True)
class Target:
    path: str
    """A file or a folder."""
    span: Span | None
    """Of the name, within the file."""
    anchor: str
    """The anchor that holds while it is there."""

    @classmethod
    def of_path(cls, path: str) -> Self:
        return cls(path, None, f"exists:{path}")

    @classmethod
    def of_symbol(cls, symbol: Symbol) -> Self:
        return cls(symbol.path, symbol.name_spans[0], f"symbol:{symbol.address}")

    @classmethod
    def of_task(cls, source: Source, span: Span) -> Self:
        pattern = line_pattern(source.text.line(span.start.line).strip())
        return cls(source.path, span, f"contains:{source.path}::{pattern}")


class Resolver:
    def __init__(self, view: View) -> None:
        self.view = view

    def resolve(self, reference: Reference) -> Target | None:
        """The one thing that a reference means. None when there are several, too."""
        found = self.candidates(reference)
        return found[0] if len(found) == 1 else None

    def candidates(self, reference: Reference) -> list[Target]:
        """All that it could mean. What lies in its file's own folder hides the rest."""
        if reference.kind == "path":
            found = list(map(Target.of_path, self.exact(reference) or self.loose(reference)))
        elif reference.kind == "task":
            found = list(self.tasks(reference.meaning))
        else:
            found = list(map(Target.of_symbol, self.declarations(reference.parts)))
            found = found or list(map(Target.of_path, self.modules(reference.parts)))
        home = home_of(reference.file)
        return [each for each in found if each.path.startswith(f"{home}/")] or found

    def exact(self, reference: Reference) -> list[str]:
        return list(filter(self.exists, readings(reference)))[:1]

    def loose(self, reference: Reference) -> list[str]:
        return list(filter(self.exists, self.index.loosely(reference)))

    def namesakes(self, path: Reference) -> list[str]:
        """What has a path's name in another folder or, failing that, with another suffix."""
        bare = posixpath.splitext(path.meaning)[0].removeprefix("./")
        found = self.index.ending_in(posixpath.basename(path.meaning.rstrip("/")))
        return list(filter(self.exists, found or (self.index.modules(bare) if "/" in bare else [])))

    def exists(self, path: str) -> bool:
        return path in self.view.buffers or os.path.lexists(self.view.root / path)

    def modules(self, parts: tuple[str, ...]) -> list[str]:
        end = "/".join(parts)
        found = (self.index.modules(end) or self.index.ending_in(end)) if parts[1:] else []
        return list(filter(self.exists, found))

    def tasks(self, meaning: str) -> Iterator[Target]:
        for source in filter(None, map(self.view.source, self._task_files)):
            if span := find_task(source, meaning):
                yield Target.of_task(source, span)

    def declarations(self, parts: tuple[str, ...]) -> list[Symbol]:
        """The declarations of a name, or else those that its owner inherits."""
        holders = (source for source in self._written if _may_declare(source, parts))
        if found := [symbol for source in holders for symbol in declared_in(source, parts)]:
            return found
        owners = self.types(parts[-2]) if parts[1:] else []
        inherited = (members(self.view, each.source, each.parts, parts[-1:]) for each in owners)
        return list(filter(None, (next(each, None) for each in inherited)))

    def types(self, name: str) -> list[Symbol]:
        """The classes and the like of this name, found without parsing all that uses them."""
        needle = name.encode()
        openings = [keyword + b" " + needle for keyword in _TYPE_KEYWORDS]
        users = (source for source in self._written if needle in source.text.data)
        holders = (s for s in users if any(each in s.text.data for each in openings))
        found = (symbol for source in holders for symbol in declared_in(source, (name,)))
        return [each for each in found if each.kind in ("class", "type", "module")]

    def is_used(self, word: str) -> bool:
        """Whether the project has this word anywhere but in prose and comments."""
        doubtful = []
        for source in self._code:
            for start, end in _words(source, word):
                # A parse is dear, and a word that many files hold is not just in their comments.
                doubtful.append((source, start, end))
                if len(doubtful) > 5:
                    return True
        return any(not source.is_comment(start, end) for source, start, end in doubtful)

    def is_mentioned(self, text: str) -> bool:
        """Whether any code has these letters, even in a comment or in a longer name."""
        return any(text.encode() in source.text.data for source in self._code)

    @cached_property
    def index(self) -> PathIndex:
        return PathIndex(self.view.paths())

    @cached_property
    def _task_files(self) -> list[str]:
        return list(filter(runner_of, self.view.paths()))

    @cached_property
    def _code(self) -> list[Source]:
        sources = map(self.view.source, filter(is_code, self.view.paths()))
        return [source for source in sources if source and source.is_parsable]

    @cached_property
    def _written(self) -> list[Source]:
        """Without recorded and generated files, which are slow to parse and declare nothing new."""
        return [
            source
            for source in self._code
            if len(source.text.data) <= _LARGEST_WRITTEN_FILE and not _RECORDED.search(source.path)
        ]


def is_code(path: str) -> bool:
    return not (is_markdown(path) or is_instruction_file(path) or _PROSE.search(path))


def declared_in(source: Source, parts: tuple[str, ...]) -> list[Symbol]:
    """A file's symbols that a name can mean. The name may start with the file's own module."""
    module = posixpath.splitext(source.path)[0].removesuffix("/__init__").split("/")
    return [
        symbol
        for symbol in source.symbols.values()
        if symbol.leaf == parts[-1] and _answers_to(symbol, parts, module)
    ]


def _may_declare(source: Source, parts: tuple[str, ...]) -> bool:
    has_owner = all(each.encode() in source.text.data or each in source.path for each in parts[:-1])
    return has_owner and bool(_words(source, parts[-1]))


def _answers_to(symbol: Symbol, parts: tuple[str, ...], module: list[str]) -> bool:
    if symbol.kind in ("key", "heading"):  # A lone word too often equals some key.
        return len(parts) > 1 and parts == symbol.parts
    return any((*scope, *symbol.parts)[-len(parts) :] == parts for scope in (module, module[:-1]))


def _words(source: Source, word: str) -> list[tuple[int, int]]:
    """The offsets of its first few occurrences as a whole word."""
    data, needle, found = source.text.data, word.encode(), list[tuple[int, int]]()
    start = data.find(needle)
    while start >= 0 and len(found) < 8:
        end = start + len(needle)
        if not re.search(rb"\w", data[max(0, start - 1) : start] + data[end : end + 1]):
            found.append((start, end))
        start = data.find(needle, end)
    return found
