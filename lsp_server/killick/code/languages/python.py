from collections.abc import Iterator, Sequence

from tree_sitter import Node

from killick.code.languages.table import (
    Declares,
    Import,
    Language,
    Marks,
    Role,
    pick,
    text_of,
    types,
)

_BRANCHES = types(
    "block if_statement elif_clause else_clause try_statement except_clause finally_clause "
    "with_statement for_statement while_statement"
)
_TUPLES = types("pattern_list tuple_pattern expression_list tuple")


def _unpacked(nodes: Sequence[Node]) -> list[Node]:
    return [item for node in nodes for item in pick(node, "*" if node.type in _TUPLES else ".")]


def _targets(assignment: Node) -> list[Node]:
    """The plain names in `a = b = 1` and `a, b = 1, 2`."""
    targets = _unpacked(pick(assignment, "left"))
    chained = [name for inner in pick(assignment, ":assignment") for name in _targets(inner)]
    return [target for target in targets if target.type == "identifier"] + chained


def _values(assignment: Node) -> Sequence[Node]:
    if chained := pick(assignment, ":assignment"):
        return list(_values(chained[0])) * 2 if len(_targets(chained[0])) == 1 else ()
    values = pick(assignment, "right")
    return _unpacked(values) if len(_targets(assignment)) > 1 else values


def _instance_fields(method: Node) -> Iterator[tuple[Node, Node, Node | None]]:
    if text_of(method.child_by_field_name("name")) != "__init__":
        return
    for assignment in pick(method, "body/:expression_statement/:assignment"):
        for target in pick(assignment, "left"):
            if target.type == "attribute" and text_of(target.named_children[0]) == "self":
                yield target.named_children[-1], assignment, assignment.child_by_field_name("right")


def _bad_indentation(block: Node) -> Iterator[Node]:
    """The grammar accepts a stray indent and an empty body, which half-typed code is full of."""
    statements = pick(block, "*")
    if not statements and block.parent:
        yield block
    previous = None
    for statement in statements:
        opens_line = not previous or statement.start_point.row > previous.end_point.row
        if opens_line and statement.start_point.column != statements[0].start_point.column:
            yield statement
        previous = statement
        for body in pick(statement, "definition/body|body|consequence"):
            if statement.type != "match_statement" and not _holds_only_locals(body):
                yield from _bad_indentation(body)


def _holds_only_locals(body: Node) -> bool:
    is_function = body.parent is not None and body.parent.type == "function_definition"
    return is_function and body.named_child_count > 0 and not pick(body, ":function_definition")


def _imports(node: Node) -> Iterator[Import]:
    for statement in node.named_children:
        if statement.type in _BRANCHES:
            yield from _imports(statement)
        elif statement.type == "import_statement":
            for local, name in _imported_names(statement):
                yield Import(local, name.replace(".", "/"))
        elif statement.type == "import_from_statement":
            dotted = text_of(statement.child_by_field_name("module_name"))
            dots = len(dotted) - len(dotted.lstrip("."))
            module = ("./" if dots else "") + "../" * (dots - 1) + dotted[dots:].replace(".", "/")
            names = _imported_names(statement) or [("*", "*")]
            yield from (Import(local, module, name) for local, name in names)


def _imported_names(statement: Node) -> list[tuple[str, str]]:
    return [
        (text_of(pick(item, "alias|.")[0]), text_of(pick(item, "name|.")[0]))
        for item in pick(statement, "name")
    ]


def _without_docstring(statement: Node) -> Sequence[Node] | None:
    parts = pick(statement, "*")
    is_text = len(parts) == 1 and parts[0].type in ("string", "concatenated_string")
    return () if is_text and not pick(parts[0], ":interpolation|*/:interpolation") else None


def _subscript(node: Node) -> Sequence[Node | str] | None:
    """`x[1,]` indexes with a tuple, so its trailing comma counts."""
    is_tuple = len(pick(node, "subscript")) == 1 and pick(node, ":,")
    return [*node.children, "tuple"] if is_tuple else None


PYTHON = Language(
    name="python",
    suffixes=(".py", ".pyi"),
    grammar="tree_sitter_python:language",
    declarations={
        "function_definition": Declares("function"),
        "class_definition": Declares("class", members="body"),
        "assignment": Declares("constant", name=_targets, value=_values),
        "augmented_assignment": Declares("constant", name=_targets),
        "type_alias_statement": Declares("type", name="left/:identifier|left/*/:identifier"),
    },
    containers=_BRANCHES,
    wrappers=types("decorated_definition expression_statement"),
    implied_fields=_instance_fields,
    overlooked_errors=_bad_indentation,
    comments=types("comment line_continuation"),
    concatenations=types("concatenated_string"),
    interpolations=types("interpolation"),
    numbers=types("integer float"),
    synonyms={"expression_list": "tuple", "pattern_list": "tuple", "tuple_pattern": "tuple"},
    respellings={"expression_statement": _without_docstring, "subscript": _subscript},
    roles={
        "function_definition": [
            Marks(Role.PARAMETER, "name|:identifier|*|.", "value", "parameters/*")
        ],
        "lambda": [Marks(Role.PARAMETER, "name|.", "value", "parameters/*")],
        "class_definition": [Marks(Role.BASE, "superclasses/*")],
        "decorator": [Marks(Role.DECORATOR, "*")],
        "call": [Marks(Role.CALL, "function")],
        "raise_statement": [Marks(Role.RAISE, lambda node: pick(node, "*")[:1])],
        "keyword_argument": [Marks(Role.KEY, "name", "value")],
        "pair": [Marks(Role.KEY, "key", "value")],
        "assignment": [Marks(Role.KEY, "left", "right")],
    },
    paths=types("attribute dotted_name"),
    heads={
        "call": "function",
        "subscript": "value",
        "list_splat_pattern": "*",
        "dictionary_splat_pattern": "*",
    },
    imports=_imports,
    index_files=("__init__",),
)
