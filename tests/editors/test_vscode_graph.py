"""The graph's page, in real VS Code."""

from tests.editors.browser import expect
from tests.graph.projects import MARKUP, fill_the_shop
from tests.support.repo import CLAIM


def test_the_graph_opens_leads_to_the_code_and_follows_an_edit(start_vscode, shop):
    fill_the_shop(shop)
    code = start_vscode()
    expect(code.status).to_have_text("6 memories, 1 stale, 2 in tension, 1 edited")
    code.status.click()
    code.page.locator(".sidebar").get_by_role("button", name="Show Graph").click()
    expect(code.graph.locator(".mark")).to_have_count(7)

    code.graph.locator(".row", has_text="never takes off").click()
    expect(code.graph.locator(".verdict")).to_contain_text("stale")
    code.graph.get_by_role("button", name="shop/cart.py:15-19").click()
    expect(code.page.locator("[id='status.editor.selection']")).to_contain_text("Ln 15,")

    code.replace("50", "30", line="min(discount")
    expect(code.graph.locator(".verdict")).to_contain_text("verified")
    expect(code.graph.locator("#panel h2")).to_have_text(CLAIM.replace("`", ""))


def test_the_graph_wears_the_editors_theme_and_shows_claims_as_text(start_vscode, shop):
    shop.remember(MARKUP)
    code = start_vscode()
    expect(code.status).to_have_text("1 memory")
    code.run("killick: Show Graph")
    expect(code.graph.locator(".row .words")).to_have_text(MARKUP)

    body = code.graph.locator("body")
    for theme, scheme, background in [
        ("Monokai", "dark", "rgb(39, 40, 34)"),
        ("Solarized Light", "light", "rgb(253, 246, 227)"),
    ]:
        code.status.click()  # The palette's key must not go to the page.
        code.configure({"workbench.colorTheme": theme})
        expect(body).to_have_css("color-scheme", scheme)
        expect(body).to_have_css("background-color", background)

    code.run("killick: Show Graph")
    expect(code.page.get_by_role("tab", name="Graph: project")).to_have_count(1)
