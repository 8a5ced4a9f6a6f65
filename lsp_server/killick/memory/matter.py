"""What front matter is made of. All its values are text.

YAML's own types would turn the id 012345 into a number and the tag `no` into false.
"""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from killick.errors import KillickError

# Control characters, and what YAML 1.1 would take for a line end.
UNSAFE = "\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff"


class FormatError(KillickError):
    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line
        """Counted from 0."""


class Bare(str):
    """Text that had no quotes, and so may stand for a number or for nothing."""


Value = str | list["Value"] | dict[str, "Value"]


class Entry(NamedTuple):
    key: str
    value: Value
    line: int
    item_lines: Sequence[int] = ()
    """Where the items of a list start."""


def is_empty(value: Value) -> bool:
    if not isinstance(value, str):
        return False
    return not value.strip() or (value in ("~", "null") and isinstance(value, Bare))


def quoted(text: str) -> str:
    """A scalar that YAML and JSON both read back as `text`."""
    return escape_unsafe(json.dumps(text, ensure_ascii=False))


def escape_unsafe(text: str) -> str:
    return re.sub(f"[{UNSAFE}]", lambda match: f"\\u{ord(match[0]):04x}", text)
