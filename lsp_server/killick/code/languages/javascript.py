"""JavaScript, TypeScript and TSX, whose grammars share most of their nodes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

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

_FUNCTIONS = types(
    "function_declaration generator_function_declaration function_signature function_expression "
    "generator_function arrow_function method_definition method_signature function_type "
    "abstract_method_signature constructor_type call_signature construct_signature"
)
_CLASSES = types("class class_declaration abstract_class_declaration")


def _variable_name(declarator: Node) -> Sequence[Node]:
    is_import = text_of(next(iter(pick(declarator, "value/function")), None)) == "require"
    return () if is_import else [n for n in pick(declarator, "name") if n.type == "identifier"]


def _object_members(node: Node) -> Sequence[Node]:
    return pick(node, ":object|:class/body|:as_expression/:object|:satisfies_expression/:object")


def _assigned_name(assignment: Node) -> Sequence[Node]:
    """`exports.total = ...` and `Cart.prototype.total = ...`, unless they only pass on a name."""
    target = text_of(assignment.child_by_field_name("left")).rpartition(".")[0]
    declares = target in ("exports", "module.exports") or target.endswith(".prototype")
    return (
        pick(assignment, "left/property")
        if declares and not pick(assignment, ":identifier")
        else ()
    )


def _prototype_owner(assignment: Node) -> Sequence[Node]:
    is_method = ".prototype." in text_of(assignment.child_by_field_name("left"))
    return pick(assignment, "left/object/object") if is_method else ()


def _parameters(function: Node) -> list[Node]:
    """The parameters, with `{retries = 3}` taken apart."""
    found = []
    for parameter in pick(function, "parameters/*|parameter"):
        patterns = [p for p in pick(parameter, "pattern|left|.") if p.type == "object_pattern"]
        found += pick(patterns[0], "*") if patterns else [parameter]
    return found


def _constructor_fields(method: Node) -> Iterator[tuple[Node, Node, Node | None]]:
    if text_of(method.child_by_field_name("name")) != "constructor":
        return
    for parameter in pick(method, "parameters/*"):
        if pick(parameter, ":accessibility_modifier|:readonly"):
            yield pick(parameter, "pattern|.")[0], parameter, parameter.child_by_field_name("value")
    for assignment in pick(method, "body/:expression_statement/:assignment_expression"):
        for target in pick(assignment, "left"):
            if pick(target, ":this") and (name := target.child_by_field_name("property")):
                yield name, assignment, assignment.child_by_field_name("right")


def _imports(root: Node) -> Iterator[Import]:
    for statement in root.named_children:
        for source in pick(statement, "source"):
            module = text_of(source)[1:-1]
            for item in pick(statement, "*/:named_imports/*|:export_clause/*"):
                local, name = pick(item, "alias|name|.")[0], pick(item, "name|.")[0]
                yield Import(text_of(local), module, text_of(name))
            for default in pick(statement, ":import_clause/:identifier"):
                yield Import(text_of(default), module, text_of(default))
            for namespace in pick(statement, "*/:namespace_import/:identifier"):
                yield Import(text_of(namespace), module)
            if pick(statement, ":*"):
                yield Import("*", module, "*")
        for declarator in pick(statement, ":variable_declarator"):
            yield from _required(declarator)


def _required(declarator: Node) -> Iterator[Import]:
    if [text_of(callee) for callee in pick(declarator, "value/function")] != ["require"]:
        return
    for source in pick(declarator, "value/arguments/:string"):
        module = text_of(source)[1:-1]
        yield from (Import(text_of(name), module) for name in pick(declarator, ":identifier"))
        for item in pick(declarator, ":object_pattern/*"):
            yield Import(text_of(pick(item, "value|.")[0]), module, text_of(pick(item, "key|.")[0]))


_FIELD = Declares("field", name="name|property", value="value")
_BASES = (
    ":class_heritage/:extends_clause/value|:class_heritage/:implements_clause/*|:class_heritage/*"
)

JAVASCRIPT = Language(
    name="javascript",
    suffixes=(".js", ".jsx", ".mjs", ".cjs"),
    grammar="tree_sitter_javascript:language",
    family="javascript",
    declarations={
        **dict.fromkeys(_FUNCTIONS, Declares("function")),
        **dict.fromkeys(_CLASSES, Declares("class", members="body")),
        "interface_declaration": Declares("type", members="body"),
        "enum_declaration": Declares("type", members="body"),
        "type_alias_declaration": Declares("type", members=":object_type"),
        "internal_module": Declares("module", members="body"),
        "variable_declarator": Declares("constant", _variable_name, _object_members, "value"),
        "assignment_expression": Declares(
            "constant", _assigned_name, None, "right", _prototype_owner
        ),
        "pair": Declares("field", "key", _object_members, "value"),
        "field_definition": _FIELD,
        "public_field_definition": _FIELD,
        "property_signature": _FIELD,
        "enum_assignment": _FIELD,
        "property_identifier": Declares("field", name="."),
    },
    wrappers=types(
        "export_statement lexical_declaration variable_declaration ambient_declaration "
        "expression_statement"
    ),
    prefixes=types("decorator"),
    implied_fields=_constructor_fields,
    strings=types("string template_string"),
    interpolations=types("template_substitution"),
    numbers=types("number"),
    transparent=types("parenthesized_expression parenthesized_type"),
    roles={
        **{
            name: [
                Marks(Role.PARAMETER, "pattern|left|key|.", "value/right|value|right", _parameters)
            ]
            for name in _FUNCTIONS
        },
        **{
            name: [Marks(Role.BASE, _BASES), Marks(Role.BASE, "*/:implements_clause/*")]
            for name in _CLASSES
        },
        "interface_declaration": [Marks(Role.BASE, ":extends_type_clause/type")],
        "decorator": [Marks(Role.DECORATOR, "*")],
        "call_expression": [Marks(Role.CALL, "function")],
        "new_expression": [Marks(Role.CALL, "constructor")],
        "throw_statement": [Marks(Role.RAISE, "*")],
        "pair": [Marks(Role.KEY, "key", "value")],
        "object_assignment_pattern": [Marks(Role.KEY, "left", "right")],
        "assignment_expression": [Marks(Role.KEY, "left", "right")],
        **{
            name: [Marks(Role.KEY, "name|property", "value")]
            for name in types(
                "variable_declarator field_definition public_field_definition enum_assignment"
            )
        },
    },
    paths=types("member_expression nested_identifier nested_type_identifier"),
    heads={
        "call_expression": "function",
        "new_expression": "constructor",
        "generic_type": "name",
        "instantiation_expression": "*",
        "rest_pattern": "*",
    },
    casts={
        **dict.fromkeys(types("as_expression satisfies_expression non_null_expression"), "*"),
        "type_assertion": lambda node: pick(node, "*")[-1:],
    },
    imports=_imports,
    index_files=("index",),
)
TYPESCRIPT = replace(
    JAVASCRIPT,
    name="typescript",
    suffixes=(".ts", ".mts", ".cts"),
    grammar="tree_sitter_typescript:language_typescript",
)
TSX = replace(
    JAVASCRIPT, name="tsx", suffixes=(".tsx",), grammar="tree_sitter_typescript:language_tsx"
)
