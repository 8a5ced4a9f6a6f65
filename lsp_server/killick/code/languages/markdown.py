"""Markdown, in which a heading declares its section. What is in backticks counts as code."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from killick.code.languages.picks import pick, pick_text, text_of
from killick.code.languages.repairs import overwrite
from killick.code.languages.spellings import group, margin_of, nothing
from killick.code.languages.table import Declaration, Language, Sort, Spelling, Token, for_types
from killick.code.syntax import literals

_PROSE = (
    rb"(?s)(?P<ignored><!--.*?-->|(?<=\]\()<|>(?=\)))"
    rb"|(?<!`)(?P<ticks>`++)(?P<code>.{1,500}?)(?<!`)(?P=ticks)(?!`)"
    rb"|(?P<number>(?:(?<![\w-])-)?\d+(?:,\d{3}(?!\d))*(?:\.\d+)*(?![\da-zA-Z]))"
    rb"|(?P<word>[a-zA-Z\d\x80-\xff]+(?:\\?_+[a-zA-Z\d\x80-\xff]+)*)"
    rb"|\\?(?P<sign>\S)"
)
_CODE = rb"(?P<word>[A-Za-z_]\w*)|(?P<number>\d+(?:\.\d+)*)"
_MARKUP = r"[`*]|\s#+$|\{#[^}]*\}$|\\(?=[\W_])|</?(?:a|img|br|span|sup|sub|code)\b[^<>]*>"
_LINK = r"\[([^][]*)\](?:\([^()]*\)|\[[^][]*\])"


def _sections(root: Node) -> Iterator[Declaration]:
    blocks = list(_blocks(root))
    headings = [(index, level) for index, block in enumerate(blocks) if (level := _level(block))]
    owners: list[tuple[int, str]] = []
    for position, (first, level) in enumerate(headings):
        heading = blocks[first]
        later = (headings[each] for each in range(position + 1, len(headings)))
        nodes = blocks[first : next((i for i, other in later if other <= level), len(blocks))]
        owners = [*(each for each in owners if each[0] < level), (level, _title(heading))]
        for content in pick(heading, "heading_content/:inline|heading_content"):
            parts = tuple(title for _, title in owners if title)
            end = nodes[-1].start_byte + len((nodes[-1].text or b"").rstrip())
            extent = heading.start_byte, end, *content.byte_range
            if owners[-1][1]:
                yield Declaration(parts, "heading", *extent, tuple(nodes), (heading,))


def _blocks(root: Node) -> Iterator[Node]:
    """The top-level blocks. The grammar's own sections leave out underlined headings."""
    pending = root.named_children[::-1]
    while pending:
        node = pending.pop()
        if node.type == "section" or (node.is_error and pick(node, ":atx_heading|:section")):
            pending += reversed(node.named_children)
        else:
            yield node


def _level(block: Node) -> int:
    if block.type == "setext_heading":
        return 1 if pick(block, ":setext_h1_underline") else 2
    return pick_text(block, "0").count("#") if block.type == "atx_heading" else 0


def _title(heading: Node) -> str:
    """As a reader sees it, without images, link targets, tags and emphasis."""
    text = re.sub(f"!{_LINK}", "", pick_text(heading, "heading_content").strip())
    text = re.sub(_MARKUP, "", re.sub(_LINK, r"\1", text))
    return " ".join(text.replace("&nbsp;", " ").split())


def _heading(heading: Node) -> Spelling:
    words = [Token(Sort.PROSE, word, *heading.byte_range) for word in _title(heading).split()]
    return group(f"h{_level(heading)}", words)


def _own_text(node: Node, filler: bytes) -> bytes:
    """A node's text, with the `>` and indentation of the blocks around it filled in."""
    marks = pick(node, ":block_continuation")
    patches = (
        (m.start_byte - node.start_byte, filler * (m.end_byte - m.start_byte)) for m in marks
    )
    return overwrite(node.text or b"", patches)


def _prose(node: Node) -> Spelling:
    tokens: list[Token] = []
    for match in re.finditer(_PROSE, _own_text(node, b" ")):
        span = node.start_byte + match.start(), node.start_byte + match.end()
        text = (match["code"] or match["sign"] or match[0]).decode(errors="replace")
        if match["code"]:
            code = " ".join(text.split())
            value = code if literals.is_literal(code) else literals.quote(code)
            tokens.append(Token(Sort.LITERAL, value, *span))
            if value != code:
                tokens += _names_and_numbers(match["code"], node.start_byte + match.start("code"))
        elif match["number"]:
            tokens.append(_number(text.replace(",", ""), *span))
        elif match["word"]:
            tokens.append(Token(Sort.PROSE, text.replace("\\", ""), *span))
        elif match["sign"]:
            tokens.append(Token(Sort.OPERATOR, text.replace("_", "*"), *span))
    return tokens


def _code_block(node: Node) -> Spelling:
    text = _own_text(node, b"\0")
    lines = text.replace(b"\0", b"").rstrip()
    margin = margin_of(lines)
    code = [repr(line[margin:].rstrip()) for line in lines.split(b"\n")]
    return [*code, *_names_and_numbers(text, node.start_byte)]


def _names_and_numbers(code: bytes, offset: int) -> Iterator[Token]:
    for match in re.finditer(_CODE, code):
        text, span = match[0].decode(), (offset + match.start(), offset + match.end())
        yield Token(Sort.WORD, text, *span) if match["word"] else _number(text, *span)


def _number(text: str, start: int, end: int) -> Token:
    """As it is written, since version 3.10 is not 3.1. `1.2.3` is a string."""
    return Token(
        Sort.LITERAL, text if literals.is_literal(text) else literals.quote(text), start, end
    )


def _without_deep_nesting(data: bytes) -> bytes:
    """The grammar's scanner overruns its buffer at about 250 open quotes and lists."""
    return re.sub(rb"(?m)^[ \t>*+\d.)-]{200,}", lambda run: b"x" * len(run[0]), data)


MARKDOWN = Language(
    name="markdown",
    grammar="tree_sitter_markdown:language",
    repair=_without_deep_nesting,
    parses_in_pieces=False,
    outline=_sections,
    strings=frozenset(),
    documentation={
        "html_block": lambda block: bool(
            re.fullmatch(r"(?s)\s*<!--((?!-->).)*-->\s*", text_of(block))
        )
    },
    respellings={
        **for_types("atx_heading setext_heading", _heading),
        **for_types("inline pipe_table_cell html_block link_reference_definition", _prose),
        **for_types("code_fence_content indented_code_block", _code_block),
        **for_types(
            "block_continuation block_quote_marker fenced_code_block_delimiter "
            "pipe_table_delimiter_row list_marker_minus list_marker_plus list_marker_star",
            nothing,
        ),
        **for_types("list_marker_dot list_marker_parenthesis", lambda _: ["numbered"]),
        "thematic_break": lambda _: ["break"],
    },
)
