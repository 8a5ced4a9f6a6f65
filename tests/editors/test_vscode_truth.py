"""The box and the view say what is so. These stories share a window, which is slow to start."""

from tests.editors.browser import expect
from tests.editors.needs import eventually
from tests.support.repo import CART, TOTAL

from killick.userdata.recall_log import RecallLog

GONE, SUPPORT = "Receipts are numbered", "Prices are in euros"
RULE, GUESS = "Never log a card", "Legal set the cap"


def test_a_working_day(start_vscode, shop):
    shop.write("shop/receipt.py", "def number():\n    return 1\n")
    shop.remember(GONE, "symbol:shop/receipt.py::number")
    shop.write("shop/receipt.py", "PAPER = 80\n")
    shop.remember("Nothing is converted", f"memory:{shop.remember(SUPPORT).id}")
    shop.remember(RULE, triggers=["logging"], tags=["pci"])
    shop.remember(GUESS, TOTAL, voice="inferred", falsifier="legal has not heard of it")
    shop.write(".killick/memories/torn.md", "---\nclaim: [\n---\n")
    code = start_vscode()

    the_view_lists_each_as_what_it_is(code)
    a_search_finds_a_rule_and_leaves_no_trace(code, shop)
    a_double_click_retracts_once_and_the_view_restores(code)
    a_successor_is_refused_until_it_has_evidence(code, shop)
    remember_keeps_its_target_which_the_user_can_change(code, shop)


def anchors_of(repo, claim):
    return eventually(lambda: [m.anchors for m in repo.project.memories() if m.claim == claim])[0]


def the_view_lists_each_as_what_it_is(code):
    expect(code.status).to_have_text("5 memories, 1 unreadable, 1 stale")
    code.status.click()
    expect(code.rows).to_contain_text(
        [
            *("Unreadable1", "torn.md"),
            *("Stale1", "receipt.py", GONE, "number"),
            *("Open question1", "cart.py", GUESS, "wrong if legal"),
        ]
    )


def a_search_finds_a_rule_and_leaves_no_trace(code, shop):
    code.run("killick: Search Memories…")
    expect(code.box.get_by_placeholder("Search memories")).to_be_focused()
    code.input.press_sequentially("pci")
    expect(code.choices).to_contain_text([RULE])
    expect(code.choices).to_have_count(1)
    code.input.fill("receipt.py")
    expect(code.choices).to_contain_text([GONE])
    expect(code.choices).to_have_count(1)
    code.input.press("Escape")
    assert RecallLog(shop.root).all() == []


def a_double_click_retracts_once_and_the_view_restores(code):
    code.inline(SUPPORT, "Retract").dblclick()
    expect(code.notification("Retracted")).to_contain_text("now stale: “Nothing is converted”")
    expect(code.rows.last).to_have_text("Retracted1")
    expect(code.rows.filter(has_text="which is retracted")).to_be_visible()
    expect(code.notifications).to_have_count(1)

    code.rows.last.click()
    code.press_inline(SUPPORT, "Restore")
    expect(code.status).to_have_text("5 memories, 1 unreadable, 1 stale")


def a_successor_is_refused_until_it_has_evidence(code, shop):
    claim = "A cart starts empty"
    code.press_inline(GONE, "Reword")
    expect(code.input).to_have_value(GONE)
    code.answer(claim)
    expect(code.message).to_contain_text("Nothing would check the new claim")
    expect(code.input).to_have_value(claim)

    code.input.press("Control+Space")
    code.choose("Cart.__init__")
    code.page.keyboard.press("Enter")
    expect(code.message).to_contain_text("Rests on Cart.__init__")
    expect(code.input).to_have_value(claim)
    code.input.press("Enter")
    expect(code.notification("nothing in the claim could be pinned")).to_be_visible()
    assert anchors_of(shop, claim) == (f"symbol:{CART}::Cart.__init__",)


def remember_keeps_its_target_which_the_user_can_change(code, shop):
    title = code.box.locator(".quick-input-title")
    code.editor.get_by_text("items = ").click()
    code.run("killick: Remember…")
    expect(title).to_have_text("Remember something about Cart.__init__")
    for key, target in [("Down", "Cart.items"), ("Up", "Cart.__init__"), ("Up", "Cart")]:
        code.input.press(f"Alt+Arrow{key}")
        expect(title).to_have_text(f"Remember something about {target}")
    code.input.press("Escape")

    code.word("total", line="def total").click()
    code.page.keyboard.press("ArrowUp")
    code.run("killick: Remember…")
    expect(title).to_have_text("Remember something about Cart.total")
    shop.edit(CART, "class Cart", "A = 1\nB = 2\nC = 3\nD = 4\nclass Cart")
    expect(code.editor).to_contain_text("D = 4")
    code.answer("The result goes through `round`")
    assert anchors_of(shop, "The result goes through `round`") == (TOTAL,)
