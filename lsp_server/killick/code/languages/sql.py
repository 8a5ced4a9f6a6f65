from collections.abc import Sequence

from tree_sitter import Node

from killick.code.languages import sql_syntax
from killick.code.languages.picks import pick, text_of
from killick.code.languages.scoping import Scoping
from killick.code.languages.spellings import nothing
from killick.code.languages.table import (
    Declares,
    Language,
    Marks,
    Role,
    Sort,
    Spelling,
    Token,
    for_types,
    types,
)
from killick.code.syntax import literals

_BEFORE_BRACKETS = types(
    "and or not in on as from join where values exists using over key check unique references "
    "default return returns select then else when if table into"
)


def _unquoted(node: Node) -> str:
    text = text_of(node)
    return literals.quote(text[1:-1].replace(text[0] * 2, text[0]))


def _dollar_string(node: Node) -> str:
    return literals.quote(text_of(node).split("$", 2)[2].rsplit("$", 2)[0])


def _constant(word: Node) -> str | None:
    text = text_of(word).lower()
    return text if text in ("true", "false", "null") else None


def _bracketed(name: Node) -> Spelling:
    return [Token(Sort.WORD, text_of(name)[1:-1], *name.byte_range)]


def _quoted(node: Node) -> Spelling:
    """A name in most dialects and a string in MySQL, so its case counts."""
    return ["quoted", Token(Sort.LITERAL, _unquoted(node), *node.byte_range)]


def _called(brackets: Node) -> Sequence[Node]:
    name = brackets.prev_named_sibling
    is_call = name and name.type == "word" and text_of(name).lower() not in _BEFORE_BRACKETS
    return [name] if name and is_call and name not in pick(brackets, "../name") else []


# Any word may name a table, a type or a function. What a foreign key points to has no say here.
_NAMES = (
    r"(?i)--.*|\b(?:references|(?:create|alter|drop)\s+table)(?:\s+(?:if|not|exists|only)\b)*"
    r"""\s+[\w"`\[\].]+|(?<![\w@])([^\W\d]\w*)"""
)

SQL = Language(
    name="sql",
    grammar="",
    read=sql_syntax.read,
    parses_in_pieces=False,
    was_read_by_keywords=True,
    declarations={
        "table": Declares("class", members=lambda table: [table, *pick(table, ":brackets")]),
        "routine": Declares("function"),
        # As a type, an index rests on its table without resting on every column.
        "object": Declares("type"),
        "column": Declares("field", value="value"),
    },
    containers=types("statement body"),
    strings=frozenset(),
    numbers=types("number"),
    readers={
        **for_types("string quoted bracketed", _unquoted),
        "dollar_string": _dollar_string,
        "word": _constant,
    },
    ignores_case=True,
    punctuation=types(","),
    respellings={"bracketed": _bracketed, "quoted": _quoted, "dollars": nothing},
    roles={
        "routine": [Marks(Role.PARAMETER, "name", "value", ":brackets/:parameter")],
        "column": [Marks(Role.KEY, "name", "value")],
        "brackets": [Marks(Role.CALL, _called)],
    },
    names=frozenset(),
    scoping=Scoping(
        templates=for_types("table routine object column", _NAMES),
        has_overrides=False,
        has_global_names=True,
        has_migrations=True,
    ),
)
