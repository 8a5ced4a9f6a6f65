"""What the headings, lists and other lines around a reference say about it."""

import pytest

from killick.code.disk import Disk
from killick.code.view import View
from killick.lint import instruction_files


def move(repo, old, new):
    (repo.root / new).parent.mkdir(parents=True, exist_ok=True)
    repo.git("mv", old, new)
    repo.commit()


@pytest.mark.parametrize("lead", ["## The server (`server/`)", "All of these are in `server/`:"])
def test_a_path_holds_in_the_folder_that_is_named_above_it(noted, messages, lead):
    repo = noted("- Rates are in `shop/tax.py`.")
    move(repo, "shop", "server/shop")
    assert messages() == ["`shop/tax.py` was renamed to `server/shop/tax.py` in HEAD"]
    repo.write("AGENTS.md", f"{lead}\n\n- Rates are in `shop/tax.py`.")
    assert messages() == []


def test_a_file_that_left_the_folder_named_above_it_is_dead(noted, messages):
    repo = noted("## In shop/\n\nRates are in `tax.py`.\n\n## Anywhere\n\nSee `tax.py`.")
    move(repo, "shop/tax.py", "billing/tax.py")
    assert messages() == ["`tax.py` was renamed to `billing/tax.py` in HEAD"]


def test_a_path_that_skips_a_folder_is_offered_the_full_one(repo, noted, findings):
    repo.write("src/till/cards/visa.py", "FEE = 2\n")
    repo.write("tests/cards/test_visa.py", "")
    noted("Payments go through `src/cards/`.")
    assert [each.suggestion for each in findings()] == ["src/till/cards/"]


def test_a_chain_is_dead_once_its_middle_is_gone(repo, noted, messages):
    repo.write("shop/order.py", "class Order:\n    def gift_lines(self):\n        return []\n")
    noted("Wrap `order.gift_lines.first`, all of `order.gift_lines.*`, and `order.wrap_up.first`.")
    repo.write("shop/order.py", "class Order:\n    first = order = None\n")
    repo.commit()
    assert messages() == [
        "`order.gift_lines.first` was removed from `shop/order.py` in HEAD",
        "`order.gift_lines` was removed from `shop/order.py` in HEAD",
    ]


LISTED = "- `cart.py`: carts\n- `tax.py`: rates\n- `till.py`: cash\n- `refunds.py`: returns\n"


def test_a_file_listed_among_ours_is_dead_there_and_where_it_recurs(repo, noted, findings):
    repo.write("shop/till.py", "")
    noted(f"{LISTED}\nReturns start in `refunds.py`. Never import `refunds.py`.")
    assert [each.reference.line for each in findings()] == [3, 5]


def test_a_list_of_files_to_make_is_left_alone(repo, noted, findings):
    repo.write("shop/till.py", "")
    noted(f"Generate these:\n\n{LISTED}")
    assert findings() == []


def test_vendored_notes_are_not_checked(repo, noted):
    repo.write("vendor/pay/AGENTS.md", "See [the guide](guide.md).")
    noted("Be brief.")
    assert instruction_files(View(Disk(repo.root))) == ["AGENTS.md"]


def test_a_name_that_moved_into_vendored_code_is_not_dead(noted, messages):
    repo = noted("Discounts go through `apply_coupon`.")
    move(repo, "shop/cart.py", "vendor/pay/cart.py")
    assert messages() == []


def test_a_task_that_never_was_is_dead_among_defined_ones(repo, noted, messages):
    repo.write("package.json", '{"scripts": {"build": "tsc", "test": "vitest"}}')
    noted("```sh\nnpm run build\nnpm run test\nnpm run deploy\npnpm tsc\n```")
    assert messages() == ["`deploy` is not a task of the project"]


def test_a_makefile_that_includes_others_may_have_any_target(repo, noted, findings):
    repo.write("Makefile", "include $(TOOLS)/rules\nbuild:\n\tcc\ncheck:\n\tpytest\n")
    noted("```sh\nmake build\nmake check\nmake deploy\n```")
    assert findings() == []


def test_a_path_into_a_dead_folder_is_dead(noted, messages):
    repo = noted("The code is in `shop/`.\n\nSeed it with `python shop/bin/seed.py`.")
    move(repo, "shop", "store")
    assert messages()[1:] == [
        "`shop/bin/seed.py` is in `shop/`, which was renamed to `store` in HEAD"
    ]


def test_a_word_in_a_recipe_is_no_target(repo, noted, messages):
    repo.write("Makefile", "build:\n\tcc\nlint: # and check\n\truff check\nMORE = docs\n")
    noted("```sh\nmake build\nmake lint\nmake check\nmake docs\n```")
    assert messages() == ["`check` is not a task of the project"]
