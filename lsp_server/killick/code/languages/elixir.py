"""Elixir. To its grammar everything is a call, so the tree is first given types that say more."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from killick.code.languages.picks import chain, every, pick, pick_text, text_of, when
from killick.code.languages.scoping import CALL, ITEM, THIS_FILE, Binds, Import, Scoping, Step
from killick.code.languages.table import (
    Declares,
    Language,
    Marks,
    Role,
    StringBody,
    for_types,
    types,
)
from killick.code.languages.twigs import Twig
from killick.code.syntax import literals

_CALLS = {
    **for_types(
        "def defp defmacro defmacrop defguard defguardp defdelegate defn defnp", "function"
    ),
    **for_types("defmodule defprotocol defimpl", "module"),
    **for_types("defstruct defexception", "structure"),
    **for_types("alias import require use", "directive"),
    **for_types("if unless case cond with for try receive quote", "form"),
}
_ATTRIBUTES = {
    **for_types("doc moduledoc typedoc", "documentation"),
    **for_types("spec impl deprecated tag", "annotation"),
    **for_types("type typep opaque", "type_definition"),
    **for_types("callback macrocallback", "callback"),
}
_OPERATORS = {"=": "match", "<-": "match", "\\\\": "default", "when": "guarded", "|>": "pipe"}
_SCHEMA_FIELDS = types("field belongs_to has_one has_many many_to_many embeds_one embeds_many")


def _reshape(node: Twig) -> Twig:
    kind, children = node.type, node.children
    if kind == "alias":
        return _dotted(node)
    if kind == "keyword":
        return node.part("key", node.start_byte, node.start_byte + len(node.text.rstrip()) - 1)
    if kind == "sigil" and len(children) > 3:
        end = len(children) - (children[-1].type == "sigil_modifiers")
        children[2:end] = [Twig.over("sigil_text", children[2:end])]
    elif kind == "binary_operator" and len(children) == 3:
        node.type = _OPERATORS.get(children[1].type, kind)
        if node.type == "pipe" and children[2].type == "identifier":
            children[2].type = "callee"
    elif kind == "unary_operator" and children[0].type == "@" and not node.has_error:
        return _attribute(node)
    elif kind == "call" and children[0].type == "identifier":
        _reshape_call(node)
    return node


def _dotted(alias: Twig) -> Twig:
    words = re.finditer(rb"[^\s.]+", alias.text)
    start = alias.start_byte
    parts = [alias.part("alias", start + each.start(), start + each.end()) for each in words]
    whole = parts[0] if parts else alias
    for part in parts[1:]:
        whole = Twig.over("dot", [whole.as_field("left"), part.as_field("right")])
    return whole


def _attribute(node: Twig) -> Twig:
    operand = node.children[-1]
    word, *rest = operand.children or [operand]
    if word.type not in ("identifier", "callee"):
        return node
    name = node.part("attribute_name", node.start_byte, word.end_byte)
    if not rest:
        return name
    node.type = _ATTRIBUTES.get(word.text.decode(errors="replace"), "attribute")
    name.type = name.type if node.type == "attribute" else "label"
    node.children = [name, *rest]
    for signature in rest[0].named_children[:1] if node.type != "attribute" else ():
        for head in (each for each in signature.children[:1] if each.type == "call"):
            head.type = "head"
    return node


def _reshape_call(call: Twig) -> None:
    target, *rest = call.children
    word, arguments = target.text.decode(errors="replace"), rest[0].named_children if rest else []
    first = arguments[0].type if arguments else ""
    target.type = "callee"
    if word in _CALLS and (arguments or _CALLS[word] == "form"):
        call.type, target.type, target.is_named = _CALLS[word], word, False
    elif word == "test" and first == "string":
        call.type = "function"
    elif word in _SCHEMA_FIELDS and first == "atom":
        call.type = "schema_field"
    if call.type == "function":
        head = arguments[0].children[0] if first == "guarded" else arguments[0]
        if head.type not in ("identifier", "string", "binary_operator") and head.children:
            head.type = "head"
            for each in head.children[1:2]:
                each.type = "parameters"


def _name(definition: Node) -> Sequence[Node]:
    """At the far left of `total(a) when a > 0`, `total(t) :: t` or `total`."""
    for first in pick(definition, ":arguments/0"):
        *_, name = chain(first, lambda node: () if node.type == "string" else pick(node, "0"))
        return [name]
    return []


def _parameters(function: Node) -> Sequence[Node]:
    return pick(function, ":arguments/:head/:parameters/*|:arguments/0/:head/:parameters/*")


def _option(call: Node, key: str) -> Sequence[Node]:
    pairs = pick(call, ":arguments/:keywords/*")
    return [
        value for each in pairs if pick_text(each, "key") == key for value in pick(each, "value")
    ]


def _delegated(function: Node) -> Iterator[tuple[Node, str]]:
    """`defdelegate total(a), to: Cart, as: :sum` calls `Cart.sum`."""
    for module in _option(function, "to") if pick(function, ":defdelegate") else ():
        name, *_ = *_option(function, "as"), *_name(function)
        yield module, text_of(name).strip(':"')


def _module_name(module: Node) -> Sequence[Node]:
    return _option(module, "for") or pick(module, ":arguments/0")


def _protocol(module: Node) -> Sequence[Node]:
    """`defimpl Priced, for: Cart` makes the module `Priced.Cart`."""
    return pick(module, ":arguments/0") if _option(module, "for") else []


def _patterns(clause: Node) -> Sequence[Node]:
    """What stands before `->` in a `cond` or an `after` is no pattern."""
    is_condition = pick(clause, "../../:cond") or pick(clause, "../:after")
    return [] if is_condition else pick(clause, "left")


def _in_pattern(operation: Node) -> Sequence[Node]:
    return pick(operation, "left" if pick_text(operation, "operator!") == "::" else "*")


def _quoted(node: Node, data: bytes) -> StringBody | None:
    """In a heredoc, the closing quotes say how much indentation is layout."""
    if not node.children or node.type == "quoted_atom":
        return None
    start, end = node.children[0].end_byte, node.children[-1].start_byte
    is_raw = node.type == "sigil_text"
    if len(node.children[0].type) < 3:
        return StringBody(start, end, is_raw)
    last_line = data.rfind(b"\n", 0, node.end_byte) + 1
    start = data.find(b"\n", start) + 1
    return StringBody(start, max(start, last_line), is_raw, node.end_byte - 3 - last_line)


def _imports(node: Node, module: str = "") -> Iterator[Import]:
    for each in pick(node, "*"):
        if each.type == "module":
            name = ".".join(filter(None, (module, pick_text(each, _module_name))))
            yield from (found for body in pick(each, ":do_block") for found in _imports(body, name))
        elif each.type == "directive":
            yield from _directed(each, module)


def _directed(directive: Node, module: str = "") -> Iterator[Import]:
    word = text_of(directive.children[0])
    written = "".join(pick_text(directive, ":arguments/0").split()).replace("__MODULE__", module)
    start, _, several = written.rstrip("}").partition("{")
    for name in (start + each for each in several.split(",") if each or not several):
        if word in ("import", "use"):
            yield Import("*", THIS_FILE, f"{name}.*")
        elif word == "alias" or _option(directive, "as"):
            local = pick_text(directive, lambda node: _option(node, "as"))
            yield Import(local or name.rpartition(".")[2], THIS_FILE, name)


_SCOPING = Scoping(
    names=types("identifier alias attribute_name callee"),
    function_names=types("callee"),
    selves=types("__MODULE__"),
    steps={
        "dot": Step("left", "right"),
        "call": Step("target", then=CALL),
        "access_call": Step("target", then=ITEM),
    },
    implied_members={"function": _delegated},
    functions=types("function anonymous_function"),
    blocks=types("form do_block else_block stab_clause"),
    binds={
        "parameters": Binds("left|.", each="*", is_parameter=True),
        "match": Binds("left", "right"),
        "stab_clause": Binds(_patterns),
    },
    patterns={
        **for_types("arguments tuple list map map_content keywords bitstring match", "*"),
        **for_types("guarded default", "left"),
        "pair": "value",
        "binary_operator": _in_pattern,
    },
    local_imports={"directive": lambda node: [i for i in _directed(node) if i.local != "*"]},
    annotations={"annotation": when("0", ".", reads="@spec @impl")},
    private=r"^def\w*p\b|@\w+$",
    conditions={"form": ":arguments", "else_block": ":else"},
    has_overrides=False,
    has_dotted_names=True,
    module_keywords=("defmodule", "defprotocol"),
)

ELIXIR = Language(
    name="elixir",
    grammar="tree_sitter_elixir:language",
    reshape=_reshape,
    was_read_by_keywords=True,
    declarations={
        "module": Declares("module", _module_name, ":do_block", owner=_protocol),
        **for_types("function callback", Declares("function", _name)),
        "type_definition": Declares("type", _name),
        "attribute": Declares("constant", "0", value=":arguments/0"),
        "schema_field": Declares("field", ":arguments/0", value=lambda f: _option(f, "default")),
        "structure": Declares(
            None, None, every(":arguments/:list", ":arguments/:list/:keywords", ":arguments/*")
        ),
        "atom": Declares("field", when("../../../:defstruct|../../../:defexception", ".")),
        "pair": Declares("field", "key", value="value"),
    },
    containers=types("form call do_block else_block"),
    prefixes=types("annotation"),
    strings=types("string charlist sigil_text atom quoted_atom"),
    distinct_strings=types("charlist atom quoted_atom"),
    string_bodies=for_types("string charlist sigil_text", _quoted),
    interpolations=types("interpolation"),
    numbers=types("integer float"),
    constants=types("boolean nil"),
    readers={"atom": lambda atom: literals.quote(text_of(atom)[1:])},
    comments=types("comment documentation"),
    transparent=types("block"),
    respellings=for_types("arguments parameters", lambda node: None if pick(node, "*") else ()),
    roles={
        "function": [Marks(Role.PARAMETER, "left|.", when(":\\\\", "right"), _parameters)],
        "directive": [Marks(Role.BASE, when(":use", ":arguments/0"))],
        "call": [
            Marks(Role.CALL, "target"),
            Marks(Role.RAISE, when("target", ":arguments/:alias|:arguments/:dot", reads="raise")),
        ],
        "pipe": [Marks(Role.CALL, when("right", ":callee"))],
        "pair": [Marks(Role.KEY, "key", "value")],
        "match": [Marks(Role.KEY, "left", "right")],
    },
    names=types("attribute_name alias"),
    paths=types("dot"),
    scoping=_SCOPING,
    imports=_imports,
)
