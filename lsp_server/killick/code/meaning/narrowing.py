"""A function narrowed to the statements that some patterns match, and to what bears on those.

It is narrowed by leaving statements out, so all that is around the rest stays: every condition,
loop and `try`, the decorators, and the order.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse, pairwise, takewhile

from tree_sitter import Node

from killick.code.languages import flow
from killick.code.languages.picks import pick, text_of
from killick.code.languages.table import Language
from killick.code.meaning.extents import is_function
from killick.code.meaning.scopes import bindings_of
from killick.code.meaning.statements import Statement, Value, holds
from killick.code.names import grouped
from killick.code.patterns import PatternError, matches
from killick.code.source import Symbol

_MOST_STATEMENTS = 2_000
_Mention = tuple[Statement, Value]


def matches_in(symbol: Symbol, patterns: Iterable[str]) -> list[tuple[int, int]]:
    source = symbol.source
    line = source.text.data.rfind(b"\n", 0, source.in_text(symbol.start, symbol.end)[0]) + 1
    try:
        found = (source.in_code(*s) for each in patterns for s in matches(source, each, start=line))
        return [(start, end) for start, end in found if symbol.start < end <= symbol.end]
    except PatternError:  # A seal comes from a repository, and may say anything.
        return []


def left_out_of(symbol: Symbol, patterns: Sequence[str]) -> list[Node] | None:
    """What has no bearing on the matches. None unless all of them are statements of its body."""
    language = symbol.source.language
    if not (language and language.scoping.functions and is_function(symbol)):
        return None
    spans, found = matches_in(symbol, patterns), list[Node]()
    for node in (node for declaration in symbol.syntax for node in declaration.nodes):
        if not (inside := [each for each in spans if _overlaps(node, *each)]):
            continue
        statements = Statement.tree(node, language)
        matched = [each for each in statements if _is_matched(each, inside)]
        if not matched or statements[0] in matched or len(statements) > _MOST_STATEMENTS:
            return None
        found += _Bearing(statements, matched, language).left_out()
    return found if spans else None


class _Bearing:
    """Finds all that decides whether the matched statements run, and with which values."""

    def __init__(self, tree: list[Statement], matched: list[Statement], language: Language) -> None:
        self._function, *self._statements = tree
        self._matched, self._scoping = matched, language.scoping
        self._kept: set[Statement] = {self._function}
        self._causes: set[Statement] = set()
        """Those that are kept for their own sake, and not as the head of another."""
        self._followed: list[Statement] = []
        self._exits = [each for each in self._statements if each.exits]
        self._changers = _by_variable((s, v) for s in self._statements for v in s.changes)
        self._sharers = _by_variable((s, v) for s in self._statements for v in s.shares)
        pairs = (pair for each in tree for pair in pairwise(each.inner))
        self._prefixes = [pair for pair in pairs if pair[0].node.type in language.prefixes]
        """Rust's `#[cfg(...)]` and its like, each with the statement that it is a part of."""

    def left_out(self) -> Iterator[Node]:
        for prefix, statement in self._prefixes:
            self._matched += [statement] if prefix in self._matched else []
        for statement in self._matched:
            self._follow(statement)
        for statement in self._followed:  # It grows meanwhile.
            for cause in [*self._ways_to(statement), *self._sources_of(statement)]:
                self._follow(cause)
        for statement in (each for matched in self._matched for each in self._sequels(matched)):
            self._kept.update(_with_inner(statement), _outer(statement))
        for prefix, statement in reversed(self._prefixes):
            self._kept.update([prefix] if statement in self._kept else ())
        for statement in self._statements:
            if statement not in self._kept and statement.outer in self._kept:
                keyword = statement.node.prev_sibling
                yield from [keyword] if keyword and text_of(keyword) == "else" else ()
                yield statement.node
        yield from self._unused_parameters()

    def _follow(self, statement: Statement) -> None:
        """Keeps it whole, unless it is a loop or lies around a match, and the heads above it."""
        self._causes.add(statement)
        is_around = any(map(statement.holds, self._matched)) or statement.node.type in flow.LOOPS
        is_whole = statement in self._matched or not is_around
        heads = list(_outer(statement))
        heads += (b for each in (statement, *heads) for b in _earlier_branches(each))
        for each in (*(_with_inner(statement) if is_whole else [statement]), *heads):
            if each not in self._kept:
                self._kept.add(each)
                self._followed.append(each)

    def _ways_to(self, statement: Statement) -> Iterator[Statement]:
        """The exits that would keep it from running, and the code whose errors it handles."""
        for other in filterfalse(self._causes.__contains__, self._exits):
            for exit_ in (each for each in other.exits if holds(each.leaves, statement.node)):
                ends_loop = not exit_.goes_on and _share_a_loop(other, statement)
                yield from [other] if ends_loop or _is_before(other, statement) else ()
        for handler in (each for each in statement.around if each.type in flow.HANDLERS):
            tried = [each for each in self._statements if _is_tried(each, handler)]
            if "finally" not in handler.type and not any(each in tried for each in self._matched):
                yield from tried

    def _sources_of(self, statement: Statement) -> Iterator[Statement]:
        """Those that may change a value before it reads that, under any of the value's names."""
        is_mere_exit = statement.only_leaves and not any(m.holds(statement) for m in self._matched)
        for value in () if is_mere_exit else statement.reads:
            loops = (each for each in _outer(statement) if each.node.type in flow.LOOPS)
            home = next((each for each in loops if value[:1] in each.binds), self._function)
            changers = filterfalse(self._causes.__contains__, self._changers_of(value))
            for each in filter(home.holds, changers):
                is_hoisted = self._scoping.hoists and each.node.type in self._scoping.named_locally
                yield from [each] if is_hoisted or _may_run_before(each, statement) else ()
        # A local function changes things when it is called.
        if statement.node.type in self._scoping.named_locally or self._has_closure(statement):
            yield from (s for s in self._statements if s.reads & statement.binds - s.binds)

    def _changers_of(self, value: Value) -> Iterator[Statement]:
        yield from _meeting(self._changers, value)
        for sharer in _meeting(self._sharers, value):
            for alias in sharer.binds:
                changers = (c for c in _meeting(self._changers, alias) if alias not in c.binds)
                yield from (each for each in changers if _may_run_before(sharer, each))

    def _sequels(self, matched: Statement) -> Iterator[Statement]:
        """What sets its results anew, and what handles its errors."""
        results = {value for each in _with_inner(matched) for value in each.sets}
        attempts = (each for node in matched.around for each in node.children)
        handlers = [h for h in attempts if h.type in flow.HANDLERS and _is_tried(matched, h)]
        for each in self._statements:
            sets_anew = any(_meet(one, other) for one in results for other in each.sets)
            is_a_namesake = each.is_a_declaration and each.outer is not matched.outer
            is_handler = any(holds(handler, each.node) for handler in handlers)
            if is_handler or (sets_anew and not is_a_namesake and _is_before(matched, each)):
                yield each

    def _unused_parameters(self) -> Iterator[Node]:
        """Those after the last that is used. The others give it its place."""
        statements = self._kept - {self._function}
        used = {v[0].split()[0] for each in statements for v in (*each.reads, *each.sets)}
        for node in self._function.own:
            rule = self._scoping.binds.get(node.type)
            if rule and rule.is_parameter and rule.each != ".":
                bindings = list(bindings_of(node, rule, self._scoping))
                for item in reversed(pick(node, rule.each)):
                    names = {text_of(each.name) for each in bindings if holds(item, each.name)}
                    if not names or names & used:
                        break
                    yield item

    def _has_closure(self, statement: Statement) -> bool:
        functions = (each for each in statement.own if each.type in self._scoping.functions)
        changers = (each for each in _with_inner(statement) if each is not statement)
        is_named = any(functions) and bool(statement.binds)
        return is_named and any(e.changes - e.binds and e in self._kept for e in changers)


def _may_run_before(one: Statement, other: Statement) -> bool:
    """A function inside another may be called at any time."""
    return one.function != other.function or _is_before(one, other) or _share_a_loop(one, other)


def _is_before(one: Statement, other: Statement) -> bool:
    """In the file, and not in another branch of one choice."""
    if one.node.start_byte >= other.node.start_byte or one.holds(other):
        return one.holds(other) and one is not other
    *_, fork = takewhile(lambda each: not each.holds(one), (other, *_outer(other)))
    choice = fork.outer.node if fork.outer else fork.node
    is_choice = fork.is_branch and choice.type in flow.CHOICES
    return not is_choice or b"fallthrough" in (choice.text or b"")


def _share_a_loop(one: Statement, other: Statement) -> bool:
    return any(each.type in flow.LOOPS and holds(each, one.node) for each in other.around)


def _by_variable(pairs: Iterable[_Mention]) -> dict[str, list[_Mention]]:
    return grouped(pairs, lambda pair: pair[1][0])


def _meeting(mentions: dict[str, list[_Mention]], value: Value) -> list[Statement]:
    return [statement for statement, other in mentions.get(value[0], ()) if _meet(value, other)]


def _outer(statement: Statement) -> Iterator[Statement]:
    while statement.outer:
        yield (statement := statement.outer)


def _with_inner(statement: Statement) -> list[Statement]:
    for each in (found := [statement]):
        found += each.inner
    return found


def _earlier_branches(statement: Statement) -> list[Statement]:
    """Those that are tried first. A `default` comes last, wherever it stands."""
    siblings = statement.outer.inner if statement.outer and statement.is_branch else ()
    is_default = text_of(statement.node).startswith("default")
    start = statement.node.start_byte
    return [s for s in siblings if s.is_branch and (is_default or s.node.start_byte < start)]


def _is_tried(statement: Statement, handler: Node) -> bool:
    parent = handler.parent
    is_above = statement.node.end_byte <= handler.start_byte
    return is_above and parent is not None and holds(parent, statement.node)


def _meet(one: Value, other: Value) -> bool:
    """Whether one is the other, or a part of it."""
    return one[: len(other)] == other[: len(one)]


def _is_matched(statement: Statement, spans: Sequence[tuple[int, int]]) -> bool:
    if not any(_overlaps(statement.node, *span) for span in spans):
        return False
    inner = [each.node for each in statement.inner]
    words = (n for n in statement.own if not any(holds(n, each) for each in inner))
    return any(_overlaps(node, *span) for node in words for span in spans)


def _overlaps(node: Node, start: int, end: int) -> bool:
    return node.start_byte < end and start < node.end_byte
