from collections.abc import Iterator
from itertools import product

from tree_sitter import Node

from killick.code.languages.picks import chain, every, pick, pick_text, text_of, when
from killick.code.languages.scoping import CALL, ITEM, Binds, Import, Scoping, Step
from killick.code.languages.spellings import text_block
from killick.code.languages.table import Declares, Language, Marks, Role, for_types, types

_CLASSES = "class_declaration struct_declaration record_declaration"
_TYPES = "interface_declaration enum_declaration"
_METHODS = "method_declaration constructor_declaration local_function_statement"
_CALLABLES = (
    f"{_METHODS} operator_declaration conversion_operator_declaration indexer_declaration "
    "delegate_declaration lambda_expression"
)
_PARAMETERS = every("parameters/:parameter", "parameters/name")


def _imports(root: Node) -> Iterator[Import]:
    """A namespace is looked for in the folder of its name, which is only a convention."""
    for directive in pick(root, every(":using_directive", "*/body/:using_directive")):
        parts = pick_text(directive, "-1").split(".")
        if pick(directive, ":static"):
            yield Import("*", "/".join(parts), f"{parts[-1]}.*")
        elif alias := pick_text(directive, "name"):
            yield Import(alias, "/".join(parts), parts[-1])
        else:
            yield Import("*", "/".join(parts), "*")


def _member_if_any(access: Node) -> Iterator[tuple[Node, str]]:
    """`store?.Get()`"""
    *_, first = chain(access, lambda node: pick(node, "-1" if node == access else "0"))
    return product(pick(access, "condition"), [text_of(first)])


_SCOPING = Scoping(
    names=types("identifier implicit_parameter"),
    selves=types("this"),
    supers=types("base"),
    steps={
        "member_access_expression": Step("expression!", "name"),
        "qualified_name": Step("qualifier", "name"),
        "invocation_expression": Step("function", then=CALL),
        "object_creation_expression": Step("type", then=CALL),
        "constructor_initializer": Step(":base|:this", then=CALL),
        "element_access_expression": Step("expression", then=ITEM),
        **for_types("parenthesized_expression await_expression generic_name", Step("0")),
    },
    implied_members={"conditional_access_expression": _member_if_any},
    labels=for_types("argument attribute_argument", "name"),
    choices={"conditional_expression": every("consequence", "alternative")},
    returns=for_types("return_statement arrow_expression_clause", "*"),
    result_types="returns|type",
    functions=types(f"{_CALLABLES} accessor_declaration"),
    blocks=types("block for_statement foreach_statement catch_clause using_statement"),
    binds={
        "parameter_list": Binds("name", "=", "type", ":parameter", is_parameter=True),
        "lambda_expression": Binds(":implicit_parameter", is_parameter=True),
        "variable_declarator": Binds("name", "=", "../type"),
        "foreach_statement": Binds("left", "right", "type"),
        **for_types(
            "catch_declaration declaration_expression declaration_pattern property_declaration",
            Binds("name", "value", "type"),
        ),
    },
    assignments={"assignment_expression": "left", "postfix_unary_expression": "0"},
    unwrapped=types("modifier"),
    visibility=types("public private protected internal"),
    has_keyword_arguments=True,
    conditions={
        **for_types("if_statement while_statement", "condition"),
        "foreach_statement": "right",
    },
    directives="#",
    ordered={"enum_member_declaration": r"^[^=]*$"},
    sees_members="always",
    special_members="Dispose(?:Async)?|this|operator.*",
    has_open_types=True,
    has_global_names=True,
)

CSHARP = Language(
    name="csharp",
    grammar="tree_sitter_c_sharp:language",
    declarations={
        "namespace_declaration": Declares("module", members="body"),
        **for_types(
            _CLASSES, Declares("class", members=every("body", when(":record", ":parameter_list")))
        ),
        **for_types(_TYPES, Declares("type", members="body")),
        "delegate_declaration": Declares("type"),
        **for_types(_METHODS, Declares("function")),
        "destructor_declaration": Declares("method", prefix="~"),
        "operator_declaration": Declares("method", "operator!", prefix="operator"),
        "conversion_operator_declaration": Declares("method", ":operator"),
        "indexer_declaration": Declares("method", ":this"),
        **for_types(
            "property_declaration event_declaration enum_member_declaration",
            Declares("field", value="value"),
        ),
        **for_types("variable_declarator parameter", Declares("field", value="=")),
    },
    containers=types("file_scoped_namespace_declaration global_statement"),
    wrappers=types("field_declaration event_field_declaration variable_declaration"),
    strings=types(
        "string_literal verbatim_string_literal raw_string_literal interpolated_string_expression "
        "character_literal"
    ),
    raw_strings=types("raw_string_literal"),
    distinct_strings=types("character_literal"),
    string_bodies=for_types("raw_string_literal interpolated_string_expression", text_block),
    interpolations=types("interpolation"),
    numbers=types("integer_literal real_literal"),
    constants=types("boolean_literal null_literal"),
    comments=types("comment documentation_comment preproc_region preproc_endregion"),
    punctuation=types("( ) , ; #"),
    punctuated=types("for_statement"),
    verbatim=types("interpolation_format_clause"),
    roles={
        **for_types(_CALLABLES, [Marks(Role.PARAMETER, "name|.", "=", _PARAMETERS)]),
        **for_types(f"{_CLASSES} {_TYPES}", [Marks(Role.BASE, ":base_list/*")]),
        "parameter_list": [Marks(Role.PARAMETER, "name", "=", ":parameter")],
        "attribute": [Marks(Role.DECORATOR)],
        "invocation_expression": [Marks(Role.CALL, "function")],
        "object_creation_expression": [Marks(Role.CALL, "type")],
        **for_types("throw_statement throw_expression", [Marks(Role.RAISE, "*")]),
        **for_types("argument attribute_argument", [Marks(Role.KEY, "name", "-1")]),
        "variable_declarator": [Marks(Role.KEY, "name", "=")],
        **for_types(
            "property_declaration enum_member_declaration", [Marks(Role.KEY, "name", "value")]
        ),
        "assignment_expression": [Marks(Role.KEY, "left", "right")],
    },
    paths=types("member_access_expression qualified_name"),
    heads={
        **for_types("object_creation_expression primary_constructor_base_type", "type"),
        **for_types("generic_name member_binding_expression", "0"),
    },
    casts={"cast_expression": "value", "arrow_expression_clause": "0"},
    scoping=_SCOPING,
    imports=_imports,
    shares_folder=True,
)
