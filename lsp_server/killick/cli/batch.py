"""The input of `remember -`: JSON Lines, or one JSON array."""

import json
import re
from collections.abc import Iterator

from killick.base.errors import KillickError
from killick.base.json_text import with_escapes_mended

_CONTENT = re.compile(r"\S")


def read_batch(text: str) -> list[object]:
    """One JSON value for each memory, or the KillickError that says why there is none."""
    repaired = with_escapes_mended(text)
    try:
        values = list(_values_in_a_row(repaired))
    except (ValueError, RecursionError):
        lines = enumerate(re.split(r"\r\n?|\n", repaired), start=1)
        return [_read_line(number, line) for number, line in lines if line.strip()]
    return values[0] if len(values) == 1 and isinstance(values[0], list) else values


def _values_in_a_row(text: str) -> Iterator[object]:
    """Each on a line or spread over several, as `jq` prints them."""
    decoder, position = json.JSONDecoder(), 0
    while start := _CONTENT.search(text, position):
        value, position = decoder.raw_decode(text, start.start())
        yield value


def _read_line(number: int, line: str) -> object:
    try:
        return json.loads(line)
    except json.JSONDecodeError as error:
        return KillickError(f"line {number} is not JSON: {error.msg} at column {error.colno}")
    except (ValueError, RecursionError):
        return KillickError(
            f"line {number} is not JSON that can be read: it is too deep or too large"
        )
