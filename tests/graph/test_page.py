"""The page, in Chromium. A request, or a word on the console, fails the test."""

import re
from contextlib import ExitStack

import pytest
from tests.editors.browser import chromium, expect
from tests.editors.needs import eventually
from tests.graph.projects import GAP, MARKUP, crowd

from killick.render.conditions import CONDITIONS
from killick.render.graph import FORMATS

LIT = ".mark:not(.out)"


@pytest.fixture
def show(tmp_path):
    complaints = []

    def open_page(graph, width=1280, reduced_motion="reduce", **options):
        file = tmp_path / "graph.html"
        file.write_text(FORMATS["html"](graph), "utf-8")
        viewport = {"width": width, "height": 760}
        page = browser.new_page(viewport=viewport, reduced_motion=reduced_motion, **options)
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on("request", lambda r: r.url == file.as_uri() or complaints.append(r.url))
        page.goto(file.as_uri())
        if graph.memories:
            expect(page.locator("#world")).to_have_attribute("transform", re.compile("scale"))
        return page

    with ExitStack() as stack:
        browser = stack.enter_context(chromium())
        yield open_page
    assert complaints == []


def mark(page, verdict):
    return page.locator(f".mark[data-node='memory:{verdict.id}']")


def test_a_small_project_can_be_read_without_a_click(show, shop, known):
    page = show(shop.project.graph())
    claims = [each.claim.replace("`", "") for each in vars(known).values()]
    callouts = page.locator("#callouts .words")
    assert sorted(callouts.all_text_contents()) == sorted([*claims, GAP])
    names = set(page.locator("#labels text").all_text_contents())
    assert names >= {"shop", "cart.py", "Cart", "checkout.py", "ordering", "pricing", "gaps"}
    for line, count in {"support": 1, "tension": 1, "link": 2}.items():
        expect(page.locator(f"#curves .{line}:not(.hidden)")).to_have_count(count)

    page.get_by_role("button", name="links").click()
    expect(page.locator("#curves .link:not(.hidden)")).to_have_count(0)


def test_a_click_gives_the_claim_and_its_evidence(show, shop, known):
    page = show(shop.project.graph(), reduced_motion="no-preference")
    panel = page.locator("#panel")
    mark(page, known.cap).click()
    expect(panel.locator("h2")).to_have_text("total never takes off more than 30 percent")
    expect(panel.locator(".evidence")).to_contain_text("was 30, now 50")
    expect(panel.locator(".evidence")).to_contain_text("shop/cart.py:15-19")
    expect(panel).to_contain_text("Suggested: total never takes off more than 50 percent")

    page.locator(".callout", has_text="An order never").click()
    panel.locator("section", has_text="Rests on").get_by_role("button").click()
    expect(panel.locator("h2")).to_contain_text("add raises ValueError")

    mark(page, known.euros).click()
    expect(panel.locator("section", has_text="In tension with")).to_contain_text("dollars")
    panel.get_by_role("button", name="ordering").click()
    expect(panel).to_contain_text("feature, also till")
    expect(panel.locator(".cited")).to_contain_text(["ordering has Cart"])
    expect(panel.locator(".row")).to_contain_text(["checkout hands"])


def test_search_and_filters_narrow_the_map_and_the_list(show, shop, known):
    page = show(shop.project.graph())
    rows, search = page.locator(".row"), page.get_by_role("searchbox")
    for query, claim in {"TILL": "checkout hands", "cart.py quantity": "add raises"}.items():
        search.fill(query)
        expect(rows).to_have_text([re.compile(claim)])
        expect(page.locator(LIT)).to_have_count(1)
    search.fill("zebra")
    expect(page.get_by_role("status")).to_have_text("Nothing found")
    page.get_by_role("button", name="Clear filters").click()

    page.get_by_role("button", name="stale 1").click()
    page.get_by_role("button", name="tension 2").click()
    expect(page.locator(LIT)).to_have_count(3)
    page.keyboard.press("Escape")
    page.get_by_label("kind").select_option("rule")
    expect(rows).to_have_text([re.compile("An order never")])


def test_the_keyboard_reaches_a_memory_and_comes_back(show, shop, known):
    page = show(shop.project.graph())
    page.keyboard.press("/")
    page.keyboard.type("cart.py")
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("h2:focus")).to_contain_text("add raises ValueError")
    page.keyboard.press("Escape")
    expect(page.locator(".row:focus")).to_contain_text("add raises ValueError")


def test_the_map_is_dragged_zoomed_and_fitted_again(show, shop, known):
    page = show(shop.project.graph())
    spot = mark(page, known.cap).bounding_box
    first = spot()
    page.mouse.move(400, 130)
    page.mouse.down()
    page.mouse.move(460, 130)
    page.mouse.up()
    eventually(lambda: round(spot()["x"] - first["x"]) == 60)
    page.mouse.wheel(0, -100)
    eventually(lambda: spot()["width"] > first["width"] + 1)
    page.keyboard.press("0")
    eventually(lambda: spot() == pytest.approx(first, abs=0.1))


def test_two_thousand_memories_are_all_in_view_and_one_is_found(show):
    graph = crowd(2000)
    page = show(graph)
    expect(page.locator(".mark")).to_have_count(2001)
    stage, world = (page.locator(each).bounding_box() for each in ("#stage", "#world"))
    assert world["width"] <= stage["width"]
    assert world["height"] <= stage["height"]
    expect(page.locator(".row").first).to_contain_text("stale")
    page.locator(".rows").get_by_role("button", name="1,901 more").click()
    expect(page.locator(".row")).to_have_count(200)

    wanted = next(each for each in graph.memories[1000:] if each.anchors)
    page.get_by_role("searchbox").fill(wanted.claim)
    expect(page.locator("#callouts .words")).to_have_text(wanted.claim)
    expect(page.locator("#labels")).to_contain_text(wanted.anchors[0].path.rpartition("/")[2])
    mark(page, wanted).click()
    expect(page.locator(".evidence")).to_contain_text(wanted.anchors[0].spec)


def test_the_same_graph_gives_the_same_picture(show):
    assert show(crowd(300)).screenshot() == show(crowd(300)).screenshot()


def test_light_and_dark_follow_the_system_until_switched(show, shop, cap):
    def is_dark(page):
        colour = page.locator("body").evaluate("body => getComputedStyle(body).backgroundColor")
        return int(re.search(r"\d+", colour)[0]) < 128

    assert not is_dark(show(shop.project.graph(), color_scheme="light"))
    page = show(shop.project.graph(), color_scheme="dark")
    assert is_dark(page)
    page.get_by_role("button", name="light and dark").click()
    assert not is_dark(page)


def test_every_condition_has_a_shape_of_its_own(show, monkeypatch):
    graph = crowd(len(CONDITIONS))
    conditions = dict(zip((each.id for each in graph.memories), CONDITIONS, strict=True))
    condition = property(lambda verdict: conditions[verdict.id])
    monkeypatch.setattr("killick.evidence.verdicts.Verdict.condition", condition)
    outlines = show(graph).locator(".mark .shape > :first-child")
    shapes = outlines.evaluate_all("paths => paths.map(path => path.getAttribute('d'))")
    assert len(set(shapes)) == len([*CONDITIONS, "gap"])


def test_claims_and_names_stay_text(show, shop):
    name = "<img src=x><b>$style"
    shop.remember(MARKUP, body=MARKUP, tags=["<i>"], subject=name, links=[f"has:{name}2"])
    shop.write(".killick/memories/hand.md", '---\nclaim: "pay \\u202e001"\n---\n')
    page = show(shop.project.graph())
    expect(page.locator("#labels")).to_contain_text(name)
    expect(page.locator(".row", has_text="pay")).to_contain_text(r"pay \u202e001")
    page.locator(".row", has_text="onerror").click()
    expect(page.locator("#panel h2")).to_have_text(MARKUP)
    expect(page.locator("#panel .body")).to_have_text(MARKUP)
    expect(page.locator("img, i")).to_have_count(0)
    expect(page).to_have_title("project · killick")


def test_the_policy_allows_nothing_but_the_pages_own_script_and_style(show, shop, cap):
    policy = show(shop.project.graph()).locator("meta[http-equiv]").get_attribute("content")
    assert policy.startswith("default-src 'none';")
    assert not re.search(r"unsafe|https?:|\*|'self'", policy)


def test_a_phone_gets_the_map_above_the_list(show, shop, known):
    page = show(shop.project.graph(), width=380)
    assert page.evaluate("document.documentElement.scrollWidth") == 380
    mark(page, known.cap).click()
    expect(page.locator("#panel h2")).to_be_in_viewport()


def test_an_empty_project_says_how_to_begin(show, shop):
    page = show(shop.project.graph())
    expect(page.get_by_role("heading", name="No memories yet")).to_be_visible()
    expect(page.get_by_text("killick onboard")).to_be_visible()
    expect(page.get_by_role("searchbox")).to_be_hidden()
