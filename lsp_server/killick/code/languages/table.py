"""The form of a language's table. Outlines, fingerprints and facts are all driven by it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache
from typing import Literal, NamedTuple

from tree_sitter import Node

Kind = Literal[
    "function", "method", "class", "type", "constant", "field", "module", "key", "heading"
]

Pick = str | Callable[[Node], Sequence[Node]]
"""Leads from a node to others: a function, or a path such as `parameters/*/name|:identifier`.

A step is a field, `:type` for the children of one type, `*` for all named children or `.` for the
node itself. `/` chains steps, and `|` tries whole paths in turn until one finds something.
"""


class Role(StrEnum):
    """The part that a name or a value plays in a declaration."""

    VALUE = "value"
    DEFAULT = "default"
    KEY = "key"
    LITERAL = "literal"
    RAISE = "raise"
    BASE = "base"
    DECORATOR = "decorator"
    PARAMETER = "parameter"
    CALL = "call"
    NAME = "name"


class Declares(NamedTuple):
    """How a node declares names."""

    kind: Kind | None
    """None for a node that only gives its members an owner, such as Rust's `impl`."""
    name: Pick = "name"
    members: Pick | None = None
    """Nodes whose children are declarations of their own."""
    value: Pick | None = None
    """What each name is set to."""
    owner: Pick | None = None
    """Name parts that come first, such as a Go method's receiver."""


class Marks(NamedTuple):
    """How a node gives a role to names in it. `name` and `value` start from every `each`."""

    role: Role
    name: Pick = "name"
    value: Pick | None = None
    each: Pick = "."


class Import(NamedTuple):
    """`local` means `name` in `module`. An empty `name` is the module; `*` opens all of it."""

    local: str
    module: str
    """With `/` between its parts. It starts with `./` or `../` when it is relative."""
    name: str = ""


class Declaration(NamedTuple):
    parts: tuple[str, ...]
    kind: Kind
    start: int
    end: int
    name_start: int
    name_end: int
    nodes: tuple[Node, ...] = ()
    """Its whole syntax, decorators included. Empty where the file has no grammar."""
    name_nodes: tuple[Node, ...] = ()
    """Left out of the fingerprint, so that a rename can be recognised."""
    value: Node | None = None


Respelling = Callable[[Node], Sequence[Node | str] | None]
"""What to fingerprint in place of a node: other nodes and plain tokens. None keeps the node."""


def types(names: str) -> frozenset[str]:
    return frozenset(names.split())


@dataclass(frozen=True, eq=False)
class Language:
    name: str
    suffixes: tuple[str, ...]
    grammar: str
    """`module:function`, loaded on first use."""
    family: str = ""
    """Code can move between the languages of one family."""

    declarations: Mapping[str, Declares] = field(default_factory=dict)
    containers: frozenset[str] = frozenset()
    """Searched for declarations, without adding to their names."""
    wrappers: frozenset[str] = frozenset()
    """Containers that count as part of a declaration which is alone in them."""
    prefixes: frozenset[str] = frozenset()
    """Siblings that belong to the declaration after them."""
    implied_fields: Callable[[Node], Iterable[tuple[Node, Node, Node | None]]] | None = None
    """Name, extent and value of the fields that a method declares, as a constructor does."""
    overlooked_errors: Callable[[Node], Iterable[Node]] | None = None
    """Syntax errors under the root that the grammar accepts."""

    comments: frozenset[str] = types("comment")
    strings: frozenset[str] = types("string")
    raw_strings: frozenset[str] = frozenset()
    concatenations: frozenset[str] = frozenset()
    interpolations: frozenset[str] = frozenset()
    numbers: frozenset[str] = frozenset()
    transparent: frozenset[str] = types("parenthesized_expression")
    """Nodes that group and mean nothing themselves."""
    synonyms: Mapping[str, str] = field(default_factory=dict)
    """Node types that differ from another only in spelling."""
    respellings: Mapping[str, Respelling] = field(default_factory=dict)

    roles: Mapping[str, Sequence[Marks]] = field(default_factory=dict)
    paths: frozenset[str] = frozenset()
    """Nodes such as `a.b` and `a::b`."""
    heads: Mapping[str, Pick] = field(default_factory=dict)
    """Where the name is in `Name(...)`, `Name<T>`, `*name` and the like."""
    casts: Mapping[str, Pick] = field(default_factory=dict)
    """Where the value is in `30 as const` and the like."""

    imports: Callable[[Node], Iterable[Import]] | None = None
    """The imports under the root."""
    index_files: tuple[str, ...] = ()
    """Stems of the files that stand for their folder."""
    shares_folder: bool = False
    """Whether the files of one folder see each other's names without an import."""


def pick(node: Node, path: Pick | None) -> Sequence[Node]:
    if path is None:
        return ()
    if not isinstance(path, str):
        return path(node)
    for steps in _alternatives(path):
        found = [node]
        for step in steps:
            found = [child for parent in found for child in _step(parent, step)]
        if found:
            return found
    return ()


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


@cache
def _alternatives(path: str) -> list[list[str]]:
    return [alternative.split("/") for alternative in path.split("|")]


def _step(node: Node, step: str) -> list[Node]:
    if step == ".":
        return [node]
    if step == "*":
        return [child for child in node.named_children if not child.is_extra]
    if step.startswith(":"):
        return [child for child in node.children if child.type == step[1:]]
    return [child for child in node.children_by_field_name(step) if child.is_named]
