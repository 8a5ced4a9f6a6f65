"""Terraform and other HCL. A block has the name by which expressions refer to it."""

from collections.abc import Iterator

from tree_sitter import Node

from killick.code.languages.picks import pick, pick_text, text_of
from killick.code.languages.scoping import ITEM, Scoping, Step
from killick.code.languages.spellings import group, margin_of
from killick.code.languages.table import (
    Declaration,
    Kind,
    Language,
    Marks,
    Role,
    Spelling,
    StringBody,
    for_types,
    types,
)
from killick.code.languages.twigs import Twig

_FIRST_PARTS = {"resource": (), "variable": ("var",), "locals": ("local",)}
_WRAPPERS = types("expression variable_expr literal_value collection_value template_expr operation")
_MOST_NESTING = 40


def _reshape(node: Twig) -> Twig:
    """The grammar lays `a.b[0]` out flat, and wraps every value several times."""
    children: list[Twig] = []
    for child in node.children:
        if child.type in ("get_attr", "index", "splat") and children and children[-1].is_named:
            kind = "member" if child.type == "get_attr" else "item"
            children[-1] = Twig.over(kind, [children[-1], *child.children])
        else:
            children.append(child)
    node.children = children
    node.type = "unary" if node.type == "unary_operation" else node.type
    is_wrapper = node.type in _WRAPPERS and len(children) == 1 and not node.has_error
    return children[0] if is_wrapper else node


def _outline(node: Node, owner: tuple[str, ...] = ()) -> Iterator[Declaration]:
    for item in pick(node, "*") if len(owner) < _MOST_NESTING else ():
        if item.type in ("body", "object") or item.is_error:
            yield from _outline(item, owner)
        elif item.type in ("attribute", "object_elem"):
            name, *values = pick(item, "*")
            if name.type in ("identifier", "string_lit") and values:
                parts = (*owner, text_of(name).strip('"'))
                kind: Kind = "constant" if owner == ("local",) else "key"
                yield _declaration(parts, kind, item, (name,), values[-1])
                yield from _outline(values[-1], parts) if values[-1].type == "object" else ()
        elif item.type == "block":
            yield from _block(item, owner)


def _block(block: Node, owner: tuple[str, ...]) -> Iterator[Declaration]:
    keyword, *labels = (n for n in pick(block, "*") if n.type in ("identifier", "string_lit"))
    word = text_of(keyword)
    first = (*owner, word) if owner else _FIRST_PARTS.get(word, (word,))
    parts = (*first, *(text_of(each).strip('"') for each in labels)) or (word,)
    name = tuple(labels[-1:] or [keyword])
    if first == ("var",):
        defaults = (a for a in pick(block, ":body/:attribute") if pick_text(a, "0") == "default")
        value = next((each for default in defaults for each in pick(default, "-1")), None)
        yield _declaration(parts, "constant", block, name, value)
    elif parts != ("local",):
        yield _declaration(parts, "key", block, name, None)
    yield from _outline(block, parts)


def _declaration(
    parts: tuple[str, ...], kind: Kind, node: Node, names: tuple[Node, ...], value: Node | None
) -> Declaration:
    return Declaration(parts, kind, *node.byte_range, *names[0].byte_range, (node,), names, value)


def _heredoc(node: Node, data: bytes) -> StringBody:
    """Only `<<-` takes indentation for layout."""
    start = min(data.find(b"\n", node.start_byte) + 1 or node.end_byte, node.end_byte)
    end = max(start, data.rfind(b"\n", 0, node.end_byte) + 1)
    is_indented = data.startswith(b"<<-", node.start_byte)
    return StringBody(start, end, True, margin_of(data[start:end]) if is_indented else 0)


def _lone_interpolation(template: Node) -> Spelling | None:
    """`terraform fmt` turns `"${a}"` into `a`."""
    inside = pick(template, ":template_interpolation")
    is_alone = len(inside) == 1 and text_of(template) == f'"{text_of(inside[0])}"'
    return pick(inside[0], "*")[1:-1] if is_alone else None


def _computed_key(node: Node) -> Spelling | None:
    """In parentheses, a key is the value of a variable."""
    return group("key", node.children) if node in pick(node, "../key") else None


HCL = Language(
    name="hcl",
    grammar="tree_sitter_hcl:language",
    reshape=_reshape,
    was_read_by_keywords=True,
    outline=_outline,
    strings=types("string_lit quoted_template heredoc_template"),
    string_bodies={"heredoc_template": _heredoc},
    interpolations=types("template_interpolation"),
    numbers=types("numeric_lit"),
    constants=types("bool_lit null_lit"),
    transparent=types("expression body"),
    punctuation=types("( ) , = :"),
    respellings={"quoted_template": _lone_interpolation, "expression": _computed_key},
    roles={
        **for_types("attribute object_elem", [Marks(Role.KEY, "0", "-1")]),
        "function_call": [Marks(Role.CALL, "0")],
    },
    names=frozenset(),
    paths=types("member"),
    scoping=Scoping(
        names=types("identifier"),
        steps={"member": Step("0", "-1"), "item": Step("0", then=ITEM)},
        labels={**for_types("attribute function_call", "0"), "block": ":identifier"},
        has_overrides=False,
        has_dotted_names=True,
        overriding_files=r"(?:^|[/_])override\.tf$",
    ),
    shares_folder=True,
)
