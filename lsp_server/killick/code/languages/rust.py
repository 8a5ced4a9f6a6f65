from collections.abc import Iterator
from itertools import islice, takewhile

from tree_sitter import Node

from killick.code.languages import rust_macros
from killick.code.languages.picks import chain, every, pick, pick_text, text_of, unless, when
from killick.code.languages.scoping import CALL, ITEM, Binds, Import, Scoping, Step
from killick.code.languages.spellings import constant_named, group
from killick.code.languages.table import Declares, Language, Marks, Role, Spelling, for_types, types


def _imports(root: Node) -> Iterator[Import]:
    yield from (Import("crate", ""), Import("super", "./"))
    for item in root.named_children:
        if item.type == "use_declaration":
            yield from _uses(item)
        elif item.type == "mod_item" and (name := pick_text(item, unless("body", "name"))):
            yield Import(name, f"./{name}")


def _uses(item: Node) -> Iterator[Import]:
    pending = [(list[str](), tree) for tree in pick(item, "argument")]
    for prefix, tree in pending:
        path = [*prefix, *filter(None, pick_text(tree, _used_path).split("::"))]
        if branches := pick(tree, "list/*" if tree.type != "use_list" else "*"):
            pending += ((path, branch) for branch in branches)
        elif path := path[:-1] if path[-1:] == ["self"] else path:
            for module in _modules(path[:-1]):
                yield Import(pick_text(tree, "alias") or path[-1], module, path[-1])


def _used_path(tree: Node) -> list[Node]:
    return list(pick(tree, "path" if "use_list" in tree.type or pick(tree, "alias") else "."))


def _modules(path: list[str]) -> list[str]:
    """`super` is the file's own folder, or the one above for a `mod.rs`."""
    rest = "/".join(part for part in path if part not in ("crate", "self", "super"))
    steps = "../" * (path.count("super") - 1)
    return [f"./{steps}{rest}", f"./../{steps}{rest}"] if "super" in path else [rest]


def _grouping(pattern: Node) -> Spelling | None:
    """`(a)` is parsed as the tuple that only `(a,)` is."""
    is_group = len(pick(pattern, "*")) == 1 and not pick(pattern, ":,")
    return group("parentheses", pattern.children) if is_group else None


def _jump(statement: Node) -> Spelling | None:
    """rustfmt ends `return x` with a semicolon once it has a line to itself."""
    return pick(statement, ":return_expression|:break_expression|:continue_expression") or None


def _lone_expression(block: Node) -> Spelling | None:
    """rustfmt puts braces around the body of a match arm or a closure that it wraps."""
    items = pick(block, "*")
    if len(items) != 1 or pick(block, "..")[0].type not in ("match_arm", "closure_expression"):
        return None
    if items[0].type != "expression_statement":
        return items
    return _jump(items[0]) or (None if pick(items[0], ":;") else pick(items[0], "*"))


def _bound_parts(pattern: Node) -> list[Node]:
    """A capital starts a variant or a constant, which a pattern only compares with."""
    parts = pick(pattern, "0" if pattern.type == "match_pattern" else "*")
    return [
        each for each in parts if not (each.type == "identifier" and text_of(each)[0].isupper())
    ]


def _configuration(item: Node) -> list[Node]:
    """The `#[cfg(...)]` before a module or an `impl`."""
    before = chain(item, lambda node: [each] if (each := node.prev_named_sibling) else [])
    attributes = takewhile(lambda node: node.type == "attribute_item", islice(before, 1, None))
    return [each for each in attributes if text_of(each).startswith("#[cfg")]


def _trait_method(access: Node) -> Iterator[tuple[str, str]]:
    method = _TRAIT_METHODS.get(pick_text(access, "field|name"))
    is_on_literal = method == "fmt" and text_of(access).startswith('"')
    # `Config::default()` says which type it means.
    if method and not is_on_literal and pick_text(access, "path") in ("", "Default", "Into"):
        yield method, ""


def _formatting(string: Node) -> Iterator[tuple[str, str]]:
    if "{" in text_of(string) and pick(string, "..")[0].type == "token_tree":
        yield "fmt", ""


def _error_conversion(attempt: Node) -> Iterator[tuple[str, str]]:
    """`?` converts to the function's error type, which an alias for `Result` may hold."""
    functions = (each for each in chain(attempt, "..") if each.type == "function_item")
    for function in islice(functions, 1):
        error = pick_text(function, "return_type/type_arguments/1|return_type/type|return_type")
        yield "from", error.partition("<")[0].rpartition("::")[2] or "()"


_TRAIT_METHODS = {
    "into": "from",
    "try_into": "try_from",
    "parse": "from_str",
    "to_string": "fmt",
    "collect": "from_iter",
    **for_types("default unwrap_or_default or_default", "default"),
    **for_types("sort sort_unstable", "cmp"),
}
"""The standard library's methods, each with the one of a trait that it calls."""
_SCOPING = Scoping(
    names=types("identifier crate super"),
    type_names=types("type_identifier"),
    shorthands=types("shorthand_field_initializer shorthand_field_identifier"),
    selves=types("self Self"),
    steps={
        "field_expression": Step("value", "field"),
        **for_types("scoped_identifier scoped_type_identifier", Step("path", "name")),
        "call_expression": Step("function", then=CALL),
        "struct_expression": Step("name", then=CALL),
        "generic_function": Step("function"),
        "generic_type": Step("type"),
        "index_expression": Step("0", then=ITEM),
        "reference_expression": Step("value"),
        **for_types("parenthesized_expression try_expression await_expression", Step("0")),
    },
    templates={"string_content": r"(?<!\{)\{([A-Za-z_]\w*)[:}]", "token_tree": r"\w+(?:::\w+)+"},
    conversions={
        **for_types("field_expression scoped_identifier", _trait_method),
        "string_literal": _formatting,
        "try_expression": _error_conversion,
    },
    returns={"return_expression": "*"},
    result_types="return_type",
    functions=types("function_item function_signature_item closure_expression"),
    blocks=types("block for_expression if_expression while_expression match_arm"),
    binds={
        **for_types(
            "parameters closure_parameters",
            Binds("pattern|.", type="type", each="*", is_parameter=True),
        ),
        **for_types(
            "let_declaration let_condition for_expression", Binds("pattern", "value", "type")
        ),
        "match_arm": Binds("pattern"),
        **for_types("field_declaration const_item static_item", Binds("name", "value", "type")),
    },
    patterns=for_types(
        "match_pattern tuple_pattern tuple_struct_pattern struct_pattern field_pattern "
        "slice_pattern mut_pattern ref_pattern reference_pattern",
        _bound_parts,
    ),
    local_imports={"use_declaration": _uses},
    assignments=for_types("assignment_expression compound_assignment_expr", "left"),
    initializers=for_types("field_initializer shorthand_field_initializer", "../../name"),
    annotations={"visibility_modifier": "."},
    private=r"^(?!.*\bpub\b)",
    conditions={
        **for_types("if_expression while_expression", "condition"),
        "else_clause": ":else",
        "match_expression": "value",
        "match_arm": "pattern",
        **for_types("mod_item impl_item", _configuration),
    },
    ordered={"enum_variant": r"^\w+$"},
    has_overrides=False,
    has_open_types=True,
)

RUST = Language(
    name="rust",
    grammar="tree_sitter_rust:language",
    declarations={
        **for_types("function_item function_signature_item macro_definition", Declares("function")),
        **for_types(
            "struct_item enum_item union_item trait_item", Declares("type", members="body")
        ),
        **for_types("type_item associated_type", Declares("type")),
        **for_types("const_item static_item", Declares("constant", value="value")),
        "field_declaration": Declares("field"),
        "enum_variant": Declares("field", members="body", value="value"),
        "impl_item": Declares(None, "type", "body"),
        "mod_item": Declares("module", when("body", "name"), "body"),
        "foreign_mod_item": Declares(None, None, "body"),
    },
    containers=types("expression_statement"),
    prefixes=types("attribute_item"),
    unparsed={"macro_invocation": rust_macros.bodies},
    strings=types("string_literal raw_string_literal char_literal"),
    distinct_strings=types("char_literal"),
    numbers=types("integer_literal float_literal"),
    constants=types("boolean_literal"),
    readers={"identifier": constant_named("None")},
    comments=types("line_comment block_comment"),
    punctuated=types(
        "token_tree token_tree_pattern token_repetition token_repetition_pattern array_expression"
    ),
    respellings={
        **for_types("tuple_pattern tuple_type", _grouping),
        "expression_statement": _jump,
        "block": _lone_expression,
    },
    roles={
        **for_types(
            "function_item function_signature_item closure_expression",
            [Marks(Role.PARAMETER, "pattern|.", each="parameters/*")],
        ),
        "trait_item": [Marks(Role.BASE, "bounds/*")],
        "attribute": [
            Marks(Role.DECORATOR, every("0", when("0", "arguments/*", reads="derive"))),
        ],
        "call_expression": [
            Marks(Role.CALL, "function"),
            Marks(Role.RAISE, when("function", "arguments/0", reads="Err")),
        ],
        "macro_invocation": [Marks(Role.CALL, "macro")],
        "field_initializer": [Marks(Role.KEY, "field", "value")],
        **for_types(
            "let_declaration const_item static_item enum_variant",
            [Marks(Role.KEY, "pattern|name", "value")],
        ),
        "assignment_expression": [Marks(Role.KEY, "left", "right")],
    },
    paths=types("scoped_identifier scoped_type_identifier field_expression"),
    heads={
        **for_types("call_expression generic_function", "function"),
        **for_types("generic_type reference_type pointer_type", "type"),
        "dynamic_type": "trait",
        "struct_expression": "name",
    },
    casts={"type_cast_expression": "value"},
    scoping=_SCOPING,
    imports=_imports,
    index_files=("mod", "lib", "main"),
    packaging="cargo",
)
