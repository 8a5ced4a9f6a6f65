"""One block of a Markdown file, between two comments."""

import re

from markdown_it import MarkdownIt

from killick.hosts.setup.formats.lines import (
    MalformedError,
    append_paragraph,
    cut_paragraph,
    in_line_ends_of,
    line_at,
    line_starts,
)

BEGIN, END = "<!-- killick:begin -->", "<!-- killick:end -->"
_MARKER = re.compile(f"{BEGIN}|{END}")


def find_block(text: str) -> tuple[int, int] | None:
    """From the start of one marker to the end of the other."""
    markers = _markers(text)
    for marker, expected in zip(markers, (BEGIN, END, None), strict=False):
        if marker[0] != expected:
            raise MalformedError(f"{marker[0]} is out of place", line_at(text, marker.start()))
    if len(markers) == 1:
        raise MalformedError(f"{BEGIN} lacks its {END}", line_at(text, markers[0].start()))
    return (markers[0].start(), markers[1].end()) if markers else None


def put_block(text: str, content: str) -> str:
    block = f"{BEGIN}\n\n{content}\n\n{END}"
    if span := find_block(text):
        # A formatter may have wrapped it.
        if text[span[0] : span[1]].split() == block.split():
            return text
        return text[: span[0]] + in_line_ends_of(text, block) + text[span[1] :]
    result = append_paragraph(text, block)
    if len(_markers(result)) != 2:
        last = [token.map for token in MarkdownIt().parse(text) if token.map][-1]
        raise MalformedError("this code block or comment is never closed", last[0] + 1)
    return result


def remove_block(text: str) -> str:
    return cut_paragraph(text, *span) if (span := find_block(text)) else text


def _markers(text: str) -> list[re.Match[str]]:
    """Those that start a line of their own, and not those that a code block quotes."""
    starts = line_starts(text)
    lines = (t.map[0] for t in MarkdownIt().parse(text) if t.type == "html_block" and t.map)
    return [marker for line in lines if (marker := _MARKER.match(text, starts[line]))]
