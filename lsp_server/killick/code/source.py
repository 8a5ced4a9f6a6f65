"""One version of one file, and the symbols in it. Everything is worked out on first use."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any, TypeVar, cast

from tree_sitter import Node

from killick.base.digests import digest
from killick.code.embedded import embeds_code, script_of
from killick.code.embedded.script import Script
from killick.code.languages import language_of
from killick.code.languages.scoping import Import, Scoping
from killick.code.languages.table import Declaration, Kind, Language, Role, Sort, Token
from killick.code.names import fold, grouped, join_name
from killick.code.syntax.blocks import block_tokens, guess_outline
from killick.code.syntax.dialects import dialect_of
from killick.code.syntax.facts import Fact, FactReader
from killick.code.syntax.parsing import Syntax
from killick.code.syntax.tokens import digest_of, fingerprint, tokenize
from killick.code.syntax.trees import by_name, forget, parsed
from killick.code.text import Span, Text

_Result = TypeVar("_Result")
_NO_SCOPING = Scoping()
_BLOCK_BYTES = 512
_NOWHERE = (-1, -1)
LARGEST_PARSED_FILE = 4 * 2**20
_LINE_COMMENT = re.compile(rb"^\s*(?:#|//|-- |;|/\*|<!)|\s(?:#|//) ")


class Source:
    """Offsets of symbols, facts and nodes count in `code`. A `Span` is always one of `text`."""

    def __init__(self, path: str, text: Text) -> None:
        self.path, self.text = path, text
        self._kept: dict[tuple[object, ...], Any] = {}

    @cached_property
    def script(self) -> Script | None:
        """Of a component or a notebook."""
        has_one = embeds_code(self.path) and not self.text.is_binary
        return script_of(self.path, self.text) if has_one else None

    @cached_property
    def code(self) -> Text:
        """What is parsed: its script, or else all of its text."""
        return self.script.code if self.script else self.text

    @cached_property
    def is_parsable(self) -> bool:
        return len(self.code.data) <= LARGEST_PARSED_FILE and not self.code.is_binary

    @cached_property
    def language(self) -> Language | None:
        if not self.is_parsable:
            return None
        return self.script.language if self.script else language_of(self.path, self.text.data)

    @property
    def code_path(self) -> str:
        """With the suffix that its code would have in a file of its own."""
        return self.path + self.script.suffix if self.script else self.path

    def read_as(self, language: Language | None) -> Source:
        """All of its text, by another table or by none."""
        other = Source(self.path, self.text)
        other.script, other.language = None, language
        return other

    def in_text(self, start: int, end: int) -> tuple[int, int]:
        return self.script.in_file(start, end) if self.script else (start, end)

    def in_code(self, start: int, end: int) -> tuple[int, int]:
        """For offsets of its text. Outside its script, they are ones at which there is nothing."""
        return (self.script.in_code(start, end) or _NOWHERE) if self.script else (start, end)

    def span(self, start: int, end: int) -> Span:
        return self.text.span(*self.in_text(start, end))

    def line_span(self, number: int) -> Span:
        """Where a line of its code stands."""
        line = self.code.line_span(number)
        return (
            self.span(self.code.offset(line.start), self.code.offset(line.end))
            if self.script
            else line
        )

    def dedented_lines(self, span: Span) -> list[str]:
        """As their author typed them, where a notebook has them in quotes."""
        offsets = self.in_code(self.text.offset(span.start), self.text.offset(span.end))
        if offsets == _NOWHERE:
            return self.text.dedented_lines(span)
        return self.code.dedented_lines(self.code.span(*offsets))

    def once(self, work: Callable[..., _Result], *arguments: object) -> _Result:
        """`work(self, *arguments)`, kept for as long as this version of the file is."""
        if (key := (work, *arguments)) not in self._kept:
            self._kept[key] = work(self, *arguments)
        return cast(_Result, self._kept[key])

    @property
    def scoping(self) -> Scoping:
        return self.language.scoping if self.language else _NO_SCOPING

    @property
    def syntax(self) -> Syntax | None:
        return parsed(self.code, self.language).syntax if self.language else None

    @cached_property
    def errors(self) -> list[str]:
        """Marks of its syntax errors. A grammar can report some in valid code."""
        if self.script and self.script.fault:
            return [self.script.fault]
        return parsed(self.code, self.language).errors if self.language else []

    @cached_property
    def has_errors(self) -> bool:
        """The tree's own flag comes first, since listing errors parses each piece again."""
        return bool(self.syntax and self.syntax.has_error) or bool(self.errors)

    @cached_property
    def symbols(self) -> dict[str, Symbol]:
        """By qualified name, in the order of the file."""
        if self.language:
            groups = parsed(self.code, self.language).declarations
        else:
            groups = (
                by_name(guess_outline(self.code, dialect_of(self.code_path)))
                if self.is_parsable
                else {}
            )
        return {name: Symbol(self, name, group) for name, group in groups.items()}

    @property
    def has_items_in_macros(self) -> bool:
        language = self.language
        return bool(language and language.unparsed and parsed(self.code, language).inner_roots)

    @cached_property
    def by_leaf(self) -> dict[str, list[Symbol]]:
        return grouped(self.symbols.values(), lambda symbol: symbol.folded_leaf)

    @cached_property
    def by_owner(self) -> dict[tuple[str, ...], list[Symbol]]:
        return grouped(self.symbols.values(), lambda symbol: symbol.parts[:-1])

    @cached_property
    def declared_at(self) -> dict[int, Symbol]:
        """By the offset of each of their names."""
        symbols = self.symbols.values()
        return {each.name_start: symbol for symbol in symbols for each in symbol.declarations}

    @cached_property
    def imports(self) -> list[Import]:
        found = parsed(self.code, self.language).imports if self.language else []
        return list(dict.fromkeys(found))

    @cached_property
    def digest(self) -> str:
        return self.text.digest

    @cached_property
    def blob_id(self) -> str:
        """The start of the name that git gives to this content."""
        blob = b"blob %d\0%b" % (len(self.text.data), self.text.data)
        return hashlib.sha1(blob, usedforsecurity=False).hexdigest()[:16]

    def node_at(self, offset: int) -> Node | None:
        """The innermost named one."""
        if self.language is None or offset < 0:
            return None
        return parsed(self.code, self.language).node_at(offset)

    def forget_tree(self) -> None:
        if self.language:
            forget(self.code, self.language)

    def mentions(self, word: str) -> bool:
        """Whether it holds a lower-case word in any case."""
        return self.once(_mentions, word)

    def symbols_holding(self, needle: bytes) -> list[Symbol]:
        first, last = self.code.data.find(needle), self.code.data.rfind(needle)
        return [
            symbol
            for symbol in self.symbols.values()
            if first < symbol.end and symbol.start <= last and symbol.holds(needle)
        ]

    def symbol_around(self, start: int, end: int) -> Symbol | None:
        """The innermost symbol that holds these offsets."""
        around = [
            (declaration.end - declaration.start, abs(declaration.name_start - start), name)
            for name, declaration in self._by_block.get(start // _BLOCK_BYTES, ())
            if declaration.start <= start and end <= declaration.end
        ]
        return self.symbols[min(around)[2]] if around else None

    @cached_property
    def _by_block(self) -> dict[int, list[tuple[str, Declaration]]]:
        """The declarations that overlap each block of the file, so that a lookup reads only few."""
        blocks: dict[int, list[tuple[str, Declaration]]] = {}
        for name, symbol in self.symbols.items():
            for each in symbol.declarations:
                for block in range(each.start // _BLOCK_BYTES, each.end // _BLOCK_BYTES + 1):
                    blocks.setdefault(block, []).append((name, each))
        return blocks

    @property
    def tells_comments_by_line(self) -> bool:
        """What a sealed pattern matches must not depend on whether the file has a table."""
        return bool(self.script or (self.language and self.language.was_read_by_keywords))

    def is_comment(self, start: int, end: int) -> bool:
        """Whether these offsets of its text lie within comments or docstrings."""
        if self.tells_comments_by_line:
            return _looks_like_comment(self.text.data, start, end)
        return self.is_comment_in_code(start, end)

    def is_comment_by_table(self, start: int, end: int) -> bool:
        """For what no older seal holds, and so can go by the table wherever there is one."""
        in_code = self.in_code(start, end)
        if in_code != _NOWHERE:
            return self.is_comment_in_code(*in_code)
        if self.script and self.script.comments is not None:
            return _is_all_comments(self.text.data, start, end, self.script.comment_end)
        return _looks_like_comment(self.text.data, start, end)

    def is_comment_in_code(self, start: int, end: int) -> bool:
        data = self.code.data
        if self.language is None:
            return _looks_like_comment(data, start, end)
        return _is_all_comments(data, start, end, parsed(self.code, self.language).comment_end)


def _is_all_comments(
    data: bytes, start: int, end: int, comment_end: Callable[[int], int | None]
) -> bool:
    start = _after_blanks(data, start, end)
    while (stop := comment_end(start)) is not None:
        if (start := _after_blanks(data, stop, end)) >= end:
            return True
    return False


def _mentions(source: Source, word: str) -> bool:
    return word.encode() in source.code.data.lower()


def _looks_like_comment(data: bytes, start: int, end: int) -> bool:
    start = _after_blanks(data, start, end)
    return _LINE_COMMENT.search(data[data.rfind(b"\n", 0, start) + 1 : start + 2]) is not None


def _after_blanks(data: bytes, start: int, end: int) -> int:
    return max(start, end - len(data[start:end].lstrip()))


class Symbol:
    """A name in a file, with all its overloads and accessors."""

    def __init__(self, source: Source, name: str, declarations: list[Declaration]) -> None:
        self.source, self.name = source, name
        self.path, self.parts = source.path, declarations[0].parts
        self.declarations = [each.without_nodes() for each in declarations]
        """Without their nodes, which would keep the file's tree alive."""
        self.start, self.end = declarations[0].start, max([each.end for each in declarations])

    def __repr__(self) -> str:
        return self.address

    @property
    def address(self) -> str:
        return f"{self.path}::{self.name}"

    @property
    def kind(self) -> Kind:
        return self.declarations[0].kind

    @property
    def leaf(self) -> str:
        return self.parts[-1]

    @cached_property
    def folded_leaf(self) -> str:
        return fold(self.leaf)

    @property
    def owner(self) -> Symbol | None:
        return self.source.symbols.get(join_name(self.parts[:-1]))

    @property
    def is_guessed(self) -> bool:
        """Found by a keyword, so it has a block of tokens but no facts and no reach."""
        return self.source.language is None

    @property
    def spans(self) -> list[Span]:
        return [self.source.span(each.start, each.end) for each in self.declarations]

    @property
    def code_lines(self) -> list[int]:
        """The numbers of its lines in its file's code."""
        spans = (self.source.code.span(each.start, each.end) for each in self.declarations)
        return sorted({n for span in spans for n in range(span.start.line, span.end.line + 1)})

    @property
    def name_spans(self) -> list[Span]:
        return [self.source.span(each.name_start, each.name_end) for each in self.declarations]

    @cached_property
    def span(self) -> Span:
        """The lines to read: the longest run of its declarations that stand close together."""
        if len(self.declarations) == 1:
            return self.source.span(self.start, self.end)
        runs: list[Span] = []
        for span in self.spans:
            is_close = bool(runs) and span.start.line - runs[-1].end.line <= 4
            runs.append(Span(runs.pop().start, span.end) if is_close else span)
        return max(runs, key=lambda run: run.end.line - run.start.line)

    @property
    def syntax(self) -> list[Declaration]:
        """Its declarations with their nodes. Empty where the file has no grammar."""
        text, language = self.source.code, self.source.language
        return parsed(text, language).declarations[self.name] if language else []

    @property
    def has_errors(self) -> bool:
        return any(node.has_error for each in self.syntax for node in each.nodes)

    @property
    def is_self_contained(self) -> bool:
        """Whether its fingerprint depends on its own text alone."""
        language = self.source.language
        return bool(language and language.parses_in_pieces) and None not in self._parse_hashes

    def is_copy_of(self, other: Symbol) -> bool:
        """Whether their text alone shows that they have one shape. That is far cheaper to tell."""
        is_parsed_alike = self._parse_hashes == other._parse_hashes and self.is_self_contained
        return is_parsed_alike and self._lines == other._lines

    @property
    def text_digest(self) -> str:
        """A digest of its bytes if it is self-contained, and otherwise empty."""
        if not self.is_self_contained:
            return ""
        return digest(b"\0".join(self._lines), 12)

    def holds(self, needle: bytes) -> bool:
        data = self.source.code.data
        return any(data.find(needle, each.start, each.end) >= 0 for each in self.declarations)

    @cached_property
    def shape(self) -> str:
        """A fingerprint of its meaning, blind to its own name, layout, comments and docstrings."""
        data, language = self.source.code.data, self.source.language
        if language:
            return fingerprint(self.syntax, data, language)
        return digest_of(chain(*_tokens(self))) if self.size else ""

    @cached_property
    def size(self) -> int:
        return sum(token.sort is not Sort.STRUCTURE for tokens in _tokens(self) for token in tokens)

    @cached_property
    def words(self) -> frozenset[str]:
        """Its identifiers and literals."""
        sorts = (Sort.WORD, Sort.PROSE, Sort.LITERAL)
        return frozenset([t.text for tokens in _tokens(self) for t in tokens if t.sort in sorts])

    @property
    def facts(self) -> list[Fact]:
        return self._reading[0]

    @property
    def references(self) -> list[Fact]:
        """Names in the place of a value. Each has the name as its `value`."""
        return self._reading[1]

    @cached_property
    def parameters(self) -> frozenset[str]:
        return frozenset(fact.name for fact in self.facts if fact.role is Role.PARAMETER)

    @cached_property
    def bases(self) -> list[str]:
        """What it inherits from. Its facts say so too, but a class has very many of those."""
        data, language = self.source.code.data, self.source.language
        readers = [FactReader(each, (), data, language) for each in self.syntax] if language else []
        return [name for reader in readers for name in reader.bases()]

    @property
    def _parse_hashes(self) -> tuple[int | None, ...]:
        return tuple([each.parse_hash for each in self.declarations])

    @property
    def _lines(self) -> list[bytes]:
        """From the start of each first line, since indentation can mean something."""
        data = self.source.code.data
        return [data[data.rfind(b"\n", 0, d.start) + 1 : d.end] for d in self.declarations]

    @property
    def _reading(self) -> tuple[list[Fact], list[Fact]]:
        text, language = self.source.code, self.source.language
        if language is None:
            return [], []
        readings = parsed(text, language).readings
        if self.name not in readings:
            readings[self.name] = self._read(language)
        return readings[self.name]

    def _read(self, language: Language) -> tuple[list[Fact], list[Fact]]:
        data, pairs = self.source.code.data, zip(self.syntax, _tokens(self), strict=True)
        read = [FactReader(each, tokens, data, language).read() for each, tokens in pairs]
        facts, references = zip(*read, strict=True)
        return [*chain(*facts)], [*chain(*references)]


@lru_cache(maxsize=4)
def _tokens(symbol: Symbol) -> list[list[Token]]:
    """Tokens are too large to keep, but size, words and facts are often asked for together."""
    data, language = symbol.source.code.data, symbol.source.language
    if language:
        return [tokenize(each, data, language) for each in symbol.syntax]
    dialect = dialect_of(symbol.source.code_path)
    return [block_tokens(each, data, dialect) for each in symbol.declarations]
