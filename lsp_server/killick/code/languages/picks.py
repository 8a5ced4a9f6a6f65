"""Short paths from a node to others, in which the tables are written."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from tree_sitter import Node

Pick = str | Callable[[Node], Sequence[Node]]
"""A function, or a path such as `parameters/*/name|:identifier`.

`/` chains steps, and `|` tries whole paths in turn until one finds something. The steps:

    name    the named children in that field      name!   its first child, even a keyword
    :type   the children of that type             *       all named children
    0, -1   one named child, by position          =       the child after the `=`
    .       the node itself                       ..      its parent
"""


def pick(node: Node, path: Pick | None) -> Sequence[Node]:
    if path is None:
        return ()
    return _compiled(path)(node) if isinstance(path, str) else path(node)


def pick_text(node: Node, path: Pick) -> str:
    """The text of the first node that a path finds."""
    return text_of(next(iter(pick(node, path)), None))


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def when(test: Pick, path: Pick, *, reads: str | None = None) -> Pick:
    """`path`, if `test` finds something: with `reads`, one of those words."""
    if reads is None:
        return lambda node: pick(node, path) if pick(node, test) else ()
    words = reads.split()
    return lambda node: pick(node, path) if pick_text(node, test) in words else ()


def unless(test: Pick, path: Pick) -> Pick:
    return lambda node: () if pick(node, test) else pick(node, path)


def every(*paths: Pick) -> Pick:
    return lambda node: [found for path in paths for found in pick(node, path)]


def chain(node: Node, path: Pick) -> Iterator[Node]:
    """The node, then wherever `path` leads from it, again and again."""
    found: Sequence[Node] = [node]
    while found:
        yield found[0]
        found = pick(found[0], path)


def assigned_beside(node: Node) -> Sequence[Node]:
    """The value in `node = value`, where a grammar leaves the two side by side in a list."""
    sibling, is_value = node.next_sibling, False
    while sibling and sibling.type not in (",", ")"):
        if is_value and not sibling.is_extra:
            return [sibling]
        is_value |= sibling.type == "="
        sibling = sibling.next_sibling
    return ()


_Picker = Callable[[Node], Sequence[Node]]


@cache
def _compiled(path: str) -> _Picker:
    if "|" in path:
        first, rest = map(_compiled, path.split("|", 1))
        return lambda node: first(node) or rest(node)
    if "/" in path:
        first, rest = map(_compiled, path.split("/", 1))
        return lambda node: [found for each in first(node) for found in rest(each)]
    return _step(path)


def _step(step: str) -> _Picker:
    if step[0] == ":":
        kind = step[1:]
        return lambda node: [child for child in node.children if child.type == kind]
    if step[-1] == "!":
        return lambda node: [child] if (child := node.child_by_field_name(step[:-1])) else []
    if step[0].isalpha():
        return lambda node: [each for each in node.children_by_field_name(step) if each.is_named]
    return _SIGNS.get(step) or (lambda node: _named(node)[int(step) :][:1])


def _named(node: Node) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra]


def _assigned(node: Node) -> Sequence[Node]:
    signs = pick(node, ":=")
    return assigned_beside(signs[0].prev_sibling or signs[0]) if signs else []


_SIGNS: dict[str, _Picker] = {
    ".": lambda node: [node],
    "..": lambda node: [node.parent] if node.parent else [],
    "=": _assigned,
    "*": _named,
}
