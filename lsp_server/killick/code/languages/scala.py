from collections.abc import Iterator, Sequence

from tree_sitter import Node

from killick.code.languages.picks import every, pick, pick_text, text_of, when
from killick.code.languages.scoping import CALL, Binds, Import, Scoping, Step
from killick.code.languages.table import (
    Declares,
    Language,
    Marks,
    Role,
    StringBody,
    for_types,
    types,
)

_CLASSES = "class_definition object_definition enum_definition"
_FUNCTIONS = "function_definition function_declaration"
_VALUES = "val_definition var_definition"
_MEMBERS = every("body", ":class_parameters")
_CHANGING_OPERATORS = "+= -= *= /= ++= --= :+= +:= ::= := append add put"


def _variables(pattern: Node) -> Iterator[Node]:
    """In a pattern, a name with a capital or in backticks is a constant."""
    for node in (pending := [pattern]):
        if node.type == "identifier" and text_of(node)[:1].islower():
            yield node
        elif node.type not in ("stable_identifier", "interpolated_string_expression"):
            pending += (n for n in pick(node, "*") if n not in pick(node, "type|operator"))


def _defined(definition: Node) -> Sequence[Node]:
    patterns = pick(definition, "pattern")
    plain = [each for each in patterns if each.type == "identifier"]
    return plain or [name for each in patterns for name in _variables(each)]


def _label(assignment: Node) -> Sequence[Node]:
    """The grammar takes `f(level = 2)` for an assignment."""
    is_argument = assignment.parent and assignment.parent.type == "arguments"
    return pick(assignment, "left") if is_argument else []


def _method(infix: Node) -> Sequence[Node]:
    """`max` in `a max b`."""
    return [each for each in pick(infix, "operator") if each.type == "identifier"]


def _string(node: Node, data: bytes) -> StringBody | None:
    is_long = data.startswith(b'"""', node.start_byte) and node.end_byte - node.start_byte >= 6
    return StringBody(node.start_byte + 3, node.end_byte - 3, is_raw=True) if is_long else None


def _imports(root: Node) -> Iterator[Import]:
    for statement in pick(root, every(":import_declaration", ":package_clause/body/*")):
        if statement.type != "import_declaration":
            continue
        path: list[str] = []
        for part in statement.children[1:]:
            if part.type == "identifier":
                path.append(text_of(part))
            elif part.type in (
                "namespace_selectors",
                "namespace_wildcard",
                "as_renamed_identifier",
            ):
                for each in pick(part, "*") if part.type == "namespace_selectors" else [part]:
                    name = "*" if "wildcard" in each.type else pick_text(each, "name|.")
                    yield _import([*path, name], pick_text(each, "alias"))
                path = []
            elif part.type == "," and path:
                yield _import(path)
                path = []
        yield from [_import(path)] if path else ()


def _import(parts: list[str], alias: str = "") -> Import:
    """A package is a folder. It ends before the first part with a capital."""
    top = next((i for i, part in enumerate(parts) if part[:1].isupper()), len(parts) - 1)
    return Import(alias or parts[-1], "/".join(parts[:top]), ".".join(parts[top:]))


_SCOPING = Scoping(
    names=types("identifier"),
    type_names=types("type_identifier"),
    selves=types("this"),
    supers=types("super"),
    steps={
        "field_expression": Step("value", "field"),
        **for_types("stable_identifier stable_type_identifier", Step("0", "-1")),
        "call_expression": Step("function", then=CALL),
        "instance_expression": Step(when(":arguments", "0"), then=CALL),
        "infix_expression": Step(when(_method, "left"), _method, CALL),
        **for_types("generic_function generic_type", Step("0")),
    },
    labels={"assignment_expression": _label},
    choices={
        "if_expression": every("consequence", "alternative"),
        **for_types("block indented_block parenthesized_expression", "-1"),
    },
    returns={"return_expression": "*", "function_definition": "body"},
    result_types="return_type",
    functions=types(f"{_FUNCTIONS} lambda_expression"),
    blocks=types("block indented_block for_expression case_clause"),
    classes=types("template_body"),
    binds={
        **for_types(
            "parameters bindings", Binds("name", "default_value", "type", "*", is_parameter=True)
        ),
        "lambda_expression": Binds("parameters", is_parameter=True),
        **for_types(_VALUES, Binds(_defined, "value", "type")),
        "class_parameter": Binds("name", "default_value", "type"),
        "case_clause": Binds(lambda c: [n for p in pick(c, "pattern") for n in _variables(p)]),
        "enumerator": Binds(
            lambda e: [n for p in pick(e, when(":<-|:=", "0")) for n in _variables(p)], "1"
        ),
    },
    named_locally=types("function_definition"),
    assignments={
        "assignment_expression": lambda node: [] if _label(node) else pick(node, "left"),
        "infix_expression": when("operator", "left", reads=_CHANGING_OPERATORS),
    },
    raisers=types("sys.error"),
    unwrapped=types("modifiers access_modifier"),
    visibility=types("private protected"),
    has_keyword_arguments=True,
    conditions=for_types("if_expression while_expression", "condition"),
    ordered={"simple_enum_case": ""},
    sees_members="always",
    overriding=r"\boverride\b",
    constructors=types("this"),
    special_members=r"apply|unapply|update|\W+",
    has_global_names=True,
)

SCALA = Language(
    name="scala",
    grammar="tree_sitter_scala:language",
    was_read_by_keywords=True,
    declarations={
        **for_types(_CLASSES, Declares("class", members=_MEMBERS)),
        "trait_definition": Declares("type", members=_MEMBERS),
        **for_types("package_object package_clause", Declares(None, None, "body")),
        **for_types(_FUNCTIONS, Declares("function", inner="body")),
        **for_types(_VALUES, Declares("constant", _defined, value="value")),
        **for_types("val_declaration var_declaration", Declares("constant")),
        "given_definition": Declares("constant", "name|return_type", ":with_template_body"),
        "class_parameter": Declares("field", value="default_value"),
        **for_types("simple_enum_case full_enum_case", Declares("field")),
        "type_definition": Declares("type"),
    },
    wrappers=types("enum_case_definitions extension_definition"),
    strings=types("string interpolated_string character_literal"),
    distinct_strings=types("character_literal"),
    string_bodies=for_types("string interpolated_string", _string),
    interpolations=types("interpolation"),
    numbers=types("integer_literal floating_point_literal"),
    constants=types("boolean_literal null_literal"),
    comments=types("comment block_comment"),
    punctuation=types("( ) { } , ;"),
    synonyms={"indented_block": "block", "indented_cases": "case_block"},
    roles={
        **for_types(_FUNCTIONS, [Marks(Role.PARAMETER, "name", "default_value", ":parameters/*")]),
        "class_parameters": [Marks(Role.PARAMETER, "name", "default_value", "*")],
        **for_types(f"{_CLASSES} trait_definition", [Marks(Role.BASE, "extend/type")]),
        "annotation": [Marks(Role.DECORATOR)],
        "call_expression": [Marks(Role.CALL, "function")],
        "instance_expression": [Marks(Role.CALL, "0")],
        "throw_expression": [Marks(Role.RAISE, "*")],
        "assignment_expression": [Marks(Role.KEY, "left", "right")],
        **for_types(_VALUES, [Marks(Role.KEY, "pattern", "value")]),
    },
    paths=types("field_expression stable_identifier stable_type_identifier"),
    heads=for_types("call_expression instance_expression generic_function generic_type", "0"),
    scoping=_SCOPING,
    imports=_imports,
    shares_folder=True,
    package_clause=rb"(?m)^package +(?:object +)?([\w.]+)",
)
