"""A tree for SQL of any dialect: statements, the names that they declare, brackets and words.

No grammar knows all dialects, and one that misreads a statement loses those after it too.
"""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise, takewhile

from tree_sitter import Tree

from killick.code.languages.table import for_types, types
from killick.code.languages.twigs import Twig

# In MySQL `\'` is an escape. Elsewhere it ends the string, and so no letter follows it.
_STRING = rb"'(?:[^'\\]|''|\\'(?![\s,;)|'])|\\[^']|\\)*+'"
_BATCH_END = rb"^(?:[ \t]*go(?:[ \t]+\d+)?;?|/)[ \t]*$"
_TOKEN = re.compile(
    rb"\s*?(?:(?P<batch_end>%b|^\\[a-z].*)|^[ \t]*delimiter[ \t]+(?P<delimiter>\S+)[ \t]*$"
    rb"|(?P<comment>--[^\n]*|/\*(?!!)(?s:.*?)\*/|(?:^|(?<=[,;]))[ \t]*#(?![\w#>-])[^\n]*)"
    rb'|(?P<string>%b)|(?P<quoted>"(?:[^"]|"")*+")'
    rb"|(?P<bracketed>`[^`]*`|(?<![\w\])])\[[^\W\d][\w ]*\])"
    rb"|(?P<dollars>\$(?:[^\W\d]\w*)?\$)"
    rb"|(?P<number>(?:0x[\da-f]+|\d+(?:\.\d+)?(?:e[+-]?\d+)?)(?!\w))"
    rb"|(?P<word>[@#]*[\w\x80-\xff]+(?:\$\w+)*)|(?P<ERROR>['\"`]|/\*(?!!)(?s:.*))"
    rb"|(?P<sign>[<>!:]=|<>|::|\|\||\S))" % (_BATCH_END, _STRING),
    re.IGNORECASE | re.MULTILINE,
)
_ROWS = re.compile(
    rb"copy\b[^;]*\bstdin\b(?s:.*?)^\\\.$|insert\b(?:[\w ,().]+|%b|\"[^\"]*\"|--[^\n]*"
    rb"|/\*(?s:.*?)(?:\*/|\Z)|(\$\w*\$)(?s:.*?)\1|[^;\n]|\n(?!\s*(?:create|alter|go)\b))*+"
    % _STRING,
    re.IGNORECASE | re.MULTILINE,
)
"""Data declares nothing, and a dump has megabytes of it."""
_FOREIGN_BODY = re.compile(rb"(?i)\blanguage\s+'?(?!sql\b|plpgsql\b)(?:pl\w+|python|java\w*)\b")
_KINDS = {
    **for_types("table view type domain", "table"),
    **for_types("function procedure proc trigger package event aggregate macro", "routine"),
    **for_types("index sequence policy rule role extension", "object"),
}
_SCHEMA_CHANGES = types("create alter drop rename")
_BEFORE_A_MERE_MENTION = types(", grant revoke show")
_BEFORE_A_NAME = types("if not exists only concurrently body")
_STATEMENT_STARTS = types(
    "create alter drop grant revoke comment insert update delete select set commit pragma call"
)
_NOT_A_COLUMN = types(
    "constraint primary foreign unique check exclude like index fulltext spatial period to"
)
_COLUMN_CHANGES = types("add alter modify change drop rename")
_BEFORE_A_COLUMN = _COLUMN_CHANGES | types("column if not exists in out inout variadic")
_BEFORE_A_SIGNED_NUMBER = types("default ( , = < > <= >= <> != := between and then else return")
_LONGEST_HEAD = 16


def read(data: bytes) -> Tree:
    reader, root = _Reader(data), Twig("script", data, 0, len(data))
    root.children = [_statement(tokens) for tokens in reader.statements() if tokens]
    return root.finished(reader.comments)


def word_of(twig: Twig) -> str:
    return twig.text.decode(errors="replace").lower() if not twig.children else ""


class _Reader:
    def __init__(self, data: bytes) -> None:
        self._data, self._position, self._delimiter = data, 0, b";"
        self._has_batches = re.search(_BATCH_END, data, re.IGNORECASE | re.MULTILINE) is not None
        self.comments: list[Twig] = []

    def statements(self) -> Iterator[list[Twig]]:
        while first := self._token(len(self._data)):
            if rows := _ROWS.match(self._data, first.start_byte):
                self._position = rows.end()
            elif first.type != "batch_end":
                self._position = first.start_byte
                yield self._tokens_of_statement()

    def _tokens_of_statement(self) -> list[Twig]:
        tokens: list[Twig] = []
        brackets, blocks, previous, is_routine = 0, 0, "", False
        while (token := self._token(len(self._data))) and token.type != "batch_end":
            word = word_of(token)
            # Some dialects need no semicolon before a statement.
            is_new = word == "create" and previous not in ("", *_BEFORE_A_MERE_MENTION)
            if is_new and not is_routine:
                self._position = token.start_byte
                break
            if word == ";" and not (self._goes_on(blocks) if is_routine else brackets > 0):
                break
            if token.type == "dollars":
                token, is_routine = self._dollar_quoted(token, tokens), False
            tokens.append(token)
            if _KINDS.get(word) == "routine" and len(tokens) <= _LONGEST_HEAD:
                is_routine |= _kind_at(tokens) == len(tokens) - 1 and word_of(tokens[0]) != "drop"
            brackets += (word == "(") - (word == ")")
            blocks += _opened(previous, word)
            previous = word
        return tokens

    def _goes_on(self, open_blocks: int) -> bool:
        """Whether a semicolon lies inside a routine whose body is not quoted."""
        if open_blocks > 0 or self._has_batches or self._delimiter != b";":
            return True
        following = _TOKEN.finditer(self._data, self._position)
        words = (each[each.lastgroup or 0] for each in following if not each["comment"])
        return next(words, b"create").decode(errors="replace").lower() not in _STATEMENT_STARTS

    def _token(self, end: int) -> Twig | None:
        while match := _TOKEN.match(self._data, self._position, end):
            kind = match.lastgroup or ""
            start, self._position = match.span(kind)
            if kind == "delimiter":
                self._delimiter, kind = match[kind], "batch_end"
            elif self._delimiter != b";" and self._data.startswith(self._delimiter, start):
                self._position, kind = start + len(self._delimiter), "batch_end"
            token = Twig(kind, self._data, start, self._position)
            if kind != "comment":
                return token
            self.comments.append(token)
        self._position = end
        return None

    def _dollar_quoted(self, opening: Twig, before: list[Twig]) -> Twig:
        """Code if it is a body in SQL, and otherwise a string, whose every blank counts."""
        data = self._data
        if (closing := data.find(opening.text, opening.end_byte)) < 0:
            return opening.part("ERROR", *opening.byte_range)
        end = closing + len(opening.text)
        head = data[before[0].start_byte : opening.start_byte] if before else b""
        is_body = bool(before) and word_of(before[-1]) in ("as", "do")
        if is_body and not _FOREIGN_BODY.search(head + data[end : end + 200].partition(b";")[0]):
            inside = _nested(list(iter(lambda: self._token(closing), None)))
            ends = opening.byte_range, (closing, end)
            first, last = (opening.part("dollars", *each) for each in ends)
            self._position = end
            return Twig.over("body", [first, *inside, last])
        self._position = end
        return opening.part("dollar_string", opening.start_byte, end)


def _opened(previous: str, word: str) -> int:
    """How a word changes the number of blocks that wait for their `END`."""
    if previous == "end":
        return word in ("if", "loop", "while", "repeat", "for") or -(word == "end")
    if previous == "begin" and word in ("tran", "transaction", ";"):
        return -1
    return (word in ("begin", "case")) - (word == "end")


def _kind_at(tokens: list[Twig]) -> int | None:
    """Where `TABLE` is in `CREATE OR REPLACE TEMPORARY TABLE`."""
    if word_of(tokens[0]) not in _SCHEMA_CHANGES:
        return None
    words = list(takewhile(lambda word: word != ";", map(word_of, tokens[:_LONGEST_HEAD])))
    found = next((i for i, word in enumerate(words) if word in _KINDS), None)
    is_another_sort = {"for", "on", "schema", "database"}.intersection(words[:found])
    return None if is_another_sort else found


def _statement(tokens: list[Twig]) -> Twig:
    statement = Twig.over("statement", _nested(tokens))
    items = statement.children
    if (at := _kind_at(items)) is None:
        statement.children = _with_inner_statements(items)
        return statement
    words = [word_of(each) for each in items]
    kind, is_attached = _KINDS[words[at]], words[at] in ("index", "trigger", "policy")
    if (at := _name_at(items, at + 1)) is None:
        return statement
    table_at = _name_at(items, words.index("on") + 1) if is_attached and "on" in words else None
    if table_at is not None:
        items[table_at].field = "table"
    if words[at] == "on":  # An index without a name is known by its table's.
        if table_at is None:
            return statement
        kind, at = "table", table_at
    statement.type, items[at].field = kind, "name"
    head, rest = items[: at + 1], items[at + 1 :]
    if words[0] in ("drop", "rename"):
        others = (_name_at(items, i + 1) for i, word in enumerate(words) if word in (",", "to"))
        for other in filter(None, others):
            items[other].field = "name"
    is_composite = "type" in map(word_of, head) and rest and word_of(rest[0]) == "as"
    listed = [each for each in rest[bool(is_composite) :][:1] if each.type == "brackets"]
    if kind == "table" and (words[0] == "alter" or table_at):
        statement.children = [*head, *_items(rest, "column", must_change=True)]
    elif listed and kind != "object":
        inside = listed[0].children
        inside[1:-1] = _items(inside[1:-1], "column" if kind == "table" else "parameter")
    return statement


def _name_at(items: list[Twig], at: int) -> int | None:
    """Past `IF EXISTS` and a schema."""
    while at < len(items) and word_of(items[at]) in _BEFORE_A_NAME:
        at += 1
    while at + 2 < len(items) and items[at + 1].text == b".":
        at += 2
    return at if at < len(items) and _is_name(items[at]) else None


def _with_inner_statements(items: list[Twig]) -> list[Twig]:
    """`DO` and `IF` run the statements in them there and then, unlike a routine."""
    found: list[Twig] = []
    at = 0
    while at < len(items):
        item, end = items[at], at + 1
        is_mention = at and word_of(items[at - 1]) in _BEFORE_A_MERE_MENTION
        if item.type == "body":
            item.children = _with_inner_statements(item.children)
        elif not is_mention and _kind_at(items[at : at + _LONGEST_HEAD]) is not None:
            while end < len(items) and items[end].text != b";" and items[end].type != "dollars":
                end += 1
            item = _statement(items[at:end])
        found.append(item)
        at = end
    return found


def _items(tokens: list[Twig], kind: str, must_change: bool = False) -> list[Twig]:
    """What stands between commas, each item with its name and its default."""
    found: list[Twig] = []
    for is_comma, run in groupby(tokens, lambda each: each.text == b","):
        item = list(run)
        if is_comma:
            found += (each.part(",", *each.byte_range, is_named=False) for each in item)
            continue
        name = next((each for each in item if word_of(each) not in _BEFORE_A_COLUMN), None)
        is_column = name is not None and _is_name(name) and not _is_constraint(name, item)
        if name is None or not is_column or (must_change and name is item[0]):
            found.append(Twig.over("constraint", item))
            continue
        name.field = "name"
        for before, value in pairwise(item):
            value.field = "value" if word_of(before) in ("default", "=", ":=") else value.field
        found.append(Twig.over(kind, item))
    return found


def _is_constraint(first: Twig, item: list[Twig]) -> bool:
    """`KEY by_name (name)` is an index, but `key VARCHAR(80)` is a column."""
    if word_of(first) != "key":
        return word_of(first) in _NOT_A_COLUMN
    lists = (each for each in item[1:3] if each.type == "brackets")
    return any(inner.type != "number" for each in lists for inner in each.children[1:2])


def _is_name(twig: Twig) -> bool:
    return twig.type in ("word", "quoted", "bracketed")


def _nested(tokens: list[Twig]) -> list[Twig]:
    levels: list[list[Twig]] = [[]]
    for token in tokens:
        level, word = levels[-1], word_of(token)
        if word == "(":
            levels.append([token])
        elif word == ")" and len(levels) > 1:
            inside = levels.pop()
            levels[-1].append(Twig.over("brackets", [*inside, token]))
        elif token.type == "number" and _ends_in_a_minus_sign(level):
            minus = token.part("-", *level[-1].byte_range, is_named=False)
            level[-1] = Twig.over("unary", [minus, token])
        else:
            token.has_error |= word == ")"
            level.append(token)
    for unclosed in levels[1:]:
        unclosed[0].has_error = True
    return [token for level in levels for token in level]


def _ends_in_a_minus_sign(tokens: list[Twig]) -> bool:
    words = [word_of(each) for each in tokens[-2:]]
    return words[1:] == ["-"] and words[0] in _BEFORE_A_SIGNED_NUMBER
