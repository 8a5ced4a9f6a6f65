from collections.abc import Iterator

from tree_sitter import Node

from killick.code.languages.picks import every, pick, pick_text
from killick.code.languages.scoping import CALL, ITEM, Binds, Import, Scoping, Step
from killick.code.languages.spellings import text_block
from killick.code.languages.table import Declares, Language, Marks, Role, for_types, types

_CLASSES = "class_declaration record_declaration enum_declaration"
_INTERFACES = "interface_declaration annotation_type_declaration"
_METHODS = "method_declaration constructor_declaration compact_constructor_declaration"
_BASES = every("superclass/*", "interfaces/*/*", ":extends_interfaces/*/*")


def _imports(root: Node) -> Iterator[Import]:
    for declaration in pick(root, ":import_declaration"):
        parts = pick_text(declaration, "0").split(".")
        # The file is named after the outermost class, which is the first part with a capital.
        top = next((i for i, part in enumerate(parts) if part[:1].isupper()), len(parts))
        inside = [*parts[top:], "*"] if pick(declaration, ":asterisk") else parts[top:]
        if inside:
            yield Import(inside[-1], "/".join(parts[: top + 1]), ".".join(inside))


_SCOPING = Scoping(
    names=types("identifier"),
    type_names=types("type_identifier"),
    selves=types("this"),
    supers=types("super"),
    steps={
        "field_access": Step("object", "field"),
        "method_invocation": Step("object", "name", CALL),
        **for_types("scoped_identifier scoped_type_identifier method_reference", Step("0", "-1")),
        "object_creation_expression": Step("type", then=CALL),
        "explicit_constructor_invocation": Step("constructor", then=CALL),
        "array_access": Step("array", then=ITEM),
        **for_types("parenthesized_expression generic_type", Step("0")),
    },
    labels={"element_value_pair": "key"},
    choices={"ternary_expression": every("consequence", "alternative")},
    returns={"return_statement": "*"},
    result_types="type",
    functions=types(f"{_METHODS} lambda_expression"),
    blocks=types(
        "block for_statement enhanced_for_statement catch_clause try_with_resources_statement"
    ),
    classes=types("class_body"),
    binds={
        "formal_parameters": Binds(
            "name|:variable_declarator/name", type="type|0", each="*", is_parameter=True
        ),
        "lambda_expression": Binds(":inferred_parameters/*|parameters", is_parameter=True),
        "variable_declarator": Binds("name", "value", "../type"),
        **for_types("enhanced_for_statement resource", Binds("name", "value", "type")),
        "catch_formal_parameter": Binds("name", type=":catch_type"),
    },
    assignments={"assignment_expression": "left", "update_expression": "0"},
    unwrapped=types("modifiers"),
    visibility=types("public private protected"),
    conditions={
        **for_types("if_statement while_statement switch_expression", "condition"),
        "enhanced_for_statement": "value",
    },
    ordered={"enum_constant": ""},
    enum_arguments={"enum_constant": "arguments/*"},
    sees_members="always",
    overriding=r"@Override\b",
    has_global_names=True,
)

JAVA = Language(
    name="java",
    grammar="tree_sitter_java:language",
    declarations={
        **for_types(_CLASSES, Declares("class", members=every("body", "parameters"))),
        **for_types(_INTERFACES, Declares("type", members="body")),
        **for_types(_METHODS, Declares("function")),
        "annotation_type_element_declaration": Declares("method", value="value"),
        "variable_declarator": Declares("field", value="value"),
        "formal_parameter": Declares("field"),
        "enum_constant": Declares("field", members="body"),
    },
    containers=types("enum_body_declarations"),
    wrappers=types("field_declaration constant_declaration"),
    strings=types("string_literal character_literal"),
    distinct_strings=types("character_literal"),
    string_bodies={"string_literal": text_block},
    numbers=types(
        "decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal "
        "decimal_floating_point_literal hex_floating_point_literal"
    ),
    constants=types("true false null_literal"),
    comments=types("line_comment block_comment"),
    punctuated=types("for_statement"),
    roles={
        **for_types(
            f"{_METHODS} lambda_expression",
            [
                Marks(Role.PARAMETER, "name|:variable_declarator/name|.", each="parameters/*"),
                Marks(Role.RAISE, ":throws/*"),
            ],
        ),
        **for_types(f"{_CLASSES} {_INTERFACES}", [Marks(Role.BASE, _BASES)]),
        **for_types("annotation marker_annotation", [Marks(Role.DECORATOR)]),
        "method_invocation": [Marks(Role.CALL, owner="object")],
        "object_creation_expression": [Marks(Role.CALL, "type")],
        "throw_statement": [Marks(Role.RAISE, "*")],
        "element_value_pair": [Marks(Role.KEY, "key", "value")],
        "variable_declarator": [Marks(Role.KEY, "name", "value")],
        "assignment_expression": [Marks(Role.KEY, "left", "right")],
    },
    paths=types("field_access scoped_identifier scoped_type_identifier"),
    heads={"object_creation_expression": "type", "generic_type": "0"},
    casts={"cast_expression": "value"},
    scoping=_SCOPING,
    imports=_imports,
    shares_folder=True,
)
