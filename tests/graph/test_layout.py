"""Nothing on the map covers anything else."""

from collections import defaultdict
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.graph.projects import crowd

from killick.render.graph.layout import lay_out
from killick.render.graph.network import Network
from killick.render.graph.packing import Pack, enclosing

ROUNDING = 0.03
RADII = st.one_of(st.floats(1.4, 6), st.floats(1.4, 300), st.just(1.4))
PULLS = st.none() | st.complex_numbers(max_magnitude=1000)


@settings(deadline=None, derandomize=True, max_examples=200)
@given(st.lists(st.tuples(RADII, PULLS), min_size=1, max_size=60))
def test_packed_circles_never_overlap_and_are_all_enclosed(wishes):
    pack = Pack(stretch=1.5)
    circles = [pack.add(radius, near) for radius, near in wishes]
    for one, other in combinations(circles, 2):
        assert abs(one.centre - other.centre) > one.radius + other.radius - ROUNDING
    whole = enclosing(circles)
    assert all(abs(c.centre - whole.centre) + c.radius < whole.radius + ROUNDING for c in circles)


@pytest.mark.parametrize("count", [1, 5, 60, 2000])
def test_every_memory_has_a_spot_of_its_own_inside_its_place(count):
    network = Network.of(crowd(count))
    bodies = {each["node"]: each for each in lay_out(network)}
    assert bodies.keys() >= network.memories.keys()

    def apart(one, other):
        return abs(complex(one["x"] - other["x"], one["y"] - other["y"]))

    siblings = defaultdict(list)
    for body in bodies.values():
        siblings[body["around"]].append(body)
        if around := bodies.get(body["around"]):
            assert apart(body, around) + body["r"] < around["r"]
    for group in siblings.values():
        assert all(apart(a, b) > a["r"] + b["r"] for a, b in combinations(group, 2))


def test_an_absurdly_deep_anchor_is_drawn_too(shop):
    path, symbol = "a/" * 480 + "a.py", ".".join("b" * 480)
    memory = f'---\nclaim: "It is deep"\nanchors: ["symbol:{path}::{symbol}"]\n---\n'
    shop.write(".killick/memories/deep.md", memory)
    assert "memory:deep" in {each["node"] for each in lay_out(Network.of(shop.project.graph()))}
