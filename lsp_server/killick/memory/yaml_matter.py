"""Front matter in any spelling that YAML allows, and a few that people expect it to."""

import re

import yaml

from killick.memory.matter import Bare, Entry, FormatError, Value, quoted

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_MOST_NESTING = 20
_TOP_KEY = re.compile(r"([A-Za-z_][\w-]*)[ \t]*:(?:[ \t]+(.*))?$")
_ITEM = re.compile(r"([ \t]*-[ \t]+)(.*)")
_NOTE_AFTER_ANCHOR = re.compile(r"^((?:symbol|exists|file|memory):.*?)(?<!\s)\s+#.*")
_DEEP_INDENT = re.compile(r"^[ \t?:-]{5}", re.MULTILINE)
# YAML 1.1 would count these, and its line numbers would no longer be the file's.
_OTHER_LINE_END = re.compile(r"[\x85\r\u2028\u2029]")
_YAML = re.compile(r"[\"'\[{|>&*]|#(?: |$)|(?:~|null)$")
# `"fast" is the default` and `[WIP] do not use` go on after YAML would have them end.
_OPENS_LIKE_YAML = re.compile(r"""(?:"(?:[^"\\]|\\.)*"|'[^']*'|\[[^\]"']*\]) +[^\s#]""")


def read_matter(lines: list[str], prose_keys: frozenset[str]) -> list[Entry]:
    """Blank lines must stand in for all that goes before it."""
    matter = _OTHER_LINE_END.sub(" ", "\n".join(_quote_prose(lines, prose_keys)))
    return [_entry(key, value) for key, value in _compose(matter, len(lines)).value]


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
