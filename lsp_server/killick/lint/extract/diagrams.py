"""Reading a diagram of folders, drawn with branches or by indentation alone."""

import re
from collections.abc import Iterator, Sequence

from killick.lint.extract.references import RawReference
from killick.lint.extract.spellings import in_drawing, in_prose, is_file_name, is_plain_path

_BRANCH = re.compile(r"^[\s│|]*(?:[├└┣┗]|[|+`\\]--)")
_ENTRY = re.compile(r"(?P<lead>(?:[\s│┃|├└┣┗─━┬`\\📁📂📄-]|\+(?!\w)|\* )*)(?P<name>[^\s,#]*)")
_RUN_ON = re.compile(r"[\s│]*│ {10,}[^\s│├└]")
"""A remark that goes on from the line above."""
_BOX = re.compile(r"─[┐┘┴┼┤╮╯]|[┌╭]─|\+--+\+")
_ARROW = re.compile("[→←↓↑▼▶►]")
_DEEPEST = 32
"""Entries below this many folders are not read: each costs as much as its path is long."""
_LONE_FOLDER = re.compile(r"\s*[\w./-]+/(?:\s+#.*|\s\s.*|\s+- .*|\s*)")


def is_tree(lines: Sequence[str]) -> bool:
    if any(map(_BOX.search, lines)):
        return False
    has_folder = any(map(_LONE_FOLDER.fullmatch, lines))
    return any(map(_BRANCH.match, lines)) or (has_folder and len(lines) > 1)


def is_chart(lines: Sequence[str]) -> bool:
    """Whether it draws boxes or arrows."""
    return any(_BOX.search(each) or _ARROW.search(each) for each in lines)


def in_tree(lines: Sequence[str]) -> Iterator[tuple[int, RawReference]]:
    """Each entry with the index of its line. Its meaning starts with the folders above it."""
    entries = [
        (index, match.end("lead"), match["name"])
        for index, line in enumerate(lines)
        if (match := _ENTRY.match(line)) and match["name"] and not _RUN_ON.match(line)
    ]
    depths_below = [*(depth for _, depth, _ in entries[1:]), 0]
    # A folder is None below anything that is not one, such as a placeholder.
    above: list[tuple[int, str | None]] = [(-1, "")]
    for (index, depth, name), depth_below in zip(entries, depths_below, strict=False):
        while above[-1][0] >= depth:
            above.pop()
        parent, is_top = above[-1][1], len(above) == 1
        is_named_so = name.endswith("/") or is_file_name(name)
        is_folder = name.endswith("/") or (depth_below > depth and not is_file_name(name))
        if is_top and name in (".", "./", "/"):
            above.append((depth, ""))
        elif parent is None or len(above) > _DEEPEST or not is_plain_path(name):
            above.append((depth, None))
        else:
            above.append((depth, f"{parent}{name.rstrip('/')}/" if is_folder else None))
            if is_named_so:
                yield index, RawReference("path", "tree", depth, name, parent + name)
        rest = depth + len(name)
        for read in (in_prose, in_drawing):
            yield from ((index, each.shifted(rest)) for each in read(lines[index][rest:]))
