"""A Markdown file as its front matter, with line numbers, and its body.

All values are text: YAML's own types would turn the id 012345 into a number and the tag `no` into
false. Prose needs no quotes, though YAML would want them.
"""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

import yaml

from killick.base.errors import KillickError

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


_CONFLICT_MARKER = r"(?:<{7}|>{7})(?: |$)"
# What stands before a value. Copied from a web page, it has no-break spaces that nobody can see.
_LEAD = r"^[ \xa0-]*+(?:[\w-]+:\xa0)?"

_MORE_MATTER = re.compile(
    r"(\s*+)---[ \t]*\n[\w-]+:.*\n(?:(?:[\w-]+:(?: .*)?|[ \t#].*|- .*|)\n)*?---[ \t]*(?:\n|$)"
)


class Document(NamedTuple):
    entries: list[Entry]
    lines: list[str]
    """Of the front matter, after a blank one for each line before it."""
    body: str
    second_matter: int | None
    """The line on which another front matter opens, right after the first."""
    remarks: dict[int, str]
    """The comments that are indented or follow a value, by their lines."""

    @property
    def comments(self) -> list[str]:
        return [line for line in self.lines if line[:1] == "#"]

    def refuse_second_matter(self) -> None:
        """What it says would pass for the body, unread. But a body that we saved may quote one."""
        if self.second_matter is None:
            return
        is_ours = any(e.key == "id" and not isinstance(e.value, Bare) for e in self.entries)
        if not is_ours or re.search(r"(?im)^(?:claim|anchors?):", self.body.split("\n---")[0]):
            message = "the file has two front matters in a row; make them one, or make two files"
            raise FormatError(message, self.second_matter)

    def remarks_on(self, index: int) -> list[str]:
        start, *end = (each.line for each in self.entries[index : index + 2])
        own = range(start, end[0] if end else len(self.lines))
        return [self.remarks[line] for line in own if line in self.remarks]

    def text_of(self, index: int) -> str:
        """The lines that an entry takes up, as they were written."""
        start, *end = (each.line for each in self.entries[index : index + 2])
        top = self.lines[self.entries[0].line]
        indent = " " * (len(top) - len(top.lstrip(" ")))
        own = (line for line in self.lines[start : end[0] if end else None] if line[:1] != "#")
        return "\n".join(line.removeprefix(indent) for line in own).rstrip()


def read_document(text: str, prose_keys: frozenset[str]) -> Document:
    """Values under `prose_keys` need no quotes, even with `: `, ` #` or a backtick in them."""
    lines = text.split("\n")
    if "<<<<<<<" in text:
        _refuse_conflict(lines)
    first, last = _fences(lines)
    matter = [""] * (first + 1) + lines[first + 1 : last]
    if "\xa0" in text:
        matter = [re.sub(_LEAD, lambda lead: lead[0].replace("\xa0", " "), it) for it in matter]
    entries = read_matter(matter, prose_keys)
    rest = "\n".join(lines[last + 1 :])
    second = _MORE_MATTER.match(rest)
    second_line = last + 1 + second[1].count("\n") if second else None
    return Document(entries, matter, rest.strip("\n"), second_line, _remarks(matter, prose_keys))


def _refuse_conflict(lines: list[str]) -> None:
    markers = [(line[0], n) for n, line in enumerate(lines) if re.match(_CONFLICT_MARKER, line)]
    if {sign for sign, _ in markers} == {"<", ">"}:
        raise FormatError(
            "the text holds an unresolved merge conflict; keep one side", markers[0][1]
        )


def _fences(lines: list[str]) -> tuple[int, int]:
    first = next((number for number, line in enumerate(lines) if line.strip()), 0)
    if not lines[first].strip():
        raise FormatError("the file is empty", 0)
    if lines[first].rstrip() != "---":
        raise FormatError("a memory file starts with a line of three dashes (---)", first)
    for number in range(first + 1, len(lines)):
        if lines[number].rstrip() in ("---", "..."):
            return first, number
    raise FormatError("the front matter has no closing line of three dashes (---)", first)


_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_MOST_NESTING = 20
_TOP_KEY = re.compile(r"([A-Za-z_][\w-]*)[ \t]*:(?:[ \t]+(.*))?$")
# An indented line that is a key, an item or a comment is no part of the prose above it.
_WRAPPED = r"^((?:{}):)((?: .*)?\n(?: ++(?![\w-]+:\s|-\s|#).+\n)++)(?!\n* )"
_ITEM = re.compile(r"([ \t]*-[ \t]+)(.*)")
_NOTE_AFTER_ANCHOR = re.compile(r"^((?:symbol|exists|file|memory):.*?)(?<!\s)\s+(#.*)")
_REMARK = re.compile(r"[ \t](#.*)")
_DEEP_INDENT = re.compile(r"^[ \t?:-]{5}", re.MULTILINE)
# YAML 1.1 would count these, and its line numbers would no longer be the file's.
_OTHER_LINE_END = re.compile(r"[\x85\r\u2028\u2029]")
_YAML = re.compile(r"[\"'\[]|[|>][-+\d]*(?: +#.*)?$|#(?: |$)|(?:~|null)$")
# `"fast" is the default` and `[WIP] do not use` go on after YAML would have them end.
_OPENS_LIKE_YAML = re.compile(r"""(?:"(?:[^"\\]|\\.)*"|'[^']*'|\[[^\]"']*\]) +[^\s#]""")


def read_matter(lines: list[str], prose_keys: frozenset[str]) -> list[Entry]:
    """Blank lines must stand in for all that goes before it."""
    matter = _as_yaml(lines, prose_keys)
    return [_entry(key, value) for key, value in _compose(matter, len(lines)).value]


def _as_yaml(lines: list[str], prose_keys: frozenset[str]) -> str:
    quoted_lines = _quote_prose(_unwrapped(lines, prose_keys), prose_keys)
    return _OTHER_LINE_END.sub(" ", "\n".join(quoted_lines))


def _remarks(lines: list[str], prose_keys: frozenset[str]) -> dict[int, str]:
    """YAML drops them, so they are sought in what its values leave of each line."""
    if not any(map(_REMARK.search, lines)):
        return {}
    matter = _as_yaml(lines, prose_keys)
    rows, taken = matter.split("\n"), dict[int, int]()
    for token in yaml.scan(matter, Loader=_LOADER):
        first, last = token.start_mark, token.end_mark
        if isinstance(token, yaml.ScalarToken) and first and last:
            taken |= dict.fromkeys(range(first.line, last.line), len(matter))
            taken[last.line] = last.column
    rests = ((n, row[taken.get(n, 0) :]) for n, row in enumerate(rows) if row[:1] != "#")
    return {n: found[1] for n, rest in rests if (found := _REMARK.search(rest))}


def _entry(key: yaml.Node, value: yaml.Node) -> Entry:
    if not isinstance(key, yaml.ScalarNode):
        raise FormatError("a key must be plain text", key.start_mark.line)
    items = value.value if isinstance(value, yaml.SequenceNode) else ()
    item_lines = [each.start_mark.line for each in items]
    return Entry(key.value, _value(value), key.start_mark.line, item_lines)


def _value(node: yaml.Node) -> Value:
    if isinstance(node, yaml.MappingNode):
        return {str(key.value): _value(value) for key, value in node.value}
    if isinstance(node, yaml.SequenceNode):
        return [_value(each) for each in node.value]
    return node.value if isinstance(node, yaml.ScalarNode) and node.style else Bare(node.value)


def _unwrapped(lines: list[str], prose_keys: frozenset[str]) -> list[str]:
    """Prose that goes on over several lines, on the first of them. The others stay, blank."""
    if not prose_keys:
        return lines
    wrapped = re.compile(_WRAPPED.format("|".join(prose_keys)), re.MULTILINE | re.IGNORECASE)
    return wrapped.sub(_on_one_line, "\n".join([*lines, ""])).split("\n")[:-1]


def _on_one_line(wrapped: re.Match[str]) -> str:
    parts = [line.strip() for line in wrapped[2].strip().split("\n")]
    if not _is_bare(parts[0]):
        return wrapped[0]
    return f"{wrapped[1]} {' '.join(parts)}" + "\n" * wrapped[0].count("\n")


def _is_bare(value: str) -> bool:
    return bool(_OPENS_LIKE_YAML.match(value) or not _YAML.match(value))


def _quote_prose(lines: list[str], prose_keys: frozenset[str]) -> list[str]:
    result, is_in_prose_list = [], False
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        head, value, trimmed = "", "", line.rstrip(" \t")
        if key := _TOP_KEY.match(trimmed):
            is_prose = key[1].lower() in prose_keys
            is_in_prose_list = is_prose and not key[2]
            is_continued = following[:1].isspace() and following.strip()
            if is_prose and key[2] and not is_continued:
                head, value = f"{key[1]}: ", key[2]
        elif is_in_prose_list and (item := _ITEM.match(trimmed)):
            head, value = item[1].replace("\t", " "), item[2]
        elif line[:1] not in ("", " ", "\t", "#", "-"):
            is_in_prose_list = False
        # In a claim or a pattern ` #` is text, but after a path or a name it opens a comment.
        if noted := _NOTE_AFTER_ANCHOR.match(value):
            result.append(f"{head}{quoted(noted[1])} {noted[2]}")
        else:
            result.append(head + quoted(value) if value and _is_bare(value) else line)
    return result


def _compose(matter: str, last_line: int) -> yaml.MappingNode:
    try:
        _refuse_bombs(matter)
        root = yaml.compose(matter, Loader=_LOADER)
    except yaml.MarkedYAMLError as error:
        # An unclosed quote or bracket is noticed at the end, but is mended where it opened.
        is_unclosed = error.context and ("flow" in error.context or "scalar" in error.context)
        mark = error.context_mark if is_unclosed else error.problem_mark
        message = ", ".join(filter(None, (error.context, error.problem)))
        raise FormatError(
            f"invalid YAML: {message}", min(mark.line if mark else 0, last_line)
        ) from error
    except yaml.reader.ReaderError as error:
        line = matter.encode()[: error.position].count(b"\n")
        raise FormatError("invalid YAML: a control character", line) from error
    if root is None:
        return yaml.MappingNode("", [])
    if not isinstance(root, yaml.MappingNode) or root.flow_style:
        raise FormatError("the front matter must be `key: value` lines", root.start_mark.line)
    return root


def _refuse_bombs(matter: str) -> None:
    """Aliases multiply and deep nesting overflows the C parser's stack."""
    # A closing bracket may stand in a string or a comment, so only opening ones are counted. Those
    # of a seal's lines cannot nest: within brackets, a line cannot start with a dash.
    brackets = matter.count("[") + matter.count("{") - matter.count("\n  - {")
    if not (brackets > 3 or "&" in matter or _DEEP_INDENT.search(matter)):
        return
    depth = 0
    for event in yaml.parse(matter, Loader=_LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        line = event.start_mark.line if event.start_mark else 0
        if isinstance(event, yaml.AliasEvent):
            raise FormatError("YAML aliases are not supported", line)
        if depth > _MOST_NESTING:
            raise FormatError(f"the front matter nests deeper than {_MOST_NESTING} levels", line)
