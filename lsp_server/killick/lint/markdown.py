"""The references in a Markdown file, each with its exact place."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from markdown_it import MarkdownIt
from markdown_it.token import Token

from killick.code.source import Source
from killick.code.text import Point, Span
from killick.lint import hints, spellings, trees
from killick.lint.outline import Leads, with_leads
from killick.lint.references import Reference, Sighting

_SHELLS = frozenset(
    ("", "bash", "sh", "shell", "zsh", "fish", "console", "powershell", "pwsh", "cmd")
)
_PLAIN = frozenset(("", "text", "txt", "plain", "plaintext", "tree"))
_DIAGRAMS = _SHELLS | _PLAIN
_FRONT_MATTER = re.compile(r"---\n(?:\w[\w-]*:.*\n)(?:.*\n)*?---\n")
_SILENCER = re.compile(r"(?:<!--|#|//)\s*killick[-:] ?ignore\b.*")
_MOST_HIDDEN_BREAKS = 8
"""The parser does not report the line breaks within a code span or a link's address."""
_known: WeakKeyDictionary[Source, list[Reference]] = WeakKeyDictionary()

Placed = tuple[int, Sighting]
"""A line's number, and what was seen in it."""


class Statement(NamedTuple):
    lines: range
    text: str
    """On one line, without a bullet or a number."""


def references_in(source: Source) -> list[Reference]:
    """The paths, names and tasks, in the order of the file."""
    return [each for each in mentions_in(source) if each.kind not in ("word", "pattern")]


def mentions_in(source: Source) -> list[Reference]:
    """Those, and the words and patterns, which lead to no one place."""
    if source not in _known:
        _known[source] = _Reader(source).read() if source.is_parsable else []
    return _known[source]


def statement_at(source: Source, line: int) -> Statement:
    """The paragraph, list item or table row around a line, or else the line itself."""
    texts = [
        (range(*token.map), " ".join(token.content.split()))
        for token in _Reader(source).tokens
        if token.type == "inline" and token.map and line in range(*token.map)
    ]
    if not texts:
        return Statement(range(line, line + 1), source.text.line(line).strip())
    return Statement(texts[0][0], ": ".join(text for _, text in texts if text))


class _Verbatim(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        return url


_PARSER = _Verbatim("commonmark", {"inline_definitions": True}).enable(["table", "strikethrough"])


class _Reader:
    def __init__(self, source: Source) -> None:
        content = str(source.text)
        if front := _FRONT_MATTER.match(content):
            content = "\n" * front[0].count("\n") + content[front.end() :]
        self.path, self.lines = source.path, content.split("\n")
        self.tokens = _PARSER.parse(content)
        # The parser gives lines but no columns, so each piece is looked up after the last.
        self.cursor, self.end = (0, 0), 0

    def read(self) -> list[Reference]:
        silenced = set(self._silenced_lines())
        found = [
            self._reference(line, sighting, token.map[0], line in silenced, leads)
            for token, leads in with_leads(self.tokens)
            if token.map
            for line, sighting in self._in_block(token, *token.map)
        ]
        return sorted(found, key=lambda each: each.span.start)

    def _in_block(self, token: Token, first: int, end: int) -> Iterator[Placed]:
        self.cursor, self.end = max(self.cursor, (first, 0)), end
        if token.type == "inline":
            yield from self._in_text(token.children or [], first)
        elif token.type == "definition":
            yield from self._in_destination(token.meta["url"], after=("]: ", "]: <"))
        elif token.type in ("fence", "code_block"):
            yield from self._in_code_block(token, first + (token.type == "fence"))

    def _in_text(self, tokens: list[Token], line: int) -> Iterator[Placed]:
        destination, is_struck, is_bold = "", False, False
        for token in tokens:
            found: list[Placed] = []
            if token.type == "code_inline":
                sightings = list(spellings.in_code_span(token.content))
                found = self._place(token.content, hints.in_code_span(token.content, sightings))
            elif token.type == "text":
                read = spellings.in_bold if is_bold else spellings.in_prose
                sightings = list(read(token.content))
                found = self._place(token.content, hints.in_prose(token.content, sightings))
            elif token.type in ("softbreak", "hardbreak", "html_inline"):
                line += token.content.count("\n") if token.type == "html_inline" else 1
                self.cursor = max(self.cursor, (line, 0))
            elif token.type in ("strong_open", "strong_close"):
                is_bold = token.type == "strong_open"
            elif token.type == "link_open":
                destination = str(token.attrs["href"])
            elif token.type in ("link_close", "image"):
                address, destination = str(token.attrs.get("src", destination)), ""
                found = self._in_destination(address, after=("](", "](<"))
            elif token.type in ("s_open", "s_close"):
                is_struck = token.type == "s_open"
            # The label of a link to the web speaks of some other project.
            if not is_struck and "://" not in destination:
                yield from found

    def _in_destination(self, address: str, after: tuple[str, ...]) -> list[Placed]:
        for opening in after:
            sightings = (each.shifted(len(opening)) for each in spellings.in_link(address))
            if found := self._place(opening + address, sightings):
                return found
        return []

    def _in_code_block(self, token: Token, first: int) -> Iterator[Placed]:
        language = next(iter(token.info.lower().split()), "")
        lines = token.content.removesuffix("\n").split("\n")
        if language in _DIAGRAMS and trees.is_tree(lines):
            found = list(trees.in_tree(lines))
        else:
            read = spellings.in_command if language in _SHELLS else spellings.in_sample
            found = [(i, s) for i, line in enumerate(lines) for s in read(line)]
            if language in _PLAIN and trees.is_chart(lines):
                found += [(i, s) for i, e in enumerate(lines) for s in spellings.in_drawing(e)]
        for index, sighting in found:
            indent = len(self.lines[first + index]) - len(lines[index])
            yield first + index, sighting.shifted(indent)

    def _place(self, piece: str, sightings: Iterator[Sighting]) -> list[Placed]:
        """Nothing for a piece that is spelled otherwise in the file, as with escapes."""
        first, column = self.cursor
        for line in range(first, min(self.end, len(self.lines), first + _MOST_HIDDEN_BREAKS)):
            if (start := self.lines[line].find(piece, column if line == first else 0)) >= 0:
                self.cursor = line, start + len(piece)
                return [(line, each.shifted(start)) for each in sightings]
        return []

    def _silenced_lines(self) -> Iterator[int]:
        """A comment silences its line or, standing alone, the next line or code block."""
        fences = {t.map[0]: t.map[1] for t in self.tokens if t.type == "fence" and t.map}
        is_pending = False
        for number, line in enumerate(self.lines):
            if line.strip() and (is_pending or _SILENCER.search(line)):
                yield from range(number, fences.get(number, number + 1))
                is_pending = _SILENCER.fullmatch(line.strip()) is not None

    def _reference(
        self, line: int, seen: Sighting, block: int, is_silenced: bool, leads: Leads
    ) -> Reference:
        start = len(self.lines[line][: seen.start].encode())
        span = Span(Point(line, start), Point(line, start + len(seen.text.encode())))
        what = seen.kind, seen.setting, seen.text, seen.meaning, seen.is_call
        return Reference(self.path, span, *what, block, is_silenced, leads)
