from collections.abc import Iterator

from tree_sitter import Node

from killick.code.languages.picks import every, pick, pick_text, when
from killick.code.languages.scoping import CALL, ITEM, Binds, Import, Scoping, Step
from killick.code.languages.spellings import group, single_quoted, text_block
from killick.code.languages.table import Declares, Language, Marks, Role, for_types, types

_CLASSES = "class_declaration trait_declaration enum_declaration"
_FUNCTIONS = "function_definition method_declaration"
_BASES = every(":base_clause/*", ":class_interface_clause/*", "body/:use_declaration/*")


def _constructor_fields(method: Node) -> Iterator[tuple[Node, Node, Node | None]]:
    for parameter in pick(method, "parameters/:property_promotion_parameter"):
        for name in pick(parameter, "name/:name"):
            yield name, parameter, parameter.child_by_field_name("default_value")


def _imports(root: Node) -> Iterator[Import]:
    for declaration in pick(root, ":namespace_use_declaration"):
        prefix = pick_text(declaration, ":namespace_name")
        for clause in pick(declaration, "body/*|:namespace_use_clause"):
            parts = [*filter(None, f"{prefix}\\{pick_text(clause, '0')}".split("\\"))]
            # An autoloader maps the first part or two of a namespace to a folder of any name.
            for skipped in range(min(3, len(parts))):
                local = pick_text(clause, "alias") or parts[-1]
                yield Import(local, "/".join(parts[skipped:]), parts[-1])


_SCOPING = Scoping(
    names=types("name variable_name"),
    selves=types("$this self static"),
    supers=types("parent"),
    steps={
        **for_types(
            "member_access_expression nullsafe_member_access_expression", Step("object", "name")
        ),
        **for_types(
            "member_call_expression nullsafe_member_call_expression scoped_call_expression",
            Step("object|scope", "name", CALL),
        ),
        **for_types(
            "class_constant_access_expression scoped_property_access_expression", Step("0", "-1")
        ),
        "function_call_expression": Step("function", then=CALL),
        "object_creation_expression": Step("0", then=CALL),
        "subscript_expression": Step("0", then=ITEM),
        "parenthesized_expression": Step("0"),
    },
    labels={"argument": "name"},
    returns={"return_statement": "*"},
    result_types="return_type",
    functions=types(f"{_FUNCTIONS} anonymous_function arrow_function"),
    classes=types("declaration_list"),
    binds={
        "formal_parameters": Binds("name", "default_value", "type", "*", is_parameter=True),
        "assignment_expression": Binds("left", "right"),
        "foreach_statement": Binds("1", "0"),
        "catch_clause": Binds("name", type="type"),
        "property_promotion_parameter": Binds("name", "default_value", "type"),
        "property_element": Binds("name", "default_value", "../type"),
    },
    patterns=for_types("pair list_literal", "*"),
    unbinds=types("global_declaration"),
    hoists=True,
    assignments={
        **for_types("assignment_expression augmented_assignment_expression", "left"),
        "update_expression": "0",
    },
    reflectors=types("compact get_defined_vars eval"),
    unwrapped=types("visibility_modifier"),
    visibility=types("public private protected"),
    has_keyword_arguments=True,
    conditions={
        **for_types("if_statement else_if_clause while_statement", "condition"),
        "else_clause": ":else",
    },
    constructors=types("__construct"),
    special_members=r"__\w+",
    has_global_names=True,
)

PHP = Language(
    name="php",
    grammar="tree_sitter_php:language_php",
    parses_in_pieces=False,
    declarations={
        "namespace_definition": Declares(None, None, "body"),
        **for_types(_CLASSES, Declares("class", members="body")),
        "interface_declaration": Declares("type", members="body"),
        **for_types(_FUNCTIONS, Declares("function")),
        "const_element": Declares("constant", "0", value="="),
        "property_element": Declares("field", "name/:name", value="default_value"),
        "enum_case": Declares("field", value="value"),
        "function_call_expression": Declares(
            "constant", when("function", "arguments/0/0", reads="define"), value="arguments/1/0"
        ),
    },
    containers=types("if_statement else_clause compound_statement"),
    wrappers=types("const_declaration property_declaration expression_statement"),
    implied_fields=_constructor_fields,
    strings=types("string encapsed_string heredoc nowdoc"),
    distinct_strings=types("heredoc"),
    string_bodies=for_types("heredoc nowdoc", text_block),
    keeps_unknown_escapes=True,
    interpolations=types(
        "variable_name dynamic_variable_name member_access_expression subscript_expression "
        "member_call_expression"
    ),
    numbers=types("integer float"),
    constants=types("boolean null"),
    readers={"string": single_quoted},
    punctuated=types("for_statement"),
    verbatim=types("shell_command_expression"),
    respellings={"array_creation_expression": lambda array: group("array", pick(array, "*"))},
    roles={
        **for_types(
            f"{_FUNCTIONS} anonymous_function arrow_function",
            [Marks(Role.PARAMETER, "name", "default_value", "parameters/*")],
        ),
        **for_types(f"{_CLASSES} interface_declaration", [Marks(Role.BASE, _BASES)]),
        "attribute": [Marks(Role.DECORATOR, "0")],
        "function_call_expression": [Marks(Role.CALL, "function")],
        **for_types(
            "member_call_expression nullsafe_member_call_expression scoped_call_expression",
            [Marks(Role.CALL, owner="object|scope")],
        ),
        "object_creation_expression": [Marks(Role.CALL, "0")],
        "throw_expression": [Marks(Role.RAISE, "*")],
        "argument": [Marks(Role.KEY, "name", "-1")],
        "array_element_initializer": [Marks(Role.KEY, when(":=>", "0"), "-1")],
        "const_element": [Marks(Role.KEY, "0", "=")],
        "property_element": [Marks(Role.KEY, "name", "default_value")],
        "enum_case": [Marks(Role.KEY, "name", "value")],
        "assignment_expression": [Marks(Role.KEY, "left", "right")],
    },
    names=types("name variable_name"),
    paths=types(
        "class_constant_access_expression scoped_property_access_expression "
        "member_access_expression qualified_name namespace_name"
    ),
    heads={"object_creation_expression": "0", "variable_name": ":name"},
    casts={"cast_expression": "value"},
    scoping=_SCOPING,
    imports=_imports,
    shares_folder=True,
)
