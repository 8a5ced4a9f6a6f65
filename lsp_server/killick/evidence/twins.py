"""Telling a move from a look-alike, for declarations and files alike.

Places are addresses: `path::Name`, or a path alone.
"""

from collections.abc import Collection, Iterable, Mapping

from killick.code.names import shared_start
from killick.memory.record import AnchorSeal

_MOST_TWINS = 8


def record_twins(origin: str, lookalikes: Iterable[str]) -> tuple[tuple[str, ...], bool]:
    """The look-alikes to keep in a seal, nearest first, and whether there were more."""
    nearest = sorted(lookalikes, key=lambda each: (-_nearness(origin, each), each))
    return tuple(nearest[:_MOST_TWINS]), len(nearest) > _MOST_TWINS


def successors(
    origin: str, seal: AnchorSeal, ranks: Mapping[str, float], present: Collection[str]
) -> list[str]:
    """The best fits that are not look-alikes. Only a single one may be followed.

    `ranks` holds every place that fits, lower being better, and `present` the twins still in place.
    """
    # When twins have moved too, as in a renamed folder, each claims the place most like its own.
    departed = [twin for twin in seal.twins if twin not in present]
    # Past the last twin on record, anything may be one that was not recorded.
    horizon = _nearness(origin, seal.twins[-1]) if seal.crowded and seal.twins else -1
    fits = {
        place: rank
        for place, rank in ranks.items()
        if place not in seal.twins
        and _nearness(origin, place) > horizon
        and all(_likeness(origin, place) > _likeness(twin, place) for twin in departed)
    }
    best = min(fits.values(), default=0)
    return sorted(place for place, rank in fits.items() if rank == best)


def _nearness(origin: str, place: str) -> int:
    return shared_start(_folders(origin), _folders(place))


def _likeness(origin: str, place: str) -> tuple[int, int]:
    ours, theirs = (
        [*_folders(each), *each.partition("::")[2].split(".")] for each in (origin, place)
    )
    shared = len(set(ours) & set(theirs))
    return shared, shared_start(ours[::-1], theirs[::-1])


def _folders(place: str) -> list[str]:
    return place.partition("::")[0].split("/")
