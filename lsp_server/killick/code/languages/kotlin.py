from collections.abc import Iterator, Sequence

from tree_sitter import Node

from killick.code.languages.picks import assigned_beside, every, pick, pick_text, when
from killick.code.languages.repairs import join_lines
from killick.code.languages.scoping import CALL, ITEM, Binds, Import, Scoping, Step
from killick.code.languages.spellings import constant_named
from killick.code.languages.table import Declares, Language, Marks, Role, for_types, types

_CLASSES = "class_declaration object_declaration"
_BODY = ":class_body|:enum_class_body"
_LATE_CONSTRUCTOR = rb"\bclass \w+(?:<[^\n{}]*>)?((?:\s+@?[\w.]+(?:\([^()]*\))?)*?\s+)constructor\b"
_ANNOTATION_LINE = rb"@(?!file:)[\w.:]+\((?:[^()]|\([^()]*+\))*+\)([ \t]*\n\s*)"


def _repair(data: bytes) -> bytes:
    """The grammar ends a statement at a line break before `constructor` or after `@Name(...)`."""
    return join_lines(data, _LATE_CONSTRUCTOR, _ANNOTATION_LINE)


def _receiver(declaration: Node) -> Sequence[Node]:
    """`Cart` in `fun Cart.describe()`."""
    dots = pick(declaration, ":.")
    receiver = dots[0].prev_named_sibling if dots else None
    return [receiver] if receiver and receiver.type in ("user_type", "nullable_type") else []


def _imports(root: Node) -> Iterator[Import]:
    for statement in pick(root, ":import"):
        parts = [*pick_text(statement, "0").split("."), *("*" for _ in pick(statement, ":*"))]
        # A package is a folder. It ends before the first part with a capital.
        top = next((i for i, part in enumerate(parts) if part[:1].isupper()), len(parts) - 1)
        local = pick_text(statement, "1") or parts[-1]
        yield Import(local, "/".join(parts[:top]), ".".join(parts[top:]))


_TYPE = ":user_type|:nullable_type"
_SCOPING = Scoping(
    names=types("identifier"),
    selves=types("this"),
    supers=types("super"),
    steps={
        "navigation_expression": Step("0", "-1"),
        **for_types("call_expression constructor_invocation", Step("0", then=CALL)),
        "index_expression": Step("0", then=ITEM),
        "parenthesized_expression": Step("0"),
    },
    labels={"value_argument": when(":=", "0")},
    templates={"string_literal": r"\$([A-Za-z_]\w*)"},
    returns={"return_expression": "*", "function_body": "="},
    result_types=_TYPE,
    functions=types(
        "function_declaration secondary_constructor anonymous_function lambda_literal "
        "anonymous_initializer getter setter"
    ),
    blocks=types("block for_statement catch_block"),
    classes=types("class_body"),
    binds={
        "function_value_parameters": Binds(
            "0", assigned_beside, _TYPE, ":parameter", is_parameter=True
        ),
        "variable_declaration": Binds(":identifier", "../=", _TYPE),
        **for_types("catch_block class_parameter", Binds(":identifier", "=", _TYPE)),
    },
    assignments={"assignment": "left"},
    raisers=types("error"),
    unwrapped=types("modifiers visibility_modifier"),
    visibility=types("public private protected internal"),
    has_keyword_arguments=True,
    conditions=for_types("if_expression while_statement", "condition"),
    ordered={"enum_entry": ""},
    enum_arguments={"enum_entry": ":value_arguments/*"},
    sees_members="always",
    overriding=r"\boverride\b",
    constructors=types("constructor"),
    special_members="invoke|get|set|iterator|close",
    has_open_types=True,
    has_global_names=True,
)

KOTLIN = Language(
    name="kotlin",
    grammar="tree_sitter_kotlin:language",
    repair=_repair,
    trips_over_comments=True,
    declarations={
        **for_types(_CLASSES, Declares("class", members=every(_BODY, ":primary_constructor/*"))),
        "companion_object": Declares(None, None, _BODY),
        "function_declaration": Declares("function", owner=_receiver),
        "secondary_constructor": Declares("method", ":constructor"),
        "property_declaration": Declares(
            "constant", ":variable_declaration/:identifier", value="=", owner=_receiver
        ),
        "class_parameter": Declares("field", when(":val|:var", ":identifier"), value="="),
        "enum_entry": Declares("field", ":identifier", _BODY),
        "type_alias": Declares("type", "type"),
    },
    trailers=types("getter setter"),
    strings=types("string_literal multiline_string_literal character_literal"),
    raw_strings=types("multiline_string_literal"),
    distinct_strings=types("character_literal"),
    interpolations=types("interpolation"),
    numbers=types("number_literal float_literal"),
    readers={"identifier": constant_named("true false null")},
    comments=types("line_comment block_comment"),
    roles={
        **for_types(
            "function_declaration secondary_constructor anonymous_function",
            [Marks(Role.PARAMETER, "0", assigned_beside, ":function_value_parameters/:parameter")],
        ),
        "class_parameters": [Marks(Role.PARAMETER, lambda p: pick(p, ":identifier")[:1], "=", "*")],
        **for_types(_CLASSES, [Marks(Role.BASE, ":delegation_specifiers/*/0")]),
        "annotation": [Marks(Role.DECORATOR, "-1")],
        "call_expression": [Marks(Role.CALL, "0")],
        "throw_expression": [Marks(Role.RAISE, "*")],
        "value_argument": [Marks(Role.KEY, when(":=", "0"), "=")],
        "property_declaration": [Marks(Role.KEY, ":variable_declaration/:identifier", "=")],
        "assignment": [Marks(Role.KEY, "left", "right")],
    },
    paths=types("navigation_expression user_type"),
    heads=for_types(
        "call_expression constructor_invocation explicit_delegation nullable_type", "0"
    ),
    casts={"as_expression": "0"},
    scoping=_SCOPING,
    imports=_imports,
    shares_folder=True,
)
