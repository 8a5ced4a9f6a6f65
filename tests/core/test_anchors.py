import unicodedata

import pytest
from tests.support.repo import CART, CLAIM, TOTAL

from killick import KillickError
from killick.evidence.anchors import parse_anchor

CAP = rf"contains:{CART}::min\(discount, 30\)"


@pytest.mark.parametrize(
    ("spelling", "canonical"),
    [
        ("symbol:./a/../b.rs::Cart::total", "symbol:b.rs::Cart.total"),
        ("symbol:a\\b.rb::Cart#total", "symbol:a/b.rb::Cart.total"),
        ("symbol:a.js::Cart.#items", "symbol:a.js::Cart.#items"),
        ('symbol:a.json::scripts."test.unit"', 'symbol:a.json::scripts."test.unit"'),
        ("symbol:a.md::Quick start", 'symbol:a.md::"Quick start"'),
        ("contains:a.cc::std::min", "contains:a.cc::std::min"),
        ("exists:src/", "exists:src"),
    ],
)
def test_anchors_are_stored_in_one_spelling(spelling, canonical):
    assert str(parse_anchor(spelling)) == canonical


@pytest.mark.parametrize(
    ("anchor", "cause"),
    [
        ("shop/cart.py", "must start with one of"),
        (f"symbol:{CART}", "must have the form"),
        (f"symbol:{CART}::Cart..total", "not a qualified name"),
        ("exists:../secrets", "outside the project"),
        ("exists:/etc/passwd", "must be relative"),
        ("exists:C:\\secrets", "must be relative"),
        ("exists:a\0b", "not a path"),
        (f"contains:{CART}::(unclosed", "not valid RE2"),
        (f"contains:{CART}::(?<=a)b", "not valid RE2"),
        (f"contains:{CART}::nowhere", "does not match"),
        (f"contains:{CART}::nowhere|", "matches any file"),
        ("file:shop", "is a folder"),
        ("memory:ffffffff", "no memory has"),
        (f"symbol:{CART}::Cart.totl", r"did you mean Cart\.total\?"),
        (f"symbol:{CART}::total", r"did you mean Cart\.total\?"),
        ("symbol:shop/kart.py::Cart", r"did you mean shop/cart\.py\?"),
    ],
)
def test_an_anchor_that_does_not_hold_is_refused_in_one_sentence(shop, anchor, cause):
    with pytest.raises(KillickError, match=cause) as raised:
        shop.remember("A claim", anchor)
    assert "\n" not in str(raised.value)
    assert shop.project.stats().total == 0


def test_an_absolute_path_inside_the_project_is_made_relative(shop):
    assert shop.remember(CLAIM, f"symbol:{shop.root / CART}::Cart.total").memory.anchors == (TOTAL,)


def test_a_clear_successor_is_reported_despite_errors_elsewhere_in_the_file(shop, cap):
    shop.write(CART, shop.read(CART).replace("30", "50") + "\n\n$ not python\n")
    assert shop.check(cap).reason == "was 30, now 50"


@pytest.mark.parametrize("line", ["; timeout = 30", "timeout = 5  # timeout = 30"])
def test_a_comment_keeps_no_pattern_alive_in_a_file_without_a_grammar(repo, line):
    repo.write("a.ini", "timeout = 30\n")
    memory = repo.remember("It waits half a minute", "contains:a.ini::timeout = 30")
    repo.write("a.ini", line)
    assert repo.check(memory).state == "stale"


def test_a_bad_anchor_in_a_file_makes_that_memory_stale(shop):
    shop.write(".killick/memories/note.md", "---\nclaim: x\nanchors: exists:../up\n---\n")
    assert shop.project.get("note").reason_code == "invalid"


def test_a_symbol_points_at_its_lines_wherever_they_are_now(shop, cap):
    shop.edit(CART, "class Cart", "# One\n# Two\nclass Cart")
    (evidence,) = shop.check(cap).anchors
    assert (evidence.state, evidence.start_line, evidence.end_line) == ("ok", 17, 21)


def test_layout_comments_and_docstrings_are_no_edit(shop, cap):
    shop.edit(CART, "min(discount, 30)", "min(\n    discount,  # capped\n    30,\n)")
    shop.edit(CART, "The price of everything", "What it all costs")
    shop.write(CART, shop.read(CART).replace("\n", "\r\n").encode("utf-8-sig"))
    assert shop.check(cap).is_verified


def test_an_edit_that_loses_no_pin_is_flagged_but_served(shop, cap):
    shop.edit(CART, ", 2)", ", 3)")
    verdict = shop.check(cap)
    assert (verdict.state, verdict.edited, verdict.reason_code) == ("ok", True, "edited")


def test_a_deleted_symbol_is_stale(shop, cap):
    shop.write(CART, "class Cart:\n    pass\n")
    assert shop.check(cap).reason_code == "symbol-missing"


def test_what_syntax_errors_hide_is_unparsed_not_broken(shop, cap):
    shop.edit(CART, "def total(self, discount=0):", "def (")
    verdict = shop.check(cap)
    assert (verdict.state, verdict.reason_code) == ("stale", "unparsed")


def test_a_file_that_had_errors_when_sealed_is_still_judged(shop):
    shop.write(CART, shop.read(CART) + "\n\n$ not python\n")
    memory = shop.remember(CLAIM, TOTAL)
    shop.edit(CART, "30", "50")
    assert shop.check(memory).reason_code == "pin-lost"


def test_a_reworded_claim_is_unsealed(shop, cap):
    shop.edit(cap.memory.file, "30 percent", "90 percent")
    verdict = shop.check(cap)
    assert (verdict.state, verdict.sealed) == ("ok", False)


def test_a_file_without_a_grammar_is_searched_by_keyword_and_says_so(repo):
    repo.write("cart.jl", "function total(cart)\n  return 30\nend\n")
    memory = repo.remember("`total` is 30", "symbol:cart.jl::total")
    assert memory.is_verified
    assert "found by keyword" in memory.warnings[0]
    repo.write("cart.jl", "# total is gone\n")
    assert repo.check(memory).state == "stale"


def test_latin_1_source_and_decomposed_names_are_read(repo):
    repo.write(unicodedata.normalize("NFD", "café.py"), 'NAME = "café"\n'.encode("latin-1"))
    memory = repo.remember('`NAME` is "café"', "symbol:café.py::NAME")
    assert memory.anchors[0].pins == ('value "café"',)


def test_a_pattern_is_per_line_and_its_spaces_are_elastic(repo):
    repo.write("go.mod", "module shop\r\ngo \t 1.23\r\n")
    memory = repo.remember("We are on Go 1.23", r"contains:go.mod::^go 1\.23$")
    assert (memory.state, memory.anchors[0].start_line) == ("ok", 2)
    repo.write("go.mod", "module shop\ngo 1.24\n")
    verdict = repo.check(memory)
    assert verdict.reason_code == "pattern-missing"
    assert "the nearest line is `go 1.24`" in verdict.reason


def test_a_pattern_that_would_backtrack_for_ever_is_answered(repo):
    repo.write("a.txt", "a" * 5_000 + "!")
    with pytest.raises(KillickError, match="does not match"):
        repo.remember("All a", "contains:a.txt::^(a+)+$")


def test_a_pattern_that_matched_code_is_not_kept_alive_by_a_comment(shop):
    memory = shop.remember("The discount is capped", CAP)
    shop.edit(CART, "discount = min", "# discount = min")
    assert "only a comment" in shop.check(memory).reason


def test_a_pattern_that_matches_only_comments_draws_a_warning(shop):
    memory = shop.remember("It is in percent", f"contains:{CART}::discount in percent")
    assert "only comments" in memory.warnings[0]
    assert memory.is_verified


def test_a_pattern_inside_a_declaration_gets_its_anchor_and_moves_with_it(shop):
    memory = shop.remember("The discount is capped", CAP)
    assert memory.memory.anchors == (CAP, TOTAL)
    shop.write("shop/basket.py", shop.read(CART))
    shop.write(CART, "from shop.basket import Cart\n")
    pattern = shop.check(memory).anchors[0]
    assert (pattern.state, pattern.path, pattern.start_line) == ("moved", "shop/basket.py", 17)


def test_exists_holds_through_edits_and_file_does_not(shop):
    there = shop.remember("There is a cart", f"exists:{CART}")
    same = shop.remember("The cart is frozen", f"file:{CART}")
    shop.write(CART, shop.read(CART).replace("\n", "\r\n").encode())
    assert shop.check(same).is_verified
    shop.edit(CART, "A shopping", "The shopping")
    assert shop.check(there).is_verified
    assert shop.check(same).reason_code == "file-changed"
    shop.delete(CART)
    assert {shop.check(each).reason_code for each in (there, same)} == {"path-missing"}


def test_a_named_file_can_make_a_memory_stale_but_not_verified(shop):
    memory = shop.remember("Payment starts in checkout.py, not in billing.py.")
    assert memory.memory.anchors == ("exists:shop/checkout.py",)
    assert memory.state == "unanchored"
    shop.delete("shop/checkout.py")
    assert shop.check(memory).reason_code == "path-missing"


def test_an_ignored_file_that_a_claim_names_is_no_anchor(shop):
    shop.write(".gitignore", "out/\n")
    shop.write("out/app.js", "")
    shop.commit()
    assert shop.remember("The build writes out/app.js").memory.anchors == ()


def test_a_backticked_symbol_with_one_declaration_becomes_the_anchor(shop):
    assert shop.remember(CLAIM).is_verified
    assert shop.remember("`total` is hard to test").state == "unanchored"
    shop.write("shop/order.py", "def total(): ...\n")
    assert shop.remember("`total` is slow").memory.anchors == ()


def test_flags_and_staleness_pass_through_memory_anchors(shop, cap):
    rule = shop.remember("So a coupon cannot make an order free", f"memory:{cap.id[:4]}")
    assert rule.memory.anchors == (f"memory:{cap.id}",)
    assert rule.is_verified
    shop.edit(CART, ", 2)", ", 3)")
    assert shop.check(rule).edited
    shop.edit(CART, "30", "100")
    assert shop.check(rule).reason_code == "support-lost"


def test_memories_that_rest_on_each_other_are_stale(shop):
    for name, other in (("left", "right"), ("right", "left")):
        shop.write(
            f".killick/memories/{name}.md", f"---\nclaim: {name}\nanchors: memory:{other}\n---"
        )
    assert [each.state for each in shop.project.verify().memories] == ["stale", "stale"]
