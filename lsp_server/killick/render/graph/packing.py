"""Circles side by side, by the front chain of Wang, Wang, Dai and Wang (2006).

Points are complex numbers. Nothing is random, so the same circles always land in the same spots.
"""

from collections.abc import Sequence
from typing import NamedTuple

_SLACK = 1e-6
_CENTRING_STEPS = 80


class Circle(NamedTuple):
    centre: complex
    radius: float


class Pack:
    """Each new circle touches two on the outer edge, which is kept as a ring."""

    def __init__(self, stretch: float = 1) -> None:
        """`stretch` is how much wider than high the whole should grow."""
        self._stretch = stretch
        self._edge: list[Circle] = []
        self._middle, self._area = 0j, 0.0

    def add(self, radius: float, near: complex | None = None) -> Circle:
        """As close as it can be to the point `near`, or else to the middle."""
        circle = self._place(radius, self._middle if near is None else near)
        self._area += radius**2
        self._middle += (circle.centre - self._middle) * radius**2 / self._area
        return circle

    def _place(self, radius: float, near: complex) -> Circle:
        edge = self._edge
        if len(edge) < 2:
            edge.append(Circle(edge[0].radius + radius if edge else 0, radius))
            return edge[-1]
        start = min(range(len(edge)), key=lambda i: self._distance(edge[i - 1], edge[i], near))
        # From here on, the opening lies between the ring's last circle and its first.
        edge[:] = edge[start:] + edge[:start]
        while self._widen_for(circle := _touching(edge[-1], edge[0], radius)):
            pass
        edge.append(circle)
        return circle

    def _distance(self, one: Circle, other: Circle, point: complex) -> float:
        contact = one.centre + (other.centre - one.centre) * one.radius / (
            one.radius + other.radius
        )
        offset = contact - point
        return round(abs(complex(offset.real / self._stretch, offset.imag)), 6)

    def _widen_for(self, circle: Circle) -> bool:
        """Moves one side of the opening to the nearest circle in the way, if there is one."""
        edge = self._edge
        ahead, behind = 1, len(edge) - 2
        way_ahead, way_behind = edge[0].radius, edge[-1].radius
        while ahead <= behind:
            if way_ahead <= way_behind:
                if _overlap(edge[ahead], circle):
                    del edge[:ahead]
                    return True
                way_ahead += edge[ahead].radius
                ahead += 1
            else:
                if _overlap(edge[behind], circle):
                    del edge[behind + 1 :]
                    return True
                way_behind += edge[behind].radius
                behind -= 1
        return False


def enclosing(circles: Sequence[Circle]) -> Circle:
    """A circle around them all, and close to the smallest."""
    centre = sum(c.centre * c.radius**2 for c in circles) / sum(c.radius**2 for c in circles)
    best = Circle(centre, float("inf"))
    for step in range(_CENTRING_STEPS if len(circles) > 1 else 1):
        farthest = max(circles, key=lambda c: round(abs(c.centre - centre) + c.radius, 6))
        offset = farthest.centre - centre
        if (radius := abs(offset) + farthest.radius) < best.radius - _SLACK:
            best = Circle(centre, radius)
        centre += offset / (abs(offset) or 1) * radius / (4 * step + 8)
    return best


def _touching(one: Circle, other: Circle, radius: float) -> Circle:
    between = other.centre - one.centre
    apart, to_one, to_other = abs(between), one.radius + radius, other.radius + radius
    along = (apart**2 + to_one**2 - to_other**2) / (2 * apart)
    across = max(0.0, to_one**2 - along**2) ** 0.5
    return Circle(one.centre + between / apart * complex(along, across), radius)


def _overlap(one: Circle, other: Circle) -> bool:
    return abs(one.centre - other.centre) < one.radius + other.radius - _SLACK
