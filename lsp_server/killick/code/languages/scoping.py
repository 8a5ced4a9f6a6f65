"""The part of a language's table that says what its names refer to."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tree_sitter import Node

from killick.code.languages.picks import Pick, pick

CALL, ITEM = "()", "[]"
"""The steps of a chain such as `pool.get()[0].close` that are not member names."""
EVERY_MEMBER = "*"


class Import(NamedTuple):
    """`local` means `name` in `module`. An empty `name` is the module; `*` opens all of it."""

    local: str
    module: str
    """With `/` between its parts. It starts with `./` or `../` when it is relative."""
    name: str = ""
    """`Owner.*` opens the members of one type, as Java's `import static` does."""


THIS_FILE = "<this file>"
"""The module of an `Import` that is only an alias for one of the file's own names."""
ONLY_HERE = "<only here>"
"""The `local` of an `Import` that opens a module, but not to those who import this file."""


class Step(NamedTuple):
    """One link of a chain such as `a.b()`: a member access, a call, both or neither."""

    base: Pick
    member: Pick | None = None
    then: str = ""


class Binds(NamedTuple):
    """How a node makes variables. The other picks start from every `each`."""

    names: Pick
    """Names, or patterns with names in them."""
    value: Pick | None = None
    type: Pick | None = None
    each: Pick = "."
    is_parameter: bool = False


def guards(kind: str, leaving: str) -> Pick:
    """In a block, the conditions of those `if`s that leave it: what follows depends on them."""
    return lambda block: [
        condition
        for statement in pick(block, f":{kind}")
        if pick(statement, leaving)
        for condition in pick(statement, "condition")
    ]


@dataclass(frozen=True)
class Scoping:
    # Expressions
    names: frozenset[str] = frozenset()
    """Leaves that stand for a variable or a declaration."""
    type_names: frozenset[str] = frozenset()
    """Leaves that can only stand for a type."""
    function_names: frozenset[str] = frozenset()
    """Those of `names` that no variable can hide."""
    shorthands: frozenset[str] = frozenset()
    """Leaves that are a variable and a key at once, as in `{ rows }`."""
    selves: frozenset[str] = frozenset()
    supers: frozenset[str] = frozenset()
    """The words for the object that a method belongs to, and for its base."""
    steps: Mapping[str, Step] = field(default_factory=dict)
    labels: Mapping[str, Pick] = field(default_factory=dict)
    """Names that refer to nothing in scope, such as that of a keyword argument."""
    choices: Mapping[str, Pick] = field(default_factory=dict)
    """The values that an expression may give or hold, as in `a or b` and `[a, b]`."""
    returns: Mapping[str, Pick] = field(default_factory=dict)
    result_types: Pick | None = None
    """Of a function."""
    implied_members: Mapping[str, Callable[[Node], Iterable[tuple[Node, str]]]] = field(
        default_factory=dict
    )
    """The members that a node uses without a dot, each with its object: `a + b`, `{ x } = a`."""
    conversions: Mapping[str, Callable[[Node], Iterable[tuple[str, str]]]] = field(
        default_factory=dict
    )
    """The methods that a node calls on a type that is inferred, each with its name if known."""
    own_class: frozenset[str] = frozenset()
    """Members that lead from an object to its class."""
    tested_types: Mapping[str, Pick] = field(default_factory=dict)
    """Where a class is only compared with, as in `isinstance`, and no object of it is made."""
    requested_types: Mapping[str, Pick] = field(default_factory=dict)
    """Where a call may be given the class of its result, as `inject(Store)` is."""
    loaded: Mapping[str, Callable[[Node], Iterable[Import]]] = field(default_factory=dict)
    """The module that an expression loads, as `import("./page")` does."""
    templates: Mapping[str, str] = field(default_factory=dict)
    """For a string or a macro, a pattern that finds the names and paths in it."""
    macros: frozenset[str] = frozenset()
    """Code that has no tree. Each word in it may be a name."""
    aliases: Callable[[Node], Iterable[tuple[Node, Node, bool]]] | None = None
    """Under the root: each alias, the value that it repeats, and whether that hides an earlier."""

    # Variables
    functions: frozenset[str] = frozenset()
    blocks: frozenset[str] = frozenset()
    """Other nodes whose variables end where they do."""
    classes: frozenset[str] = frozenset()
    """Nodes in which an assignment makes a member, not a variable."""
    binds: Mapping[str, Binds] = field(default_factory=dict)
    patterns: Mapping[str, Pick] = field(default_factory=dict)
    """Where the names are in `(a, b)`, `*rest` and the like."""
    named_locally: frozenset[str] = frozenset()
    """Functions and classes whose `name` is a variable of the function around them."""
    unbinds: frozenset[str] = frozenset()
    """Statements that say that their names belong further out."""
    hoists: bool = False
    """Whether a variable is local before the statement that makes it, too."""
    local_imports: Mapping[str, Callable[[Node], Iterable[Import]]] = field(default_factory=dict)
    assignments: Mapping[str, Pick] = field(default_factory=dict)
    """What a node assigns to."""
    initializers: Mapping[str, Pick] = field(default_factory=dict)
    """For a node that sets a field in a literal such as `Cache{ttl: 30}`, the literal's type."""
    setters: frozenset[str] = frozenset()
    """Functions that change their first argument."""
    raisers: frozenset[str] = frozenset()
    """Functions that raise an error."""
    reflectors: frozenset[str] = frozenset()
    """Functions that can read any variable of their caller, as PHP's `compact` does."""
    lending: str = ""
    """What stands before an argument that the function may change."""
    startup: str = ""
    """A function that runs when its file is loaded."""

    # What a declaration means
    annotations: Mapping[str, Pick] = field(default_factory=dict)
    """The parts of a node that are only there for a type checker."""
    unwrapped: frozenset[str] = frozenset()
    """Nodes that an annotation or an `export` adds or renames, and so only their children count."""
    visibility: frozenset[str] = frozenset()
    """Words that only say who may use a declaration."""
    private: str = r"\b(?:file)?private\b"
    """Matches a private declaration, from its start to the end of its name."""
    only_a_type: str = ""
    """Matches a declaration that is not there at run time, from its start to its name."""
    has_keyword_arguments: bool = False
    conditions: Mapping[str, Pick] = field(default_factory=dict)
    """For a node around a statement, the parts that decide whether and how it runs."""
    directives: str = ""
    """How a line starts that opens, continues or ends a conditional, as `#if` does."""
    ordered: Mapping[str, str] = field(default_factory=dict)
    """Members of an enum, with a pattern for those whose value comes from their place."""
    enum_arguments: Mapping[str, Pick] = field(default_factory=dict)
    """What a constant of an enum passes to the enum's constructor."""
    lists: frozenset[str] = frozenset()
    """Nodes in which the place of every item counts."""

    # Classes and modules
    sees_members: Literal["always", "outside bodies", "never"] = "never"
    """Where a bare name can mean a member of the class around it."""
    members_hide_globals: bool = True
    """A stage's `ARG NODE` does not: it takes the value of the file's."""
    constructors: frozenset[str] = frozenset()
    """The names of constructors, besides a method that has its class's name."""
    special_members: str = ""
    """Matches the methods that the language calls without naming them."""
    overriding: str = ""
    """Matches the head of a method that overrides another, where the language has a mark."""
    has_implicit_interfaces: bool = False
    """Whether a type can have a library's interface without naming it."""
    options_classes: frozenset[str] = frozenset()
    """The nested classes from which a library's base reads its settings."""
    field_prefix: str = ""
    """What sets a field's name apart from its accessor's, as Ruby's `@` does."""
    passes_declarations: bool = False
    """Whether a class or a module is a value, so that to name one may be to hand it over."""
    has_overrides: bool = True
    has_open_types: bool = False
    """Whether any file can add members to a type."""
    has_global_names: bool = False
    """Whether a name can be used without an import that says where it is."""
    has_dotted_names: bool = False
    """Whether a declaration at the top of a file is named by a path, as `var.region` is."""
    module_keywords: tuple[str, ...] = ()
    """What stands before such a name where it is declared, if any file may use it."""
    has_migrations: bool = False
    """Whether the files beside a declaration may alter or replace it."""
    overriding_files: str = ""
    """Matches the paths of files whose declarations are merged into their folder's namesakes."""
