import re
from collections.abc import Iterator, Sequence
from itertools import product

from tree_sitter import Node

from killick.code.languages.picks import chain, every, pick, pick_text, text_of, unless, when
from killick.code.languages.scoping import CALL, ITEM, Binds, Import, Scoping, Step, guards
from killick.code.languages.spellings import group, nothing
from killick.code.languages.table import Declares, Language, Marks, Role, Spelling, for_types, types

_FUNCTIONS = "function_declaration method_declaration method_elem func_literal function_type"
_PACKAGE_NAME = re.compile(r"[/.]v\d+$|(?<=/)go-(?=[^/]*$)")
"""The parts of an import path that are usually left out of its package's name."""
_CODING = re.compile(r"\.(?:(?:M|Unm)arshal\w*|(?:De|En)code|\w*Bind\w*|JSON)$")


def _embedded_fields(spec: Node) -> list[Node]:
    fields = pick(spec, ":struct_type/*/:field_declaration")
    return [kind for field in fields for kind in pick(field, unless("name", "type"))]


def _imports(root: Node) -> Iterator[Import]:
    for declaration in pick(root, ":import_declaration"):
        for spec in pick(declaration, ":import_spec|*/:import_spec"):
            module = pick_text(spec, "path")[1:-1]
            local = pick_text(spec, "name") or _PACKAGE_NAME.sub("", module).rpartition("/")[2]
            yield Import("*", module, "*") if local == "." else Import(local, module)


def _squeezed(node: Node) -> str:
    return "".join(text_of(node).split())


def _element(element: Node) -> Spelling | None:
    """`[]T{T{}}` and `[]*T{&T{}}` say no more than `[]T{{}}` does."""
    for literal in pick(element, ":composite_literal|:unary_expression/:composite_literal"):
        written = ("*" if pick(element, "*/:&") else "") + _squeezed(pick(literal, "type|.")[0])
        if [written] == [_squeezed(each) for each in _element_type(element)]:
            return pick(literal, "body")
    return None


def _element_type(element: Node) -> Sequence[Node]:
    """The type that the literals around an element give it, if they spell one out."""
    steps = []
    for node in chain(element, ".."):
        if node.type == "literal_element":
            steps.append("key" if node in pick(node, "../key") else "element|value")
        elif node.type not in ("keyed_element", "literal_value"):
            break
    found = pick(node, "type")
    for step in reversed(steps):
        found = [inner for outer in found for inner in pick(outer, step)]
    return found


def _slice(node: Node) -> Spelling | None:
    """`s[a:len(s)]` is `s[a:]`."""
    ends = [] if pick(node, "capacity") else pick(node, "end")
    if not ends or _squeezed(ends[0]) != f"len({_squeezed(node.children[0])})":
        return None
    return group(node.type, [child for child in node.children if child != ends[0]])


def _range(clause: Node) -> Spelling:
    """`for i, _ = range` is `for i = range`, and `for _ = range` is `for range`."""
    names = list(pick(clause, "left/*"))
    while names and text_of(names[-1]) == "_":
        names.pop()
    signs = pick(clause, ":=|::=") if names else ()
    return group(clause.type, [*names, *signs, *pick(clause, every(":range", "right"))])


def _result(parameters: Node) -> Spelling | None:
    """`func() (int)` is `func() int`."""
    items = pick(parameters, "*")
    is_lone = len(items) == 1 and not pick(items[0], "name")
    return (
        pick(items[0], "type") if is_lone and parameters in pick(parameters, "../result") else None
    )


def _field_key(element: Node) -> Sequence[Node]:
    """In a map or a slice, a key is a value and not a field's name."""
    is_container = any(each.type in _CONTAINERS for each in pick(element, "../../type"))
    return () if is_container else pick(element, "key/:identifier")


def _called(call: Node) -> Sequence[Node]:
    """`new(Store)` is `Store{}`."""
    return pick(call, "arguments/0" if pick_text(call, "function") == "new" else "function")


def _coded(call: Node) -> Iterator[tuple[Node, str]]:
    """Encoding or decoding a value depends on all its fields and tags, as making one does."""
    is_coding = _CODING.search(pick_text(call, "function"))
    return product(pick(call, "arguments/*") if is_coding else (), [CALL])


_CONTAINERS = types("map_type slice_type array_type implicit_length_array_type")
_SCOPING = Scoping(
    names=types("identifier package_identifier"),
    type_names=types("type_identifier"),
    steps={
        "selector_expression": Step("operand", "field"),
        "qualified_type": Step("package", "name"),
        "call_expression": Step(_called, then=CALL),
        "composite_literal": Step("type", then=CALL),
        **for_types("index_expression slice_expression", Step("operand", then=ITEM)),
        "type_assertion_expression": Step("operand", then=ITEM),
        "generic_type": Step("type"),
        "unary_expression": Step("operand"),
        "parenthesized_expression": Step("0"),
    },
    labels={"keyed_element": _field_key},
    choices={"expression_list": "*"},
    implied_members={"call_expression": _coded},
    returns={"return_statement": "*"},
    result_types="result",
    functions=types(_FUNCTIONS),
    blocks=types(
        "block if_statement for_statement expression_switch_statement type_switch_statement "
        "expression_case type_case default_case communication_case"
    ),
    classes=types("struct_type interface_type"),
    binds={
        "parameter_list": Binds("name", type="type", each="*", is_parameter=True),
        **for_types("var_spec const_spec field_declaration", Binds("name", "value", "type")),
        **for_types(
            "short_var_declaration range_clause receive_statement",
            Binds(when("::=", "left"), "right"),
        ),
        "type_switch_statement": Binds("alias", "value", ":type_case/type"),
    },
    patterns={"expression_list": "*"},
    assignments={"assignment_statement": "left", **for_types("inc_statement dec_statement", "0")},
    initializers={"keyed_element": "../../type"},
    setters=types("delete copy clear"),
    lending="&",
    startup="init",
    private=r"(?<!\w)[a-z_]\w*$",
    conditions={
        "if_statement": every("initializer", "condition"),
        "statement_list": guards("if_statement", "consequence/*/:return_statement"),
        "for_statement": ":range_clause|:for_clause",
        **for_types("expression_switch_statement expression_case", "value"),
    },
    directives="//go:build",
    ordered={"const_spec": r"^[^=]*$|\biota\b"},
    special_members="Error|String|Unwrap|Is|Len|Less|Swap|ServeHTTP|(?:M|Unm)arshal\\w+",
    has_implicit_interfaces=True,
    has_overrides=False,
)

GO = Language(
    name="go",
    grammar="tree_sitter_go:language",
    declarations={
        "function_declaration": Declares("function"),
        "method_declaration": Declares("method", owner="receiver/*/type"),
        "method_elem": Declares("method"),
        "type_spec": Declares("type", members=":struct_type/*|:interface_type"),
        "type_alias": Declares("type"),
        **for_types("const_spec var_spec", Declares("constant", value="value/*")),
        "field_declaration": Declares("field", members=":struct_type/*"),
    },
    containers=types("type_declaration const_declaration var_declaration var_spec_list"),
    strings=types("interpreted_string_literal raw_string_literal rune_literal"),
    raw_strings=types("raw_string_literal"),
    distinct_strings=types("rune_literal"),
    numbers=types("int_literal float_literal imaginary_literal"),
    constants=types("true false nil"),
    transparent=types("parenthesized_expression parenthesized_type literal_element statement_list"),
    punctuated=types("for_clause"),
    respellings={
        "literal_element": _element,
        "slice_expression": _slice,
        "range_clause": _range,
        "parameter_list": _result,
        "empty_statement": nothing,
    },
    roles={
        **for_types(_FUNCTIONS, [Marks(Role.PARAMETER, "parameters/*/name")]),
        "type_spec": [Marks(Role.BASE, every(_embedded_fields, ":interface_type/:type_elem/*"))],
        "type_alias": [Marks(Role.BASE, "type")],
        "call_expression": [Marks(Role.CALL, "function")],
        "type_conversion_expression": [Marks(Role.CALL, "type")],
        "keyed_element": [Marks(Role.KEY, "key", "value")],
        **for_types("const_spec var_spec", [Marks(Role.KEY, "name", "value/*")]),
        **for_types(
            "short_var_declaration assignment_statement", [Marks(Role.KEY, "left/*", "right/*")]
        ),
    },
    paths=types("selector_expression qualified_type"),
    heads={"generic_type": "type", "index_expression": "operand", "pointer_type": "*"},
    scoping=_SCOPING,
    imports=_imports,
    packaging="go",
    shares_folder=True,
)
