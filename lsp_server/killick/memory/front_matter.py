"""YAML front matter, read as text with its line numbers.

YAML's own types would turn the id 012345 into a number and the tag `no` into false, so values are
composed into nodes but never constructed.
"""

import json
import re

import yaml

from killick.errors import KillickError
from killick.frozen import Frozen

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_MOST_NESTING = 20
_CONFLICT_MARKER = re.compile(r"(?:<{7}|>{7})(?: |$)")
_TOP_KEY = re.compile(r"([A-Za-z_][\w-]*)[ \t]*:(?:[ \t]+(.*))?$")
_ITEM = re.compile(r"([ \t]*-[ \t]+)(.*)")
_NOTE_AFTER_ANCHOR = re.compile(r"^((?:symbol|exists|file|memory):.*?)(?<!\s)\s+#.*")
_DEEP_INDENT = re.compile(r"^[ \t?:-]{5}|[\x85\r\u2028\u2029]", re.MULTILINE)
_YAML = re.compile(r"[\"'\[{|>&*]|#(?: |$)|(?:~|null)$")
# `"fast" is the default` and `[WIP] do not use` go on after YAML would have them end.
_OPENS_LIKE_YAML = re.compile(r"""(?:"(?:[^"\\]|\\.)*"|'[^']*'|\[[^\]"']*\]) +[^\s#]""")
# What stands before a value. Copied from a web page, it has no-break spaces that nobody can see.
_LEAD = re.compile(r"^[ \xa0-]*+(?:[\w-]+:\xa0)?")
# Control characters, and what YAML 1.1 would take for a line end.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


class FormatError(KillickError):
    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line
        """Counted from 0."""


class Entry(Frozen):
    key: str
    value: yaml.Node
    line: int
    text: str
    """The lines that it takes up, as they were written."""


class Document(Frozen):
    entries: list[Entry]
    comments: list[str]
    body: str


def read_document(text: str, prose_keys: frozenset[str]) -> Document:
    """Values under `prose_keys` need no quotes, even with `: `, ` #` or a backtick in them."""
    lines = text.split("\n")
    first, last = _fences(lines)
    # Blank lines stand in for the fence, so that YAML's line numbers are the file's.
    matter = [""] * (first + 1) + lines[first + 1 : last]
    if "\xa0" in text:
        matter = [_LEAD.sub(lambda lead: lead[0].replace("\xa0", " "), line) for line in matter]
    root = _compose("\n".join(_quote_prose(matter, prose_keys)), last)
    starts = [key.start_mark.line for key, _ in root.value]
    entries = []
    for (key, value), start, end in zip(root.value, starts, [*starts[1:], last], strict=False):
        if not isinstance(key, yaml.ScalarNode):
            raise FormatError("a key must be plain text", start)
        indent = " " * root.start_mark.column
        own = (line.removeprefix(indent) for line in matter[start:end] if not line.startswith("#"))
        entries.append(Entry(key.value, value, start, "\n".join(own).rstrip()))
    comments = [line for line in matter if line.startswith("#")]
    return Document(entries, comments, "\n".join(lines[last + 1 :]).strip("\n"))


def quoted(text: str) -> str:
    """A scalar that YAML and JSON both read back as `text`."""
    return escape_unsafe(json.dumps(text, ensure_ascii=False))


def escape_unsafe(text: str) -> str:
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _fences(lines: list[str]) -> tuple[int, int]:
    markers = [(line[0], n) for n, line in enumerate(lines) if _CONFLICT_MARKER.match(line)]
    if {sign for sign, _ in markers} == {"<", ">"}:
        raise FormatError(
            "the text holds an unresolved merge conflict; keep one side", markers[0][1]
        )
    first = next((number for number, line in enumerate(lines) if line.strip()), 0)
    if not lines[first].strip():
        raise FormatError("the file is empty", 0)
    if lines[first].rstrip() != "---":
        raise FormatError("a memory file starts with a line of three dashes (---)", first)
    for number in range(first + 1, len(lines)):
        if lines[number].rstrip() in ("---", "..."):
            return first, number
    raise FormatError("the front matter has no closing line of three dashes (---)", first)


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
        value = _NOTE_AFTER_ANCHOR.sub(r"\1", value)
        is_bare = _OPENS_LIKE_YAML.match(value) or not _YAML.match(value)
        result.append(head + quoted(value) if value and is_bare else line)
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
