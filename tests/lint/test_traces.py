"""What history shows to be dead, though it is not spelled as a plain path or name."""

import pytest


@pytest.mark.parametrize(
    "notes", ["## How apply_coupon works", "Price it with `total = apply_coupon(cart, code)`."]
)
def test_an_unmarked_name_is_dead_once_its_declaration_goes(noted, findings, messages, notes):
    repo = noted(f"{notes}\n\nIt is on GitHub.")
    repo.edit("shop/cart.py", "apply_coupon", "redeem_coupon")
    repo.commit()
    assert messages() == ["`apply_coupon` was renamed to `redeem_coupon` in HEAD"]
    assert findings(level="unresolved") == []


def test_a_key_goes_with_its_constant_but_a_package_or_a_style_stays(repo, noted, messages):
    code = 'import p from "left-pad"\nconst KEY = "last-order"\nel.className = "text-bold"\n'
    repo.write("web/store.js", code)
    noted("We store `last-order`, pad with `left-pad`, and style with `text-bold`.")
    repo.write("web/store.js", "")
    repo.commit()
    assert messages() == ["`last-order` was removed from `web/store.js` in HEAD"]


def test_a_wildcard_is_dead_when_its_last_file_goes(repo, noted, findings):
    for name in ("north", "south"):
        repo.write(f"shop/{name}.sql", name)
    noted("Queries are in `shop/*.sql`, never in `shop/*.txt`.").delete("shop/north.sql")
    repo.commit()
    assert findings() == []
    repo.delete("shop/south.sql")
    repo.commit()
    assert [each.reference.text for each in findings()] == ["shop/*.sql"]


def test_a_module_goes_with_its_file_though_its_words_remain(repo, noted, messages):
    repo.write("shop/till.py", "print('shop', 'tax')\n")
    noted("Print the rates with `python -m shop.tax`.").delete("shop/tax.py")
    repo.commit()
    assert messages() == ["`shop.tax` went with `shop/tax.py` in HEAD"]


def test_a_file_that_a_merge_removed_is_dead(noted, findings):
    repo = noted("```sh\nblack shop/tax.py\n```")
    repo.git("checkout", "-b", "side")
    repo.write("shop/till.py", "")
    repo.commit()
    repo.git("checkout", "-")
    repo.git("merge", "--no-ff", "--no-commit", "side")
    repo.delete("shop/tax.py")
    repo.commit()
    assert [each.reference.text for each in findings()] == ["shop/tax.py"]


def test_a_record_of_old_issues_keeps_no_name_alive(repo, noted, findings):
    repo.write("issues.jsonl", '{"title": "apply_coupon is slow"}\n')
    noted("Discounts go through `apply_coupon`.").write("shop/cart.py", "")
    repo.commit()
    assert len(findings()) == 1


def test_an_example_in_passing_serves_without_its_model(noted, findings):
    noted("Keep helpers small (e.g. `apply_coupon`).").write("shop/cart.py", "")
    assert findings() == []
