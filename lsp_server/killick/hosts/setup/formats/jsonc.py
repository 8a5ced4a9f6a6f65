"""JSON with comments and trailing commas.

Both are blanked out, which keeps every offset. The standard library then checks what is left, and
tells where each value ends.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from killick.base.json_text import without_comments, without_trailing_commas
from killick.hosts.setup.formats.lines import MalformedError, in_line_ends_of, line_at

Keys = tuple[str | int, ...]

_SEPARATORS = re.compile(r"[\s,:]*")
_NEXT_COMMA = re.compile(r"\s*,")
_DECODER = json.JSONDecoder()


class _Entry(NamedTuple):
    """A member of an object, or an item of an array."""

    key: str | int
    value: Any
    start: int
    """Of the key, if there is one."""
    value_start: int
    end: int


class JsonDocument:
    """An object, edited in place. `text` is always the whole file."""

    def __init__(self, text: str) -> None:
        is_blank = not without_comments(text).strip()
        self._load(text + in_line_ends_of(text, "\n{}\n" if text else "{}\n") if is_blank else text)
        self.members()

    @property
    def is_plain(self) -> bool:
        """Whether there is no comment and no trailing comma."""
        return self._strict == self.text

    def members(self, *keys: str | int) -> dict[str, Any]:
        """The object at `keys`, empty if there is none."""
        return dict(self._expect(keys, dict, "an object"))

    def items(self, *keys: str | int) -> list[Any]:
        """The array at `keys`, empty if there is none."""
        return list(self._expect(keys, list, "an array"))

    def put(self, keys: Keys, value: object) -> None:
        """Add a member that is not there yet, and the objects on the way to it."""
        if (parent := self._find(keys[:-1])) is None:
            self.put(keys[:-1], {keys[-1]: value})
        else:
            self._insert(parent, f"{json.dumps(keys[-1])}: ", value)

    def append(self, keys: Keys, value: object) -> None:
        if (array := self._find(keys)) is None:
            self.put(keys, [value])
        else:
            self._insert(array, "", value)

    def remove(self, keys: Keys) -> None:
        parent, entry = self._find(keys[:-1]), self._find(keys)
        assert parent is not None and entry is not None
        text = self.text
        if comma := _NEXT_COMMA.match(self._code, entry.end):
            text = text[: comma.end() - 1] + text[comma.end() :]
        before, after = _close_gap(text[: entry.start], text[entry.end :])
        if not comma and (at := len(self._code[: entry.start].rstrip()) - 1) > parent.value_start:
            before = before[:at] + before[at + 1 :]
        self._load(before + after)

    def prune(self, keys: Keys) -> None:
        """Remove the containers at `keys` and above it that hold nothing, not even a comment."""
        while keys and (entry := self._find(keys)):
            if self.text[entry.value_start + 1 : entry.end - 1].strip():
                return
            self.remove(keys)
            keys = keys[:-1]

    def holds_only(self, members: dict[str, Any]) -> bool:
        """Whether there is no comment, and no member but these."""
        is_known = (members.get(key, ...) == value for key, value in self.members().items())
        return self._code == self.text and all(is_known)

    def _load(self, text: str) -> None:
        self.text, self._code = text, without_comments(text)
        self._strict = without_trailing_commas(self._code)
        try:
            value = json.loads(self._strict)
        except json.JSONDecodeError as error:
            cause = error.msg.removesuffix(" at").removesuffix(" starting")
            message = f"this is not valid JSON ({cause[0].lower()}{cause[1:]})"
            raise MalformedError(message, line_at(text, error.pos)) from error
        except (RecursionError, ValueError) as error:
            raise MalformedError("this JSON is too deep or too large to read", 1) from error
        start = len(self._strict) - len(self._strict.lstrip())
        self._root = _Entry("", value, start, start, len(self._strict.rstrip()))

    def _expect(self, keys: Keys, kind: type, name: str) -> Any:
        entry = self._find(keys)
        if entry and not isinstance(entry.value, kind):
            what = f'"{keys[-1]}"' if keys else "the file"
            raise MalformedError(f"{what} must be {name}", line_at(self.text, entry.start))
        return entry.value if entry else ()

    def _find(self, keys: Keys) -> _Entry | None:
        entry = self._root
        for key in keys:
            found = [each for each in self._entries(entry) if each.key == key]
            if len(found) > 1:
                raise MalformedError(f'"{key}" is there twice', line_at(self.text, found[1].start))
            if not found:
                return None
            entry = found[0]
        return entry

    def _entries(self, parent: _Entry) -> Iterator[_Entry]:
        if not isinstance(parent.value, dict | list):
            return
        index, end = 0, parent.value_start + 1
        while (start := self._skip(end)) < parent.end - 1:
            key, value_start = index, start
            if isinstance(parent.value, dict):
                key, end = _DECODER.raw_decode(self._strict, start)
                value_start = self._skip(end)
            value, end = _DECODER.raw_decode(self._strict, value_start)
            yield _Entry(key, value, start, value_start, end)
            index += 1

    def _skip(self, offset: int) -> int:
        separators = _SEPARATORS.match(self._strict, offset)
        return separators.end() if separators else offset

    def _insert(self, parent: _Entry, label: str, value: object) -> None:
        """As the last entry, after any comment, laid out like its neighbours."""
        text, entries = self.text, list(self._entries(parent))
        at = len(text[: parent.end - 1].rstrip())
        margin = _margin(text, parent.value_start)
        indent = _margin(text, entries[-1].start) if entries else margin
        indent += self._indent_step() * (indent == margin)
        spread = f"\n{label}{json.dumps(value, indent=self._indent_step())}"
        spread = spread.replace("\n", f"\n{indent}")
        if re.search(r"[\r\n]", text[at : parent.end]):
            addition = spread
        elif entries:
            addition = f" {label}{json.dumps(value)}"
        else:
            addition = f"{spread}\n{margin}"
        before = text[:at]
        if entries and _NEXT_COMMA.match(self._code, entries[-1].end):
            addition += ","
        elif entries:
            before = f"{before[: entries[-1].end]},{before[entries[-1].end :]}"
        self._load(before + in_line_ends_of(text, addition) + text[at:])

    def _indent_step(self) -> str:
        first = re.search(r'[\r\n]([ \t]+)"', self.text)
        return first[1] if first else "  "


def _margin(text: str, offset: int) -> str:
    line = re.split(r"[\r\n]", text[:offset])[-1]
    return line[: len(line) - len(line.lstrip())]


def _close_gap(before: str, after: str) -> tuple[str, str]:
    """The text around a removed entry, less the blanks or the line that only it needed."""
    trimmed = before.rstrip(" \t")
    if not trimmed.endswith(("\r", "\n")):
        return trimmed, after
    after = after.lstrip(" \t")
    if after.startswith(("\r", "\n")):
        return trimmed.removesuffix("\n").removesuffix("\r"), after
    return before, after
