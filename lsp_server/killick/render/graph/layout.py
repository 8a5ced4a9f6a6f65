"""The page's map: each place is a circle around what it holds. The unit is a mark's radius."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from killick.render.graph.network import Network
from killick.render.graph.packing import Circle, Pack, enclosing

LOOSE, GAPS = "loose", "gaps"
"""The groups of the memories that have no place, and of the gaps."""

_MARK_ROOM = 1.4
_STRETCH = 1.5
_TILT = complex(0.6, 0.8)
"""Marks in a level row would hide each other's leader lines."""
_TURNS = [complex(0.96, 0.28) ** step for step in range(11)]


@dataclass
class Body:
    node: str
    label: str = ""
    parts: list["Body"] = field(default_factory=list)
    is_mark: bool = False
    radius: float = 1
    offset: complex = 0
    """From the centre of the body around it."""


def lay_out(network: Network) -> Iterator[dict[str, object]]:
    """Every body, after the one around it."""
    groups = _top_level(network)
    for group in groups:
        _fill(group)
    _arrange(groups, network)
    _turn_to_fit(groups)
    for group in groups:
        yield from _flattened(group, None, 0)


def _top_level(network: Network) -> list[Body]:
    homes: dict[str, str] = {}
    for edge in network.edges:
        if edge.type in ("anchor", "subject"):
            homes.setdefault(edge.source, edge.target)
    anchored = {edge.target for edge in network.edges if edge.type == "anchor"}
    linked = {end for e in network.edges if e.type == "link" for end in (e.source, e.target)}
    linked |= {edge.target for edge in network.edges if edge.type == "subject"}

    within: dict[str | None, list[str]] = defaultdict(list)
    for node, place in network.places.items():
        within[place.parent].append(node)
    for node in network.memories:
        within[homes.get(node, LOOSE)].append(node)
    within[GAPS] = list(network.gaps)

    def inside(node: str | None) -> list[Body]:
        return [body for each in within[node] for body in bodies(each)]

    def bodies(node: str) -> list[Body]:
        """A circle that would only repeat the one inside it is left out."""
        if (place := network.places.get(node)) is None:
            return [Body(node, is_mark=True)]
        parts = inside(node)
        if node not in linked and place.type == "declaration" and len(parts) < 2:
            return [_prefixed(each, f"{place.name}.") for each in parts]
        only_leads_on = place.type == "folder" and len(parts) == 1 and not parts[0].is_mark
        if node not in linked and node not in anchored and only_leads_on:
            return [_prefixed(parts[0], f"{place.name}/")]
        return [Body(node, place.name, parts)]

    others = [Body(LOOSE, "elsewhere", inside(LOOSE)), Body(GAPS, "gaps", inside(GAPS))]
    return inside(None) + [each for each in others if each.parts]


def _prefixed(body: Body, prefix: str) -> Body:
    body.label = "" if body.is_mark else prefix + body.label
    return body


def _fill(body: Body) -> None:
    """Packs its parts, and finds its radius."""
    if body.is_mark:
        return
    for part in body.parts:
        _fill(part)
    body.parts.sort(key=lambda part: -round(part.radius, 6))
    pack = Pack()
    circles = [pack.add(_room(part)) for part in body.parts]
    whole = enclosing(circles) if circles else Circle(0, _MARK_ROOM)
    for part, circle in zip(body.parts, circles, strict=True):
        part.offset = (circle.centre - whole.centre) * _TILT
    # The rim carries the label.
    body.radius = max(whole.radius * 1.03 + 0.7, min(len(body.label), 20) * 0.2)


def _room(body: Body) -> float:
    return _MARK_ROOM if body.is_mark else body.radius * 1.02 + 0.45


def _arrange(groups: list[Body], network: Network) -> None:
    """The code in the middle, and each subject at the edge, nearest to what it is tied to."""
    group_of = {part.node: group for group in groups for part in _all(group)}
    neighbours: dict[str, list[Body]] = defaultdict(list)
    for edge in network.edges:
        one, other = group_of.get(edge.source), group_of.get(edge.target)
        if one and other and one is not other:
            neighbours[one.node].append(other)
            neighbours[other.node].append(one)

    def is_code(body: Body) -> bool:
        return body.node.startswith("code:")

    size = sum(each.radius**2 for each in groups) ** 0.5
    pack, placed = Pack(_STRETCH), set[str]()
    for group in sorted(groups, key=lambda each: (not is_code(each), -round(each.radius, 6))):
        ties = [each.offset for each in neighbours[group.node] if each.node in placed]
        near = sum(ties) / len(ties) if ties and not is_code(group) else None
        # A link needs room for its arrow and its label.
        margin = 2.6 if group.node.startswith("subject:") and neighbours[group.node] else 0.6
        group.offset = pack.add(group.radius + margin + size * 0.015, near).centre
        placed.add(group.node)


def _turn_to_fit(groups: list[Body]) -> None:
    """To the angle at which a wide window shows them largest."""

    def room_needed(turn: complex) -> float:
        spots = [(each.offset * turn, each.radius) for each in groups]
        width = max(at.real + r for at, r in spots) - min(at.real - r for at, r in spots)
        height = max(at.imag + r for at, r in spots) - min(at.imag - r for at, r in spots)
        return round(max(width / _STRETCH, height), 6)

    turn = min(_TURNS, key=room_needed) if groups else 1
    for group in groups:
        group.offset *= turn


def _all(body: Body) -> Iterator[Body]:
    yield body
    for part in body.parts:
        yield from _all(part)


def _flattened(body: Body, around: str | None, origin: complex) -> Iterator[dict[str, object]]:
    centre = origin + body.offset
    # Adding zero turns -0.0 into 0.0.
    x, y, r = (round(each, 2) + 0.0 for each in (centre.real, centre.imag, body.radius))
    yield {"node": body.node, "around": around, "label": body.label, "x": x, "y": y, "r": r}
    for part in body.parts:
        yield from _flattened(part, body.node, centre)
