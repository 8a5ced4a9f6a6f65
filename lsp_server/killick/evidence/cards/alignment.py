"""A diff of two versions of a declaration, in which layout, comments and types are no change."""

import re
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from killick.code.names import shared_start
from killick.evidence.cards.card import Row
from killick.evidence.cards.lines import Line, Word

_MOST_LINES_COMPARED = 5_000
_Key = Callable[[Line], Hashable]


class _Stretch(NamedTuple):
    old: Sequence[Line]
    new: Sequence[Line]
    is_same: bool


def diff(old: Sequence[Line], new: Sequence[Line], heeded: Collection[str]) -> list[Row]:
    """A change that adds or drops a `heeded` word counts, even if only in a type."""
    old, new = ([line for line in each if not line.is_remark] for each in (old, new))
    if any(line.words is None for line in (*old, *new)):
        return plain_diff(old, new)
    by_text = _matched(old, new, lambda line: line.text.strip())
    stretches = [
        each._replace(
            is_same=each.is_same and (_written(each.old) ^ _written(each.new)).isdisjoint(heeded)
        )
        for stretch in by_text
        for each in _by_meaning(stretch)
        if each.old or each.new
    ]
    return _rows(list(_with_shifts(stretches)))


def plain_diff(old: Sequence[Line], new: Sequence[Line]) -> list[Row]:
    return _rows(list(_matched(old, new, lambda line: line.text)))


def as_it_is(lines: Sequence[Line]) -> list[Row]:
    return [Row(" ", each.text, each.number, each.number) for each in lines if not each.is_remark]


def _matched(old: Sequence[Line], new: Sequence[Line], key: _Key) -> Iterator[_Stretch]:
    is_long = len(new) > _MOST_LINES_COMPARED
    matcher = SequenceMatcher(None, [*map(key, old)], [*map(key, new)], autojunk=is_long)
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        before, after = old[old_start:old_end], new[new_start:new_end]
        if tag == "equal":
            yield from (_Stretch([a], [b], True) for a, b in zip(before, after, strict=True))
        else:
            yield _Stretch(before, after, is_same=False)


def _by_meaning(stretch: _Stretch) -> Iterator[_Stretch]:
    """Finds, among lines whose text differs, those that were only wrapped or spelled anew."""
    old, new, is_same = stretch
    if is_same or not (old and new):
        yield stretch
        return
    old_head, new_head = _alike_at_the_start(old, new)
    yield _Stretch(old[:old_head], new[:new_head], is_same=True)
    old, new = old[old_head:], new[new_head:]
    old_tail, new_tail = _alike_at_the_start(_backwards(old), _backwards(new))
    old_end, new_end = len(old) - old_tail, len(new) - new_tail
    for each in _matched(old[:old_end], new[:new_end], lambda n: _meaning([n]) or n.text.strip()):
        yield each._replace(is_same=_meaning(each.old) == _meaning(each.new))
    yield _Stretch(old[old_end:], new[new_end:], is_same=True)


def _alike_at_the_start(old: Sequence[Line], new: Sequence[Line]) -> tuple[int, int]:
    """How many whole lines of each say the same."""
    common = shared_start(_meaning(old), _meaning(new))
    old_ends, new_ends = _line_ends(old), _line_ends(new)
    count = max((each for each in old_ends if each in new_ends and each <= common), default=0)
    return (old_ends[count], new_ends[count]) if count else (0, 0)


def _line_ends(lines: Sequence[Line]) -> dict[int, int]:
    """By a number of words, the most lines that hold just so many."""
    words, ends = set[Word](), {}
    for count, line in enumerate(lines, start=1):
        words.update(line.words or ())
        ends[len(words)] = count
    return ends


def _backwards(lines: Sequence[Line]) -> list[Line]:
    return [each._replace(words=(each.words or ())[::-1]) for each in reversed(lines)]


def _with_shifts(stretches: Sequence[_Stretch]) -> Iterator[_Stretch]:
    """Lines that went into or out of a block: the first is a change, unless one precedes it."""
    last_shift: int | None = None
    is_explained = True
    for each in stretches:
        old, new = (next((w for n in side for w in n.words or ()), None) for side in each[:2])
        if not (each.is_same and old and new):
            yield each
            is_explained = is_explained or not each.is_same
            continue
        shift = _indentation(each.new[0]) - _indentation(each.old[0])
        has_moved = shift != last_shift and (old.depth, old.text) != (new.depth, new.text)
        yield each._replace(is_same=is_explained or not has_moved)
        last_shift, is_explained = shift, False


def _rows(stretches: Sequence[_Stretch]) -> list[Row]:
    rows: list[Row] = []
    removed: list[Row] = []
    added: list[Row] = []
    old_next = new_next = 1
    for old, new, is_same in stretches:
        old_next, new_next = old[0].number if old else old_next, new[0].number if new else new_next
        if is_same:
            rows += [*removed, *added, *(Row(" ", n.text, old_next, n.number) for n in new)]
            removed, added = [], []
        else:
            removed += [Row("-", each.text, each.number, new_next) for each in old]
            added += [Row("+", each.text, old_next, each.number) for each in new]
        old_next, new_next = old_next + len(old), new_next + len(new)
    return [*rows, *removed, *added]


def _meaning(lines: Sequence[Line]) -> tuple[tuple[str, str, int], ...]:
    words = list(dict.fromkeys(word for line in lines for word in line.words or ()))
    return tuple((each.opened, each.text, each.depth - words[0].depth) for each in words)


def _written(lines: Sequence[Line]) -> set[str]:
    return {word for line in lines for word in re.findall(r"\w+", line.text)}


def _indentation(line: Line) -> int:
    return len(line.text) - len(line.text.lstrip())
