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

_FUNCTIONS = types("function_declaration method_declaration method_elem func_literal function_type")


def _receiver(method: Node) -> Sequence[Node]:
    """`Store` in `(s *Store[T])`."""
    found = pick(method, "receiver/*/type")
    while found and found[0].type != "type_identifier":
        found = pick(found[0], "*")
    return found[:1]


def _embedded(spec: Node) -> list[Node]:
    fields = pick(spec, ":struct_type/*/:field_declaration")
    embedded = [kind for field in fields if not pick(field, "name") for kind in pick(field, "type")]
    return [*embedded, *pick(spec, ":interface_type/:type_elem/*")]


def _imports(root: Node) -> Iterator[Import]:
    for declaration in pick(root, ":import_declaration"):
        for spec in pick(declaration, ":import_spec|*/:import_spec"):
            module = text_of(spec.child_by_field_name("path"))[1:-1]
            local = text_of(spec.child_by_field_name("name")) or module.rpartition("/")[2]
            yield Import("*", module, "*") if local == "." else Import(local, module)


GO = Language(
    name="go",
    suffixes=(".go",),
    grammar="tree_sitter_go:language",
    declarations={
        "function_declaration": Declares("function"),
        "method_declaration": Declares("method", owner=_receiver),
        "method_elem": Declares("method"),
        "type_spec": Declares("type", members=":struct_type/*|:interface_type"),
        "type_alias": Declares("type"),
        "const_spec": Declares("constant", value="value/*"),
        "var_spec": Declares("constant", value="value/*"),
        "field_declaration": Declares("field"),
    },
    containers=types("type_declaration const_declaration var_declaration var_spec_list"),
    strings=types("interpreted_string_literal raw_string_literal rune_literal"),
    raw_strings=types("raw_string_literal"),
    numbers=types("int_literal float_literal imaginary_literal"),
    transparent=types("parenthesized_expression parenthesized_type literal_element"),
    roles={
        **{name: [Marks(Role.PARAMETER, "parameters/*/name")] for name in _FUNCTIONS},
        "type_spec": [Marks(Role.BASE, _embedded)],
        "call_expression": [Marks(Role.CALL, "function")],
        "type_conversion_expression": [Marks(Role.CALL, "type")],
        "keyed_element": [Marks(Role.KEY, "key", "value")],
        "short_var_declaration": [Marks(Role.KEY, "left/*", "right/*")],
        "assignment_statement": [Marks(Role.KEY, "left/*", "right/*")],
    },
    paths=types("selector_expression qualified_type"),
    heads={"generic_type": "type", "index_expression": "operand", "pointer_type": "*"},
    imports=_imports,
    shares_folder=True,
)
