"""A file without errors falls into sections, one per top-level statement, that parse alone."""

from bisect import bisect_right
from typing import NamedTuple, Self

from killick.code.languages.table import Language
from killick.code.syntax.parsing import Syntax


class Sections(NamedTuple):
    cuts: list[int]
    """Where each one starts, and then where the last one ends."""

    @classmethod
    def of(cls, syntax: Syntax, language: Language, start: int, end: int) -> Self:
        """Those of a tree that runs from `start` to `end`. Comments go with the code above."""
        cuts, is_joined = [start], True
        for node in syntax.tree.root_node.children if language.parses_in_pieces else ():
            if (kind := node.type) in language.comments or not node.is_named:
                continue
            is_at_margin = syntax.data[node.start_byte - 1] == ord("\n")
            if is_at_margin and not is_joined and kind not in language.trailers:
                cuts.append(node.start_byte)
            is_joined = kind in language.prefixes
        return cls([*cuts, end])

    def index_at(self, offset: int) -> int:
        return min(bisect_right(self.cuts, offset), len(self.cuts) - 1) - 1

    def cut(self, index: int) -> int:
        """Where a section starts. Beyond either end of the file, that end."""
        return self.cuts[min(max(index, 0), len(self.cuts) - 1)]

    def patched(self, part: Self, growth: int) -> Self:
        """With a stretch that has grown cut anew."""
        start, old_end = part.cuts[0], part.cuts[-1] - growth
        before = [cut for cut in self.cuts if cut < start]
        after = [cut + growth for cut in self.cuts if cut > old_end]
        return type(self)([*before, *part.cuts, *after])
