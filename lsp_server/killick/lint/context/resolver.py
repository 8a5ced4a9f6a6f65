"""What a reference means in the files as they are now."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate
from pathlib import Path
from typing import Self

from killick.code.resolving.resolve import members
from killick.code.source import Source, Symbol
from killick.code.text import Span
from killick.code.view import View
from killick.evidence.kinds.contains import line_pattern
from killick.lint.context.paths import PathIndex, full_paths, lies_in, skips_folder, stated_folders
from killick.lint.context.tasks import find_task, runner_of
from killick.lint.extract.references import Reference
from killick.lint.extract.spellings import is_file_name
from killick.lint.files import (
    home_of,
    is_auxiliary,
    is_instruction_file,
    is_markdown,
    is_vendored,
    own_paths,
)

_PROSE = re.compile(
    r"\.(?:rst|adoc|jsonl|log|patch|diff)$|(?:^|/)(?:CHANGE|HISTORY|NEWS|llms)[^/]*$"
)
_RECORDED = re.compile(
    r"(?:^|/)(?:testdata|cassettes|__snapshots__)/|[.-](?:lock|min)\b|\.\w+/cache/"
)
_SETTINGS = re.compile(r"\.(?:jsonc?|ya?ml|toml|xml|\w+proj)$")
_LARGEST_WRITTEN_FILE = 2**20
_MOST_PARSES = 5
_TYPE_KEYWORDS = b"class struct type interface enum trait module object record protocol".split()
_BEFORE_TYPE = tuple(keyword + b" " for keyword in _TYPE_KEYWORDS)
_ASSIGNS = re.compile(rb"""["']?\??: | :?= """)
_DATA = re.compile(r"\.(?:json|ndjson|[ct]sv|xml|ya?ml|txt|snap)$")
_MOST_DATA_BYTES = 64 * 2**20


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
        self._holding = cache(self._scan)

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
        return list(filter(self.exists, full_paths(reference)))[:1]

    def loose(self, reference: Reference) -> list[str]:
        found = list(filter(self.exists, self.index.loosely(reference)))
        return self.as_stated(reference) or found

    def folders_above(self, reference: Reference) -> list[str]:
        """The folders that its headings and lead-ins name, the nearest first."""
        stated = stated_folders(reference)
        return [each for each in stated if each in self.index and (self.view.root / each).is_dir()]

    def as_stated(self, reference: Reference) -> list[str]:
        """What a path means within those folders."""
        folders, found = self.folders_above(reference), self.index.loosely(reference)
        return [e for e in found if any(lies_in(e, each) for each in folders) and self.exists(e)]

    def namesakes(self, path: Reference) -> list[str]:
        """What has a path's name in another folder or, failing that, with another suffix."""
        bare = posixpath.splitext(path.meaning)[0].removeprefix("./")
        found = self.index.ending_in(posixpath.basename(path.meaning.rstrip("/")))
        # In `shop/Cart.total`, what follows the dot is a member.
        may_differ = "/" in bare and (is_file_name(path.meaning) or path.meaning.endswith(bare))
        return list(filter(self.exists, found or (self.index.modules(bare) if may_differ else [])))

    def deeper(self, path: Reference) -> list[str]:
        """What a path would mean if it did not skip a folder."""
        written = full_paths(path)
        return [e for e in self.namesakes(path) if any(skips_folder(each, e) for each in written)]

    def exists(self, path: str) -> bool:
        return path in self.view.buffers or os.path.lexists(self.view.root / path)

    def modules(self, parts: tuple[str, ...]) -> list[str]:
        end = "/".join(parts)
        found = (self.index.modules(end) or self.index.ending_in(end)) if parts[1:] else []
        return list(filter(self.exists, found))

    def tasks(self, meaning: str) -> Iterator[Target]:
        for source in self.task_files:
            if span := find_task(source, meaning):
                yield Target.of_task(source, span)

    def declarations(self, parts: tuple[str, ...]) -> list[Symbol]:
        """The declarations of a name, or else those that its owner inherits."""
        holders = self._may_declare(parts)
        if found := [symbol for source in holders for symbol in declared_in(source, parts)]:
            return found
        owners = self.types(parts[-2]) if parts[1:] else []
        inherited = (members(self.view, each.source, each.parts, parts[-1:]) for each in owners)
        return list(filter(None, (next(each, None) for each in inherited)))

    def is_surely_declared(self, parts: tuple[str, ...]) -> bool:
        """Parses only a few files, since a common name stands in hundreds."""
        holders = sorted(self._may_declare(parts), key=lambda e: not _may_open_type(e, parts[0]))
        return any(declared_in(source, parts) for source in holders[:_MOST_PARSES])

    def types(self, name: str) -> list[Symbol]:
        """The classes and the like of this name, found without parsing all that uses them."""
        holders = (each for each in self._may_declare((name,)) if _may_open_type(each, name))
        found = (symbol for source in holders for symbol in declared_in(source, (name,)))
        return [each for each in found if each.kind in ("class", "type", "module")]

    def is_used(self, word: str) -> bool:
        """Whether the project has this word anywhere but in prose and comments."""
        doubtful = []
        for source in self._holding(word):
            for start, end in _occurrences(source, word):
                # Parsing is slow, and a word that many files hold is not just in their comments.
                doubtful.append((source, start, end))
                if len(doubtful) > 5:
                    return True
        return any(not source.is_comment(start, end) for source, start, end in doubtful)

    def has_word(self, word: str) -> bool:
        """Whether any code has it, if only in a comment."""
        return any(has_word(source, word) for source in self._holding(word))

    def is_set(self, word: str) -> bool:
        """Whether the program has it as a key, a field or a variable."""
        return any(_is_assigned(source, word) for source in self._program_holding(word))

    def is_quoted(self, text: str) -> bool:
        """Whether the program itself, not its tests or settings, has this very string."""
        spellings = [f"{quote}{text}{quote}".encode() for quote in "\"'"]
        program = self._program_holding(text)
        return any(each in source.text.data for source in program for each in spellings)

    def is_mentioned(self, text: str) -> bool:
        """Whether any code has these letters, even in a comment or in a longer name."""
        needle = text.encode()
        return any(needle in source.text.data for source in self._code)

    def is_in_dependency(self, parts: tuple[str, ...]) -> bool:
        """Whether a copied dependency has the name. They can be huge, so ask this last."""
        sources = map(self.view.source, filter(is_code, filter(is_vendored, self.view.paths())))
        return any(all(has_word(source, each) for each in parts) for source in sources if source)

    def _scan(self, text: str) -> list[Source]:
        needle = text.encode()
        return [source for source in self._code if needle in source.text.data]

    def _program_holding(self, text: str) -> Iterator[Source]:
        return (e for e in self._holding(text) if not (is_auxiliary(e.path) or is_settings(e.path)))

    def _may_declare(self, parts: tuple[str, ...]) -> Iterator[Source]:
        for source in filter(_is_written, self._holding(parts[-1])):
            has_owner = all(each in source.path or has_word(source, each) for each in parts[:-1])
            if has_owner and has_word(source, parts[-1]):
                yield source

    @cached_property
    def index(self) -> PathIndex:
        return PathIndex(self.view.paths())

    @cached_property
    def task_files(self) -> list[Source]:
        return list(filter(None, map(self.view.source, filter(runner_of, self.view.paths()))))

    @cached_property
    def manifests(self) -> list[Source]:
        return [each for each in self.task_files if runner_of(each.path) == "npm"]

    @cached_property
    def _code(self) -> list[Source]:
        paths = list(filter(is_code, own_paths(self.view)))
        bulk = _bulk_data(self.view.root, paths)
        sources = (self.view.source(each) for each in paths if each not in bulk)
        return [source for source in sources if source and source.is_parsable]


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


def is_recorded(path: str) -> bool:
    return _RECORDED.search(path) is not None


def is_settings(path: str) -> bool:
    return _SETTINGS.search(path) is not None


def _is_written(source: Source) -> bool:
    """Recorded and generated files are slow to parse, and declare nothing new."""
    return len(source.text.data) <= _LARGEST_WRITTEN_FILE and not is_recorded(source.path)


def _answers_to(symbol: Symbol, parts: tuple[str, ...], module: list[str]) -> bool:
    if symbol.kind in ("key", "heading"):  # A lone word too often equals some key.
        return len(parts) > 1 and parts == symbol.parts
    return any((*scope, *symbol.parts)[-len(parts) :] == parts for scope in (module, module[:-1]))


def has_word(source: Source, word: str) -> bool:
    return any(_occurrences(source, word))


def _occurrences(source: Source, word: str) -> Iterator[tuple[int, int]]:
    """The offsets of its occurrences as a whole word."""
    data, needle = source.text.data, re.escape(word.encode())
    # With the letters first, the search can skip ahead to them.
    for found in re.finditer(rb"%s(?<!\w%s)(?!\w)" % (needle, needle), data):
        yield found.span()


def _is_assigned(source: Source, word: str) -> bool:
    return any(_ASSIGNS.match(source.text.data, end) for _, end in _occurrences(source, word))


def _may_open_type(source: Source, name: str) -> bool:
    return any(
        source.text.data.endswith(_BEFORE_TYPE, 0, at) for at, _ in _occurrences(source, name)
    )


def _bulk_data(root: Path, paths: Iterable[str]) -> set[str]:
    """Data files too bulky to search: those left once the smaller ones use up the allowance."""
    sizes = sorted((_size(root / each), each) for each in paths if _DATA.search(each))
    totals = accumulate(size for size, _ in sizes)
    return {
        path for (_, path), total in zip(sizes, totals, strict=True) if total > _MOST_DATA_BYTES
    }


def _size(file: Path) -> int:
    try:
        return file.lstat().st_size
    except OSError:
        return 0
