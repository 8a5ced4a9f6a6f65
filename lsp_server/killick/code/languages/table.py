"""The form of a language's table. Outlines, fingerprints and facts are all driven by it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from typing import Literal, NamedTuple, TypeVar

from tree_sitter import Node, Tree

from killick.code.languages.picks import Pick, pick
from killick.code.languages.scoping import Import, Scoping
from killick.code.languages.twigs import Reshape

Kind = Literal[
    "function", "method", "class", "type", "constant", "field", "module", "key", "heading"
]
_Entry = TypeVar("_Entry")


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
    """How a node declares names. `name`, `members` and `value` start from every `each`."""

    kind: Kind | None
    """None for a node that only gives its members an owner, such as Rust's `impl`."""
    name: Pick | None = "name"
    """None for a node whose members belong to the scope around it."""
    members: Pick | None = None
    """Nodes whose children are declarations of their own."""
    value: Pick | None = None
    """What each name is set to."""
    owner: Pick | None = None
    """Name parts that come first, such as a Go method's receiver."""
    each: Pick = "."
    prefix: str = ""
    """Put before the name, as in `operator+`."""
    inner: Pick | None = None
    """Function bodies and call arguments, whose functions have names of their own."""


class Marks(NamedTuple):
    """How a node gives a role to names in it. The other picks start from every `each`."""

    role: Role
    name: Pick = "name"
    value: Pick | None = None
    each: Pick = "."
    owner: Pick | None = None
    """`a` in `a.b()`, where the grammar has no node for `a.b`."""


class Unparsed(NamedTuple):
    """Declarations that the grammar leaves as plain tokens."""

    brackets: Node
    """It holds them between its first and its last token."""
    shared: tuple[Node, ...]
    repairs: tuple[tuple[int, bytes], ...]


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
    shared: tuple[Node, ...] = ()
    """What it has in common with its neighbours: `const int` in `const int a, b`."""
    parse_hash: int | None = None
    """Of its nodes' types and sizes, once they are dropped. None if it has `shared` syntax."""

    def without_nodes(self) -> "Declaration":
        if not self.nodes:
            return self
        sizes = tuple([(node.kind_id, node.descendant_count) for node in self.nodes])
        return Declaration(*self[:6], parse_hash=None if self.shared else hash(sizes))


class Sort(Enum):
    STRUCTURE = auto()
    OPERATOR = auto()
    """Keywords too."""
    WORD = auto()
    PROSE = auto()
    """A word that names nothing."""
    LITERAL = auto()


class Token(NamedTuple):
    sort: Sort
    text: str
    start: int = 0
    end: int = 0


class StringBody(NamedTuple):
    """The text of a string, without its quotes."""

    start: int
    end: int
    is_raw: bool = False
    margin: int = 0
    """How much of each line's indentation is layout."""


Spelling = Sequence[Node | Token | str]
Respelling = Callable[[Node], Spelling | None]
"""What to fingerprint in place of a node: other nodes, tokens and marks. None keeps the node."""


def types(names: str) -> frozenset[str]:
    return frozenset(names.split())


def for_types(names: str, entry: _Entry) -> dict[str, _Entry]:
    return dict.fromkeys(names.split(), entry)


@dataclass(frozen=True, eq=False)
class Language:
    name: str
    grammar: str
    """`module:function`, loaded on first use. Empty for a language that has `read`."""
    family: str = ""
    """Code can move between the languages of one family."""
    was_read_by_keywords: bool = False
    """Whether stores may hold anchors that were made without this table."""

    # Parsing
    read: Callable[[bytes], Tree] | None = None
    """Makes the tree, where no grammar does."""
    reshape: Reshape | None = None
    repair: Callable[[bytes], bytes] | None = None
    """Rewrites valid code that the grammar misreads, keeping every offset."""
    trips_over_comments: bool = False
    """Whether a file with errors is worth another try without its comments."""
    parses_in_pieces: bool = True
    """Whether a top-level declaration can be parsed without the text before it."""
    overlooked_errors: Callable[[Node, bytes], Iterable[Node]] | None = None
    """Syntax errors under the root that the grammar accepts."""

    # Outline
    declarations: Mapping[str, Declares | list[Declares]] = field(default_factory=dict)
    containers: frozenset[str] = frozenset()
    """Searched for declarations, without adding to their names."""
    wrappers: frozenset[str] = frozenset()
    """Containers that count as part of a declaration which is alone in them."""
    prefixes: frozenset[str] = frozenset()
    """Siblings that belong to the declaration after them."""
    trailers: frozenset[str] = frozenset()
    """Siblings that belong to the declaration before them."""
    implied_fields: Callable[[Node], Iterable[tuple[Node, Node, Node | None]]] | None = None
    """Name, extent and value of the fields that a method declares, as a constructor does."""
    is_worth_naming: Callable[[Node], bool] | None = None
    """Whether a local variable with this value has a name, as a local function does."""
    local_containers: frozenset[str] = frozenset()
    """More containers, inside a function."""
    tests: Callable[[Node], Iterable[tuple[tuple[Node, ...], Node]]] | None = None
    """The tests that are calls: the titles of their suites and their own, and the statement."""
    unparsed: Mapping[str, Callable[[Node], Iterable[Unparsed]]] = field(default_factory=dict)
    """For a macro call, the parts that get a tree of their own."""
    implies_owners: bool = False
    """Whether declaring `a.b` also declares `a`."""
    name_separator: str | None = None
    """Divides a name that the grammar leaves whole."""
    outline: Callable[[Node], Iterable[Declaration]] | None = None
    """Replaces all of the above, where the tree does not nest as the names do."""
    has_standalone_lines: bool = False
    """Whether a line that a pattern matches is evidence without the declaration around it."""

    # Literals
    strings: frozenset[str] = types("string")
    raw_strings: frozenset[str] = frozenset()
    distinct_strings: frozenset[str] = frozenset()
    """Characters, symbols and others that do not mean the same as a string of their text."""
    string_bodies: Mapping[str, Callable[[Node, bytes], StringBody | None]] = field(
        default_factory=dict
    )
    """For strings that are more than a prefix and a pair of quotes."""
    plain_prefixes: str = "r@$#"
    """Letters before a quote that change how a string is written, not what it is."""
    keeps_unknown_escapes: bool = False
    """Whether `"\\d"` is the same as `"\\\\d"`."""
    concatenations: frozenset[str] = frozenset()
    interpolations: frozenset[str] = frozenset()
    numbers: frozenset[str] = frozenset()
    constants: frozenset[str] = types("true false null")
    readers: Mapping[str, Callable[[Node], str | None]] = field(default_factory=dict)
    """The value of a literal with rules of its own. None leaves the node to the fields above."""

    # Fingerprint
    comments: frozenset[str] = types("comment")
    documentation: Mapping[str, Callable[[Node], bool]] = field(default_factory=dict)
    """Tells which nodes of a type are comments in all but syntax, as docstrings are."""
    transparent: frozenset[str] = types("parenthesized_expression")
    """Nodes that group and mean nothing themselves."""
    punctuation: frozenset[str] = types("( ) , ; \\")
    """Tokens that say no more than the nesting of the nodes does."""
    punctuated: frozenset[str] = frozenset()
    """Nodes in which they do say more, as in `for (;a;)`."""
    verbatim: frozenset[str] = frozenset()
    """Nodes in which every character counts."""
    ignores_case: bool = False
    """Whether a word is the same in capitals."""
    synonyms: Mapping[str, str] = field(default_factory=dict)
    """Node types that differ from another only in spelling."""
    respellings: Mapping[str, Respelling] = field(default_factory=dict)

    # Facts
    roles: Mapping[str, Sequence[Marks]] = field(default_factory=dict)
    names: frozenset[str] = types("identifier")
    """Leaves that may stand for a constant."""
    paths: frozenset[str] = frozenset()
    """Nodes such as `a.b` and `a::b`."""
    heads: Mapping[str, Pick] = field(default_factory=dict)
    """Where the name is in `Name(...)`, `Name<T>`, `*name` and the like."""
    casts: Mapping[str, Pick] = field(default_factory=dict)
    """Where the value is in `30 as const` and the like."""

    # Names
    scoping: Scoping = field(default_factory=Scoping)
    imports: Callable[[Node], Iterable[Import]] | None = None
    """The imports under the root."""
    index_files: tuple[str, ...] = ()
    """Stems of the files that stand for their folder."""
    packaging: Literal["python", "npm", "go", "cargo", "pub"] | None = None
    """Whose rules say where an absolute import leads. Without any, its parts are folders."""
    source_roots: tuple[str, ...] = ("src", "lib")
    shares_folder: bool = False
    """Whether the files of one folder see each other's names without an import."""
    package_clause: bytes = b""
    """Finds the parts of a file's package, where that need not be its folder."""

    def is_comment(self, node: Node) -> bool:
        is_documentation = self.documentation.get(node.type)
        return is_documentation(node) if is_documentation else node.type in self.comments

    def gives(self, node: Node, role: Role) -> bool:
        return any(marks.role is role for marks in self.roles.get(node.type, ()))

    def bare(self, node: Node) -> Node:
        """A node without the parentheses and casts around it."""
        while True:
            is_group = node.type in self.transparent
            inner = pick(node, self.casts.get(node.type, "*" if is_group else None))
            if not inner or (len(inner) > 1 and node.type not in self.casts):
                return node
            node = inner[0]

    def path_parts(self, node: Node) -> list[Node]:
        """`a`, `b` and `c` of `a<T>::b.c`. A part that is not a name, such as a call, is kept."""
        parts, pending = [], [node]
        while pending:
            node = self.bare(pending.pop())
            if node.type in self.paths:
                pending += (n for n in reversed(pick(node, "*")) if n.type not in _PATH_FILLERS)
            elif (head := pick(node, self.heads.get(node.type))) and not self.gives(
                node, Role.CALL
            ):
                pending.append(head[0])
            else:
                parts.append(node)
        return parts


_PATH_FILLERS = types("optional_chain type_arguments ?")
