"""JSON that has been through a shell, a model or somebody's hands."""

import json
import re
from collections.abc import Iterable

_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)")
_SOUND_ESCAPES = re.compile(r'(?:\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt]))+')
_DEEPEST_QUOTING = 3
_STRING = r'"(?:[^"\\\r\n]|\\.)*"'
_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*.*?\*/)", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|[\[{{]\s*,|(,)(?=\s*[\]}}])")


def with_escapes_mended(text: str) -> str:
    r"""They turn a pattern's `\\.` into `\.`, which is no JSON but can mean only one thing."""
    return _ESCAPE.sub(_kept_or_doubled, text)


def _kept_or_doubled(escape: re.Match[str]) -> str:
    return escape[0] if len(escape[1]) > 1 or escape[1] in '"\\/bfnrt' else "\\" + escape[0]


def holds(text: str, needles: Iterable[str]) -> bool:
    """In any letter case and spacing, and however it is quoted.

    A value is JSON, which a claim may quote, which a file or a log quotes again.
    """
    readings = [text]
    while "\\" in text and len(readings) <= _DEEPEST_QUOTING:
        readings.append(text := _SOUND_ESCAPES.sub(lambda run: json.loads(f'"{run[0]}"'), text))
    flat = "\n".join(map(_flattened, readings))
    return any(_flattened(each) in flat for each in needles)


def _flattened(text: str) -> str:
    return " ".join(text.lower().split())


def without_comments(text: str) -> str:
    """They are blanked, which keeps every offset."""
    return _COMMENT.sub(_blanked, text)


def without_trailing_commas(text: str) -> str:
    return _TRAILING_COMMA.sub(_blanked, text)


def _blanked(match: re.Match[str]) -> str:
    return re.sub(r"[^\r\n]", " ", match[1]) if match[1] else match[0]
