"""The value of a keyed fact: any JSON, kept in one spelling so that equal values are equal text."""

import json
import re
from typing import Any

from killick.base.errors import KillickError
from killick.memory.record import Memory

LONGEST_VALUE = 16_000
_DEEPEST = 10
# As JSON spells it. YAML looks no further than 1,024 characters for the colon.
_LONGEST_KEY = 1_000
_LARGEST_EXACT_FLOAT = 2**53


def encode(value: object) -> str:
    """Empty for None."""
    try:
        text = json.dumps(_plain(value, 0), ensure_ascii=False, sort_keys=True, allow_nan=False)
        text.encode()
    except (TypeError, ValueError) as error:
        raise KillickError(f"the value is not JSON: {error}") from error
    if len(text) > LONGEST_VALUE:
        raise KillickError(f"the value is longer than {LONGEST_VALUE} characters")
    return "" if value is None else text


def decode(text: str) -> Any:
    return json.loads(text) if text else None


def as_typed(text: str) -> object:
    """JSON, or else the very words: a shell takes the quotes off `"staging"`."""
    if re.fullmatch(r"\d+\.\d+0", text):  # The version 3.10 is not the number 3.1.
        return text
    try:
        return json.loads(text, parse_constant=str)
    except (ValueError, RecursionError) as error:
        if text.lstrip().startswith(("{", "[", '"')):
            raise KillickError(f"the value is not JSON: {error}") from error
        return text


def stated(subject: str, key: str, value: object) -> str:
    """The claim of a keyed fact that was given none."""
    spelled = value if isinstance(value, str) and value.strip() else encode(value)
    return f"{subject.strip()}: {key.strip()} is {spelled.strip()}"


def carried(old: Memory, claim: str) -> object:
    """The value that new words give to a memory's key. None where they do not show it."""
    value = decode(old.value)
    if old.kind == "issue" or value is None:
        return value
    spelled = rf"(?<![\w.]){re.escape(value if isinstance(value, str) else old.value)}(?!\.?\w)"
    if len(around := re.split(spelled, old.claim)) == 2:
        before, after = map(re.escape, around)
        if changed := re.fullmatch(rf"{before}([\w./-]+){after}", claim.strip()):
            return changed[1] if isinstance(value, str) else as_typed(changed[1])
    is_number = isinstance(value, int | float)
    numbers = [set(re.findall(r"\d+", each)) for each in (claim, old.claim)]
    return value if is_number and re.search(spelled, claim) and numbers[0] <= numbers[1] else None


def _plain(value: object, depth: int) -> object:
    if depth > _DEEPEST:
        raise KillickError(f"the value nests deeper than {_DEEPEST} levels")
    if isinstance(value, dict):
        if any(len(json.dumps(str(key))) > _LONGEST_KEY for key in value):
            raise KillickError(f"a key in the value is longer than {_LONGEST_KEY} characters")
        return {str(key): _plain(each, depth + 1) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each, depth + 1) for each in value]
    if isinstance(value, float) and value.is_integer() and abs(value) < _LARGEST_EXACT_FLOAT:
        return int(value)
    return value
