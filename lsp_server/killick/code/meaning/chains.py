"""An expression as a root and the steps from it: `pool.get()[0]` is pool, get, CALL, ITEM."""

import re
from typing import NamedTuple

from tree_sitter import Node

from killick.code.languages.picks import pick, text_of
from killick.code.languages.scoping import Scoping

_NAME = re.compile(r"[#@~]*[^\W\d][\w$]*[?!]?")


class Chain(NamedTuple):
    root: Node
    steps: list[tuple[str, Node]]
    """A member with its name's node, and a call or an index with its whole node."""
    links: list[Node]
    """The nodes from the whole expression down to the root, which is left out."""

    @property
    def words(self) -> tuple[str, ...]:
        return tuple([word for word, _ in self.steps])


def chain_of(node: Node, scoping: Scoping) -> Chain:
    steps, links = list[tuple[str, Node]](), list[Node]()
    while step := scoping.steps.get(node.type):
        base, member = pick(node, step.base), pick(node, step.member)
        if not (base or member):
            break
        links.append(node)
        if step.then:
            steps.append((step.then, node))
        if base and member and base[0] != member[0] and (name := _NAME.search(text_of(member[0]))):
            steps.append((name[0], member[0]))
        # Java's `total()` is a member of nothing, and so is the root.
        node = (base or member)[0]
    return Chain(node, steps[::-1], links)


def whole_chain(node: Node, scoping: Scoping) -> Node:
    """The longest chain that goes through a node, other than as an argument or an index."""
    while (parent := node.parent) and (step := scoping.steps.get(parent.type)):
        if node not in (*pick(parent, step.base), *pick(parent, step.member)):
            break
        node = parent
    return node
