from collections.abc import Iterator, Sequence

from tree_sitter import Node

from killick.code.languages.picks import every, pick, pick_text, text_of, when
from killick.code.languages.scoping import CALL, ITEM, Binds, Import, Scoping, Step
from killick.code.languages.spellings import margin_of, nothing, single_quoted, single_with_comma
from killick.code.languages.table import (
    Declares,
    Language,
    Marks,
    Role,
    StringBody,
    for_types,
    types,
)
from killick.code.syntax import literals

_ATTRIBUTES = "attr_reader attr_writer attr_accessor"
_DEFINERS = "private protected public module_function private_class_method"
_LASTING = types("constant scope_resolution class_variable global_variable")
_mixins = when("method", "arguments/*", reads="include extend prepend")


def _constants(assignment: Node) -> list[Node]:
    targets = pick(assignment, ":left_assignment_list/*|left")
    return [each for each in targets if each.type in _LASTING]


def _bases(definition: Node) -> list[Node]:
    included = [name for call in pick(definition, "body/:call") for name in pick(call, _mixins)]
    return [*pick(definition, "superclass/*"), *included]


def _raised(call: Node) -> Sequence[Node]:
    errors = pick(call, when("method", "arguments/0", reads="raise fail"))
    return [each for each in errors if each.type != "string"]


def _instance_fields(method: Node) -> Iterator[tuple[Node, Node, Node | None]]:
    for assignment in pick(method, when("name", "body/:assignment", reads="initialize")):
        for target in pick(assignment, "left"):
            if target.type == "instance_variable":
                yield target, assignment, assignment.child_by_field_name("right")


def _heredoc(body: Node, data: bytes) -> StringBody:
    """It starts at the end of the line that opens it. Only `<<~` takes indentation for layout."""
    opening = data[data.rfind(b"\n", 0, body.start_byte) + 1 : body.start_byte]
    start = body.start_byte + 1
    end = max(start, data.rfind(b"\n", 0, body.end_byte) + 1)
    return StringBody(start, end, True, margin_of(data[start:end]) if b"<<~" in opening else 0)


def _variables(assignment: Node) -> list[Node]:
    targets = pick(assignment, ":left_assignment_list/*|left")
    return [each for each in targets if each.type == "identifier"]


def _positional(parameters: Node) -> list[Node]:
    """Callers spell a keyword parameter's name, so it is no mere variable."""
    return [each for each in pick(parameters, "*") if each.type != "keyword_parameter"]


def _requires(root: Node) -> Iterator[Import]:
    for call in pick(root, ":call"):
        folder = {"require": "", "require_relative": "./"}.get(pick_text(call, "method"))
        if folder is not None and (path := pick_text(call, "arguments/:string/:string_content")):
            yield Import("*", folder + path, "*")


_SCOPING = Scoping(
    names=types("identifier constant instance_variable class_variable global_variable"),
    selves=types("self"),
    supers=types("super"),
    steps={
        "call": Step("receiver", "method", CALL),
        "scope_resolution": Step("scope", "name"),
        "element_reference": Step("object", then=ITEM),
    },
    choices={"binary": "*", "conditional": every("consequence", "alternative")},
    returns={"return": "*/*", "body_statement": "-1"},
    functions=types("method singleton_method lambda"),
    blocks=types("block do_block"),
    binds={
        **for_types(
            "method_parameters block_parameters lambda_parameters",
            Binds("name|.", "value", each=_positional, is_parameter=True),
        ),
        **for_types("assignment operator_assignment", Binds(_variables, "right")),
        "exception_variable": Binds("0"),
    },
    assignments={
        **for_types("assignment operator_assignment", "left"),
        "binary": when("operator!", "left", reads="<<"),
    },
    private=r"(?<!\w)[@_]\w*$",
    conditions={
        **for_types("if unless elsif if_modifier unless_modifier while", "condition"),
        "else": lambda branch: branch.children[:1],
    },
    sees_members="always",
    constructors=types("initialize"),
    special_members=r"method_missing|each|call|to_\w+|\W+",
    field_prefix="@",
    has_open_types=True,
    has_global_names=True,
)

RUBY = Language(
    name="ruby",
    grammar="tree_sitter_ruby:language",
    declarations={
        "module": Declares("module", members="body"),
        "class": Declares("class", members="body"),
        "singleton_class": Declares(None, None, "body"),
        **for_types("method singleton_method", Declares("function", "name/name|name")),
        "alias": Declares("function"),
        **for_types(
            "assignment operator_assignment",
            Declares("constant", _constants, "right/block/body", ":right_assignment_list/*|right"),
        ),
        "call": [
            Declares("field", when("method", "arguments/:simple_symbol", reads=_ATTRIBUTES)),
            Declares(None, None, when("method", "arguments", reads=_DEFINERS)),
        ],
    },
    containers=types("if unless elsif else then begin rescue if_modifier unless_modifier"),
    trailers=types("heredoc_body"),
    implied_fields=_instance_fields,
    strings=types("string bare_string heredoc_body simple_symbol delimited_symbol"),
    distinct_strings=types("simple_symbol delimited_symbol"),
    string_bodies={"heredoc_body": _heredoc},
    concatenations=types("chained_string"),
    interpolations=types("interpolation"),
    numbers=types("integer float"),
    constants=types("true false nil"),
    readers={
        "string": single_quoted,
        "simple_symbol": lambda symbol: literals.quote(text_of(symbol)[1:]),
    },
    transparent=frozenset(),
    verbatim=types("regex subshell"),
    respellings={
        "block_parameters": single_with_comma("*"),
        "then": lambda branch: ["(then", *branch.named_children, ")"],
        "empty_statement": nothing,
    },
    roles={
        **for_types(
            "method singleton_method lambda",
            [Marks(Role.PARAMETER, "name|.", "value", "parameters/*")],
        ),
        **for_types("class module", [Marks(Role.BASE, _bases)]),
        "call": [Marks(Role.CALL, "method", owner="receiver"), Marks(Role.RAISE, _raised)],
        "pair": [Marks(Role.KEY, "key", "value")],
        **for_types("assignment operator_assignment", [Marks(Role.KEY, "left", "right")]),
    },
    names=types("constant instance_variable class_variable global_variable"),
    paths=types("scope_resolution"),
    heads={"call": when("method", "receiver", reads="new")},
    casts={"call": when("method", "receiver", reads="freeze"), "parenthesized_statements": "-1"},
    scoping=_SCOPING,
    imports=_requires,
)
