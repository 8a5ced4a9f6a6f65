"""Dockerfiles, which are simple enough to read without a grammar: stages, instructions, words."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node, Tree

from killick.code.languages.picks import pick, pick_text, text_of
from killick.code.languages.scoping import Scoping
from killick.code.languages.table import (
    Declaration,
    Kind,
    Language,
    Marks,
    Role,
    Sort,
    Spelling,
    Token,
    for_types,
    types,
)
from killick.code.languages.twigs import Twig
from killick.code.syntax import literals

# Comments and blank lines may stand among continued lines.
_GOES_ON = rb"ESCAPE[ \t]*\n(?:[ \t]*(?:#[^\n]*)?\n)*"
_INSTRUCTION = rb"\s*(?:(?P<comment>#[^\n]*)|(?P<keyword>\w+|\S)(?:GOES_ON|[^\n])*)"
_TOKEN = (
    rb"(?P<comment>GOES_ON)|(?P<sign>&&|\|\||\d?>+&?|[;|])"
    rb"""|(?P<word>(?:"(?:GOES_ON|\\.|[^"\n])*+"|'(?:GOES_ON|[^'\n])*+'|GOES_ON(?=[^\s;|>&])"""
    rb"|(?!GOES_ON|&&)(?:\\.|[^\s;|>]))+)"
)
_LIST_TOKEN = rb'(?P<comment>GOES_ON)|(?P<word>"(?:GOES_ON|\\.|[^"\n])*+")|(?P<sign>\S)'
_LIST = re.compile(rb'(?:\[\s*(?:[\\`]\s+)*"(?s:.*)\]|\[\s*\])\s*\Z')
_BACKTICK_DIRECTIVE = re.compile(rb"(?i)(?:#[^\n=]*=[^\n]*\n)*#\s*escape\s*=\s*`")
_HEREDOC = re.compile(rb"""\d?<<-?["']?([A-Za-z_]\w*)["']?""")
_KEY = re.compile(rb"([\w.-]+)=")
_NUMBER = re.compile(rb"(?:^|(?<=:))\d+")
_SETTING = (b"ARG", b"ENV")
LAST_STAGE = "final"
"""What it is called if it has no name. Others go by their number, as in `--from=0`."""


class _Reader:
    def __init__(self, data: bytes) -> None:
        self._data, self._comments = data, list[Twig]()
        escape = b"`" if _BACKTICK_DIRECTIVE.match(data) else rb"\\"
        self._instruction, self._token, self._list_token = (
            re.compile(each.replace(b"GOES_ON", _GOES_ON).replace(b"ESCAPE", escape))
            for each in (_INSTRUCTION, _TOKEN, _LIST_TOKEN)
        )

    def tree(self) -> Tree:
        root, position = Twig("file", self._data, 0, len(self._data)), 0
        stages: list[list[Twig]] = []
        while line := self._instruction.match(self._data, position):
            if line["comment"]:
                self._comments.append(root.part("comment", *line.span("comment")))
                position = line.end()
                continue
            instruction = self._read_instruction(line)
            stages += [[]] if instruction.type == "from" else []
            (stages[-1] if stages else root.children).append(instruction)
            position = max(line.end(), instruction.end_byte)
        root.children += (Twig.over("stage", each) for each in stages)
        return root.finished(self._comments)

    def _read_instruction(self, line: re.Match[bytes]) -> Twig:
        keyword = Twig("keyword", self._data, *line.span("keyword"))
        words, name = list(self._words(keyword.end_byte, line.end())), keyword.text.upper()
        if name == b"FROM":
            return Twig.over("from", [keyword, *_image_and_name(words)])
        heredocs = self._heredocs(words, line.end()) if name in (b"RUN", b"COPY", b"ADD") else ()
        if name in _SETTING and words and not _KEY.match(words[0].text):
            words[0].type = "key"
            rest = [keyword.part("word", w.start_byte, words[-1].end_byte) for w in words[1:2]]
            value = [each.as_field("value") for each in rest]
            return Twig.over("setting", [keyword, Twig.over("pair", [words[0], *value])])
        kind = "setting" if name in _SETTING else "instruction"
        return Twig.over(kind, [keyword, *map(_as_pair, words), *heredocs])

    def _words(self, position: int, end: int) -> Iterator[Twig]:
        pattern = self._token
        while token := pattern.search(self._data, position, end):
            if pattern is self._token and _LIST.match(self._data, token.start(), end):
                pattern = self._list_token
                continue
            twig, position = Twig(token.lastgroup or "", self._data, *token.span()), token.end()
            if twig.type == "comment":
                self._comments.append(twig)
            else:
                yield twig

    def _heredocs(self, words: list[Twig], position: int) -> Iterator[Twig]:
        for marker in filter(None, (_HEREDOC.fullmatch(each.text) for each in words)):
            last_line = re.compile(rb"(?m)^\t*%b$" % marker[1])
            if end := last_line.search(self._data, position):
                yield Twig("heredoc", self._data, position + 1, position := end.end())


def _image_and_name(words: list[Twig]) -> list[Twig]:
    plain = [each for each in words if not each.text.startswith(b"--")]
    named = plain[1:2] and plain[1].text.upper() == b"AS"
    for word, kind in zip(
        plain, ("image", "keyword", "name") if named else ("image",), strict=False
    ):
        word.type = kind
    return words


def _as_pair(word: Twig) -> Twig:
    """`NAME=value` or `--option=value`."""
    if not (key := _KEY.match(word.text)):
        return word
    start, end = word.byte_range
    value = word.part("word", start + key.end(), end).as_field("value")
    return Twig.over("pair", [word.part("key", start, start + key.end(1)), value])


def _value(word: Node) -> str:
    """A word is a string, unless it reads as a whole number or a truth value."""
    text = re.sub(r"[\\`][ \t]*\n", "", text_of(word))
    # Quotes count only where they may change what a shell makes of it.
    text = text[1:-1] if re.fullmatch(r"""(["'])[\w ./:@=,+-]*\1""", text) else text
    return text if re.fullmatch(r"-?\d+|true|false", text) else literals.quote(text)


def _with_its_numbers(word: Node) -> Spelling:
    """A claim may give the 20 of `node:20-alpine`, or the 8080 of `8080/tcp`."""
    value, start = _value(word), word.start_byte
    numbers = _NUMBER.finditer(word.text or b"") if value.startswith('"') else ()
    inside = (
        Token(Sort.LITERAL, n[0].decode(), start + n.start(), start + n.end()) for n in numbers
    )
    return [Token(Sort.LITERAL, value, *word.byte_range), *inside]


def _outline(root: Node) -> Iterator[Declaration]:
    yield from _instructions(root, ())
    stages = pick(root, ":stage")
    for index, stage in enumerate(stages):
        names = tuple(pick(stage, "0/:name"))
        name = text_of(names[0]) if names else LAST_STAGE if stage == stages[-1] else str(index)
        place = (*names, *pick(stage, "0/0"))[0].byte_range
        yield Declaration((name,), "module", *stage.byte_range, *place, (stage,), names)
        yield from _instructions(stage, (name,))


def _instructions(stage: Node, owner: tuple[str, ...]) -> Iterator[Declaration]:
    """Each variable by its name, and the other instructions by their keyword."""

    def declaration(name: str, node: Node, name_node: Node, *shared: Node) -> Declaration:
        kind: Kind = "constant" if shared else "field"
        value = next(iter(pick(node, "value")), None)
        spans = *node.byte_range, *name_node.byte_range
        left_out = (name_node,) if shared else ()
        return Declaration((*owner, name), kind, *spans, (node,), left_out, value, shared)

    for instruction in pick(stage, "*"):
        keyword = instruction.children[0]
        if instruction.type == "setting":
            for pair in pick(instruction, ":pair"):
                yield declaration(pick_text(pair, "0"), pair, pair.children[0], keyword)
        elif instruction.type != "stage" and text_of(keyword).isalpha():
            yield declaration(text_of(keyword).upper(), instruction, keyword)


def _parent(stage: Node) -> Sequence[Node]:
    """Its image, if that is an earlier stage, whose variables it then inherits."""
    earlier = (each for each in pick(stage, "../:stage") if each.start_byte < stage.start_byte)
    names = {pick_text(each, "0/:name") for each in earlier}
    return [each for each in pick(stage, "0/:image") if text_of(each) in names]


_VARIABLES_AND_STAGES = r"(?:(?<=\$)|(?<=\$\{))\w+|(?<=from=)[\w.-]+"

DOCKERFILE = Language(
    name="dockerfile",
    grammar="",
    read=lambda data: _Reader(data).tree(),
    parses_in_pieces=False,
    was_read_by_keywords=True,
    outline=_outline,
    has_standalone_lines=True,
    strings=frozenset(),
    readers={
        **for_types("word image", _value),
        **for_types("heredoc key", lambda node: literals.quote(text_of(node))),
    },
    punctuation=types("="),
    respellings={
        **for_types("word image", _with_its_numbers),
        "keyword": lambda word: [Token(Sort.OPERATOR, text_of(word).upper(), *word.byte_range)],
    },
    roles={"pair": [Marks(Role.KEY, "0", "value")], "stage": [Marks(Role.BASE, _parent)]},
    names=frozenset(),
    scoping=Scoping(
        templates={
            **for_types("from instruction pair", _VARIABLES_AND_STAGES),
            "image": r"^[\w.-]+$",
        },
        sees_members="always",
        members_hide_globals=False,
        has_overrides=False,
    ),
)
