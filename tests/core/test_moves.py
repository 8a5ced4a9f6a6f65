import pytest
from tests.support.counting import calls
from tests.support.repo import CART, CLAIM, TOTAL

from killick.code.syntax.tokens import Speller

BASKET = "shop/basket.py"


def found(verdict):
    evidence = verdict.anchors[0]
    return verdict.state, evidence.path, evidence.symbol, verdict.edited


@pytest.mark.parametrize("destination", [BASKET, "store/cart.py"])
def test_a_renamed_file_or_folder_is_followed(shop, cap, destination):
    shop.move(CART, destination)
    assert found(shop.check(cap)) == ("moved", destination, "Cart.total", False)


def test_a_re_export_is_not_the_declaration(shop, cap):
    shop.move(CART, BASKET)
    shop.write(CART, "from shop.basket import Cart\n")
    assert found(shop.check(cap)) == ("moved", BASKET, "Cart.total", False)


def test_a_rename_is_followed_and_the_claim_is_offered_in_the_new_words(shop, cap):
    shop.edit(CART, "def total", "def price")
    verdict = shop.check(cap)
    assert found(verdict) == ("moved", CART, "Cart.price", False)
    assert verdict.suggestion == "`price` never takes off more than 30 percent"


def test_a_renamed_owner_is_followed(shop):
    memory = shop.remember("`Cart.total` caps at 30, as `Cart` must", TOTAL)
    shop.edit(CART, "class Cart", "class Basket")
    verdict = shop.check(memory)
    assert found(verdict) == ("moved", CART, "Basket.total", False)
    assert verdict.suggestion == "`Basket.total` caps at 30, as `Basket` must"


def test_a_method_pulled_up_into_a_base_class_is_followed(shop, cap):
    head, name, rest = shop.read(CART).partition("    def total")
    shop.write("shop/base.py", f"class Priced:\n{name}{rest.replace('self.items', 'self.lines()')}")
    shop.write(CART, "from .base import Priced\n" + head.replace("Cart:", "Cart(Priced):"))
    assert found(shop.check(cap)) == ("moved", "shop/base.py", "Priced.total", True)


def test_a_deleted_override_is_not_the_method_that_it_overrode(repo):
    base = (
        "class Base:\n    def save(self, row):\n        return self.db.insert(row, commit=True)\n"
    )
    override = base.replace("Base", "Audited(Base)").replace("True", "False")
    repo.write("a.py", base + override)
    memory = repo.remember("Audited rows are saved apart", "symbol:a.py::Audited.save")
    repo.write("a.py", base + "class Audited(Base): ...\n")
    assert repo.check(memory).reason_code == "symbol-missing"


def test_a_move_with_edits_is_followed_and_its_pins_are_checked_there(shop, cap):
    shop.move(CART, BASKET)
    shop.edit(BASKET, ", 2)", ", 3)")
    assert found(shop.check(cap)) == ("moved", BASKET, "Cart.total", True)
    shop.edit(BASKET, "30", "50")
    verdict = shop.check(cap)
    assert (verdict.reason, verdict.anchors[0].path) == ("was 30, now 50", BASKET)


def test_a_copy_that_was_there_already_is_never_followed(shop):
    shop.write("legacy/cart.py", shop.read(CART))
    memory = shop.remember(CLAIM, TOTAL)
    shop.move(CART, BASKET)
    assert found(shop.check(memory))[:2] == ("moved", BASKET)
    shop.delete(BASKET)
    assert shop.check(memory).state == "stale"
    shop.move("legacy/cart.py", "legacy/old/cart.py")
    assert shop.check(memory).state == "stale"


def test_copies_that_move_together_keep_apart(shop):
    shop.write("shop/legacy/cart.py", shop.read(CART))
    memory = shop.remember(CLAIM, TOTAL)
    shop.move("shop", "store")
    assert found(shop.check(memory))[:2] == ("moved", "store/cart.py")


def test_more_copies_than_a_seal_records_are_still_never_followed(shop):
    for number in range(12):
        shop.write(f"app{number}/cart.py", shop.read(CART))
    memory = shop.remember(CLAIM, TOTAL)
    shop.delete(CART)
    for number in range(11):
        shop.delete(f"app{(number + 10) % 12}/cart.py")
    assert shop.check(memory).state == "stale"


def test_when_several_fit_it_stays_stale_and_names_them(shop, cap):
    shop.write("shop/order.py", shop.read(CART))
    shop.move(CART, BASKET)
    verdict = shop.check(cap)
    assert verdict.reason_code == "symbol-missing"
    assert f"{BASKET}::Cart.total or shop/order.py::Cart.total" in verdict.reason


def test_a_namesake_with_another_body_is_not_followed(shop, cap):
    shop.delete(CART)
    shop.write("golf.py", "class Cart:\n    def total(this):\n        return len(this.clubs)\n")
    assert shop.check(cap).state == "stale"


def test_a_trivial_body_under_another_name_is_not_followed(repo):
    repo.write("a.py", "def is_open():\n    return True\n")
    memory = repo.remember("It is always open", "symbol:a.py::is_open")
    repo.write("a.py", "def is_closed():\n    return True\n")
    assert repo.check(memory).state == "stale"


def test_being_inlined_into_a_caller_is_no_rename(repo):
    body = (
        "    for first, last, width in TABLE:\n"
        "        if first <= code <= last:\n"
        "            return max(width, 0)\n"
    )
    repo.write("a.py", f"def search(code):\n{body}def size(char):\n    return search(ord(char))\n")
    memory = repo.remember("It is a linear scan", "symbol:a.py::search")
    repo.write("a.py", f"def size(char):\n    code = ord(char)\n{body}")
    assert repo.check(memory).state == "stale"


def test_a_build_folders_copy_is_not_where_the_code_went(shop, cap):
    shop.move(CART, "build/lib/cart.py")
    assert shop.check(cap).state == "stale"


def test_ignored_files_are_not_searched(shop, cap):
    shop.write(".gitignore", "out/\n")
    shop.commit()
    shop.move(CART, "out/cart.py")
    assert shop.check(cap).state == "stale"


def test_a_claim_that_names_the_old_path_is_served_with_the_new_one_offered(shop):
    memory = shop.remember(f"The cap of 30 is in {CART}.", TOTAL)
    shop.move(CART, BASKET)
    verdict = shop.check(memory)
    assert (verdict.state, verdict.suggestion) == ("moved", f"The cap of 30 is in {BASKET}.")


@pytest.mark.parametrize(
    ("anchor", "now"),
    [
        (f"exists:{CART}", "store/cart.py"),
        (f"file:{CART}", "store/cart.py"),
        (f"contains:{CART}::^from decimal", "store/cart.py"),
        ("exists:shop", "store"),
    ],
)
def test_paths_follow_a_renamed_folder(shop, anchor, now):
    memory = shop.remember("It is there", anchor)
    shop.move("shop", "store")
    assert found(shop.check(memory))[:2] == ("moved", now)


def test_one_empty_file_is_not_taken_for_another(repo):
    repo.write("a/__init__.py", "")
    repo.write("b/__init__.py", "")
    memory = repo.remember("It is a package", "exists:a/__init__.py")
    repo.delete("a/__init__.py")
    assert repo.check(memory).state == "stale"


def handler(name, limit, call="compute"):
    return (
        f"def {name}(request, limit={limit}):\n    total = {call}(request, limit)\n"
        "    if total > limit:\n        raise ValueError('too many')\n    return total + offset\n"
    )


@pytest.mark.parametrize("limits", [range(40), [7] * 40, [*range(100, 138), 7, "0x7"]])
def test_no_sibling_of_many_look_alikes_is_followed(repo, limits):
    siblings = "".join(handler(f"other{n}", limit) for n, limit in enumerate(limits))
    repo.write("a.py", handler("serve", 7) + siblings)
    memory = repo.remember("`serve` is slow", "symbol:a.py::serve")
    for name, limit in ((f"other{n}", limits[n]) for n in (7, 38, 39)):
        repo.write("a.py", handler(name, limit))
        assert repo.check(memory).state == "stale"


def test_among_many_look_alikes_a_plain_rename_is_still_followed(repo):
    repo.write("a.py", "".join(handler(f"serve{n}", n) for n in range(40)))
    memory = repo.remember("It is slow", "symbol:a.py::serve30")
    repo.edit("a.py", "serve30", "answer")
    assert found(repo.check(memory))[:3] == ("moved", "a.py", "answer")


@pytest.mark.parametrize("are_alike", [True, False])
def test_sealing_reads_the_syntax_of_few_siblings(repo, are_alike):
    others = (
        handler(f"other{n}", n) if are_alike else f"def other{n}(a{n}):\n    return b{n}(a{n})\n"
        for n in range(100, 400)
    )
    repo.write("a.py", "".join(others) + handler("serve", 7))
    with calls(Speller, "spell") as spelled:
        repo.remember("It is slow", "symbol:a.py::serve")
    assert len(spelled) < 30
