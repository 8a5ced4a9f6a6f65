"""Outlining an edited file without walking all of it. Its tree must have no errors."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from tree_sitter import Node

from killick.code.languages.table import Declaration, Language
from killick.code.syntax.outline import Harvest, Place, Walk, shifted
from killick.code.syntax.parsing import Syntax
from killick.code.syntax.reuse import Reusable, trace

Walked = dict[tuple[int, tuple[str, ...]], Declaration]
"""Declarations with their nodes, by the place and the parts of their names."""


def bare_harvest(
    syntax: Syntax, data: bytes, language: Language, reusable: Reusable
) -> tuple[Harvest, Walked]:
    """The declarations without their nodes. Only what was not there before is walked."""
    walk = _ThriftyWalk(syntax, data, language, reusable)
    return walk.run(syntax.tree.root_node), walk.walked


def with_nodes(bare: Declaration, syntax: Syntax, data: bytes, language: Language) -> Declaration:
    found = _NarrowWalk(syntax, data, language, bare).run(syntax.tree.root_node).merged()
    return next(e for e in found if e.name_start == bare.name_start and e.parts == bare.parts)


class _ThriftyWalk(Walk):
    def __init__(self, syntax: Syntax, data: bytes, language: Language, reusable: Reusable) -> None:
        super().__init__(syntax, data, language)
        self._reusable = reusable
        self.walked: Walked = {}

    def visit(self, node: Node, place: Place) -> None:
        if not place.extent or place.is_wrapped:
            return super().visit(node, place)
        start, extent = node.start_byte, place.extent
        key = (
            place.owner,
            place.is_member,
            place.depth,
            place.is_local,
            start - self.start_of_code(extent[0]),
            trace(extent, self.data),
            self.language.repair and trace(extent, self.repaired),
        )
        origin, harvest = self._reusable.get(key, lambda: (start, self._harvest(node, place)))
        self.found += shifted(harvest.declared, start - origin)
        self.implied += shifted(harvest.implied, start - origin)
        return None

    def _harvest(self, node: Node, place: Place) -> Harvest:
        so_far, self.found, self.implied = (self.found, self.implied), [], []
        super().visit(node, place)
        news, (self.found, self.implied) = (self.found, self.implied), so_far
        self._keep(Harvest(*news))
        return Harvest(*([each.without_nodes() for each in some] for some in news))

    def _keep(self, news: Harvest) -> None:
        """Not a class with a constructor, which it needs the nodes of, and got without them."""
        incomplete = {each.parts[:-1] for each in news.declared if _is_named_as_its_owner(each)}
        for each in (*news.declared, *news.implied):
            if each.nodes and each.parts not in incomplete:
                self.walked.setdefault((each.name_start, each.parts), each)


def _is_named_as_its_owner(member: Declaration) -> bool:
    return len(member.parts) > 1 and member.parts[-1].removeprefix("~") == member.parts[-2]


class _NarrowWalk(Walk):
    def __init__(self, syntax: Syntax, data: bytes, language: Language, goal: Declaration) -> None:
        super().__init__(syntax, data, language)
        self._goal = goal
        self._name = goal.parts[-1].encode(errors="replace")
        self._is_spelled_plainly = self._name in data[goal.name_start : goal.name_end]

    def worth_a_visit(self, siblings: Sequence[Node]) -> Iterable[int]:
        first = bisect_left(siblings, self._goal.start, key=lambda node: node.end_byte)
        stop = bisect_right(siblings, self._goal.end, key=lambda node: node.start_byte)
        return [index for index in range(first, stop) if self._may_name_it(siblings[index])]

    def _may_name_it(self, node: Node) -> bool:
        """Of its members, only one that repeats its name bears on it, as a constructor does."""
        signs = (self._name, b"\\")  # An escape could spell anything.
        is_hinted = any(self.data.find(each, *node.byte_range) >= 0 for each in signs)
        return is_hinted or not self._is_spelled_plainly
