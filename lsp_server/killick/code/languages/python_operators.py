"""The methods that Python's operators, statements and builtins call."""

from collections.abc import Callable, Iterator
from itertools import product

from tree_sitter import Node

from killick.code.languages.picks import Pick, pick, pick_text, text_of
from killick.code.languages.scoping import EVERY_MEMBER
from killick.code.languages.table import for_types, types

_OPERATOR_METHODS = {
    "+": "add",
    "-": "sub",
    "*": "mul",
    "/": "truediv",
    "//": "floordiv",
    "%": "mod",
    "**": "pow",
    "@": "matmul",
    "&": "and",
    "|": "or",
    "^": "xor",
    "<<": "lshift",
    ">>": "rshift",
    "==": "eq",
    "!=": "eq",
    "<": "lt",
    "<=": "le",
    ">": "gt",
    ">=": "ge",
}
_BUILTIN_METHODS = {
    **{name: name for name in types("abs bool float hash int iter len next repr str")},
    **for_types("all any enumerate list max min set sorted sum tuple", "iter"),
}


def _calling(operand: Pick, methods: str) -> Callable[[Node], Iterator[tuple[Node, str]]]:
    return lambda node: product(pick(node, operand), methods.split())


def _operator_methods(operation: Node) -> Iterator[tuple[Node, str]]:
    sign = pick_text(operation, "operator!|operators!")
    if sign in ("in", "not in"):
        yield from product(pick(operation, "-1"), ["__contains__"])
    elif method := _OPERATOR_METHODS.get(sign):
        yield from product(pick(operation, "0"), [f"__{method}__"])
    elif method := _OPERATOR_METHODS.get(sign.removesuffix("=")):
        yield from product(pick(operation, "0"), [f"__i{method}__", f"__{method}__"])


def _item_methods(subscript: Node) -> Iterator[tuple[Node, str]]:
    is_deleted = bool(pick(subscript, "../:del"))
    verb = "set" if subscript in pick(subscript, "../left") and pick(subscript, "../:=") else "get"
    return product(pick(subscript, "value"), [f"__{'del' if is_deleted else verb}item__"])


def _builtin_methods(call: Node) -> Iterator[tuple[Node, str]]:
    function, subject = pick_text(call, "function"), pick(call, "arguments/0")
    if method := _BUILTIN_METHODS.get(function):
        yield from product(subject, [f"__{method}__"])
    for name in pick(call, "arguments/1") if function in ("getattr", "hasattr") else ():
        # A name that is put together, as in `"visit_" + kind`, may be any member's.
        if (word := text_of(name)[1:-1]).isidentifier() and name.type == "string":
            yield from product(subject, [word])
        elif name.type in ("string", "binary_operator"):
            yield from product(subject, [EVERY_MEMBER])


IMPLIED_MEMBERS = {
    **for_types("binary_operator augmented_assignment comparison_operator", _operator_methods),
    **for_types("for_statement for_in_clause", _calling("right", "__iter__ __next__")),
    "subscript": _item_methods,
    "with_item": _calling("value/:identifier|value", "__enter__ __exit__"),
    "call": _builtin_methods,
}
