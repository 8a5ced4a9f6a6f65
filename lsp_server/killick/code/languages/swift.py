from collections.abc import Sequence

from tree_sitter import Node

from killick.code.languages.picks import assigned_beside, chain, pick, unless, when
from killick.code.languages.repairs import join_lines
from killick.code.languages.scoping import CALL, Binds, Scoping, Step
from killick.code.languages.spellings import text_block
from killick.code.languages.table import Declares, Language, Marks, Role, for_types, types

_FUNCTIONS = "function_declaration protocol_function_declaration init_declaration macro_declaration"
_PROPERTIES = "property_declaration protocol_property_declaration"
_OPERATIONS = types(
    "additive_expression multiplicative_expression comparison_expression equality_expression "
    "conjunction_expression disjunction_expression nil_coalescing_expression prefix_expression "
    "try_expression await_expression"
)


def _repair(data: bytes) -> bytes:
    """The grammar ends a `where` clause at a line break after a comma."""
    return join_lines(data, rb'\bwhere(\s+(?:[^{}\n",]*,\s*)+)')


def _callee(call: Node) -> Sequence[Node]:
    """The grammar reads `a + f(1)` as a call of `a + f`, and `a[0]` as a call of `a`."""
    if pick(call, ":call_suffix/:value_arguments/:["):
        return ()
    *_, callee = chain(call.children[0], lambda n: pick(n, "-1") if n.type in _OPERATIONS else ())
    return [callee]


def _label(parameter: Node) -> list[Node]:
    """The name that callers use, if it is not the parameter's own."""
    return [each for each in pick(parameter, "external_name") if each.text != b"_"]


def _lone_item(parentheses: Node) -> Sequence[Node]:
    items = pick(parentheses, "*")
    return items if len(items) == 1 else ()


_SCOPING = Scoping(
    names=types("simple_identifier"),
    type_names=types("type_identifier"),
    selves=types("self Self"),
    supers=types("super"),
    steps={
        "navigation_expression": Step("target", "suffix"),
        **for_types("call_expression constructor_expression", Step("0", then=CALL)),
        "directly_assignable_expression": Step("0"),
    },
    labels={"value_argument_label": "*", "parameter": "external_name"},
    returns={"control_transfer_statement": "result"},
    result_types=":user_type|:optional_type",
    functions=types(f"{_FUNCTIONS} subscript_declaration lambda_literal computed_property"),
    blocks=types("statements for_statement if_statement catch_block"),
    classes=types("class_body enum_class_body"),
    binds={
        "parameter": Binds("name!", assigned_beside, "-1", is_parameter=True),
        "lambda_parameter": Binds("name!", is_parameter=True),
        "property_declaration": Binds("name/bound_identifier", "value", ":type_annotation"),
        "for_statement": Binds("item/bound_identifier", "collection"),
    },
    assignments={"assignment": "target"},
    unwrapped=types("modifiers visibility_modifier"),
    visibility=types("public private fileprivate internal open"),
    has_keyword_arguments=True,
    conditions=for_types("if_statement while_statement", "condition"),
    directives="#",
    ordered={"enum_entry": r"^[^=]*$"},
    sees_members="always",
    constructors=types("init"),
    special_members="deinit|subscript",
    has_open_types=True,
    has_global_names=True,
)

SWIFT = Language(
    name="swift",
    grammar="tree_sitter_swift:language",
    repair=_repair,
    trips_over_comments=True,
    declarations={
        "class_declaration": [
            Declares("class", unless(":extension", "name!"), "body"),
            Declares(None, when(":extension", "name!"), "body"),
        ],
        "protocol_declaration": Declares("type", "name!", "body"),
        **for_types("typealias_declaration associatedtype_declaration", Declares("type", "name!")),
        **for_types(_FUNCTIONS, Declares("function", "name!|:simple_identifier")),
        "deinit_declaration": Declares("method", ":deinit"),
        "subscript_declaration": Declares("method", ":subscript"),
        **for_types(
            _PROPERTIES,
            Declares("constant", "bound_identifier", value=assigned_beside, each=":pattern"),
        ),
        "enum_entry": Declares("field", ".", value=assigned_beside, each="name"),
    },
    strings=types("line_string_literal multi_line_string_literal raw_string_literal"),
    string_bodies=for_types("multi_line_string_literal raw_string_literal", text_block),
    interpolations=types("interpolated_expression raw_str_interpolation"),
    numbers=types("integer_literal real_literal hex_literal oct_literal bin_literal"),
    constants=types("boolean_literal nil_literal"),
    comments=types("comment multiline_comment"),
    transparent=frozenset(),
    verbatim=types("regex_literal"),
    roles={
        **for_types(
            f"{_FUNCTIONS} subscript_declaration",
            [
                Marks(Role.PARAMETER, name, assigned_beside, ":parameter")
                for name in ("name!", _label)
            ],
        ),
        **for_types(
            "class_declaration protocol_declaration",
            [Marks(Role.BASE, ":inheritance_specifier/inherits_from")],
        ),
        "attribute": [Marks(Role.DECORATOR, "0")],
        "call_expression": [Marks(Role.CALL, _callee)],
        "constructor_expression": [Marks(Role.CALL, "0")],
        "control_transfer_statement": [Marks(Role.RAISE, when(":throw_keyword", "-1"))],
        "value_argument": [Marks(Role.KEY, "name/0", "value")],
        "dictionary_literal": [Marks(Role.KEY, "key", "value")],
        "property_declaration": [Marks(Role.KEY, "bound_identifier", assigned_beside, ":pattern")],
        "enum_entry": [Marks(Role.KEY, ".", assigned_beside, "name")],
        "assignment": [Marks(Role.KEY, "target/0", "result")],
    },
    names=types("simple_identifier"),
    paths=types("navigation_expression user_type"),
    heads=for_types("call_expression navigation_suffix", "0"),
    casts={"tuple_expression": _lone_item, "as_expression": "0"},
    scoping=_SCOPING,
    shares_folder=True,
)
