"""Syntax trees of our own making, which the rest of killick reads as it does tree-sitter's.

A table asks for one where its grammar's tree does not nest as the code does, or where no grammar
reads the language well enough.
"""

from __future__ import annotations

import re
import zlib
from bisect import bisect_right
from collections.abc import Callable, Container, Iterable
from functools import lru_cache
from typing import cast

from tree_sitter import Node, Point, Tree


class Twig:
    """A node, with as much of `tree_sitter.Node` as killick uses."""

    __slots__ = (
        *("type", "start_byte", "end_byte", "children", "field", "parent", "descendant_count"),
        *("is_named", "is_extra", "is_missing", "has_error", "_data", "_index"),
    )

    def __init__(self, kind: str, data: bytes, start: int, end: int, is_named: bool = True) -> None:
        self.type, self._data, self.start_byte, self.end_byte = kind, data, start, end
        self.is_named, self.has_error = is_named, kind == "ERROR"
        self.is_extra = self.is_missing = False
        self.children: list[Twig] = []
        self.field: str | None = None
        """What it is to its parent."""
        self.parent: Twig | None = None
        self.descendant_count, self._index = 1, 0

    @staticmethod
    def over(kind: str, children: list[Twig]) -> Twig:
        twig = Twig(kind, children[0]._data, children[0].start_byte, children[-1].end_byte)
        twig.children = children
        return twig

    def part(self, kind: str, start: int, end: int, is_named: bool = True) -> Twig:
        """A leaf for other offsets of the same file."""
        return Twig(kind, self._data, start, end, is_named)

    def as_field(self, field: str | None) -> Twig:
        self.field = field
        return self

    @property
    def text(self) -> bytes:
        return self._data[self.start_byte : self.end_byte]

    @property
    def id(self) -> int:
        return id(self)

    @property
    def kind_id(self) -> int:
        return zlib.crc32(self.type.encode())

    @property
    def is_error(self) -> bool:
        return self.type == "ERROR"

    @property
    def byte_range(self) -> tuple[int, int]:
        return self.start_byte, self.end_byte

    @property
    def start_point(self) -> Point:
        return _point(self._data, self.start_byte)

    @property
    def end_point(self) -> Point:
        return _point(self._data, self.end_byte)

    @property
    def root_node(self) -> Twig:
        """The root stands for its tree."""
        return self

    @property
    def named_children(self) -> list[Twig]:
        return [child for child in self.children if child.is_named]

    @property
    def child_count(self) -> int:
        return len(self.children)

    @property
    def named_child_count(self) -> int:
        return len(self.named_children)

    def child(self, index: int) -> Twig:
        return self.children[index]

    def named_child(self, index: int) -> Twig:
        return self.named_children[index]

    def children_by_field_name(self, field: str) -> list[Twig]:
        return [child for child in self.children if child.field == field]

    def child_by_field_name(self, field: str) -> Twig | None:
        return next(iter(self.children_by_field_name(field)), None)

    @property
    def next_sibling(self) -> Twig | None:
        return self._sibling(1)

    @property
    def prev_sibling(self) -> Twig | None:
        return self._sibling(-1)

    @property
    def next_named_sibling(self) -> Twig | None:
        return self._sibling(1, must_be_named=True)

    @property
    def prev_named_sibling(self) -> Twig | None:
        return self._sibling(-1, must_be_named=True)

    def descendant_for_byte_range(self, start: int, end: int) -> Twig:
        twig = self
        while (count := twig._children_up_to(start)) and (
            max(end, start + 1) <= twig.children[count - 1].end_byte
        ):
            twig = twig.children[count - 1]
        return twig

    def named_descendant_for_byte_range(self, start: int, end: int) -> Twig:
        twig = self.descendant_for_byte_range(start, end)
        while twig.parent and not twig.is_named:
            twig = twig.parent
        return twig

    def finished(self, comments: Iterable[Twig]) -> Tree:
        """The tree under this root. Comments go in last, so that no rule has to step over them."""
        for comment in comments:
            comment.is_extra = True
            home = self.descendant_for_byte_range(*comment.byte_range)
            home.children.insert(home._children_up_to(comment.start_byte), comment)
        for twig in (twigs := [self]):
            twigs += twig.children
        for twig in reversed(twigs):
            for index, child in enumerate(twig.children):
                child.parent, child._index = twig, index
                twig.descendant_count += child.descendant_count
                twig.has_error |= child.has_error
        return cast(Tree, self)

    def _children_up_to(self, offset: int) -> int:
        return bisect_right(self.children, offset, key=lambda child: child.start_byte)

    def _sibling(self, step: int, must_be_named: bool = False) -> Twig | None:
        siblings, index = self.parent.children if self.parent else [], self._index
        while 0 <= (index := index + step) < len(siblings):
            if siblings[index].is_named or not must_be_named:
                return siblings[index]
        return None


def _point(data: bytes, offset: int) -> Point:
    row = bisect_right(starts := _line_starts(data), offset) - 1
    return Point(row, offset - starts[row])


@lru_cache(maxsize=4)
def _line_starts(data: bytes) -> list[int]:
    return [0, *(each.end() for each in re.finditer(b"\n", data))]


Reshape = Callable[[Twig], Twig]
"""Changes a node whose children are done, and gives it, or what is to stand in its place."""


def reshaped(tree: Tree, data: bytes, reshape: Reshape, comment_types: Container[str]) -> Tree:
    root, comments = _copy(tree.root_node, data), []
    for twig, node in (branches := [(root, tree.root_node)]):
        for index, child in enumerate(node.children):
            copy = _copy(child, data)
            if copy.type in comment_types:
                comments.append(copy)
                continue
            twig.children.append(copy.as_field(node.field_name_for_child(index)))
            if child.child_count:
                branches.append((copy, child))
    for twig, _ in reversed(branches):
        twig.children = [reshape(c).as_field(c.field) if c.is_named else c for c in twig.children]
    return reshape(root).finished(sorted(comments, key=lambda each: each.start_byte))


def _copy(node: Node, data: bytes) -> Twig:
    twig = Twig(node.type, data, node.start_byte, node.end_byte, node.is_named)
    twig.is_missing, twig.has_error = node.is_missing, node.has_error
    return twig
