"""C and C++. A `.h` file may be either, so it is read as C++."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tree_sitter import Node

from killick.code.languages import c_repairs
from killick.code.languages.picks import chain, pick, text_of, unless, when
from killick.code.languages.scoping import CALL, ITEM, Binds, Import, Scoping, Step
from killick.code.languages.spellings import lex
from killick.code.languages.table import (
    Declares,
    Language,
    Marks,
    Role,
    Sort,
    Spelling,
    StringBody,
    Token,
    for_types,
    types,
)
from killick.code.syntax import literals

_RECORDS = "class_specifier struct_specifier union_specifier"
_DECLARATIONS = "declaration field_declaration function_definition"
_UNNAMED_INNER = types("reference_declarator parenthesized_declarator variadic_declarator")


def _inner(declarator: Node) -> Sequence[Node]:
    if declarator.type in _UNNAMED_INNER:
        return pick(declarator, "-1")
    return pick(declarator, "0" if declarator.type == "attributed_declarator" else "declarator")


def _declared_name(declarator: Node) -> Sequence[Node]:
    """`name` in `*name[4]`, `(*name)(int)` and the like."""
    *outer, name = chain(declarator, _inner)
    if cast := next((each for each in outer if each.type == "operator_cast"), None):
        return pick(cast, ":operator")
    return () if name.type.endswith("declarator") else [name]


def _is_function(declarator: Node) -> bool:
    """Not a pointer to one, which is a variable."""
    layers = [each.type for each in chain(declarator, _inner)]
    wrapping = [kind for kind in layers if "declarator" in kind and "parenthesized" not in kind]
    return bool(wrapping) and wrapping[-1].endswith("function_declarator")


def _functions(declaration: Node) -> list[Node]:
    return [each for each in pick(declaration, "declarator") if _is_function(each)]


def _variables(declaration: Node) -> list[Node]:
    return [each for each in pick(declaration, "declarator") if not _is_function(each)]


def _initial_value(declarator: Node) -> Sequence[Node]:
    """`4` in `a = 4`, `a{4}` and `a(4)`."""
    beside = [v for v in pick(declarator, "../default_value") if v == declarator.next_named_sibling]
    values = pick(declarator, "value") or beside
    is_list = values and values[0].type in ("initializer_list", "argument_list")
    is_array = any(each.type == "array_declarator" for each in chain(declarator, _inner))
    items = pick(values[0], "*") if is_list and not is_array else ()
    return items if len(items) == 1 and not pick(declarator, ":=") else values


def _parameters(declaration: Node) -> list[Node]:
    layers = [layer for each in _functions(declaration) for layer in chain(each, _inner)]
    lists = [found for layer in layers for found in pick(layer, "parameters")]
    return list(pick(lists[-1], "*")) if lists else []


def _parameter_name(parameter: Node) -> list[Node]:
    return [name for each in pick(parameter, "declarator") for name in _declared_name(each)]


def _anonymous_members(declaration: Node) -> Sequence[Node]:
    """The members of `union { ... };` belong to the scope around them."""
    return pick(declaration, unless("type/name|declarator", "type/:field_declaration_list"))


def _bases(record: Node) -> list[Node]:
    return [
        each for each in pick(record, ":base_class_clause/*") if each.type != "access_specifier"
    ]


def _macro_tokens(body: Node) -> list[Token]:
    return list(lex(body.text or b"", body.start_byte))


def _macro_value(body: Node) -> str | None:
    """The value of a macro that is one literal, such as `(-1)` or `"a" "b"`."""
    tokens = _macro_tokens(body)
    while len(tokens) > 2 and (tokens[0].text, tokens[-1].text) == ("(", ")"):
        tokens = tokens[1:-1]
    texts = [literals.unquote(token.text) for token in tokens]
    if texts and None not in texts:
        return literals.quote("".join(filter(None, texts)))
    spelling = "".join(token.text for token in tokens)
    is_single = sum(token.sort is not Sort.OPERATOR for token in tokens) == 1
    return spelling if is_single and literals.is_literal(spelling) else None


def _macro_body(body: Node) -> Spelling | None:
    return None if _macro_value(body) else _macro_tokens(body)


def _raw_string(node: Node, data: bytes) -> StringBody | None:
    contents = pick(node, ":raw_string_content")
    return StringBody(*contents[0].byte_range, is_raw=True) if contents else None


def _includes(root: Node) -> Iterator[Import]:
    for path in pick(root, ":preproc_include/path"):
        yield Import("*", text_of(path)[1:-1], "*")


_NESTED_TYPE = Declares(None, None, when("type/body", "."))
_PARAMETER_MARKS = Marks(Role.PARAMETER, _parameter_name, "default_value", _parameters)
_SCOPING = Scoping(
    names=types("identifier namespace_identifier"),
    type_names=types("type_identifier"),
    selves=types("this"),
    steps={
        "field_expression": Step("argument", "field"),
        "qualified_identifier": Step("scope", "name"),
        "call_expression": Step("function", then=CALL),
        **for_types("new_expression compound_literal_expression", Step("type", then=CALL)),
        "subscript_expression": Step("argument", then=ITEM),
        "pointer_expression": Step("argument"),
        **for_types("template_type template_function", Step("name")),
        "parenthesized_expression": Step("0"),
    },
    returns={"return_statement": "*"},
    result_types="type",
    macros=types("preproc_arg"),
    functions=types("function_definition lambda_expression"),
    blocks=types("compound_statement for_statement for_range_loop catch_clause"),
    classes=types("field_declaration_list"),
    binds={
        "parameter_list": Binds(_parameter_name, "default_value", "type", "*", is_parameter=True),
        **for_types(
            "declaration field_declaration for_range_loop",
            Binds(_declared_name, _initial_value, "../type", _variables),
        ),
    },
    assignments={
        "assignment_expression": "left",
        "update_expression": "argument",
        "field_initializer": "0",
    },
    unwrapped=types("storage_class_specifier"),
    visibility=types("extern"),
    private=r"\bstatic\b|_$",
    conditions={
        **for_types("if_statement while_statement switch_statement", "condition"),
        "else_clause": ":else",
    },
    directives="#",
    ordered={"enumerator": r"^\w+$"},
    sees_members="always",
    special_members=r"~\w+|operator.*",
    has_open_types=True,
    has_global_names=True,
)

C = Language(
    name="c",
    grammar="tree_sitter_c:language",
    family="c",
    repair=c_repairs.repair,
    declarations={
        **for_types(
            _DECLARATIONS,
            [
                Declares("function", _declared_name, each=_functions),
                Declares(
                    "constant",
                    _declared_name,
                    unless("../type/name", "../:struct_specifier/body|../:union_specifier/body"),
                    _initial_value,
                    each=_variables,
                ),
                _NESTED_TYPE,
                Declares(None, None, _anonymous_members),
            ],
        ),
        "type_definition": [
            Declares("type", _declared_name, "../type/:field_declaration_list", each="declarator"),
            _NESTED_TYPE,
        ],
        **for_types(_RECORDS, Declares("class", when("body", "name"), "body")),
        "enum_specifier": [
            Declares("type", when("body", "name"), when(":class|:struct", "body")),
            Declares(None, None, unless(":class|:struct", "body")),
        ],
        "enumerator": Declares("constant", value="value"),
        "preproc_def": Declares("constant", value="value"),
        "preproc_function_def": Declares("function"),
        **for_types("alias_declaration concept_definition", Declares("type")),
        "namespace_definition": [
            Declares("module", members="body"),
            Declares(None, None, unless("name", "body")),
        ],
    },
    containers=types(
        "linkage_specification declaration_list preproc_if preproc_ifdef preproc_else preproc_elif"
    ),
    wrappers=types("template_declaration"),
    strings=types("string_literal raw_string_literal char_literal"),
    distinct_strings=types("char_literal"),
    string_bodies={"raw_string_literal": _raw_string},
    concatenations=types("concatenated_string"),
    numbers=types("number_literal"),
    readers={"preproc_arg": _macro_value},
    transparent=types("parenthesized_expression condition_clause subscript_argument_list"),
    punctuated=types("for_statement"),
    respellings={"preproc_arg": _macro_body},
    roles={
        **for_types(
            _DECLARATIONS,
            [_PARAMETER_MARKS, Marks(Role.KEY, _declared_name, _initial_value, _variables)],
        ),
        "lambda_expression": [_PARAMETER_MARKS],
        "preproc_function_def": [Marks(Role.PARAMETER, "parameters/*")],
        **for_types(_RECORDS, [Marks(Role.BASE, _bases)]),
        "attribute": [Marks(Role.DECORATOR)],
        "call_expression": [Marks(Role.CALL, "function")],
        "new_expression": [Marks(Role.CALL, "type")],
        "throw_statement": [Marks(Role.RAISE, "*")],
        "initializer_pair": [Marks(Role.KEY, "designator/0|designator", "value")],
        "enumerator": [Marks(Role.KEY, "name", "value")],
        "assignment_expression": [Marks(Role.KEY, "left", "right")],
    },
    paths=types("field_expression qualified_identifier nested_namespace_specifier"),
    heads={
        "call_expression": "function",
        **for_types("new_expression compound_literal_expression", "type"),
        **for_types("template_type template_function template_method", "name"),
        "operator_cast": ":operator",
    },
    casts={"cast_expression": "value"},
    scoping=_SCOPING,
    imports=_includes,
)
CPP = replace(
    C,
    name="cpp",
    grammar="tree_sitter_cpp:language",
)
