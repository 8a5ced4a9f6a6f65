"""Settling doubts in real VS Code: a diff, the claims beside it, and one key."""

import re

from tests.editors.browser import expect
from tests.editors.needs import eventually
from tests.support.doubts import JOBS, put_ten_on_one_change, put_ten_on_ten_changes
from tests.support.repo import CART, CLAIM, TOTAL


def verified(repo):
    return sum(each.is_verified for each in repo.project.verify().memories)


def test_ten_committed_doubts_take_a_key_each(start_vscode, shop):
    memories = put_ten_on_ten_changes(shop)
    shop.commit()
    code = start_vscode()
    expect(code.status).to_have_text("10 memories, 10 edited")

    code.run("killick: Review Doubts")
    for number, memory in enumerate(memories):
        expect(code.claims).to_contain_text(f"{number + 1} of 10")
        expect(code.claims).to_contain_text(memory.claim)
        expect(code.diff).to_contain_text(f"log(done_{number})")
        code.page.keyboard.press("F8" if number == 3 else "Alt+Enter")
    expect(code.diff).to_have_count(0)
    expect(code.status).to_have_text("10 memories, 1 edited")
    assert [each.id for each in memories if shop.check(each).edited] == [memories[3].id]


def test_the_view_settles_a_file_at_once_but_only_as_it_was_shown(start_vscode, shop):
    put_ten_on_ten_changes(shop)
    code = start_vscode()
    code.status.click()
    code.press_inline(JOBS, "Show What Changed")
    expect(code.claims).to_contain_text("Still true: all 10")

    shop.edit(JOBS, "log(done_0)", "log(done_0)\n    drop(done_0)")
    expect(code.diff).to_contain_text("drop(done_0)")
    code.page.keyboard.press("Alt+Enter")
    expect(code.notification("has changed since it was shown")).to_be_visible()
    expect(code.claims).to_contain_text(f"job_1 ({JOBS}:8)")
    assert verified(shop) == 0

    code.claims.get_by_role("link", name="Still true: all 10").click()
    expect(code.status).to_have_text("10 memories")
    assert verified(shop) == 10


def test_ten_doubts_of_one_change_have_one_hint_and_one_diff(start_vscode, shop):
    memories = put_ten_on_one_change(shop)
    code = start_vscode()
    expect(code.editor.locator(".squiggly-hint")).to_have_count(1)
    card = code.hover("total", line="def total", showing="10 memories rest on it")
    expect(card).to_contain_text(memories[-1].claim)
    assert card.text_content().count("100, 3)") == 1
    code.word("round", line="return round").click()
    code.quick_fix("Show what changed: 10 memories")
    expect(code.claims.locator("section")).to_have_count(10)

    code.page.keyboard.press("Shift+Alt+Enter")
    code.input.fill(memories[2].claim)  # The list draws only the rows that fit.
    code.choose(memories[2].claim)
    expect(code.input).to_have_value(memories[2].claim)
    code.answer("The total has three decimals")
    expect(code.claims.locator("section")).to_have_count(9)
    code.claims.get_by_role("link", name="Retract").first.click()
    expect(code.claims.locator("section")).to_have_count(8)
    code.page.keyboard.press("Alt+Enter")
    expect(code.status).to_have_text("9 memories")
    assert verified(shop) == 9


def test_the_hover_leads_to_the_diff_and_settles_an_unsaved_edit(start_vscode, shop, cap):
    shop.commit()
    code = start_vscode()
    expect(code.status).to_have_text("1 memory")
    code.replace("2", "3", line="return round")
    card = code.hover("total", line="def total", showing="Show what changed")
    card.get_by_text("Show what changed").click()
    expect(code.claims).to_contain_text(CLAIM)
    expect(code.diff).to_contain_text(re.compile(r"100,\s2\)"))
    code.run("View: Close Editor")
    expect(code.page.get_by_role("heading", name="Still true?")).to_have_count(0)

    code.hover("total", line="def total", showing="Reword").get_by_text(
        "Still true", exact=True
    ).click()
    expect(code.status).to_have_text("1 memory")
    assert len(shop.seal_files(cap)) == 2


def test_a_memory_is_resealed_only_after_each_of_its_diffs(start_vscode, shop):
    markup = '<a href="command:killick.stillTrue">x</a> <b>A checkout</b> is never free'
    memory = shop.remember(markup, "symbol:shop/checkout.py::checkout", TOTAL)
    shop.commit()
    shop.edit(CART, ", 2)", ", 3)")
    shop.edit("shop/checkout.py", "    return", "    print(cart)\n    return")
    code = start_vscode()
    code.status.click()
    code.rows.filter(has_text="never free").click()
    expect(code.claims).to_contain_text("More has changed")
    expect(code.claims).to_contain_text(markup)
    expect(code.diff).to_contain_text("print(cart)")

    code.page.keyboard.press("Alt+Enter")
    expect(code.diff).to_contain_text(", 3)")
    expect(code.claims).to_contain_text("Cart.total")
    assert shop.check(memory).edited
    code.page.keyboard.press("Alt+Enter")
    eventually(lambda: shop.check(memory).is_verified)


def test_the_claims_follow_a_mend_and_need_no_pointer(start_vscode, shop):
    shop.remember(CLAIM, TOTAL, kind="decision")
    put_ten_on_ten_changes(shop)
    shop.edit(CART, "30", "50")
    code = start_vscode()
    expect(code.status).to_have_text("11 memories, 1 violated, 10 edited")
    code.run("killick: Review Doubts")
    expect(code.claims).to_contain_text("Mend the code")
    expect(code.claims).to_contain_text("Change the rule")

    shop.edit(CART, "50", "30")
    expect(code.claims).to_contain_text("no longer in doubt")
    code.page.keyboard.press("Alt+Enter")
    expect(code.claims).to_contain_text("2 of 11")
    code.run("killick: Retract")
    expect(code.status).to_have_text("10 memories, 9 edited")
