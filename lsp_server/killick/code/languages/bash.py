import re
from collections.abc import Iterator

from tree_sitter import Node

from killick.code.languages.picks import pick, text_of, when
from killick.code.languages.scoping import Import, Scoping
from killick.code.languages.table import (
    Declares,
    Language,
    Marks,
    Role,
    Sort,
    Spelling,
    StringBody,
    Token,
    types,
)
from killick.code.syntax import literals


def _word(word: Node) -> str:
    """An unquoted word is a string, unless it reads as a number or a truth value."""
    text = text_of(word)
    return text if re.fullmatch(r"-?\d+(\.\d+)?|true|false", text) else literals.quote(text)


def _command_name(name: Node) -> Spelling | None:
    return [Token(Sort.WORD, text_of(name), *name.byte_range)] if pick(name, ":word") else None


def _heredoc(body: Node, _data: bytes) -> StringBody:
    return StringBody(*body.byte_range, is_raw=True)


def _sourced(root: Node) -> Iterator[Import]:
    for command in pick(root, ":command"):
        for path in pick(command, when("name", "argument", reads="source ."))[:1]:
            # A leading `$DIR/` or `$(dirname "$0")/` nearly always means the script's own folder.
            relative = re.sub(r"^.*\$[^/]*/", "./", text_of(path).replace('"', ""))
            yield Import("*", relative, "*")


BASH = Language(
    name="bash",
    grammar="tree_sitter_bash:language",
    declarations={
        "function_definition": Declares("function"),
        "variable_assignment": Declares("constant", ":variable_name", value="value"),
    },
    containers=types("if_statement elif_clause else_clause list variable_assignments"),
    wrappers=types("declaration_command redirected_statement"),
    name_separator="::",
    strings=types("string raw_string ansi_c_string heredoc_body"),
    raw_strings=types("string raw_string"),
    distinct_strings=types("string raw_string"),
    string_bodies={"heredoc_body": _heredoc},
    interpolations=types("simple_expansion expansion command_substitution arithmetic_expansion"),
    readers={"word": _word, "number": _word},
    punctuation=types("( ) ; \\"),
    punctuated=types("c_style_for_statement"),
    verbatim=types("regex"),
    respellings={"command_name": _command_name},
    roles={
        "command": [Marks(Role.CALL, "name/:word")],
        "variable_assignment": [Marks(Role.KEY, "name", "value")],
    },
    names=types("variable_name"),
    scoping=Scoping(
        names=types("variable_name command_name"),
        assignments={"variable_assignment": "name"},
        conditions={"if_statement": "condition", "elif_clause": "0", "else_clause": ":else"},
    ),
    imports=_sourced,
)
