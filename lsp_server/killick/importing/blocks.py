"""A Markdown document as a flat row of blocks, each knowing what it stands under."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from killick.importing.prose import CODE_SPAN, flowed, sentences
from killick.memory.format.memory_file import LONGEST_CLAIM

# Comments may come first, as in MADR's template. Before a capital, they are a rule and a heading.
_FRONT_MATTER = re.compile(
    r"\s*---[ \t]*\n(?=\w[\w-]*:|(?:#[^\n]*\n|[ \t]*\n)++[a-z][\w-]*:)(.*?\n)---[ \t]*(?:\n|$)",
    re.DOTALL,
)
_SETTING = re.compile(r"^(\w[\w-]*):(.*(?:\n[ \t]*- .*)*)", re.MULTILINE)
_OUR_OWN_NOTES = re.compile(r"(<!-- killick:begin -->)(?:(?!\1).)*?<!-- killick:end -->", re.DOTALL)
STRUCK = re.compile(
    r"~~.+?~~|(?<![\w~])~\w[^~]*\w~(?![\w~])|<(?:del|s|strike)>.{0,400}?</(?:del|s|strike)>",
    re.DOTALL,
)
_CODE_OR_ASIDE = re.compile(
    rf"({CODE_SPAN})|<!--(?:(?!<!--).)*?-->|{STRUCK.pattern}|^\[!\w+\]", re.DOTALL
)
_CODE_OR_BOLD = re.compile(rf"({CODE_SPAN})|(?<![\w/*])\*\*(?=[^\s/*])(.{{1,400}}?)(?<=\S)\*\*")
DANGLING = re.compile(r",? (?:because|since)\W{0,3}$")
_LISTS = ("bullet_list", "ordered_list")


@dataclass(frozen=True)
class Block:
    kind: Literal["heading", "text", "lead-in", "code"]
    text: str
    """On one line, unless it is code."""
    lines: range
    heading: str = ""
    lead_ins: tuple[str, ...] = ()
    """What introduces it: "Never do this:", or the list item that it is nested in."""
    level: int = 0
    language: str = ""


class Document:
    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        text = text.replace("\xa0", " ")  # As text from a web page has after `#` and `-`.
        self.settings: dict[str, str] = {}
        """The front matter. Cursor's is not always YAML, so values stay as they are written."""
        if front := _FRONT_MATTER.match(text):
            pairs = _SETTING.findall(front[1])
            self.settings = {key.lower(): flowed(value).strip("\"'") for key, value in pairs}
            text = _blanked(front) + text[front.end() :]
        # Only the blocks are needed, and emphasis could nest deeper than Python's stack.
        tokens = (
            MarkdownIt("commonmark")
            .enable("table")
            .disable("inline")
            .parse(_OUR_OWN_NOTES.sub(_blanked, text))
        )
        self._heading = ""
        self.blocks = list(self._read(SyntaxTreeNode(tokens).children, ()))

    def text_of(self, blocks: list[Block]) -> str:
        return "\n".join(self.lines[blocks[0].lines.start : blocks[-1].lines.stop])

    def _read(
        self, nodes: list[SyntaxTreeNode], lead_ins: tuple[str, ...], is_item: bool = False
    ) -> Iterator[Block]:
        introduced = lead_ins
        for node, following in zip(nodes, [*nodes[1:], None], strict=False):
            if node.type == "heading":
                self._heading, introduced = _label(_words(node)), lead_ins
                yield Block("heading", self._heading, _lines(node), level=int(node.tag[1]))
            elif node.type == "paragraph":
                text, after = _words(node), following.type if following else ""
                *before, last = sentences(text) or [""]
                is_label = text.endswith(":") or (is_item and len(text.split()) < 6)
                is_label = is_label or DANGLING.search(text) is not None
                leads = is_label and after in (*_LISTS, "fence", "code_block", "table")
                if not leads or before:
                    own = "".join(before).strip() if leads else text
                    yield Block("text", own, _lines(node), self._heading, lead_ins)
                if leads:
                    yield Block("lead-in", last, _lines(node), self._heading, lead_ins)
                is_parent = leads or (is_item and after in _LISTS and len(text) < 120)
                introduced = (*lead_ins, _label(last if leads else text)) if is_parent else lead_ins
            else:
                yield from self._read_container(node, introduced)

    def _read_container(self, node: SyntaxTreeNode, lead_ins: tuple[str, ...]) -> Iterator[Block]:
        if node.type in _LISTS:
            for item in node.children:
                yield from self._read(item.children, lead_ins, is_item=True)
        elif node.type == "blockquote":
            yield from self._read(node.children, lead_ins)
        elif node.type == "table":
            header, *rows = (row for part in node.children for row in part.children)
            titles = [_label(_words(cell)) for cell in header.children]
            for row in rows:
                yield Block("text", _row(titles, row), _lines(row), self._heading, lead_ins)
        elif node.type in ("fence", "code_block"):
            code, language = node.content.strip("\n"), next(iter(node.info.lower().split()), "")
            yield Block("code", code, _lines(node), self._heading, lead_ins, language=language)


def sections(blocks: list[Block], title: re.Pattern[str]) -> list[list[Block]]:
    """Each heading with such a title, and what stands under it, subsections included."""
    found: list[list[Block]] = []
    level = 0
    for block in blocks:
        level = 0 if 0 < block.level <= level else level
        if level:
            found[-1].append(block)
        elif block.level and title.fullmatch(block.text):
            level = block.level
            found.append([block])
    return found


def _blanked(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


def _lines(node: SyntaxTreeNode) -> range:
    return range(*node.map) if node.map else range(0)


def _words(node: SyntaxTreeNode) -> str:
    """Without comments, struck text and the marks of bold type."""
    text = flowed(_CODE_OR_ASIDE.sub(lambda match: match[1] or "", node.children[0].content))
    return _CODE_OR_BOLD.sub(lambda match: match[1] or match[3], text)


def _label(text: str) -> str:
    """It is repeated in each claim below it. One that is cut here fits in none anyway."""
    return text[: LONGEST_CLAIM + 1]


def _row(titles: list[str], row: SyntaxTreeNode) -> str:
    cells = zip(titles, map(_words, row.children), strict=False)
    return "; ".join(f"{title}: {cell}" if title else cell for title, cell in cells if cell)
