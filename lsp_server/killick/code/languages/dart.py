from collections.abc import Iterator, Sequence

from tree_sitter import Node

from killick.code.languages import dart_syntax
from killick.code.languages.picks import chain, every, pick, pick_text, unless, when
from killick.code.languages.scoping import CALL, ITEM, ONLY_HERE, Binds, Import, Scoping, Step
from killick.code.languages.table import Declares, Language, Marks, Role, for_types, types

_CLASSES = "class_definition mixin_declaration enum_declaration extension_type_declaration"
_VARIABLES = "static_final_declaration initialized_identifier"
_BODY = ":class_body|:enum_body"
_TYPES = every(":type_identifier", ":type_arguments")
_PARAMETERS = every(":formal_parameter", ":optional_formal_parameters/:formal_parameter")
_BASES = every(
    "superclass/:type_identifier",
    "superclass/:mixins/:type_identifier",
    ":mixins/:type_identifier",
    ":interfaces/:type_identifier",
)


def _first_name(node: Node) -> Sequence[Node]:
    return pick(node, "name") or pick(node, ":identifier")[:1]


def _receiver(cascade: Node) -> Sequence[Node]:
    """`a` in `a..b()`, which is its value too."""
    links = (each for each in chain(cascade, "0") if pick(each, ":..|:?.."))
    return [base for link in links for base in pick(link, "0")][-1:]


def _imports(root: Node) -> Iterator[Import]:
    imports = pick(root, ":import_or_export/:library_import/*")
    passed_on = every(":import_or_export/:library_export", ":part_directive", ":part_of_directive")
    for each in (*imports, *pick(root, passed_on)):
        uri = pick_text(each, ":configurable_uri/:uri|:uri").strip("'\"")
        module = uri if ":" in uri else f"./{uri}"
        if prefix := pick_text(each, when(":as", ":identifier")):
            yield Import(prefix, module)
        elif uri:
            yield Import(ONLY_HERE if each in imports else "*", module, "*")


_SCOPING = Scoping(
    names=types("identifier identifier_dollar_escaped"),
    type_names=types("type_identifier"),
    selves=types("this"),
    supers=types("super"),
    steps={
        "member": Step("0", "-1"),
        "call": Step("0", then=CALL),
        "item": Step("0", then=ITEM),
        **for_types("asserted parenthesized_expression", Step("0")),
        **for_types(
            "new_expression const_object_expression", Step(":type_identifier", ":identifier", CALL)
        ),
    },
    labels={"label": "0"},
    choices={
        "conditional_expression": every("consequence", "alternative"),
        **for_types("if_null_expression await_expression unary_expression", "*"),
        "cascade": _receiver,
    },
    returns={"return_statement": "*", "function_body": when(":=>", "*")},
    result_types=_TYPES,
    functions=types("function function_expression"),
    blocks=types("block for_statement for_element"),
    classes=types("class_body"),
    binds={
        "formal_parameter_list": Binds(
            unless(":this|:super_formal_parameter", _first_name),
            "=",
            _TYPES,
            _PARAMETERS,
            is_parameter=True,
        ),
        **for_types(
            "initialized_variable_definition for_loop_parts", Binds("name", "value", _TYPES)
        ),
        **for_types(_VARIABLES, Binds(_first_name, "=", "../:type_identifier")),
        "catch_parameters": Binds(":identifier"),
    },
    named_locally=types("function"),
    assignments={
        "assignment_expression": "left",
        **for_types("field_initializer", _first_name),
        "formal_parameter": when(":this", _first_name),
        "postfix_expression": when(":postfix_operator", "0"),
        "unary_expression": when(":increment_operator", "-1"),
        "cascade": when("=", "0"),
    },
    private=r"(?<!\w)_\w*$",
    has_keyword_arguments=True,
    conditions={"if_statement": "0", "while_statement": "condition"},
    ordered={"enum_constant": ""},
    sees_members="always",
    overriding=r"@override\b",
    special_members=r"call|operator\W+",
    has_open_types=True,
    has_global_names=True,
)

DART = Language(
    name="dart",
    grammar="tree_sitter_dart:language",
    reshape=dart_syntax.reshape,
    was_read_by_keywords=True,
    declarations={
        **for_types(_CLASSES, Declares("class", _first_name, _BODY)),
        "extension_declaration": Declares(None, None, "body", owner="class"),
        "function": [
            Declares("function", inner="body/:block"),
            Declares("function", "operator!", prefix="operator"),
        ],
        **for_types(_VARIABLES, Declares("constant", _first_name, value="=")),
        "enum_constant": Declares("field"),
        "type_alias": Declares("type", lambda alias: pick(alias, ":type_identifier")[:1]),
    },
    containers=types("local_function_declaration"),
    wrappers=types("variables"),
    concatenations=types("string_literal"),
    interpolations=types("template_substitution"),
    numbers=types("decimal_integer_literal decimal_floating_point_literal hex_integer_literal"),
    constants=types("true false null_literal"),
    comments=types("comment documentation_comment"),
    punctuated=types("for_loop_parts"),
    roles={
        **for_types(
            "function function_expression",
            [
                Marks(
                    Role.PARAMETER,
                    _first_name,
                    "=",
                    lambda f: [
                        p for n in pick(f, ":formal_parameter_list") for p in pick(n, _PARAMETERS)
                    ],
                )
            ],
        ),
        **for_types(_CLASSES, [Marks(Role.BASE, _BASES)]),
        "annotation": [Marks(Role.DECORATOR)],
        "call": [Marks(Role.CALL, "0")],
        **for_types(
            "new_expression const_object_expression", [Marks(Role.CALL, ":type_identifier")]
        ),
        "throw_expression": [Marks(Role.RAISE, "0")],
        "named_argument": [Marks(Role.KEY, ":label/0", "-1")],
        "pair": [Marks(Role.KEY, "key", "value")],
        "assignment_expression": [Marks(Role.KEY, "left", "right")],
        **for_types(
            f"{_VARIABLES} initialized_variable_definition field_initializer",
            [Marks(Role.KEY, _first_name, "=")],
        ),
    },
    paths=types("member"),
    heads={"call": "0", **for_types("new_expression const_object_expression", ":type_identifier")},
    casts={"asserted": "0"},
    scoping=_SCOPING,
    imports=_imports,
    packaging="pub",
)
