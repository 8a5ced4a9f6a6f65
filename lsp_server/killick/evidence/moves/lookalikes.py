"""Telling a move from a look-alike, for declarations and files alike.

Places are addresses: `path::Name`, or a path alone.
"""

import posixpath
from collections.abc import Collection, Mapping
from typing import NamedTuple

from killick.code.names import name_of, path_of, shared_start, split_words
from killick.code.purposes import copy_folders
from killick.memory.record import AnchorSeal, Lookalike

MOST_LOOKALIKES = 6
MARGIN_AT_SEALING = 0.1
"""Added to a likeness at sealing, since a look-alike can grow more alike later."""


class Fit(NamedTuple):
    rank: float
    """Lower is surer."""
    is_copy: bool
    """It has the very content that was sealed."""
    is_reached: bool = False
    """The old name still leads to it."""


def record_lookalikes(origin: str, fits: Mapping[str, Fit]) -> tuple[tuple[Lookalike, ...], bool]:
    """The look-alikes to keep in a seal, the most misleading first, and whether there were more."""
    places = sorted(
        sorted(fits), key=lambda each: _closeness(origin, each, fits[each]), reverse=True
    )
    kept = tuple(Lookalike(place, fits[place].is_copy) for place in places[:MOST_LOOKALIKES])
    return kept, len(places) > MOST_LOOKALIKES


def successors(
    origin: str, seal: AnchorSeal, fits: Mapping[str, Fit], present: Collection[str]
) -> list[str]:
    """The best fits that are not look-alikes. Only a single one may be followed.

    `present` holds the places of the look-alikes that are still where they were.
    """

    def is_lookalike(place: str, fit: Fit) -> bool:
        # A place that was only similar, and now has the exact sealed code, may be a real move.
        rivals = [each.place for each in seal.twins if each.is_copy or not fit.is_copy]
        if place in rivals or copy_folders(place) - copy_folders(origin):
            return True
        # Past the last look-alike on record, anything may be one that was not recorded.
        if seal.crowded and seal.twins:
            last, is_copy = seal.twins[-1].place, seal.twins[-1].is_copy
            if _closeness(origin, place, fit) <= _closeness(origin, last, Fit(0, is_copy)):
                return True
        # Look-alikes may have moved too, as in a renamed folder. Each takes its likeliest place.
        departed = (each for each in rivals if each not in present and not fit.is_reached)
        return any(_likeness(each, place) >= _likeness(origin, place) for each in departed)

    ranks = {place: fit.rank for place, fit in fits.items() if not is_lookalike(place, fit)}
    best = min(ranks.values(), default=0)
    return sorted(place for place, rank in ranks.items() if rank == best)


def _closeness(origin: str, place: str, fit: Fit) -> tuple[bool, bool, bool, int]:
    nearness = shared_start(_folders(origin), _folders(place))
    return fit.is_reached, _name(origin) == _name(place), fit.is_copy, nearness


def _likeness(one: str, other: str) -> tuple[bool, int, int]:
    """How readily one address turns into another."""
    ours, theirs = (split_words(each) for each in (one, other))
    return _name(one) == _name(other), len(set(ours) & set(theirs)), -len(set(ours) ^ set(theirs))


def _name(place: str) -> str:
    return name_of(place) or posixpath.basename(place)


def _folders(place: str) -> list[str]:
    return path_of(place).split("/")
