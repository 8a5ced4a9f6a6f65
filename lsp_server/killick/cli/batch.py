"""The input of `remember -`: JSON Lines, or one JSON array."""

import json
import re

from killick.errors import KillickError

_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)")


def read_batch(text: str) -> list[object]:
    """One JSON value for each memory, or the KillickError that says why there is none."""
    try:
        whole = _loads(text)
    except (ValueError, RecursionError):
        lines = enumerate(text.split("\n"), start=1)
        return [_read_line(number, line) for number, line in lines if line.strip()]
    return whole if isinstance(whole, list) else [whole]


def _read_line(number: int, line: str) -> object:
    try:
        return _loads(line)
    except json.JSONDecodeError as error:
        return KillickError(f"line {number} is not JSON: {error.msg} at column {error.colno}")
    except (ValueError, RecursionError):
        return KillickError(
            f"line {number} is not JSON that can be read: it is too deep or too large"
        )


def _loads(text: str) -> object:
    r"""A shell turns a pattern's `\\.` into `\.`, which is no JSON but can mean only one thing."""
    return json.loads(_ESCAPE.sub(_kept_or_doubled, text))


def _kept_or_doubled(escape: re.Match[str]) -> str:
    return escape[0] if len(escape[1]) > 1 or escape[1] in '"\\/bfnrt' else "\\" + escape[0]
