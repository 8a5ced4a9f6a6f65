"""What a card holds: of each declaration that bears on a claim, the lines that fit."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from killick.code.names import grouped

_MOST_NAMED_SINGLY = 20
Fate = Literal["edited", "gone", "new", "unchanged", "present"]
"""`new` is what the code has come to use. `present` has changed, but has no diff to show it."""


class Row(NamedTuple):
    """A line of a diff."""

    sign: Literal[" ", "-", "+"]
    text: str
    old: int
    new: int
    """Its line in the earlier and the present file, counted from 1. Where it has none, the next."""

    def __str__(self) -> str:
        return self.sign + self.text

    @property
    def is_change(self) -> bool:
        return self.sign != " "


@dataclass(frozen=True, slots=True)
class Section:
    """One declaration, or one file."""

    path: str
    symbol: str | None
    line: int | None
    fate: Fate
    rows: tuple[Row, ...] = ()
    """All of it. Empty if it may not be quoted."""
    is_own: bool = False
    """The memory is anchored on it."""
    reads_the_same: bool = False
    """Of one that is `present`: its earlier text is known, and no line differs."""
    successor: str = ""
    """The address of what took its place, if it is gone. The rows then lead to that."""
    shown: frozenset[int] = frozenset()
    """The indexes of the rows that are on the card."""
    shared: frozenset[int] = frozenset()
    shared_with: str = ""
    """Rows that are not repeated, and the memory or the declaration with which they are shown."""

    @property
    def name(self) -> str:
        return self.symbol or self.path

    @property
    def changed_rows(self) -> list[int]:
        return [index for index, row in enumerate(self.rows) if row.is_change]

    @property
    def left_out(self) -> int:
        """The changed lines for which there was no room."""
        lines = range(len(self.rows)) if self.fate == "present" else self.changed_rows
        return len(set(lines) - self.shown - self.shared)

    def hunks(self, indexes: Collection[int]) -> Iterator[Sequence[Row]]:
        for _, run in groupby(enumerate(sorted(indexes)), lambda pair: pair[1] - pair[0]):
            yield [self.rows[index] for _, index in run]

    def unified(self, indexes: Collection[int]) -> str:
        """Those rows as a unified diff or, if the earlier text is lost, as plain text."""
        if self.fate == "present" or not indexes:
            return "\n".join(self.rows[index].text for index in sorted(indexes))
        lines = [f"--- a/{self.path}", f"+++ b/{self.successor.partition('::')[0] or self.path}"]
        for hunk in self.hunks(indexes):
            old = [row.old for row in hunk if row.sign != "+"]
            new = [row.new for row in hunk if row.sign != "-"]
            lines += [f"@@ -{_range(old)} +{_range(new)} @@", *map(str, hunk)]
        return "\n".join(lines)


@dataclass(frozen=True, slots=True)
class Card:
    sections: tuple[Section, ...]
    """The changes, likeliest cause first, and then the present code that bears on the claim."""
    has_own_change: bool
    """Whether the anchored code itself changed, and not only code that it uses."""
    way: tuple[str, ...]
    """The declarations between the anchored code and the first change."""


def names_of(sections: Sequence[Section]) -> list[str]:
    """In a long list, the members of one class are counted under its name."""
    if len(sections) <= _MOST_NAMED_SINGLY:
        return [each.name for each in sections]
    owners = grouped(sections, lambda each: (each.symbol or "").rpartition(".")[0] or each.name)
    return [
        f"{len(some)} members of {owner}" if some[1:] else some[0].name
        for owner, some in owners.items()
    ]


def _range(numbers: Sequence[int]) -> str:
    return f"{numbers[0]},{len(numbers)}" if numbers else "0,0"
