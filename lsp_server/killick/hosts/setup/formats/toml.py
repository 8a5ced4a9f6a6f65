"""One table inside a top-level table, such as `[mcp_servers.killick]`.

tomlkit moves blank lines and comments around tables, and misplaces a new table among dotted keys.
So tables come and go as plain lines, tomlkit edits inline ones, and each result is read back.
"""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import tomlkit

from killick.hosts.setup.formats.lines import (
    MalformedError,
    append_paragraph,
    cut_paragraph,
    line_at,
)

Table = dict[str, Any]
_PLACE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")


def members(text: str, parent: str) -> Table:
    table = _read(text).get(parent, {})
    if not isinstance(table, dict):
        raise MalformedError(f"{parent} must be a table", _line_of(text, parent))
    return table


def put(text: str, parent: str, name: str, table: Table) -> str:
    def attempts() -> Iterator[str]:
        yield append_paragraph(text, tomlkit.dumps({parent: {name: table}}).strip())
        document: Any = tomlkit.parse(text)
        document[parent][name] = table
        yield document.as_string()

    return _first_sound(attempts(), text, parent, members(text, parent) | {name: table})


def remove(text: str, parent: str, name: str) -> str:
    def attempts() -> Iterator[str]:
        # The header, and the lines up to a blank one, a comment or the next header.
        lines = rf"^[ \t]*\[{parent}\.{name}\][^\r\n]*(?:\r?\n[ \t]*[^\s#\[][^\r\n]*)*"
        for match in re.finditer(lines, text, re.MULTILINE):
            yield cut_paragraph(text, *match.span())
        document: Any = tomlkit.parse(text)
        del document[parent][name]
        yield document.as_string()

    others = {key: value for key, value in members(text, parent).items() if key != name}
    return _first_sound(attempts(), text, parent, others)


def _first_sound(attempts: Iterator[str], text: str, parent: str, wanted: Table) -> str:
    expected = _read(text) | {parent: wanted}
    for attempt in attempts:
        with suppress(MalformedError):
            if {parent: {}} | _read(attempt) == expected:
                return attempt
    message = f"{parent} is laid out in a way that cannot be edited safely"
    raise MalformedError(message, _line_of(text, parent))


def _read(text: str) -> Table:
    try:
        # Numbers stay text, since `nan` would not equal itself.
        return tomllib.loads(text, parse_float=str)
    except tomllib.TOMLDecodeError as error:
        place, cause = _PLACE.search(str(error)), _PLACE.sub("", str(error))
        line = int(place[1]) if place and place[1] else line_at(text, len(text.rstrip()))
        message = f"this is not valid TOML ({cause[0].lower()}{cause[1:]})"
        raise MalformedError(message, line) from error


def _line_of(text: str, key: str) -> int:
    found = re.search(rf"^[ \t\[\"']*{key}", text, re.MULTILINE)
    return line_at(text, found.start() if found else 0)
