"""JavaScript, TypeScript and TSX, whose grammars share most of their nodes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tree_sitter import Node

from killick.code.languages import javascript_scoping, javascript_spellings, typescript_repairs
from killick.code.languages.picks import Pick, chain, every, pick, pick_text, text_of, unless, when
from killick.code.languages.scoping import THIS_FILE, Import
from killick.code.languages.table import Declares, Language, Marks, Role, for_types, types

_FUNCTIONS = (
    "function_declaration generator_function_declaration function_signature function_expression "
    "generator_function arrow_function method_definition method_signature function_type "
    "abstract_method_signature constructor_type call_signature construct_signature"
)
_CLASSES = "class class_declaration abstract_class_declaration"
_FIELDS = "field_definition public_field_definition property_signature enum_assignment"
_CASTS = "as_expression satisfies_expression non_null_expression parenthesized_expression"
_FUNCTION_VALUES = ("arrow_function", "function_expression", "generator_function")
_AROUND_A_CALL = types(
    "expression_statement parenthesized_expression unary_expression await_expression"
)
_WAYS_IN: dict[str, Pick] = {
    **dict.fromkeys(_FUNCTION_VALUES, "body"),
    **for_types(_CASTS, "0"),
    **for_types("call_expression new_expression", every("function", "arguments/*")),
}
_SUITE = re.compile(r"(?:test\.)?(?:[fx]?describe|suite|context)(?![\w$])")
_TEST = re.compile(r"(?:Deno\.)?(?:[fx]?it|x?test|specify)(?![\w$]|\.(?:before|after))")

_frozen = when("function", "arguments/0", reads="Object.freeze")
_required = when("value/function", "value/arguments/:string", reads="require")


def _members(value: Node) -> Sequence[Node]:
    """The body of a value that is an object or a class."""
    *_, bare = chain(value, lambda n: pick(n, "0" if n.type in _CASTS.split() else _frozen))
    return [bare] if bare.type == "object" else pick(bare, ":class_body")


def _value_members(node: Node) -> list[Node]:
    return [body for value in pick(node, "value|right") for body in _members(value)]


def _bound_names(declarator: Node) -> list[Node]:
    """`a` in `a = 1`, and `a` and `b` in `{a, x: [b]} = f()`. An import declares nothing."""
    names, pending = [], [] if pick(declarator, _required) else [*pick(declarator, "name")]
    for node in pending:
        if node.type in ("identifier", "shorthand_property_identifier_pattern"):
            names.append(node)
        pending += pick(node, "value|left|*") if node.type.endswith("pattern") else ()
    return names


def _plain_value(declarator: Node) -> Sequence[Node]:
    return pick(declarator, unless("name/*", "value"))


def _default_export(statement: Node) -> Sequence[Node]:
    """The keyword stands for the name that `export default function () {}` lacks."""
    is_named = any(value.type == "identifier" for value in pick(statement, "value"))
    return pick(statement, ":default") if pick(statement, "value") and not is_named else ()


def _assigned_name(assignment: Node) -> Sequence[Node]:
    """`exports.total = ...` and `Cart.prototype.total = ...`, unless they only pass on a name."""
    target = pick_text(assignment, "left/object")
    declares = target in ("exports", "module.exports") or target.endswith(".prototype")
    is_method = bool(pick(assignment, _method_owner))
    return pick(assignment, unless(":identifier", "left/property")) if declares or is_method else ()


def _method_owner(assignment: Node) -> Sequence[Node]:
    """`Cart` in `Cart.prototype.total = ...`, and `app` in `app.use = function () {}`."""
    if pick_text(assignment, "left/object/property") == "prototype":
        return pick(assignment, "left/object/object")
    is_function = any(each.type in _FUNCTION_VALUES for each in pick(assignment, "right"))
    owners = (each for each in pick(assignment, "left/object") if each.type == "identifier")
    return [each for each in owners if is_function and text_of(each) not in ("exports", "module")]


def _module_export(assignment: Node) -> Sequence[Node]:
    """What holds the declarations in `module.exports = ...`: an object, or else the assignment."""
    if pick_text(assignment, "left") != "module.exports":
        return ()
    return [assignment] if pick(assignment, "right/name") else _value_members(assignment)


def _unnamed_export(assignment: Node) -> Sequence[Node]:
    """`exports` stands for the name that `module.exports = function () {}` lacks."""
    is_whole = pick_text(assignment, "left") == "module.exports"
    values = pick(assignment, "right") if is_whole and not _module_export(assignment) else ()
    is_own = not all(map(_only_passes_on, values))
    return pick(assignment, "left/property") if is_own else ()


def _only_passes_on(value: Node) -> bool:
    """A name, or another module."""
    *_, base = chain(value, lambda node: pick(node, "object"))
    is_a_name = value.type in ("identifier", "assignment_expression")
    return is_a_name or pick_text(base, "function") == "require"


def _parameters(function: Node) -> list[Node]:
    """The parameters, with `{retries = 3}` taken apart."""
    found: list[Node] = []
    for parameter in pick(function, "parameters/*|parameter"):
        patterns = [p for p in pick(parameter, "pattern|left|.") if p.type == "object_pattern"]
        found += pick(patterns[0], "*") if patterns else [parameter]
    return found


def _default(parameter: Node) -> Sequence[Node]:
    return pick(parameter, "value/right" if parameter.type == "pair_pattern" else "value|right")


def _constructor_fields(method: Node) -> Iterator[tuple[Node, Node, Node | None]]:
    if pick_text(method, "name/:string_fragment|name") != "constructor":
        return
    for parameter in pick(method, "parameters/*"):
        if pick(parameter, ":accessibility_modifier|:readonly"):
            yield pick(parameter, "pattern|.")[0], parameter, parameter.child_by_field_name("value")
    for assignment in pick(method, "body/:expression_statement/:assignment_expression"):
        for name in pick(assignment, when("left/:this", "left/property")):
            yield name, assignment, assignment.child_by_field_name("right")


def _inner_scopes(value: Node) -> list[Node]:
    """Where a value may declare functions: its body, or the arguments of the call that makes it."""
    scopes, pending = [], [value]
    for node in pending:
        if node.type in ("statement_block", "object"):
            scopes.append(node)
        else:
            pending += pick(node, _WAYS_IN.get(node.type))
    return scopes


def _value_scopes(node: Node) -> list[Node]:
    values = (each for each in pick(node, "value|right") if not _members(each))
    return [scope for value in values for scope in _inner_scopes(value)]


def _returned_scopes(statement: Node) -> list[Node]:
    return [body for value in pick(statement, "0") for body in _members(value)]


def _callback_bodies(statement: Node) -> Sequence[Node]:
    """Inside a function, as in `useEffect(() => { ... })`."""
    callbacks = pick(statement, ":call_expression/arguments/*")
    is_inside = pick(statement, "../../parameters|../../parameter")
    functions = (each for each in callbacks if is_inside and each.type in _FUNCTION_VALUES)
    return [body for each in functions for body in pick(each, ":statement_block")]


def _wrapper_body(statement: Node) -> list[Node]:
    """The bodies in `(function () { ... })()`, and of the factory that such a wrapper is given."""
    *_, call = chain(statement, _unwrapped)
    *_, callee = chain(call, _called)
    if callee == call or callee.type not in _FUNCTION_VALUES:
        return []
    factories = (each for each in pick(call, "arguments/*") if each.type in _FUNCTION_VALUES)
    return [body for each in (callee, *factories) for body in pick(each, ":statement_block")]


def _unwrapped(node: Node) -> Sequence[Node]:
    return pick(node, "0") if node.type in _AROUND_A_CALL else ()


def _called(node: Node) -> Sequence[Node]:
    """One step from `(f).call(this)` towards `f`."""
    if node.type == "member_expression":
        return pick(node, when("property", "object", reads="call apply"))
    return pick(node, "function") or _unwrapped(node)


def _holds_functions(value: Node) -> bool:
    """A function, an object with some, or one in a wrapper such as `useCallback(() => ...)`."""
    if value.type == "call_expression":
        is_wrapper = pick(value, ":identifier") or pick_text(value, "function/object") == "React"
        return bool(is_wrapper) and any(
            n.type in _FUNCTION_VALUES for n in pick(value, "arguments/0")
        )
    members = (member for body in _members(value) for member in pick(body, "*"))
    values = (node for member in members for node in pick(member, "value|."))
    return any(each.type in (*_FUNCTION_VALUES, "method_definition") for each in (value, *values))


def _tests(root: Node) -> Iterator[tuple[tuple[Node, ...], Node]]:
    """`it("...", ...)` and its like, at the top or inside `describe`."""
    for suites, body in (pending := [(tuple[Node, ...](), root)]):
        for statement in pick(body, ":expression_statement"):
            for title in pick(statement, "0/arguments/0|0/0/arguments/0"):
                callee = pick_text(title, "../../function")
                is_text = title.type == "string" or (
                    title.type == "template_string" and not pick(title, ":template_substitution")
                )
                if _SUITE.match(callee):
                    inner = (*suites, title) if is_text else suites
                    pending += ((inner, each) for each in pick(title, "../*/:statement_block"))
                elif is_text and _TEST.match(callee) and len(pick(title, "../*")) > 1:
                    yield (*suites, title), statement


def _imports(root: Node) -> Iterator[Import]:
    for statement in root.named_children:
        for source in pick(statement, "source"):
            module = text_of(source)[1:-1]
            for item in pick(statement, "*/:named_imports/*|:export_clause/*"):
                yield Import(pick_text(item, "alias|name"), module, pick_text(item, "name"))
            for default in pick(statement, ":import_clause/:identifier"):
                yield Import(text_of(default), module, "default")
            for namespace in pick(statement, "*/:namespace_import/0|:namespace_export/0"):
                yield Import(text_of(namespace), module)
            if pick(statement, ":*"):
                yield Import("*", module, "*")
        for clause in pick(statement, ":import_require_clause"):
            yield Import(pick_text(clause, "0"), pick_text(clause, "source")[1:-1])
        for declarator in pick(statement, ":variable_declarator"):
            yield from javascript_scoping.required(declarator)
        yield from _exports(statement)


def _exports(statement: Node) -> Iterator[Import]:
    """The aliases under which a file exports its names."""
    if statement.type == "export_statement" and not pick(statement, "source"):
        for alias in pick(statement, ":export_clause/*/alias"):
            yield Import(text_of(alias), THIS_FILE, pick_text(alias, "../name"))
        for name in pick(statement, when(":default|:=", ":identifier|declaration/name")):
            yield Import("default", THIS_FILE, text_of(name))
    for assignment in pick(statement, ":assignment_expression"):
        target, value = pick_text(assignment, "left"), pick(assignment, "right")
        is_whole = target == "module.exports"
        if is_whole or target.removeprefix("module.").startswith("exports."):
            exported = "default" if is_whole else target.rpartition(".")[2]
            for each in value:
                if each.type == "identifier" or pick(each, "name"):
                    yield Import(exported, THIS_FILE, pick_text(each, "name|."))
            yield from (
                Import("default", THIS_FILE, "exports") for _ in _unnamed_export(assignment)
            )
            yield from (Import(each, THIS_FILE) for each in ("exports", "module.exports"))
        # `module.exports = require("./a")`, or `{ ...require("./a"), ...require("./b") }`
        for call in pick(assignment, "right/:spread_element/0|right") if is_whole else ():
            for source in pick(call, when("function", "arguments/:string", reads="require")):
                yield Import("*", text_of(source)[1:-1], "*")


JAVASCRIPT = Language(
    name="javascript",
    grammar="tree_sitter_javascript:language",
    family="javascript",
    declarations={
        **for_types(_FUNCTIONS, Declares("function", inner=":statement_block")),
        "return_statement": [
            Declares(None, None, inner=_returned_scopes),
            Declares("function", each=":function_expression", inner=":statement_block"),
        ],
        "expression_statement": Declares(None, None, inner=every(_wrapper_body, _callback_bodies)),
        **for_types(_CLASSES, Declares("class", members="body")),
        **for_types(
            _FIELDS,
            Declares("field", "name|property", _value_members, "value", inner=_value_scopes),
        ),
        **for_types("interface_declaration enum_declaration", Declares("type", members="body")),
        "type_alias_declaration": Declares("type", members=":object_type"),
        **for_types("internal_module module", Declares("module", members="body")),
        "ambient_declaration": Declares("module", ":global", ":statement_block"),
        "variable_declarator": Declares(
            "constant", _bound_names, _value_members, _plain_value, inner=_value_scopes
        ),
        "export_statement": Declares(
            "constant", _default_export, _value_members, "value", inner=_value_scopes
        ),
        "assignment_expression": [
            Declares(
                "constant",
                _assigned_name,
                _value_members,
                "right",
                _method_owner,
                inner=_value_scopes,
            ),
            Declares("constant", _unnamed_export, value="right", inner=_value_scopes),
            Declares(None, None, _module_export),
        ],
        "pair": Declares("constant", "key", _value_members, "value", inner=_value_scopes),
        "property_identifier": Declares("field", "."),
    },
    wrappers=types(
        "export_statement lexical_declaration variable_declaration ambient_declaration "
        "expression_statement"
    ),
    prefixes=types("decorator"),
    is_worth_naming=_holds_functions,
    local_containers=types("statement_block if_statement else_clause try_statement"),
    implied_fields=_constructor_fields,
    tests=_tests,
    strings=types("string template_string template_literal_type"),
    interpolations=types("template_substitution template_type"),
    numbers=types("number"),
    constants=types("true false null undefined"),
    readers={"number": javascript_spellings.number, "string": javascript_spellings.jsx_string},
    transparent=types("parenthesized_expression parenthesized_type extends_clause"),
    punctuated=types("for_statement"),
    verbatim=types("regex_pattern"),
    synonyms={
        "public_field_definition": "field_definition",
        "required_parameter": "assignment_pattern",
    },
    respellings=javascript_spellings.RESPELLINGS,
    roles={
        **for_types(
            _FUNCTIONS, [Marks(Role.PARAMETER, "pattern|left|key|.", _default, _parameters)]
        ),
        **for_types(
            _CLASSES,
            [
                Marks(
                    Role.BASE,
                    every(":extends_clause/value|0", ":implements_clause/*"),
                    each=":class_heritage",
                )
            ],
        ),
        "interface_declaration": [Marks(Role.BASE, ":extends_type_clause/type")],
        "decorator": [Marks(Role.DECORATOR, "*")],
        "call_expression": [Marks(Role.CALL, "function")],
        "new_expression": [Marks(Role.CALL, "constructor")],
        "throw_statement": [Marks(Role.RAISE, "*")],
        "pair": [Marks(Role.KEY, "key", "value")],
        "jsx_attribute": [Marks(Role.KEY, "0", "1")],
        **for_types(
            "object_assignment_pattern assignment_expression", [Marks(Role.KEY, "left", "right")]
        ),
        **for_types(
            "variable_declarator field_definition public_field_definition enum_assignment",
            [Marks(Role.KEY, "name|property", "value")],
        ),
    },
    names=types("identifier shorthand_property_identifier"),
    paths=types("member_expression nested_identifier nested_type_identifier"),
    heads={
        "call_expression": "function",
        "new_expression": "constructor",
        "generic_type": "name",
        "computed_property_name": ":string",
        **for_types("instantiation_expression rest_pattern", "0"),
    },
    casts={**for_types(f"{_CASTS} jsx_expression", "0"), "type_assertion": "-1"},
    scoping=javascript_scoping.SCOPING,
    imports=_imports,
    index_files=("index",),
    packaging="npm",
)
TYPESCRIPT = replace(
    JAVASCRIPT,
    name="typescript",
    grammar="tree_sitter_typescript:language_typescript",
    repair=typescript_repairs.repair,
)
TSX = replace(
    TYPESCRIPT,
    name="tsx",
    grammar="tree_sitter_typescript:language_tsx",
)
