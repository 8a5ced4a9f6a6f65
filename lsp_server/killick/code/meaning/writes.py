"""The statements that set a name or change its value, found by a search for that name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from killick.code.languages.picks import pick, pick_text, text_of
from killick.code.languages.scoping import CALL, ITEM, Scoping
from killick.code.languages.table import types
from killick.code.meaning.construction import constructing
from killick.code.meaning.references import (
    SELF,
    Chain,
    Referrer,
    chain_of,
    occurrences,
    whole_chain,
)
from killick.code.meaning.scopes import Scope, Scopes, ancestors_of
from killick.code.names import join_name, split_words
from killick.code.source import Source

CHANGING_VERBS = types(
    "add append clear delete discard extend insert merge pop popitem popleft push put remove "
    "reverse set setdefault shift sort splice store unshift update"
)
"""Once an object is made, only a call that starts with one of these is taken to change it."""
LOGGING_VERBS = types("critical debug error exception info log trace warn warning")


class Write(NamedTuple):
    statement: Node
    target: Chain
    steps_before: int
    """How many of the chain's steps lead to the name. With none, it is the root."""


def writes_to(source: Source, leaf: str, within: Node | None = None) -> Iterator[Write]:
    """To anything of that name, be it a variable, a constant or some object's field."""
    scoping = source.scoping
    span = within.byte_range if within else None
    for node in occurrences(source, leaf, span) if scoping.assignments else ():
        # A grammar may wrap a name, as PHP's does with its `$`.
        while (parent := node.parent) and text_of(parent).strip("$.") == leaf:
            node = parent
        whole = whole_chain(node, scoping)
        chain = chain_of(whole, scoping)
        place = next((i + 1 for i, (_, step) in enumerate(chain.steps) if step == node), 0)
        changing = _changing(whole, chain, scoping, text_of(chain.root) in source.symbols)
        if statement := changing or _configuring(source, whole, chain, place):
            yield Write(statement, chain, place)


def may_change(source: Source, leaf: str) -> bool:
    """Whether the text looks as if it changed another file's value of that name."""
    name, verbs = re.escape(leaf.encode()), "|".join(CHANGING_VERBS).encode()
    steps, assigned = rb"(?:\.\w+|\[[^\n=]*\])", rb"[ \t]*(?:[-+|]?=[^=>]|\+\+)"
    # A bare name is the file's own, unless its whole package shares it.
    is_shared = bool(source.language and source.language.shares_folder)
    ways = (
        rb"%b+%b" % (steps, assigned),
        rb"%b*\.(?i:%b)\w*\(" % (steps, verbs),
        assigned if is_shared else rb"(?<=\.%b)%b" % (name, assigned),
    )
    pattern = rb"%b(?<![\w$]%b)(?:%b)" % (name, name, b"|".join(ways))
    return re.search(pattern, source.code.data) is not None


def target_names(source: Source, scopes: Scopes, write: Write) -> Iterator[str]:
    """The qualified names of what is written to. None for a variable."""
    scoping, root = source.scoping, write.target.root
    within = source.symbol_around(*root.byte_range)
    referrer, scope = Referrer(source, scopes, within), scopes.around(root)
    words = write.target.words[: write.steps_before]
    if (literal := scoping.initializers.get(write.statement.type)) is not None:
        roots, words = referrer.instances(pick(write.statement, literal)), (text_of(root),)
    elif not words and scope and scope.find(text_of(root), root.start_byte):
        return
    else:
        roots = list(referrer.roots(root, scope))
    for reference in roots:
        first, *rest = (step for step in reference.then(words).steps if step not in (CALL, ITEM))
        if first == SELF:
            yield join_name((*reference.scope, *rest))
        else:
            is_member = not reference.is_type and (
                join_name((*reference.scope, first)) in source.symbols
                or (scoping.sees_members == "always" and first not in source.symbols)
            )
            yield join_name((*(reference.scope if is_member else ()), first, *rest))


def is_of(write: Write, scope: Scope, scopes: Scopes) -> bool:
    """Whether it is to a variable of this scope."""
    root = write.target.root
    inner = None if write.steps_before else scopes.around(root)
    return inner is not None and inner.find(text_of(root), root.start_byte) is scope


def _configuring(source: Source, whole: Node, chain: Chain, place: int) -> Node | None:
    """A constructor's call on a field, or on a variable that may become one, whatever its verb."""
    words, root = chain.words, text_of(chain.root)
    if len(words) < place + 2 or words[-1] != CALL or words[place] == CALL:
        return None
    if _verb(words[-2]) in LOGGING_VERBS or not (method := constructing(source, whole)):
        return None
    scoping = source.scoping
    if place:
        return whole if place == 1 and root in scoping.selves else None
    scope, field = Scopes(scoping).around(whole), join_name((*method.parts[:-1], root))
    return whole if field in source.symbols or (scope and scope.home_of(chain.root)) else None


def _verb(method: str) -> str:
    return next(iter(split_words(method)), "")


def _changing(whole: Node, chain: Chain, scoping: Scoping, is_own: bool) -> Node | None:
    """The statement in which a chain is assigned to, or has a method called that changes it.

    At the top of a file, any call on one of the file's own values may do so.
    """
    node = whole
    while (parent := node.parent) and parent.type in scoping.patterns:
        node = parent
    if parent is None:
        return None
    if node in pick(parent, scoping.assignments.get(parent.type)):
        return parent
    for element in (whole, parent, parent.parent):
        is_key = element is not None and element.start_byte == whole.start_byte and not chain.steps
        if element and is_key and element.type in scoping.initializers:
            return element
    is_first_argument = bool(parent.named_child_count) and parent.named_child(0) == whole
    if is_first_argument and parent.parent and pick_text(parent.parent, "0") in scoping.setters:
        return parent.parent
    is_lent = scoping.lending and text_of(whole).startswith(scoping.lending)
    if is_lent and parent.parent and whole in pick(parent.parent, "arguments/*"):
        return parent.parent
    words = chain.words
    if len(words) < 2 or words[-1] != CALL or words[-2] in (CALL, ITEM):
        return None
    verb = _verb(words[-2])
    is_statement = "statement" in parent.type or parent.parent is None
    is_at_module_level = not any(each.type in scoping.functions for each in ancestors_of(whole))
    may_change = is_statement and is_at_module_level and is_own and verb not in LOGGING_VERBS
    return whole if verb in CHANGING_VERBS or may_change else None


def startup_calls(source: Source, leaf: str) -> Iterator[Node]:
    """The statements that call a function, or are decorated with it, as the file is loaded."""
    scoping = source.scoping
    for node in occurrences(source, leaf):
        whole = whole_chain(node, scoping)
        around = list(ancestors_of(whole))
        functions = [pick_text(each, "name") for each in around if each.type in scoping.functions]
        if around and around[0].type == "decorator" and not functions:
            yield around[1]
        elif CALL in chain_of(whole, scoping).words and functions in ([], [scoping.startup or "-"]):
            yield whole
