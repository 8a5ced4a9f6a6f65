import pytest
from tests.support.repo import CART, CLAIM

from killick import Subject

QUESTION = "what should I know about payments?"


@pytest.fixture
def link(shop, cap):
    return shop.remember(
        "Paying starts from a basket",
        subject="payments",
        subject_kind="feature",
        aliases=["the till"],
        links=["has:Cart"],
    )


def roads(shop, query):
    return {each["id"]: each["via"] for each in shop.json("recall", query)["memories"]}


def test_a_question_reaches_a_memory_with_which_it_shares_no_word(shop, cap, link, hook):
    assert roads(shop, QUESTION) == {link.id: None, cap.id: "payments → has → Cart"}
    line = f"{cap.id} [ok] {CLAIM} ({CART}:15-19) — via payments → has → Cart"
    assert line in hook("UserPromptSubmit", prompt=QUESTION)


def test_trace_shows_what_each_link_rests_on(shop, link, start_agent):
    step = f"  payments → has → Cart rests on {link.id}: Paying starts from a basket"
    assert step in shop.run("recall", QUESTION, "--trace").stdout.splitlines()
    assert step in start_agent().call("recall", query=QUESTION, trace=True).splitlines()
    assert step not in shop.run("recall", QUESTION).stdout


def test_the_walk_goes_both_ways_for_two_steps_and_an_alias_is_none(shop, cap, link):
    shop.remember("Finance decides on money", subject="payments", links=["belongs_to:Finance"])
    shop.remember("Its head reports upward", subject="finance", links=["part_of:Holding"])
    assert roads(shop, "ask Finance")[cap.id] == "Finance ← belongs_to ← payments → has → Cart"
    assert cap.id not in roads(shop, "ask the Holding")
    assert roads(shop, "is the till slow?")[cap.id] == "the till = payments → has → Cart"
    assert shop.project.graph().subjects[-1] == Subject("payments", "feature", ("the till",))


@pytest.mark.parametrize("target", [CART, "cart.py", "Cart.total", f"{CART}::Cart"])
def test_files_and_declarations_are_subjects_by_nature(shop, cap, target):
    shop.remember("It lives there", subject="payments", links=[f"about:{target}"])
    assert roads(shop, QUESTION)[cap.id] == f"payments → about → {target}"


def test_a_name_inside_another_word_names_nothing(shop, link):
    assert roads(shop, "repayments until autumn") == {}


def test_a_subject_is_found_in_text_without_spaces(shop, cap):
    shop.remember("It lives there", subject="结账", links=["has:Cart"])
    assert cap.id in roads(shop, "请解释结账流程")


def test_a_link_and_an_alias_lapse_with_their_memory(shop, cap):
    shop.write("pay.py", "import cart\n")
    fields = {"subject": "payments", "aliases": ["till"], "links": ["has:Cart"]}
    link = shop.remember("It imports the basket", "contains:pay.py::import cart", **fields)
    assert cap.id in roads(shop, "the till")
    shop.write("pay.py", "import basket\n")
    assert roads(shop, QUESTION) == roads(shop, "the till") == {}
    assert shop.project.graph().links == ()
    shop.write("pay.py", "import cart\n")
    shop.project.retract(link.id)
    assert roads(shop, QUESTION) == {}


def test_a_guess_is_no_road(shop, cap):
    guess = {"voice": "inferred", "falsifier": "no import", "links": ["has:Cart"]}
    link = shop.remember("It may use the basket", subject="payments", **guess)
    assert cap.id not in roads(shop, QUESTION)
    shop.project.confirm(link.id)
    assert cap.id in roads(shop, QUESTION)


def test_why_prints_supports_dependants_and_tensions(shop, cap):
    middle = shop.remember("Margins stay positive", f"memory:{cap.id}")
    top = shop.remember("No approval is needed for coupons", f"memory:{middle.id}")
    rival = shop.remember("We sell at a loss", links=[f"contradicts:{middle.id}"])
    why = shop.json("why", middle.id)
    found = {k: [each["id"] for each in why[k]] for k in ("supports", "dependants", "tensions")}
    assert found == {"supports": [cap.id], "dependants": [top.id], "tensions": [rival.id]}
    assert [each.id for each in shop.project.why(top.id).supports] == [middle.id, cap.id]
    assert f"supports:\n  {cap.id} [ok]" in shop.run("why", middle.id).stdout
