from collections.abc import Iterator, Sequence

from tree_sitter import Node

from killick.code.languages.picks import chain, every, pick, pick_text, text_of, when
from killick.code.languages.scoping import CALL, ITEM, THIS_FILE, Binds, Import, Scoping, Step
from killick.code.languages.spellings import group, nothing
from killick.code.languages.table import (
    Declares,
    Language,
    Marks,
    Role,
    Spelling,
    StringBody,
    for_types,
    types,
)

_FUNCTIONS = "function_declaration function_definition"
_NAMES, _VALUES = ":variable_list/name", ":expression_list/value"
_TABLES = ":expression_list/:table_constructor"


def _module(call: Node) -> str:
    """That of `require("a.b")`."""
    is_require = call.type == "function_call" and pick_text(call, "name") == "require"
    return pick_text(call, "arguments/:string/content").replace(".", "/") if is_require else ""


def _required(declaration: Node) -> Iterator[Import]:
    """`local a = require("a")` and `local b = require("a").b`."""
    for assignment in pick(declaration, ":assignment_statement"):
        for name, value in zip(pick(assignment, _NAMES), pick(assignment, _VALUES), strict=False):
            *members, call = chain(value, when(":.", "table"))
            if module := _module(call):
                inside = ".".join(pick_text(each, "field") for each in reversed(members))
                yield Import(text_of(name), module, inside)


def _loaded(call: Node) -> list[Import]:
    return [Import(module, module)] if (module := _module(call)) else []


def _imports(root: Node) -> Iterator[Import]:
    for declaration in pick(root, ":variable_declaration"):
        yield from _required(declaration)
    # What a file returns is what `require` gives.
    for value in pick(root, ":return_statement/:expression_list/0"):
        is_wrapped = value.type == "function_call" and pick_text(value, "name") == "setmetatable"
        for name in pick(value, "arguments/0" if is_wrapped else "."):
            if name.type == "identifier":
                yield Import("default", THIS_FILE, text_of(name))


def _declared(assignment: Node) -> Sequence[Node]:
    names = pick(assignment, _NAMES)
    is_import = assignment.parent and len(list(_required(assignment.parent))) == len(names)
    is_plain = all(set(text_of(each)).isdisjoint("[(") for each in names)
    return names if is_plain and not is_import else []


def _key(field: Node) -> Sequence[Node]:
    """Not `[key]`, which is the value of a variable."""
    return [n for n in pick(field, "name") if n.type == "string" or not pick(field, ":[")]


def _exported(statement: Node) -> Sequence[Node]:
    """The table that a file returns."""
    return [] if pick(statement, "../..") else pick(statement, _TABLES)


def _long_string(node: Node, data: bytes) -> StringBody | None:
    if not data.startswith(b"[", node.start_byte):
        return None
    bracket = node.children[0].end_byte - node.start_byte
    start = node.start_byte + bracket
    return StringBody(start + data.startswith(b"\n", start), node.end_byte - bracket, is_raw=True)


def _first_result(node: Node) -> Spelling | None:
    """In a list, `(f())` drops all results but the first."""
    inside = pick(node, ":function_call|:vararg_expression")
    is_listed = node.parent and node.parent.type in ("expression_list", "arguments", "field")
    return group("first", inside) if inside and is_listed else None


_SCOPING = Scoping(
    names=types("identifier"),
    selves=types("self"),
    steps={
        "dot_index_expression": Step("table", "field"),
        "method_index_expression": Step("table", "method"),
        "bracket_index_expression": Step("table", then=ITEM),
        "function_call": Step("name", then=CALL),
        "parenthesized_expression": Step("0"),
    },
    labels={"field": lambda field: [] if pick(field, ":[") else pick(field, "name")},
    choices={"binary_expression": when("operator!", "*", reads="and or")},
    returns={"return_statement": "*/*"},
    loaded={"function_call": _loaded},
    functions=types(_FUNCTIONS),
    blocks=types("block for_statement"),
    binds={
        "parameters": Binds(".", each="name", is_parameter=True),
        "variable_declaration": Binds(f"0/{_NAMES}|{_NAMES}", f"0/{_VALUES}"),
        "for_generic_clause": Binds(_NAMES, ":expression_list/*"),
        "for_numeric_clause": Binds("name", every("start", "end")),
    },
    patterns={"variable_list": "name"},
    named_locally=types("function_declaration"),
    local_imports={"variable_declaration": _required},
    assignments={"assignment_statement": ":variable_list"},
    setters=types("table.insert table.remove table.sort rawset setmetatable"),
    raisers=types("error"),
    private=r"^local\b",
    conditions={
        **for_types("if_statement elseif_statement while_statement", "condition"),
        "else_statement": ":else",
        "for_statement": "clause",
    },
    has_overrides=False,
    has_global_names=True,
)

LUA = Language(
    name="lua",
    grammar="tree_sitter_lua:language",
    was_read_by_keywords=True,
    declarations={
        "function_declaration": Declares(
            "function", "name/field|name/method|name", owner="name/table", inner="body"
        ),
        "variable_declaration": Declares("constant", _NAMES),
        "assignment_statement": Declares(
            "constant", _declared, _TABLES, _VALUES, inner=f"{_VALUES}/body"
        ),
        "field": Declares("field", _key, ":table_constructor", "value"),
        "return_statement": Declares(None, None, _exported),
    },
    containers=types("block do_statement if_statement elseif_statement else_statement"),
    wrappers=types("variable_declaration"),
    is_worth_naming=lambda value: value.type == "function_definition",
    string_bodies={"string": _long_string},
    numbers=types("number"),
    constants=types("true false nil"),
    comments=types("comment hash_bang_line"),
    respellings={"empty_statement": nothing, "parenthesized_expression": _first_result},
    roles={
        **for_types(_FUNCTIONS, [Marks(Role.PARAMETER, "parameters/name")]),
        "function_call": [Marks(Role.CALL)],
        "field": [Marks(Role.KEY, "name", "value")],
        "assignment_statement": [Marks(Role.KEY, _NAMES, _VALUES)],
    },
    paths=types("dot_index_expression method_index_expression"),
    scoping=_SCOPING,
    imports=_imports,
    index_files=("init",),
    source_roots=("lua", "src", "lib"),
)
