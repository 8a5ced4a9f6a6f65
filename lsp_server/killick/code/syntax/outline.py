"""The declarations of a file. Inside a function, only functions and classes count."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from killick.code.languages.picks import pick, text_of
from killick.code.languages.table import Declaration, Declares, Kind, Language, Role
from killick.code.syntax import literals
from killick.code.syntax.parsing import Syntax, parse_inside
from killick.code.syntax.values import literal_of

MOST_NESTING = 120
ONE_WORD_TEST = "test "
"""Stands before a title of one word."""
_AS_MEMBER: dict[Kind, Kind] = {"function": "method", "constant": "field"}
_HIDDEN_WORDS = re.compile(rb"(?m)(?:^|(?<=[;{}:]))[ \t]*((?:\w[^\n#]*+\n?[ \t]*)+)\Z")
"""The lines of words that end at a node, in text that a repair has blanked."""
_HIDDEN_ASIDE = re.compile(rb"(?:/|\\\n)(?:\\\n|[^\n])*")
"""A comment, or the continued lines of a directive."""
_LOOSE_SPACE = re.compile(r"\s+(?!\w)|(?<!\w)\s+")


def outline(syntax: Syntax, data: bytes, language: Language) -> list[Declaration]:
    """In the order of the file."""
    if language.outline:
        return list(language.outline(syntax.tree.root_node))
    found = _Walk(syntax, data, language).run(syntax.tree.root_node)
    if syntax.pieces:
        # A namespace can run over many pieces, so only the whole tree shows it.
        cuts = [piece.start_byte for piece in syntax.pieces]
        modules = [each for each in found if each.kind == "module"]
        modules = [each for each in modules if any(each.start < cut < each.end for cut in cuts)]
        found = list(modules)
        for piece in syntax.pieces:
            around = [each for each in modules if each.start < piece.start_byte < each.end]
            owner = around[-1].parts if around else ()
            found += _Walk(syntax, data, language).run(piece, owner)
    unique = {(each.name_start, each.parts): each for each in reversed(found)}
    return sorted(unique.values(), key=lambda each: (each.start, len(each.parts), each.name_start))


class _Place(NamedTuple):
    owner: tuple[str, ...]
    is_member: bool = False
    depth: int = 0
    extent: tuple[Node, ...] = ()
    """The syntax that a declaration here would have for its own. Empty in a plain scope."""
    shared: tuple[Node, ...] = ()
    lead: tuple[Node, ...] = ()
    """What the wrappers around it hold before it."""
    is_local: bool = False


class _Walk:
    def __init__(self, syntax: Syntax, data: bytes, language: Language) -> None:
        self.syntax, self.repaired, self.data, self.language = syntax, syntax.data, data, language
        self.found: list[Declaration] = []
        self.implied: list[Declaration] = []
        """Fields that a constructor sets, and what is nested in a function or a call."""
        self.in_macros: list[Declaration] = []

    def run(self, root: Node, owner: tuple[str, ...] = ()) -> list[Declaration]:
        self._scope(root, _Place(owner))
        found = self._merged()
        declared = {each.parts for each in found}
        found += (each for each in self.in_macros if each.parts not in declared)
        return [*found, *self._tests(root, {each.parts[0] for each in found})]

    def _tests(self, root: Node, taken: set[str]) -> Iterator[Declaration]:
        """Named by their titles, but never so that a name in the code could mean one."""
        for titles, statement in self.language.tests(root) if self.language.tests else ():
            *suites, title = (" ".join(self._part(each).split()) for each in titles)
            suites = [f"describe {each}" if each in taken else each for each in suites]
            parts = (*suites, title if " " in title else f"{ONE_WORD_TEST}{title}")
            place = _Place((), extent=(statement,))
            yield self._declaration(parts, "function", place, titles[-1:], None)

    def _merged(self) -> list[Declaration]:
        """Of the implied ones, those whose name is not declared, and of a field only the first."""
        declared = {declaration.parts for declaration in self.found}
        implied = {
            each.parts if each.kind == "field" else (each.parts, each.name_start): each
            for each in reversed(self.implied)
        }
        return self.found + [each for each in implied.values() if each.parts not in declared]

    def _visit(self, node: Node, place: _Place) -> None:
        language, kind = self.language, node.type
        if rules := language.declarations.get(kind):
            for rule in [rules] if isinstance(rules, Declares) else rules:
                self._declare(node, rule, place)
            if place.is_member:
                self._imply_fields(node, place.owner)
        if kind in language.unparsed:
            self.in_macros += self._inside_macro(node, place)
        # What the grammar could not place may still hold whole declarations.
        if kind in language.wrappers or self._is_container(node, place):
            self._scope(node, place)

    def _inside_macro(self, call: Node, place: _Place) -> Iterator[Declaration]:
        for part in self.language.unparsed[call.type](call):
            syntax = parse_inside(self.syntax, part, self.language)
            walk = _Walk(syntax, self.data, self.language)
            walk._scope(syntax.tree.root_node, _Place(place.owner, place.is_member, place.depth))
            for each in (*walk.found, *walk.in_macros):
                yield each._replace(shared=(*part.shared, *each.shared))

    def _is_container(self, node: Node, place: _Place) -> bool:
        kind, language = node.type, self.language
        is_local_container = place.is_local and kind in language.local_containers
        return kind in language.containers or is_local_container or node.is_error

    def _scope(self, scope: Node, outer: _Place) -> None:
        for node, place in self._places(scope, outer) if outer.depth < MOST_NESTING else ():
            self._visit(node, place)

    def _places(self, scope: Node, outer: _Place) -> Iterator[tuple[Node, _Place]]:
        """The children that may declare something, each with the extent that it would have."""
        language, children = self.language, scope.named_children
        inner = _Place(outer.owner, outer.is_member, outer.depth + 1, is_local=outer.is_local)
        leads: dict[str, tuple[tuple[Node, ...], bool]] = {}
        for index, node in enumerate(children):
            kind = node.type
            if kind not in language.declarations and kind not in language.wrappers:
                if kind in language.unparsed or self._is_container(node, outer):
                    yield node, inner
            elif not outer.extent:
                yield node, inner._replace(extent=self._with_neighbours(children, index))
            else:
                if kind not in leads:
                    first, *others = [each for each in children if each.type == kind]
                    before = [each for each in scope.children if each.end_byte <= first.start_byte]
                    leads[kind] = (*outer.lead, *before), not others
                lead, is_alone = leads[kind]
                if is_alone:
                    yield node, inner._replace(extent=outer.extent, lead=lead)
                else:
                    yield node, inner._replace(extent=(node,), shared=lead)

    def _declare(self, node: Node, rule: Declares, place: _Place) -> None:
        qualifiers, owner = pick(node, rule.owner), place.owner
        for each in qualifiers:
            owner += tuple(self._parts(each))
        for item in (node,) if rule.each == "." else pick(node, rule.each):
            bodies = pick(item, rule.members)
            if rule.name is None:
                for members in bodies:
                    self._scope(members, _Place(owner, place.is_member, place.depth))
                self._nest(
                    pick(item, rule.inner),
                    _Place(owner, depth=place.depth, is_local=place.is_local),
                )
            names, values = pick(item, rule.name), pick(item, rule.value)
            for index, name in enumerate(names):
                if name.is_missing or not (own := self._parts(name)):
                    continue
                value = values[index] if len(values) == len(names) else None
                is_variable = place.is_local and rule.kind in ("constant", "field")
                is_worth_naming = self.language.is_worth_naming
                if is_variable and not (value and is_worth_naming and is_worth_naming(value)):
                    continue
                parts = (*owner, *own[:-1], rule.prefix + own[-1])
                first_member = len(self.found)
                for members in bodies:
                    self._scope(members, _Place(parts, rule.kind != "module", place.depth))
                if rule.kind:
                    is_member = place.is_member or len(parts) > len(place.owner) + 1
                    kind = self._kind(rule.kind, value, is_member)
                    repeats = self._constructor_names(parts, first_member) if bodies else ()
                    name_nodes = (name, *qualifiers, *repeats)
                    self.found.append(self._declaration(parts, kind, place, name_nodes, value))
                    if self.language.implies_owners:
                        self._imply_owners(name, parts, kind, place)
                self._nest(pick(item, rule.inner), _Place(parts, depth=place.depth, is_local=True))

    def _nest(self, scopes: Sequence[Node], place: _Place) -> None:
        """What these declare is only implied, so that it never joins a namesake outside them."""
        if scopes:
            so_far, self.found, self.implied = (self.found, self.implied), [], []
            for scope in scopes:
                self._scope(scope, place)
            nested = self._merged()
            self.found, self.implied = so_far
            self.implied += nested

    def _kind(self, kind: Kind, value: Node | None, is_member: bool) -> Kind:
        if value and self.language.gives(self.language.bare(value), Role.PARAMETER):
            kind = "function"
        return _AS_MEMBER.get(kind, kind) if is_member else kind

    def _imply_fields(self, method: Node, owner: tuple[str, ...]) -> None:
        find = self.language.implied_fields
        for name, statement, value in find(method) if find else ():
            parts, place = (*owner, text_of(name)), _Place(owner, extent=(statement,))
            self.implied.append(self._declaration(parts, "field", place, (name,), value))

    def _imply_owners(self, name: Node, parts: tuple[str, ...], kind: Kind, place: _Place) -> None:
        steps = self.language.path_parts(name)
        for dropped in range(1, len(steps)):
            name_nodes = tuple(reversed(steps[:-dropped]))
            self.found.append(self._declaration(parts[:-dropped], kind, place, name_nodes, None))

    def _constructor_names(self, parts: tuple[str, ...], first_member: int) -> list[Node]:
        """Where a class repeats its name, which a rename changes too."""
        repeats = ((*parts, parts[-1]), (*parts, f"~{parts[-1]}"))
        return [
            n
            for m in self.found[first_member:]
            if m.parts in repeats and m.kind == "method"
            for n in m.name_nodes[:1]
        ]

    def _parts(self, name: Node) -> list[str]:
        text = self.repaired[name.start_byte : name.end_byte].decode(errors="replace")
        if name.type == "identifier" and text.isidentifier():  # Nearly all, and the rest is slow.
            return [text]
        parts = [self._part(node) for node in self.language.path_parts(name)]
        separator = self.language.name_separator
        return separator.join(parts).split(separator) if separator else parts

    def _part(self, node: Node) -> str:
        quoted = literals.unquote(literal_of(node, self.data, self.language) or "")
        if quoted is not None:
            return quoted
        return " ".join(_LOOSE_SPACE.sub("", text_of(node)).strip("`").split())

    def _with_neighbours(self, siblings: Sequence[Node], index: int) -> tuple[Node, ...]:
        language, first, last = self.language, index, index
        for position in range(index - 1, -1, -1) if language.prefixes else ():
            if siblings[position].type in language.prefixes:
                first = position
            elif siblings[position].type not in language.comments:
                break
        for position in range(index + 1, len(siblings)) if language.trailers else ():
            if siblings[position].type in language.trailers:
                last = position
            elif siblings[position].type not in language.comments:
                break
        return tuple(siblings[first : last + 1])

    def _declaration(
        self,
        parts: tuple[str, ...],
        kind: Kind,
        place: _Place,
        names: tuple[Node, ...],
        value: Node | None,
    ) -> Declaration:
        nodes = place.extent
        extent = self._start_of_code(nodes[0]), self._end_of_code(nodes[-1])
        return Declaration(
            parts, kind, *extent, *names[0].byte_range, nodes, names, value, place.shared
        )

    def _start_of_code(self, node: Node) -> int:
        """Where a node starts, with any words before it that a repair hid, such as `EXPORT`."""
        start = node.start_byte
        if not self.language.repair:
            return start
        near = max(start - 200, 0)
        blanks = near + len(self.repaired[near:start].rstrip(b" \t\n"))
        for aside in _HIDDEN_ASIDE.finditer(self.data, blanks, start):
            blanks = aside.end()
        hidden = _HIDDEN_WORDS.search(self.data, blanks, start)
        return hidden.start(1) if hidden else start

    def _is_code(self, node: Node) -> bool:
        kind = node.type
        return (
            kind != "\n" and kind not in self.language.comments and node.start_byte < node.end_byte
        )

    def _end_of_code(self, node: Node) -> int:
        """Where a node ends, without the comments and line ends that a grammar tucks into it."""
        readers, end = self.language.readers, node.end_byte
        while (count := node.child_count) and not (readers and node.type in readers):
            last = node.child(count - 1)
            if (stop := last.end_byte) < end and self.repaired[stop:end].strip():
                break
            if not self._is_code(last):
                if not (code := list(filter(self._is_code, node.children))):
                    break
                last = code[-1]
            node, end = last, last.end_byte
        return node.start_byte + len(self.data[node.start_byte : end].rstrip())
