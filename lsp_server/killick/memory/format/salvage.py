"""Making out a hard rule in a file that cannot be read, as in a merge conflict."""

import re

from killick.memory.record import Memory

_HARD = re.compile(r"^\W*enforce\W+hard", re.IGNORECASE | re.MULTILINE)
_TRIGGERS = re.compile(
    r"^\W*triggers?\W*?:(.*(?:\n(?![\w\"']|---).*)*)", re.IGNORECASE | re.MULTILINE
)
_MARKER = re.compile(r"^[<|=>]{7}.*", re.MULTILINE)


def hard_rule_in(content: object, file: str) -> Memory | None:
    """With the triggers of both sides. A file that is not even text may hold any rule."""
    if not isinstance(content, str):
        return Memory(file, "", enforce="hard", file=file)
    if not _HARD.search(content):
        return None
    listed = ",".join(_TRIGGERS.findall(_MARKER.sub("", content)))
    triggers = (each.strip(" \t\"'[]") for each in re.split(r",|\n\s*(?:- )?", listed))
    return Memory(file, "", enforce="hard", triggers=tuple(filter(None, triggers)), file=file)
