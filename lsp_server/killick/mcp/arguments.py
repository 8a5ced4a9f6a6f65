"""A tool's arguments as they were meant. Models and clients send a list or a number as a string."""

import json
import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from killick.base.json_text import with_escapes_mended

Schema = Mapping[str, Any]
_MAY_BE_DIGITS = ("id", "ids", "supersedes", "memories", "mute", "query", "session")
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def as_meant(value: Any, schema: Schema, name: str = "") -> Any:
    """What can mean nothing of the schema's type stays as it is, for a check to refuse."""
    match schema.get("type"), value:
        case "string", int() if name in _MAY_BE_DIGITS and not isinstance(value, bool):
            return str(value)
        case "boolean" | "integer" | "number" | "array", str() if value.strip() in ("", "null"):
            return None
        case "boolean", str() | int():
            return _FLAGS.get(str(value).strip().lower(), value)
        case "integer" | "number", str() | float():
            return _number(value, is_whole=schema["type"] == "integer")
        case "array", str() if value.lstrip().startswith("["):
            return _list_in(value, schema, name)
        case "array", list():
            return [as_meant(each, schema["items"], name) for each in value]
        case "array", str() | int() | dict():
            return as_meant([value], schema, name)
        case "object", str() if isinstance(parsed := _parsed(value), dict):
            return as_meant(parsed, schema)
        case "object", dict():
            properties = schema.get("properties", {})
            meant = {k: as_meant(each, properties.get(k, {}), k) for k, each in value.items()}
            return {key: each for key, each in meant.items() if each is not None}
    return value


def _number(value: str | float, is_whole: bool) -> object:
    with suppress(ValueError):
        if math.isfinite(number := float(value)):
            return int(number) if is_whole else number
    return value


def _list_in(text: str, schema: Schema, name: str) -> object:
    """A glob such as `[ab]*.py` is one item, but a list that is cut short is none."""
    if isinstance(parsed := _parsed(text), list):
        return as_meant(parsed, schema, name)
    return text if text.lstrip("[ \t\r\n").startswith(('"', "'", "{")) else [text]


def _parsed(text: str) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(with_escapes_mended(text), strict=False)
    return None
