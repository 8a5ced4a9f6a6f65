"""The main loop, over the real protocols, with each editor's real capabilities."""

import pytest
from tests.support.agent import HttpAgent
from tests.support.editor import CLIENTS, INFORMATION, WARNING
from tests.support.processes import KILLICK
from tests.support.repo import CART, CLAIM, TOTAL

NEW_CLAIM = "`total` never takes off more than 50 percent"
BASKET = "shop/basket.py"


@pytest.mark.parametrize("client", CLIENTS)
def test_an_edit_breaks_a_memory_and_one_action_mends_it(shop, start_editor, client):
    editor = start_editor(client, command=KILLICK)
    endpoint = editor.request("killick/endpoint")
    assert endpoint["pid"] == editor.process.pid
    agent = HttpAgent(endpoint)
    editor.open(CART)

    agent.call("remember", claim=CLAIM, anchors=[TOTAL])
    assert CLAIM in editor.hover(CART, "total(")

    editor.replace(CART, "30", "50")
    (warning,) = editor.expect(CART, "pin-lost")
    assert warning["severity"] == WARNING
    assert warning["range"] == editor.range_of(CART, "50")
    assert "was 30, now 50" in warning["message"]
    withheld = agent.call("recall", query="total")
    assert withheld.startswith("(1 stale memory hidden: ")
    assert withheld.endswith("was 30, now 50 (in an unsaved buffer))")

    successor = editor.choose(CART, "50", "Supersede")
    editor.expect(CART)
    assert NEW_CLAIM not in agent.call("recall", query="total")
    editor.save(CART)
    assert (
        agent.call("recall", query="total") == f"{successor['id']} [ok] {NEW_CLAIM} ({CART}:15-19)"
    )

    shop.write(BASKET, editor.texts[CART])
    editor.splice(CART, 0, len(editor.texts[CART]), "from shop.basket import Cart\n")
    editor.save(CART)
    (note,) = editor.expect(BASKET, "moved")
    assert note["severity"] == INFORMATION
    assert f"[moved: {CART} → {BASKET}]" in agent.call("recall", query="total")

    editor.open(BASKET)
    editor.choose(BASKET, "total(", "Reseal")
    editor.expect(BASKET)
    assert f"symbol:{BASKET}::Cart.total" in shop.read(successor["file"])
    assert (
        agent.call("recall", query="total")
        == f"{successor['id']} [ok] {NEW_CLAIM} ({BASKET}:15-19)"
    )
