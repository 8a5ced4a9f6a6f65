"""What is tied to what, read from the JSON."""

import json

import pytest
from tests.graph.projects import GAP
from tests.support.repo import CART, TOTAL

from killick.render.graph import FORMATS


def drawn(repo):
    return json.loads(FORMATS["json"](repo.project.graph()))


def ends(graph, edge_type):
    return [
        (each["source"], each["target"]) for each in graph["edges"] if each["type"] == edge_type
    ]


def node(verdict):
    return f"memory:{verdict.id}"


def test_memories_hang_on_the_code_tree_with_supports_tensions_and_gaps(shop, known):
    graph = drawn(shop)
    parents = {each["node"]: each["parent"] for each in graph["places"]}
    lineage = [dict(ends(graph, "anchor"))[node(known.cap)]]
    while parents[lineage[-1]]:
        lineage.append(parents[lineage[-1]])
    assert lineage == [
        f"code:{CART}::Cart.total",
        f"code:{CART}::Cart",
        f"code:{CART}",
        "code:shop",
    ]

    assert ends(graph, "support") == [(node(known.guard), node(known.lines))]
    assert ends(graph, "tension") == [tuple(sorted([node(known.euros), node(known.dollars)]))]
    assert set(ends(graph, "link")) == {
        ("subject:ordering", f"code:{CART}::Cart"),
        ("subject:pricing", "subject:ordering"),
    }
    assert [each["question"] for each in graph["gaps"]] == [GAP]


def test_only_a_verified_memory_is_called_verified(shop, cap):
    def condition(verdict):
        return next(m["condition"] for m in drawn(shop)["memories"] if m["id"] == verdict.id)

    guess = shop.remember(
        "Marketing chose the cap", TOTAL, voice="inferred", falsifier="It did not"
    )
    assert (condition(cap), condition(guess)) == ("verified", "inferred")
    assert condition(shop.remember("Prices are in euros")) == "unanchored"
    shop.move(CART, "shop/basket.py")
    assert condition(cap) == "moved"
    shop.move("shop/basket.py", CART)
    shop.edit(CART, "/ 100, 2", "/ 100, 3")
    assert condition(cap) == "edited"
    shop.edit(CART, "discount, 30", "discount, 50")
    assert condition(cap) == "stale"


@pytest.mark.parametrize(
    ("name", "place"),
    [
        ("Cart", f"code:{CART}::Cart"),
        ("cart.total", f"code:{CART}::Cart.total"),
        ("total", f"code:{CART}::Cart.total"),
        (f"{CART}::Cart", f"code:{CART}::Cart"),
        (CART, f"code:{CART}"),
        ("shop/", "code:shop"),
        ("shop/checkout.py", "subject:shop/checkout.py"),
        ("Warehouse", "subject:Warehouse"),
    ],
)
def test_a_link_ends_in_the_code_where_a_memory_is_anchored(shop, cap, name, place):
    shop.remember("Orders start at the till", subject="ordering", links=[f"has:{name}"])
    assert ends(drawn(shop), "link") == [("subject:ordering", place)]


def test_among_namesakes_a_link_follows_its_own_memorys_anchor_or_none(shop, cap):
    shop.write("legacy.py", "class Cart:\n    size = 9\n")
    shop.remember("The old one holds 9", "symbol:legacy.py::Cart", subject="v1", links=["has:Cart"])
    shop.remember("Orders start at the till", subject="ordering", links=["has:Cart"])
    links = dict(ends(drawn(shop), "link"))
    assert links == {"subject:v1": "code:legacy.py::Cart", "subject:ordering": "subject:Cart"}


def test_a_subject_is_its_namesake_in_the_code_unless_it_has_a_kind(shop, cap):
    shop.remember("It passes the coupon on", "symbol:shop/checkout.py::checkout")
    feature = shop.remember("Guests may buy", subject="checkout", subject_kind="feature")
    respelled = shop.remember("It takes three clicks", subject="Checkout")
    basket = shop.remember("Nobody shares one", subject="Cart", aliases=["basket"])
    graph = drawn(shop)
    subjects = dict(ends(graph, "subject"))
    assert subjects[node(feature)] == subjects[node(respelled)]
    assert subjects[node(feature)].lower() == "subject:checkout"
    assert subjects[node(basket)] == f"code:{CART}::Cart"
    assert [each["aliases"] for each in graph["places"] if each["name"] == "Cart"] == [["basket"]]


def test_no_edge_leads_to_a_retracted_memory(shop, known):
    shop.project.retract(known.guard.id)
    shop.project.retract(known.euros.id)
    graph = drawn(shop)
    nodes = {each["node"] for each in graph["memories"] + graph["places"]}
    assert {end for each in graph["edges"] for end in (each["source"], each["target"])} <= nodes
    assert ends(graph, "support") == ends(graph, "tension") == []
