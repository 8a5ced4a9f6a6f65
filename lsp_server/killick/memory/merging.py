"""A memory file in which git has left both sides of a merge."""

import re
from typing import Literal

Side = Literal["ours", "theirs"]
_CONFLICT = re.compile(
    r"^<{7}(?: [^\n]*)?\n(?P<ours>.*?)(?:^\|{7}(?: [^\n]*)?\n.*?)?"
    r"^={7}\n(?P<theirs>.*?)^>{7}(?: [^\n]*)?(?:\n|\Z)",
    re.MULTILINE | re.DOTALL,
)


def with_side(text: str, side: Side) -> str:
    """The text with that side of each conflict, and whatever git merged by itself."""
    return _CONFLICT.sub(lambda conflict: conflict[side], text.replace("\r\n", "\n"))
