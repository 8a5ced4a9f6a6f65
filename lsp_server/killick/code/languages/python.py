import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from killick.code.languages.picks import chain, every, pick, pick_text, text_of, when
from killick.code.languages.python_operators import IMPLIED_MEMBERS
from killick.code.languages.scoping import (
    CALL,
    ITEM,
    Binds,
    Import,
    Scoping,
    Step,
    guards,
)
from killick.code.languages.spellings import flattened, group, single_with_comma
from killick.code.languages.table import (
    Declares,
    Language,
    Marks,
    Role,
    Spelling,
    for_types,
    types,
)

_BRANCHES = types(
    "block if_statement elif_clause else_clause try_statement except_clause finally_clause "
    "with_statement for_statement while_statement match_statement case_clause"
)
_DEFINITIONS = types("function_definition class_definition decorated_definition")
_INDENTED = _BRANCHES | _DEFINITIONS
_PLAIN_DECORATORS = types(
    "staticmethod classmethod property setter getter deleter cached_property abstractmethod "
    "override final contextmanager asynccontextmanager wraps cache lru_cache"
)
_INERT_BASES = types("object ABC Generic")
_TUPLES = types("pattern_list tuple_pattern expression_list tuple")


def _under(root: Node, through: frozenset[str]) -> Iterator[Node]:
    """The root and the nodes below it, entering only those of some types."""
    pending = [root]
    while pending:
        yield (node := pending.pop())
        if node == root or node.type in through:
            pending += reversed(node.named_children)


def _unpacked(nodes: Sequence[Node]) -> list[Node]:
    return [item for node in nodes for item in pick(node, "*" if node.type in _TUPLES else ".")]


def _links(assignment: Node) -> list[Node]:
    """One assignment per target of `a = b = 1`."""
    return list(chain(assignment, ":assignment"))


def _targets(assignment: Node) -> list[Node]:
    return [each for each in _unpacked(pick(assignment, "left")) if each.type == "identifier"]


def _values(assignment: Node) -> Sequence[Node]:
    values = pick(_links(assignment)[-1], "right")
    if len(_unpacked(pick(assignment, "left"))) > 1 or pick(assignment, "left/:,"):
        return _unpacked(values) if values and values[0].type in _TUPLES else ()
    return values


def _instance_fields(method: Node) -> Iterator[tuple[Node, Node, Node | None]]:
    if pick_text(method, "name") not in ("__init__", "__post_init__"):
        return
    for statement in _under(method, _BRANCHES):
        for assignment in pick(statement, ":assignment"):
            for target in pick(assignment, "left"):
                if target.type == "attribute" and pick_text(target, "object") == "self":
                    value = next(iter(_values(assignment)), None)
                    yield target.named_children[-1], assignment, value


def _bad_indentation(root: Node, data: bytes) -> Iterator[Node]:
    """The grammar accepts a stray indent and an empty body, which half-typed code is full of."""
    pending = [root]
    while pending:
        children = (node := pending.pop()).named_children
        if node.type == "block" or node is root:
            statements = [each for each in children if not each.is_extra]
            if not statements and node is not root:
                yield node
            indents = [(each, size) for each in statements if (size := _indent(each, data)) >= 0]
            expected = indents[0][1] if indents and node is not root else 0
            yield from [statement for statement, size in indents if size != expected]
        pending += [each for each in reversed(children) if each.type in _INDENTED]


def _indent(statement: Node, data: bytes) -> int:
    """Negative for a statement that does not open a logical line."""
    start = statement.start_byte
    line = data.rfind(b"\n", 0, start) + 1
    before = data[line:start]
    if before.strip() or data.endswith(b"\\\n", 0, line):
        return -1
    return len(before.rpartition(b"\f")[2].expandtabs())


def _imports(root: Node) -> Iterator[Import]:
    for statement in _under(root, _BRANCHES):
        if statement.type == "import_statement":
            for local, name in _imported_names(statement):
                yield Import(local, name.replace(".", "/"))
        elif statement.type == "import_from_statement":
            dotted = pick_text(statement, "module_name")
            dots = len(dotted) - len(dotted.lstrip("."))
            module = ("./" if dots else "") + "../" * (dots - 1) + dotted[dots:].replace(".", "/")
            names = _imported_names(statement) or [("*", "*")]
            yield from (Import(local, module, name) for local, name in names)


def _imported_names(statement: Node) -> list[tuple[str, str]]:
    return [
        (pick_text(item, "alias|."), pick_text(item, "name|."))
        if item.type == "aliased_import"
        else (name := text_of(item), name)
        for item in pick(statement, "name")
    ]


def _is_docstring(statement: Node) -> bool:
    parts = pick(statement, "*")
    is_text = len(parts) == 1 and parts[0].type in ("string", "concatenated_string")
    return is_text and not pick(statement, ":,|0/:interpolation|0/*/:interpolation")


def _bare_tuple(statement: Node) -> Spelling | None:
    """`a, b` as a statement has no node for the tuple that `(a, b)` has."""
    is_tuple = pick(statement, ":,")
    return group(statement.type, group("tuple", statement.children)) if is_tuple else None


def _grouping(pattern: Node) -> Spelling | None:
    """`(a)` as a target or a pattern is parsed as the tuple that it is not."""
    return pattern.children if len(pick(pattern, "*")) == 1 and not pick(pattern, ":,") else None


def _arguments(arguments: Node) -> Spelling | None:
    items = pick(arguments, "*")
    if len(items) == 1 and items[0].type == "generator_expression":
        return items
    is_empty_bases = not items and pick(arguments, "../:class")
    return () if is_empty_bases else None


def _caught(clause: Node) -> Spelling | None:
    """`except A, B:` is `except (A, B):`."""
    if len(errors := pick(clause, "value")) < 2:
        return None
    rest = [child for child in clause.children if child.start_byte >= errors[-1].end_byte]
    keywords = [child for child in clause.children if child.end_byte <= errors[0].start_byte]
    return group(clause.type, [*keywords, *group("tuple", errors), *rest])


def _is_union(node: Node) -> bool:
    operator = node.child_by_field_name("operator")
    return node.type == "union_type" or (operator is not None and operator.type == "|")


def _union(node: Node) -> Spelling | None:
    """An annotation is parsed by other rules once a formatter puts it in parentheses."""
    return flattened(node, "|", _is_union) if _is_union(node) else None


def _index(items: Sequence[Node], is_tuple: bool) -> Spelling:
    """`x[a, b]` is `x[(a, b)]`, and `x[a,]` is not `x[a]`."""
    return group("tuple", items) if is_tuple else items


def _subscript(node: Node) -> Spelling:
    index = _index(pick(node, "subscript"), bool(pick(node, ":,")))
    return group(node.type, [*pick(node, "value"), *pick(node, ":["), *index, *pick(node, ":]")])


def _type_arguments(node: Node) -> Spelling:
    """As a subscript has them, but `class A[T,]` is `class A[T]`."""
    items = pick(node, "*")
    is_tuple = len(items) > 1 or bool(pick(node, ":,") and not pick(node, "../name"))
    return [*pick(node, ":["), *_index(items, is_tuple), *pick(node, ":]")]


def _echoed(field: Node) -> Spelling | None:
    """`f"{x = }"` prints its own text, spaces and all."""
    return [*field.children, text_of(field)] if pick(field, ":=") else None


def _format_specifier(node: Node) -> Spelling:
    text, items, position = node.text or b"", list[Node | str](), 0
    for nested in pick(node, "*"):
        items += [repr(text[position : nested.start_byte - node.start_byte]), nested]
        position = nested.end_byte - node.start_byte
    return [*items, repr(text[position:])]


def _body_with_definitions(function: Node) -> list[Node]:
    bodies = pick(function, "body")
    return [each for each in bodies if re.search(rb"\b(?:def|class) ", each.text or b"")]


def _inert_signature(function: Node) -> Sequence[Node]:
    """A framework's decorator reads the annotations, as FastAPI's and Typer's do."""
    decorators = {pick_text(each, "0/function|0") for each in pick(function, "../:decorator")}
    names = {each.rpartition(".")[2] for each in decorators}
    if "overload" in names:
        return pick(function, every("../:decorator", "."))
    if not names <= _PLAIN_DECORATORS:
        return ()
    typed = (each for each in pick(function, "parameters/*") if _is_only_a_type(each))
    annotations = [node for parameter in typed for node in pick(parameter, every("::", "type"))]
    return [*annotations, *pick(function, every("type_parameters", ":->", "return_type"))]


def _inert_annotation(assignment: Node) -> Sequence[Node]:
    """In a dataclass or a model, annotations make the fields."""
    if not _is_only_a_type(assignment):
        return ()
    owner = next((n for n in chain(assignment, "..") if n.type in _DEFINITIONS), None)
    if owner and owner.type == "class_definition" and pick(owner, "superclasses/*|../:decorator"):
        return ()
    return pick(assignment, every("::", "type") if pick(assignment, "right") else "..")


def _inert_bases(definition: Node) -> Sequence[Node]:
    """`object`, and those that are there for a type checker."""
    bases = pick(definition, "superclasses/*")
    inert = [b for b in bases if pick_text(b, "value|.").rpartition(".")[2] in _INERT_BASES]
    return pick(definition, "superclasses") if len(inert) == len(bases) else inert


def _is_only_a_type(annotated: Node) -> bool:
    """`Annotated[int, Depends(limit)]` is read at run time."""
    annotation = pick_text(annotated, "type")
    return bool(annotation) and "Annotated" not in annotation


def _branch_conditions(statement: Node) -> Sequence[Node]:
    return pick(statement, every("condition", "alternative/condition"))


_COMPREHENSIONS = (
    "list_comprehension set_comprehension dictionary_comprehension generator_expression"
)
_SEQUENCES = "pattern_list tuple_pattern list_pattern tuple list"


def _called(call: Node) -> Sequence[Node]:
    """`type(self)` leads to the same members as `self()` does."""
    is_type = pick_text(call, "function") == "type" and len(pick(call, "arguments/*")) == 1
    return pick(call, "arguments/0" if is_type else "function")


_SCOPING = Scoping(
    names=types("identifier"),
    selves=types("self cls"),
    supers=types("super"),
    steps={
        "attribute": Step("object", "attribute"),
        "call": Step(_called, then=CALL),
        "subscript": Step("value", then=ITEM),
        **for_types("parenthesized_expression await", Step("0")),
    },
    labels={"keyword_argument": "name", "keyword_pattern": "0"},
    choices={
        **for_types("boolean_operator list tuple set dictionary expression_list", "*"),
        "conditional_expression": every("0", "2"),
        "pair": "value",
        "assignment": "right",
        **for_types(_COMPREHENSIONS, "body"),
    },
    implied_members=IMPLIED_MEMBERS,
    own_class=types("__class__"),
    tested_types={
        "call": when("function", "arguments/:tuple/*|arguments/-1", reads="isinstance issubclass"),
        "except_clause": ":tuple/*|:as_pattern/:tuple/*|:as_pattern/0|value",
    },
    requested_types={"call": "arguments/0"},
    returns=for_types("return_statement yield", "*"),
    result_types="return_type",
    functions=types("function_definition lambda"),
    blocks=types(_COMPREHENSIONS),
    classes=types("class_definition"),
    binds={
        **for_types(
            "parameters lambda_parameters",
            Binds("name|0|.", "value", "type", each="*", is_parameter=True),
        ),
        "assignment": Binds("left", "right", "type"),
        **for_types("augmented_assignment for_statement for_in_clause", Binds("left", "right")),
        "named_expression": Binds("name", "value"),
        "as_pattern": Binds("alias/0", "0"),
    },
    patterns=for_types(f"{_SEQUENCES} list_splat_pattern dictionary_splat_pattern", "*"),
    named_locally=types("function_definition class_definition"),
    unbinds=types("global_statement nonlocal_statement"),
    hoists=True,
    local_imports=for_types("import_statement import_from_statement", _imports),
    assignments={**for_types("assignment augmented_assignment", "left"), "delete_statement": "*"},
    reflectors=types("locals eval exec"),
    setters=types("setattr random.shuffle shuffle heapq.heappush heappush bisect.insort insort"),
    annotations={
        "function_definition": _inert_signature,
        "assignment": _inert_annotation,
        "class_definition": _inert_bases,
        "pass_statement": ".",
    },
    unwrapped=types(
        "typed_parameter default_parameter typed_default_parameter decorated_definition"
    ),
    private=r"(?<!\w)_(?!_\w*__$)\w*$",
    has_keyword_arguments=True,
    conditions={
        "if_statement": _branch_conditions,
        "block": guards("if_statement", "consequence/:return_statement"),
        "while_statement": "condition",
        "for_statement": every("left", "right"),
        "with_statement": ":with_clause",
        "except_clause": "value|:except",
        **for_types("else_clause finally_clause", lambda clause: clause.children[:1]),
        "match_statement": "subject",
        "case_clause": every(":case_pattern", "guard"),
    },
    ordered={"expression_statement": r"^\w+\s*=\s*(?:enum\.)?auto\(\)"},
    sees_members="outside bodies",
    passes_declarations=True,
    options_classes=types("Meta Config"),
    constructors=types("__init__ __new__ __post_init__"),
    special_members=r"__(?!(?:repr|hash|slots|all|doc)__)\w+__",
)

PYTHON = Language(
    name="python",
    grammar="tree_sitter_python:language",
    overlooked_errors=_bad_indentation,
    declarations={
        "function_definition": Declares("function", inner=_body_with_definitions),
        "class_definition": Declares("class", members="body"),
        "assignment": Declares("constant", _targets, value=_values, each=_links),
        "augmented_assignment": Declares("constant", _targets),
        "type_alias_statement": Declares("type", "left/:identifier|left/:generic_type/0"),
    },
    containers=_BRANCHES,
    wrappers=types("decorated_definition expression_statement"),
    implied_fields=_instance_fields,
    plain_prefixes="rfu",
    keeps_unknown_escapes=True,
    concatenations=types("concatenated_string"),
    interpolations=types("interpolation"),
    numbers=types("integer float"),
    constants=types("true false none"),
    comments=types("comment line_continuation"),
    documentation={"expression_statement": _is_docstring},
    transparent=types("parenthesized_expression type case_pattern"),
    synonyms={
        **for_types("expression_list pattern_list tuple_pattern", "tuple"),
        "generic_type": "subscript",
        "member_type": "attribute",
        "splat_type": "list_splat",
    },
    respellings={
        "expression_statement": _bare_tuple,
        "tuple_pattern": _grouping,
        "argument_list": _arguments,
        "except_clause": _caught,
        "subscript": _subscript,
        "case_clause": single_with_comma(":case_pattern"),
        "match_statement": single_with_comma("subject"),
        "type_parameter": _type_arguments,
        **for_types("binary_operator union_type", _union),
        "interpolation": _echoed,
        "format_specifier": _format_specifier,
    },
    roles={
        **for_types(
            "function_definition lambda",
            [Marks(Role.PARAMETER, "name|0|.", "value", "parameters/*")],
        ),
        "class_definition": [Marks(Role.BASE, "superclasses/*")],
        "decorator": [Marks(Role.DECORATOR, "*")],
        "call": [Marks(Role.CALL, "function")],
        "raise_statement": [Marks(Role.RAISE, "0")],
        "keyword_argument": [Marks(Role.KEY, "name", "value")],
        "pair": [Marks(Role.KEY, "key", "value")],
        "assignment": [Marks(Role.KEY, "left", "right")],
    },
    paths=types("attribute dotted_name"),
    heads={
        "call": "function",
        "subscript": "value",
        **for_types("list_splat_pattern dictionary_splat_pattern", "*"),
    },
    scoping=_SCOPING,
    imports=_imports,
    index_files=("__init__",),
    packaging="python",
)
