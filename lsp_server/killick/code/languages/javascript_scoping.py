"""What names refer to in JavaScript and TypeScript, and which syntax is only for the compiler."""

from collections.abc import Iterator, Sequence
from itertools import product

from tree_sitter import Node

from killick.code.languages.picks import Pick, chain, every, pick, pick_text, text_of, when
from killick.code.languages.scoping import CALL, ITEM, Binds, Import, Scoping, Step, guards
from killick.code.languages.table import for_types, types

_FUNCTIONS = (
    "function_declaration generator_function_declaration function_expression generator_function "
    "arrow_function method_definition"
)
_TYPE_DECLARATIONS = types("interface_declaration type_alias_declaration ambient_declaration")
_CASTS = "as_expression satisfies_expression non_null_expression"
_loaded = when("function", "arguments/:string", reads="require import")


def required(declarator: Node) -> Iterator[Import]:
    """`const a = require("a")`, `const { b } = await import("b")` and the like."""
    for call in pick(declarator, "value/:call_expression|:call_expression"):
        for source in pick(call, _loaded):
            module, member = text_of(source)[1:-1], pick_text(declarator, "value/property")
            for name in pick(declarator, ":identifier"):
                yield Import(text_of(name), module, member)
            for item in pick(declarator, ":object_pattern/*"):
                yield Import(pick_text(item, "value|."), module, pick_text(item, "key|."))


def _module_loaded(call: Node) -> Iterator[Import]:
    return (Import("default", text_of(source)[1:-1]) for source in pick(call, _loaded))


def _destructured(declarator: Node) -> Iterator[tuple[Node, str]]:
    keys = (pick_text(item, "key|left|.") for item in pick(declarator, ":object_pattern/*"))
    return product(pick(declarator, "value"), filter(str.isidentifier, keys))


def _erased(parts: Pick) -> Pick:
    """These parts, unless types are all that is declared there, or a decorator can read them."""

    def erased(node: Node) -> Sequence[Node]:
        for outer in chain(node, ".."):
            if outer.type == "statement_block" and not pick(outer, "../:global"):
                break
            if outer != node and (outer.type in _TYPE_DECLARATIONS or _is_decorated(outer)):
                return ()
            is_member = outer.type in ("method_definition", "public_field_definition")
            if is_member and pick_text(outer, "name") != "constructor":
                break
        return pick(node, parts)

    return erased


def _is_decorated(node: Node) -> bool:
    before = node.prev_named_sibling if node.type == "method_definition" else None
    is_marked = node.type != "class_body" and bool(pick(node, ":decorator"))
    return is_marked or (before is not None and before.type == "decorator")


def _local_type(declaration: Node) -> Sequence[Node]:
    return [declaration] if pick(declaration, "../../parameters") else []


def _after_the_value(cast: Node) -> Sequence[Node]:
    return cast.children[1:]


def _spreads(literal: Node) -> Sequence[Node]:
    """`{ retries: 3, ...overrides }`"""
    return pick(literal, ":spread_element")


SCOPING = Scoping(
    names=types("identifier"),
    type_names=types("type_identifier"),
    shorthands=types("shorthand_property_identifier shorthand_property_identifier_pattern"),
    selves=types("this"),
    supers=types("super"),
    steps={
        **for_types("member_expression nested_identifier", Step("object", "property")),
        "nested_type_identifier": Step("module", "name"),
        "call_expression": Step("function", then=CALL),
        "new_expression": Step("constructor", then=CALL),
        "subscript_expression": Step("object", then=ITEM),
        **for_types(f"{_CASTS} parenthesized_expression await_expression", Step("0")),
        "type_assertion": Step("-1"),
    },
    choices={
        **for_types("binary_expression array object", "*"),
        "ternary_expression": every("consequence", "alternative"),
        "pair": "value",
        "assignment_expression": "right",
    },
    implied_members={"variable_declarator": _destructured},
    own_class=types("constructor"),
    tested_types={"binary_expression": when(":instanceof", "right")},
    requested_types={"call_expression": "arguments/0"},
    loaded={"call_expression": _module_loaded},
    returns={"return_statement": "*", "arrow_function": "body"},
    result_types="return_type",
    functions=types(_FUNCTIONS),
    blocks=types("statement_block for_statement for_in_statement catch_clause switch_body"),
    classes=types("class_body"),
    binds={
        "formal_parameters": Binds("pattern|.", "value|right", "type", "*", is_parameter=True),
        "arrow_function": Binds("parameter", is_parameter=True),
        "variable_declarator": Binds("name", "value", "type"),
        **for_types(
            "field_definition public_field_definition property_signature",
            Binds("name|property", "value", "type"),
        ),
        **for_types("required_parameter optional_parameter", Binds("pattern", "value", "type")),
        "for_in_statement": Binds(when("kind!", "left"), "right"),
        "catch_clause": Binds("parameter"),
    },
    patterns={
        **for_types("object_pattern array_pattern rest_pattern", "*"),
        **for_types("assignment_pattern object_assignment_pattern", "left"),
        "pair_pattern": "value",
    },
    named_locally=types("function_declaration generator_function_declaration class_declaration"),
    hoists=True,
    local_imports={"variable_declarator": required},
    assignments={
        **for_types("assignment_expression augmented_assignment_expression", "left"),
        "update_expression": "argument",
        "unary_expression": when(":delete", "argument"),
    },
    setters=types(
        "Object.assign Object.defineProperty Object.defineProperties Object.setPrototypeOf"
    ),
    annotations={
        **for_types(
            "type_annotation asserts_annotation type_predicate_annotation type_arguments "
            "type_parameters implements_clause function_signature method_signature "
            "override_modifier",
            _erased("."),
        ),
        **for_types("optional_parameter public_field_definition", _erased(every(":?", ":!"))),
        **for_types(_CASTS, _after_the_value),
        **for_types("interface_declaration type_alias_declaration", _local_type),
    },
    unwrapped=types(
        f"{_CASTS} type_assertion formal_parameters required_parameter optional_parameter "
        "assignment_pattern export_statement class_heritage"
    ),
    visibility=types("export public private protected readonly"),
    private=r"^(?!export\b)(?:(?:async )?function|const|let|var)\b|\bprivate\b|(?<!\w)[_#]\w*$",
    only_a_type=r"\b(?:interface|type)\s",
    conditions={
        **for_types("if_statement while_statement ternary_expression", "condition"),
        "statement_block": guards(
            "if_statement", ":return_statement|consequence/:return_statement"
        ),
        "else_clause": ":else",
        "for_in_statement": every("left", "right"),
        **for_types("switch_statement switch_case", "value"),
        "catch_clause": ":catch",
        "call_expression": "function",
        "object": _spreads,
    },
    ordered={"property_identifier": ""},
    passes_declarations=True,
    constructors=types("constructor"),
    special_members=r"\[.*|toJSON|toString|valueOf|then|render|component[A-Z]\w+|\w+Callback",
)
