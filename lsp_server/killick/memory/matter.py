"""What front matter is made of. All its values are text.

YAML's own types would turn the id 012345 into a number and the tag `no` into false.
"""

import json
import re
from typing import NamedTuple

from killick.errors import KillickError

# Control characters, and what YAML 1.1 would take for a line end.
UNSAFE = "\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff"


class FormatError(KillickError):
    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line
        """Counted from 0."""


class Node(NamedTuple):
    value: "str | list[Node] | dict[str, Node]"
    line: int
    is_quoted: bool = False

    @property
    def is_empty(self) -> bool:
        is_null = not self.is_quoted and self.value in ("~", "null")
        return isinstance(self.value, str) and (is_null or not self.value.strip())


class Entry(NamedTuple):
    key: str
    value: Node
    line: int
    text: str
    """The lines that it takes up, as they were written."""


def quoted(text: str) -> str:
    """A scalar that YAML and JSON both read back as `text`."""
    return escape_unsafe(json.dumps(text, ensure_ascii=False))


def escape_unsafe(text: str) -> str:
    return re.sub(f"[{UNSAFE}]", lambda match: f"\\u{ord(match[0]):04x}", text)
