"""A file that is being typed in. Only the sections around an edit are parsed again.

tree-sitter's own incremental parsing is not used. Where code can be read in two ways, as Python's
`f(*a.b() + c)` can, the nodes that it reuses tip the choice, so a fingerprint would depend on the
order in which the keys were typed.
"""

from collections.abc import Hashable
from functools import cached_property, partial
from itertools import pairwise

from tree_sitter import Node

from killick.code.languages.scoping import Import
from killick.code.languages.table import Declaration, Language
from killick.code.source import Source
from killick.code.syntax.difference import shared_head, shared_tail
from killick.code.syntax.outline import Harvest, in_order
from killick.code.syntax.parsing import Syntax, parse_part, repaired, syntax_errors
from killick.code.syntax.partial_outlines import Walked, bare_harvest, with_nodes
from killick.code.syntax.reuse import Reusable, trace
from killick.code.syntax.sections import Sections
from killick.code.syntax.trees import Parsed, by_name, keep, kept

_MOST_NARROW_WALKS = 30
_LARGEST_SHARE = 0.5
"""Of a file, that a patch may have. One that fails was parsed for nothing."""


def build_on(earlier: Source, source: Source) -> None:
    """Have a source make use of all that is still known of the version before it."""
    language, data = source.language, source.text.data
    if language and not language.outline:
        before = kept(earlier.text, language)
        version = _patched(before, data, language) if before and not before.has_errors else None
        keep(source.text, language, version or _Revised(data, language, before))


class _Revised(Parsed):
    """Parsed whole. It takes results from the version before, and never holds on to its trees."""

    reusable: Reusable

    def __init__(self, data: bytes, language: Language, before: Parsed | None) -> None:
        super().__init__(data, language)
        self.reusable = Reusable(before.reusable if before else None)
        self._with_nodes: dict[str, list[Declaration]] = {}
        self._walked: Walked = {}
        self._traces: set[Hashable] = set()
        self._sound: set[Hashable] = set()
        if isinstance(before, _Revised) and not before.has_errors:
            self._sound = before._traces

    @cached_property
    def harvest(self) -> Harvest:
        harvest, self._walked = bare_harvest(self.syntax, self.data, self.language, self.reusable)
        return harvest

    @cached_property
    def outline(self) -> dict[str, list[Declaration]]:
        return super().outline if self.is_damaged else by_name(in_order(self.harvest.merged()))

    def declarations_of(self, name: str) -> list[Declaration]:
        if name not in self._with_nodes:
            bare = self.outline[name]
            if self.is_damaged or len(self._with_nodes) + len(bare) > _MOST_NARROW_WALKS:
                return super().declarations_of(name)
            self._with_nodes[name] = [
                self._walked.get((each.name_start, each.parts))
                or with_nodes(each, self.syntax_at(each.name_start), self.data, self.language)
                for each in bare
            ]
        return self._with_nodes[name]

    def _is_suspect(self, declaration: Node) -> bool:
        self._traces.add(found := trace([declaration], self.repaired))
        return found not in self._sound


class _Patched(_Revised):
    """Parsed where it was edited, and elsewhere only when a section is asked for."""

    def __init__(
        self, data: bytes, language: Language, before: Parsed, patch: Syntax, part: Sections
    ) -> None:
        super().__init__(data, language, before)
        growth = len(patch.data) - len(before.repaired)
        self._patch, self._stretch = patch, range(part.cuts[0], part.cuts[-1])
        self._others: dict[int, Syntax] = {}
        self.repaired, self.sections = patch.data, before.sections.patched(part, growth)
        self.is_damaged = False
        self.errors = syntax_errors(patch, language, self._is_suspect)
        news, self._walked = bare_harvest(patch, data, language, self.reusable)
        self.harvest = before.harvest.patched(news, self._stretch, growth)

    @cached_property
    def imports(self) -> list[Import]:
        found: list[Import] = []
        for start, end in pairwise(self.sections.cuts) if self.language.imports else ():
            if start == self._stretch.start:
                found += self._imports_at(start)
            elif start not in self._stretch:
                key = "imports", hash(self.repaired[start:end])
                found += self.reusable.get(key, partial(self._imports_at, start))
        return found

    def syntax_at(self, offset: int) -> Syntax:
        index = self.sections.index_at(offset)
        start, end = self.sections.cuts[index : index + 2]
        if start in self._stretch:
            return self._patch
        if start not in self._others:
            self._others[start] = parse_part(self.repaired, self.language, start, end)
        return self._others[start]

    def comment_end(self, offset: int) -> int | None:
        index, find = self.sections.index_at(offset), super().comment_end
        start, end = self.sections.cuts[index : index + 2]
        if not self.is_as_written:
            return find(offset)
        key = "comment", hash(self.data[start:end]), offset - start
        origin, found = self.reusable.get(key, lambda: (start, find(offset)))
        return None if found is None else found + start - origin

    def _imports_at(self, offset: int) -> list[Import]:
        read = self.language.imports
        return list(read(self.syntax_at(offset).tree.root_node)) if read else []


def _patched(before: Parsed, data: bytes, language: Language) -> _Patched | None:
    """None where there are errors now, or the edit may reach further than its neighbours."""
    mended, old = repaired(data, language), before.sections
    first, last = map(old.index_at, _edited_stretch(before, data, mended))
    growth = len(mended) - len(before.repaired)
    # An edited section may join up with a neighbour, so those are parsed with it.
    start, end = old.cut(first - 1), old.cut(last + 2) + growth
    if end - start > len(mended) * _LARGEST_SHARE:
        return None
    patch = parse_part(mended, language, start, end)
    part = Sections.of(patch, language, start, end)
    if patch.has_error or old.cut(last + 1) + growth not in part.cuts:
        return None
    version = _Patched(data, language, before, patch, part)
    return None if version.errors else version


def _edited_stretch(before: Parsed, data: bytes, mended: bytes) -> tuple[int, int]:
    """In the earlier text. A repair may hide an edit, or make more of it."""
    pairs = [(before.data, data), (before.repaired, mended)]
    pairs = pairs if before.language.repair else pairs[1:]
    start = min(shared_head(old, new) for old, new in pairs)
    ends = (len(o) - shared_tail(o, n, most=min(len(o), len(n)) - start) for o, n in pairs)
    return start, max(ends)
