"""A name's code boiled down to a fingerprint and the names that it uses.

The fingerprint is blind to layout and comments, to what variables are called, and to annotations
that do nothing at run time. Names that lead elsewhere are kept apart from it, so that a helper's
new name or new home can be told from an edit.
"""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse, product
from typing import NamedTuple

from tree_sitter import Node

from killick.base.digests import digest
from killick.code.languages.picks import pick, text_of
from killick.code.languages.scoping import CALL, ITEM
from killick.code.languages.table import Language, Sort, Token
from killick.code.meaning.aliases import aliases_in
from killick.code.meaning.conditions import conditions_of, directives_in, directives_over
from killick.code.meaning.extents import Piece, carved
from killick.code.meaning.references import (
    ASSIGNED,
    UNKNOWN,
    Chain,
    Reference,
    Referrer,
    chain_of,
    whole_chain,
)
from killick.code.meaning.scopes import Binding, Scope, Scopes
from killick.code.meaning.writes import is_of, writes_to
from killick.code.source import Source
from killick.code.syntax.tokens import Speller

_WORD = re.compile(r"[^\W\d]\w*")
_PATH_SEPARATORS = (".", "::")
_MOST_PIECES = 200


class Reading(NamedTuple):
    skeleton: str
    """A digest of its syntax, with a number in the place of each of `words` and `names`."""
    words: tuple[str, ...]
    """Members, keys and labels."""
    names: tuple[Reference, ...]
    """What it names that has to be looked up."""
    uses: tuple[Reference, ...]
    gives: tuple[Reference, ...]
    """What it returns, or holds."""
    passed: tuple[tuple[Reference, Reference], ...]
    """Each thing that it calls, with a result that it gives to the call."""
    conversions: tuple[tuple[str, str], ...]
    """As `Scoping.conversions` gives them."""
    wholes: tuple[Reference, ...]
    """The names that it uses as they are, or takes an item of."""
    labels: tuple[str, ...]
    """The keyword arguments that it passes."""
    unsealed: tuple[str, ...]
    """What the fingerprint leaves out and a claim may be about, each as `sort place: text`."""


class Reader:
    """Reads the pieces of one name, and whatever else in their functions they depend on."""

    def __init__(self, source: Source, scopes: Scopes, pieces: Sequence[Piece]) -> None:
        assert source.language
        self._source, self._scopes, self._language = source, scopes, source.language
        self._scoping, self._data = source.scoping, source.code.data
        self._speller = _BlindSpeller(self._data, source.language)
        self._aliases = aliases_in(source)
        self._pieces = [each for each in pieces if each.nodes]
        self._variables: dict[tuple[Scope, str], int] = {}
        self._names: dict[Reference, int] = {}
        self._uses: dict[Reference, None] = {}
        self._gives: dict[Reference, None] = {}
        self._passed: dict[tuple[Reference, Reference], None] = {}
        self._conversions: dict[tuple[str, str], None] = {}
        self._wholes: dict[Reference, None] = {}
        self._taken_apart: set[int] = set()
        self._labels: dict[str, None] = {}
        self._unsealed: dict[str, None] = {}
        self._tested: set[int] = set()
        self.stretches: list[tuple[int, int]] = []
        """All the text that was read, or that decides a place."""

    def read(self) -> Reading:
        own = len(self._pieces)
        # Reading a piece can add more: the statements that give its variables their values.
        spelled = [self._read(piece, index < own) for index, piece in enumerate(self._pieces)]
        places = sorted(range(len(spelled)), key=lambda index: self._pieces[index].start)
        words: dict[str, int] = {}
        stream = []
        for sort, text, _, _ in (token for index in places for token in spelled[index]):
            if sort is Sort.WORD:
                word = text.lower() if self._language.ignores_case else text
                stream.append(f"word {words.setdefault(word, len(words))}")
            elif sort is Sort.OPERATOR and text in self._scoping.visibility:
                self._unsealed[f"visibility: {text}"] = None
            elif not (sort is Sort.OPERATOR and text in _PATH_SEPARATORS):
                stream.append(text)
        return Reading(
            skeleton=digest("\x1f".join(stream), 12),
            words=tuple(map(sys.intern, words)),
            names=tuple(self._names),
            uses=tuple(self._uses),
            gives=tuple(self._gives),
            passed=tuple(self._passed),
            conversions=tuple(self._conversions),
            wholes=tuple(self._wholes),
            labels=tuple(self._labels),
            unsealed=tuple(map(sys.intern, self._unsealed)),
        )

    def _read(self, piece: Piece, is_own: bool) -> list[Token]:
        declaration, speller = piece.declaration, self._speller
        anchor = declaration.nodes[-1] if declaration else piece.nodes[0]
        span = (declaration.name_start, declaration.name_end) if declaration else anchor.byte_range
        self._referrer = Referrer(self._source, self._scopes, self._source.symbol_around(*span))
        conditions = conditions_of(anchor, self._scoping)
        directives = list(directives_over(self._data, anchor.start_byte, self._scoping))
        directives += (
            each for n in piece.nodes for each in directives_in(n, self._data, self._scoping)
        )
        items: list[Node | Token] = [*piece.nodes]
        speller.left_out.update(each.id for each in piece.left_out)
        if declaration:
            speller.left_out.update(each.id for each in declaration.name_nodes)
            # A class is read without its members, and so in parts.
            for whole in dict.fromkeys(filter(None, (each.parent for each in piece.nodes))):
                self._enter(whole)
            items[:0] = speller.gap(declaration.start, declaration.nodes[0].start_byte)
        scope = self._scopes.around(anchor)
        self._result_depth = (scope.depth if scope else 0) + 1 if is_own else -1
        for node in piece.nodes:
            self._walk(node, scope)
        if is_own and (value := declaration.value if declaration else anchor.named_children[-1]):
            self._give(self._referrer.values(value, scope))
        if not (tokens := speller.flatten(items, speller.left_out)) and not conditions.places:
            return []
        for node in conditions.nodes:
            self._result_depth = -1
            self._walk(node, self._scopes.around(node))
        for start, end in directives:
            line = self._source.code.slice(start, end)
            tokens.append(Token(Sort.STRUCTURE, "".join(line.replace("\\", "").split())))
            self._use(Reference((word,)) for word in _WORD.findall(line)[1:])
        kept = carved(piece.nodes, [each.byte_range for each in piece.left_out])
        code = filterfalse(self._language.is_comment, (*kept, *conditions.nodes))
        self.stretches += [*directives, *(n.byte_range for n in code)]
        self.stretches += (node.byte_range for node in conditions.earlier)
        marks = Token(Sort.STRUCTURE, f"at {piece.position} {conditions.places} if")
        return [*tokens, marks, *speller.flatten([*conditions.nodes], speller.left_out)]

    def _walk(self, top: Node, scope: Scope | None) -> None:
        scoping, left_out, skipped = self._scoping, self._speller.left_out, set[int]()
        pending = [(top, scope)]
        while pending:
            node, scope = pending.pop()
            if node.id in skipped or not self._enter(node):
                continue
            self._note_implied(node, scope)
            is_leaf = not node.named_child_count
            if (kind := node.type) in scoping.steps or is_leaf or self._referrer.is_name(node):
                rest = self._refer(node, scope)
            else:
                for label in pick(node, scoping.labels.get(kind)):
                    skipped.add(label.id)
                    self._labels[text_of(label)] = None
                self._note_results(node, kind, scope)
                scope = self._scopes.inside(node, scope)
                is_import = kind in scoping.local_imports and kind not in scoping.binds
                rest = [] if is_import else node.named_children
            pending += [(each, scope) for each in reversed(rest) if each.id not in left_out]

    def _enter(self, node: Node) -> bool:
        """Leaves out the node's annotations. False if nothing is left of it."""
        left_out = self._speller.left_out
        for part in pick(node, self._scoping.annotations.get(node.type)):
            left_out.add(part.id)
            if part.is_named and not part.type.endswith(("statement", "definition")):
                before = part.prev_named_sibling
                place = text_of(before) if before and not before.child_count else ""
                self._unsealed[f"type {place}: {' '.join(text_of(part).split())}"] = None
        return node.id not in left_out and node.type not in self._language.comments

    def _note_implied(self, node: Node, scope: Scope | None) -> None:
        """What a node uses without naming it in the ordinary way."""
        scoping, kind = self._scoping, node.type
        if find := scoping.implied_members.get(kind):
            for operand, member in find(node):
                if member.isidentifier() and not member.startswith("__"):
                    self._taken_apart.add(operand.id)
                if values := self._referrer.values(operand, scope):
                    self._use_members(values, [member])
        if convert := scoping.conversions.get(kind):
            self._conversions.update(dict.fromkeys(convert(node)))
        if tested := scoping.tested_types.get(kind):
            self._tested.update(each.id for each in pick(node, tested))
        if load := scoping.loaded.get(kind):
            words = chain_of(whole_chain(node, scoping), scoping).words[1:]
            self._use(Reference((each.local, *words), imports=(each,)) for each in load(node))
        if self._aliases and (alias := self._aliases.get(node.start_byte)):
            self._use(holders := [Reference(each.parts) for each in alias.holders])
            # Otherwise its own text says which value is meant.
            for holder in holders if alias.is_redefined else ():
                self._names.setdefault(holder, len(self._names))
        if template := scoping.templates.get(kind):
            around = self._referrer.declared(node, scope)
            for steps in (each.split("::") for each in re.findall(template, text_of(node)) if each):
                if not (scope and scope.find(steps[0], node.start_byte)):
                    self._use([around._replace(steps=tuple(steps))])

    def _note_results(self, node: Node, kind: str, scope: Scope | None) -> None:
        scoping, referrer = self._scoping, self._referrer
        inner = self._scopes.inside(node, scope)
        depth = inner.depth if inner else 0
        if depth == self._result_depth:
            if kind in scoping.functions:
                self._give(referrer.instances(pick(node, scoping.result_types)))
            for value in pick(node, scoping.returns.get(kind)):
                self._give(referrer.values(value, inner))
        elif depth == self._result_depth - 1 and (rule := scoping.binds.get(kind)):
            self._give(referrer.instances(pick(node, rule.type)))
            for value in pick(node, rule.value):
                self._give(referrer.values(value, inner))

    def _give(self, references: Iterable[Reference]) -> None:
        self._gives.update(dict.fromkeys(references))

    def _refer(self, node: Node, scope: Scope | None) -> list[Node]:
        """Notes what a chain refers to. Gives its arguments and the like, which are yet to read."""
        chain, referrer = chain_of(node, self._scoping), self._referrer
        root, words = chain.root, (*chain.words, *[ASSIGNED] * self._is_assigned(chain))
        if not all(map(self._enter, chain.links[1:])):
            return []
        for link in chain.links[1:]:
            self._note_implied(link, scope)
        taken = {root.id, *(each.id for each in chain.links), *(n.id for _, n in chain.steps)}
        rest = [
            c for link in reversed(chain.links) for c in link.named_children if c.id not in taken
        ]
        self._note_passed(chain, taken, scope)
        is_declared_here = not scope and root.start_byte in self._source.declared_at
        if root.type in self._scoping.macros:
            self._use(Reference((word,)) for word in _WORD.findall(text_of(root)))
        elif receiver := referrer.receiver(root):
            if not any(node.id in self._speller.left_out for _, node in chain.steps[:1]):
                self._use([receiver.then(words)])
        elif not referrer.is_name(root):
            self._use_members(referrer.roots(root, scope), words)
            return [root, *rest] if chain.links else root.named_children
        elif root.id in self._speller.left_out or is_declared_here:
            pass
        elif not chain.links and self._follows_a_dot(root):
            self._use([Reference((UNKNOWN, text_of(root)))])  # In a macro, or Swift's `.retry`.
        elif scope and (home := scope.home_of(root)):
            self._refer_to_variable(chain, words, home, scope)
        else:
            name = referrer.declared(root, scope)
            is_type = name.is_type or node.id in self._tested
            self._refer_to_name(chain, name._replace(is_type=is_type))
        return rest

    def _note_passed(self, chain: Chain, taken: set[int], scope: Scope | None) -> None:
        for index, (word, call) in enumerate(chain.steps):
            parts = (each for each in call.named_children if word == CALL and each.id not in taken)
            if results := [each for part in parts for each in self._results_in(part, scope)]:
                roots = [*self._referrer.roots(chain.root, scope)] or [Reference((UNKNOWN,))]
                callees = (each.then(chain.words[:index]) for each in roots)
                self._passed.update(dict.fromkeys(product(callees, results)))

    def _results_in(self, arguments: Node, scope: Scope | None) -> Iterator[Reference]:
        """Those of calls, also where a variable, a keyword or a list holds them."""
        for node in (pending := [arguments]):
            if node.type in self._scoping.steps or self._referrer.is_name(node):
                yield from (v for v in self._referrer.values(node, scope) if v.steps[-1] == CALL)
            elif node.type not in self._scoping.functions:
                pending += node.named_children

    def _is_assigned(self, chain: Chain) -> bool:
        """Whether it ends in a member that is given a value, and not read."""
        if not chain.steps or chain.words[-1] in (CALL, ITEM):
            return False
        whole = chain.links[0]
        sign, parent = whole.next_sibling, whole.parent
        targets = pick(parent, self._scoping.assignments.get(parent.type)) if parent else ()
        return whole in targets and sign is not None and sign.type in ("=", ":")

    def _follows_a_dot(self, name: Node) -> bool:
        """A single one, and not the dots of a spread."""
        before = self._data[max(name.start_byte - 2, 0) : name.start_byte]
        return before.endswith(b".") and before != b".."

    def _refer_to_name(self, chain: Chain, root: Reference) -> None:
        reference = root.then(chain.words)
        self._use([reference])
        after = reference.steps[len(reference.name.steps) :]
        is_whole = (chain.links or [chain.root])[0].id not in self._taken_apart
        if self._scoping.passes_declarations and is_whole and after[:1] != (CALL,):
            self._wholes[reference.name] = None
        number = self._names.setdefault(reference.name, len(self._names))
        self._stand_in(chain.root, f"name {number}")
        qualified = chain.steps[: len(reference.name.steps) - len(root.steps)]
        self._speller.left_out.update(node.id for _, node in qualified)

    def _refer_to_variable(
        self, chain: Chain, words: Sequence[str], home: Scope, scope: Scope
    ) -> None:
        name = text_of(chain.root)
        first = (bindings := home.bindings[name])[0]
        is_outside = not self._has(*first.name.byte_range)
        nested = self._source.declared_at.get(first.name.start_byte) if is_outside else None
        if first.imports:
            self._add(Piece(first.code))
            if first.name.start_byte <= chain.root.start_byte < first.name.end_byte:
                self._taken_apart.add(chain.root.id)  # To import a module is not to use it.
            return self._refer_to_name(chain, Reference((name,), imports=first.imports))
        if nested and first.position is None:
            return self._refer_to_name(chain, Reference(nested.parts))
        if (home, name) not in self._variables:
            self._variables[home, name] = number = len(self._variables)
            is_parameter = first.position is not None
            self._unsealed[f"{'parameter' if is_parameter else 'variable'} {number}: {name}"] = None
            if not self._has(*home.node.byte_range):
                self._add_sources(name, bindings, home)
        self._stand_in(chain.root, f"variable {self._variables[home, name]}")
        return self._use_members(self._referrer.roots(chain.root, scope), words)

    def _add_sources(self, name: str, bindings: Sequence[Binding], home: Scope) -> None:
        """Adds the statements that set a variable, for a function that is only partly read."""
        self._enter(home.node)  # Its parameters' annotations are left out here too.
        for binding in bindings:
            self._add(Piece(binding.code, position=binding.position))
        for write in writes_to(self._source, name, within=home.node):
            if is_of(write, home, self._scopes):
                self._add(Piece([write.statement]))

    def _add(self, piece: Piece) -> None:
        has_room = len(self._pieces) < _MOST_PIECES
        if has_room and piece.nodes and not self._has(piece.start, piece.end):
            self._pieces.append(piece)

    def _has(self, start: int, end: int) -> bool:
        return any(each.start <= start and end <= each.end for each in self._pieces)

    def _use_members(self, values: Iterable[Reference], words: Sequence[str]) -> None:
        if any(word != ITEM for word in words):
            known = [each._replace(borrowed=len(each.steps)) for each in values]
            self._use(each.then(words) for each in known or [Reference((UNKNOWN,))])

    def _use(self, references: Iterable[Reference]) -> None:
        self._uses.update(dict.fromkeys(references))

    def _stand_in(self, name: Node, mark: str) -> None:
        key = [Token(Sort.WORD, text_of(name))] if name.type in self._scoping.shorthands else []
        self._speller.stand_ins[name.id] = [*key, Token(Sort.STRUCTURE, mark)]


class _BlindSpeller(Speller):
    def __init__(self, data: bytes, language: Language) -> None:
        super().__init__(data, language)
        self.left_out: set[int] = set()
        self.stand_ins: dict[int, list[Node | Token]] = {}
        steps = language.scoping.steps
        self._unwrapped = language.scoping.unwrapped.union(
            k for k in steps if not steps[k].then and steps[k].member
        )

    def expand(self, node: Node) -> list[Node | Token]:
        if stand_in := self.stand_ins.get(node.id):
            return stand_in
        if (kind := node.type) in self._unwrapped and node.child_count:
            return self._children(node, kind)
        return super().expand(node)
