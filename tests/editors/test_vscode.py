"""The built extension, in real VS Code."""

import json
import re

from tests.editors.browser import expect
from tests.editors.needs import eventually
from tests.support.repo import CART, CLAIM, TOTAL

CAP = "min(discount"
STARTED = re.compile(r"killick \d")
NEW_CLAIM = CLAIM.replace("30", "50")


def claims(repo):
    return sorted(each.claim for each in repo.project.verify().memories)


def test_squiggle_hover_quick_fix_cleared(start_vscode, shop, cap):
    code = start_vscode()
    expect(code.status).to_have_text("1 memory")
    expect(code.lenses).to_have_text("1 memory")
    eventually(lambda: code.gutter("calm") == 1)

    code.replace("30", "50", line=CAP)
    expect(code.warnings).to_have_count(1)
    expect(code.status).to_have_text("1 memory, 1 stale")
    eventually(lambda: (code.gutter("stale"), code.gutter("calm")) == (1, 0))
    card = code.hover("50", line=CAP, showing="✗ stale")
    expect(card).to_contain_text("was 30, now 50")

    code.quick_fix("Supersede with")
    expect(code.warnings).to_have_count(0)
    expect(code.status).to_have_text("1 memory")
    assert claims(shop) == [NEW_CLAIM]


def test_a_broken_rule_is_mended_in_the_code(start_vscode, shop):
    shop.remember(CLAIM, TOTAL, kind="rule")
    code = start_vscode()
    expect(code.status).to_have_text("1 memory")

    code.replace("30", "50", line=CAP)
    expect(code.status).to_have_text("1 memory, 1 violated")
    expect(code.hover("50", line=CAP, showing="✗ violated")).to_contain_text("Mend the code")

    code.quick_fix("Mend the code")
    expect(code.warnings).to_have_count(0)
    expect(code.editor).to_contain_text("min(discount, 30)")
    assert claims(shop) == [CLAIM]


def test_a_helper_that_is_edited_names_the_claim_that_rests_on_it(start_vscode, shop):
    shop.write(
        "shop/receipt.py", "from .checkout import checkout\n\ndef receipt(c):\n    checkout(c)\n"
    )
    shop.remember("A receipt is never free", "symbol:shop/receipt.py::receipt")
    shop.commit()
    code = start_vscode()
    expect(code.status).to_have_text("1 memory")

    code.replace("30", "40", line=CAP)
    expect(code.editor.locator(".squiggly-hint")).to_have_count(1)
    card = code.hover("total", line="def total", showing="receipt rests on Cart.total")
    expect(card).to_contain_text("◐ edited: A receipt is never free")
    expect(card).to_contain_text(re.compile(r"\+\s+discount.*40\)"))


def test_the_view_groups_memories_and_acts_on_them(start_vscode, shop, cap):
    added = shop.remember("`add` raises `ValueError` on nothing", f"symbol:{CART}::Cart.add")
    shop.write("shop/checkout.py", "def checkout(pay, coupon):\n    return pay(coupon)\n")
    shop.remember("`checkout` passes the coupon on", "symbol:shop/checkout.py::checkout")
    shop.remember("Prices are in euros")
    shop.edit(CART, "discount, 30", "discount, 50")
    shop.edit(CART, "must be positive", "is too small")
    code = start_vscode()

    code.status.click()
    expect(code.rows).to_contain_text(
        [
            *("Stale1", "cart.py", CLAIM, "was 30, now 50"),
            *("Edited1", "cart.py", "`add` raises"),
            *("Verified1", "checkout.py", "`checkout` passes"),
            *("Unanchored1", "Prices are in euros"),
        ]
    )

    code.press_inline("`add` raises", "Reseal")
    expect(code.rows.filter(has_text="Verified")).to_have_text("Verified2")
    assert shop.check(added).is_verified

    code.press_inline(CLAIM, "Reword")
    expect(code.input).to_have_value(NEW_CLAIM)
    code.input.press("Enter")
    expect(code.rows.first).to_have_text("Verified3")
    assert shop.check(cap).memory.status == "superseded"

    code.press_inline("Prices are in euros", "Retract")
    expect(code.rows.last).to_have_text("Retracted1")
    code.reply("Retracted", "Undo")
    expect(code.rows.last).to_contain_text("Prices are in euros")

    code.rows.filter(has_text="`checkout` passes").click()
    expect(code.editor).to_contain_text("def checkout")


def test_boxes_and_lists_stand_in_for_drafts(start_vscode, shop, cap, home):
    code = start_vscode()
    code.word("round", line="return round").click()
    code.run("killick: Remember…")
    expect(code.box).to_contain_text("Remember something about Cart.total")
    code.answer(CLAIM)
    expect(code.box.locator(".quick-input-message")).to_contain_text(cap.id)
    expect(code.input).to_have_value(CLAIM)
    code.answer("The result goes through `round`")
    expect(code.lenses).to_have_text("2 memories")

    code.lenses.click()
    code.choose("goes through")
    code.choose("Reword")
    expect(code.input).to_have_value("The result goes through `round`")
    code.answer("Cents come from `round`")
    expect(code.box).to_be_hidden()
    assert claims(shop) == ["Cents come from `round`", CLAIM]
    assert not list(home.rglob("draft-*"))

    code.run("killick: Search Memories…")
    expect(code.choices).to_have_count(2)
    code.input.fill("how many percent at most")
    expect(code.choices).to_contain_text([CLAIM])
    expect(code.choices).to_have_count(1)
    code.input.press("Enter")
    expect(code.page.locator("[id='status.editor.selection']")).to_contain_text("Ln 15,")


def test_the_editors_agent_has_the_tools_and_sees_unsaved_edits(start_vscode, cap):
    def recall():
        code.run("Notifications: Clear All Notifications")
        expect(code.notification("Probe:")).to_have_count(0)
        code.run("Probe: Recall")
        message = code.notification("Probe:").locator(".notification-list-item-message")
        return json.loads(message.text_content().removeprefix("Probe:"))

    code = start_vscode()
    expect(code.status).to_have_text("1 memory")
    code.run("MCP: List Servers")
    code.choose("killick")
    code.choose("Start Server")
    expect(code.page.locator(".panel .output-view")).to_contain_text("Discovered")

    seen = recall()
    tools = {name.rpartition("_")[2] for name in seen["names"]}
    assert tools >= {"recall", "remember", "get", "verify", "retract"}
    assert f"[ok] {CLAIM}" in seen["answer"]

    code.replace("30", "50", line=CAP)
    expect(code.warnings).to_have_count(1)
    answer = recall()["answer"]
    assert "unsaved" in answer
    assert CLAIM not in answer

    code.run("killick: Restart Server")
    eventually(lambda: len(STARTED.findall(code.server.logged())) == 2)
    expect(code.status).to_have_text("1 memory, 1 stale")
    assert recall()["answer"] == answer


def test_silent_without_a_store_until_remember(start_vscode, repo):
    repo.add_shop()
    code = start_vscode()
    eventually(lambda: "No memory store" in code.server.logged())
    expect(code.signs_of_killick).to_have_count(0)
    assert not STARTED.search(code.server.logged())

    code.word("30", line=CAP).click()
    code.run("killick: Remember…")
    expect(code.box).to_contain_text("Remember something about Cart.total")
    assert not (repo.root / ".killick").exists()
    code.answer(CLAIM)
    expect(code.status).to_have_text("1 memory")
    expect(code.view_icon).to_be_visible()
    assert claims(repo) == [CLAIM]


def test_an_instruction_file_starts_the_server_out_of_sight(start_vscode, repo):
    repo.add_shop().write("AGENTS.md", "Prices are worked out in `shop/cart.py`.\n")
    code = start_vscode()
    code.word("round", line="return round").click()
    code.offer("Remember something about Cart.total")
    expect(code.signs_of_killick).to_have_count(0)


def test_settings_apply_at_the_start_and_when_changed(start_vscode, shop, cap):
    shop.edit(CART, "discount, 30", "discount, 50")
    code = start_vscode(settings={"killick.severity.stale": "error"})
    expect(code.editor.locator(".squiggly-error")).to_have_count(1)
    expect(code.lenses).to_have_text("1 memory, 1 stale")
    eventually(lambda: code.gutter("stale"))

    changes = {"severity.stale": "warning", "codeLens": False, "gutterMarks": False}
    changes |= {"inlayHints": True}
    code.configure({f"killick.{name}": value for name, value in changes.items()})
    expect(code.warnings).to_have_count(1)
    expect(code.lenses).to_have_count(0)
    expect(code.editor.locator(".view-line", has_text="def total")).to_contain_text("1 stale")
    eventually(lambda: not code.gutter("stale"))


def test_a_claim_is_only_ever_text(start_vscode, shop):
    markup = "$(zap) [run](command:workbench.action.zoomIn) <b>bold</b> ![x](media.png)"
    shop.remember(f"{markup} `total` stops at 30", TOTAL)
    shop.edit(CART, "discount, 30", "discount, 50")
    code = start_vscode()

    def is_text(part):
        expect(part).to_contain_text(re.compile(r"\$\W*\(zap\) \[run\]\W*\(command:.* <b>bold"))
        active = ".codicon-zap, b, img, a:text-is('run'), [data-href*='zoomIn']"
        expect(part.locator(active)).to_have_count(0)

    expect(code.warnings).to_have_count(1)
    is_text(code.hover("50", line=CAP, showing="✗ stale"))
    code.word("50", line=CAP).click()
    is_text(code.offer("Supersede with"))
    code.page.keyboard.press("Escape")

    code.status.click()
    row = code.rows.filter(has_text="stops at 30")
    is_text(row)
    row.hover()
    is_text(code.page.locator(".workbench-hover", has_text="Stale:"))

    code.run("killick: Supersede…")
    is_text(code.choices.first)
    code.choose("stops at 30")
    is_text(code.box.locator(".quick-input-message"))
    code.input.press("Escape")

    code.lenses.click()
    is_text(code.choices.filter(has_text="Retract"))
    code.choose("Retract")
    is_text(code.notification("Retracted"))
