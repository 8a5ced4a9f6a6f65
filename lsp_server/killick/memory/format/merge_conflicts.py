"""A memory file in which git has left both sides of a merge."""

import re
from typing import Literal

Side = Literal["ours", "theirs"]
_MARKER = re.compile(r"(?:([<|>])\1{6}(?: .*)?|={7})$")
# Each marker, with those that it may follow.
_AFTER = {"|": ("<",), "=": ("<", "|"), ">": ("=",)}
_OPENING_OF = {"ours": "<", "theirs": "="}


def with_side(text: str, side: Side) -> str:
    """The text with that side of each conflict, and whatever git merged by itself."""
    kept: list[str] = []
    state, start, chosen = "", 0, list[str]()
    for line in re.findall(r".*\n|.+", text.replace("\r\n", "\n")):
        sign = line[0] if _MARKER.match(line) else ""
        if sign == "<" and not state:
            state, start, chosen = sign, len(kept), []
        elif state in _AFTER.get(sign, ()):
            state = sign
        elif state == _OPENING_OF[side]:
            chosen.append(line)
        kept.append(line)
        if state == ">":
            state, kept[start:] = "", chosen
    return "".join(kept)


def lines_of(text: str, side: Side) -> str:
    """Those that only this side has."""
    others = set(with_side(text, "theirs" if side == "ours" else "ours").splitlines())
    return " ".join(each for each in with_side(text, side).splitlines() if each not in others)
