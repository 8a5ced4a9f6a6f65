"""A log of finished work names what is gone, and needs no mending."""

import pytest


@pytest.fixture
def after_rename(noted, findings):
    """All findings, once `shop/tax.py` has become `shop/vat.py`."""

    def check(notes):
        repo = noted(notes)
        repo.move("shop/tax.py", "shop/vat.py")
        repo.commit()
        return findings() + findings(level="unresolved")

    return check


@pytest.mark.parametrize(
    "notes",
    [
        "- [x] Round the rates in `shop/tax.py`",
        "- ✅ Round the rates in `shop/tax.py`",
        "- Round the rates in `shop/tax.py` ✅",
        "- [x] Rounding\n  - rates in `shop/tax.py`",
        "- Refactored `shop/tax.py` for speed",
        "- 2025-03-01: rates now in `shop/tax.py`",
        "Convert `shop/tax.py` -> TypeScript",
        "## Changelog\n\n### Spring\n\nRates in `shop/tax.py`",
        "## History\n\nRates in `shop/tax.py`",
        "## Recent bug fixes\n\nRates in `shop/tax.py`",
        "## Phase 2 (done)\n\nRates in `shop/tax.py`",
        "**Completed:**\n- Rates in `shop/tax.py`",
    ],
)
def test_finished_work_is_left_alone(after_rename, notes):
    assert after_rename(notes) == []


@pytest.mark.parametrize(
    "notes",
    [
        "## Changelog\n\nNothing yet.\n\n## Layout\n\nRates in `shop/tax.py`",
        "**Completed:**\n- Rounding\n\nRates in `shop/tax.py`",
        "- [x] Rounding\n- Rates in `shop/tax.py`",
        "# Changelog generator\n\nRates in `shop/tax.py`",
        "## Order history\n\nRates in `shop/tax.py`",
        "- ✅ Use `shop/tax.py` for rates",
        "Prices flow `shop/tax.py` -> `shop/cart.py`",
        "```\nshop/\n├── cart.py\n└── tax.py  ✅\n```",
    ],
)
def test_instructions_near_a_log_or_like_one_are_still_checked(after_rename, notes):
    assert [each.level for each in after_rename(notes)] == ["dead"]


@pytest.mark.parametrize("notes", ["`shop/tax.py` → `vat.py`", "`shop/vat.py`, née `tax.py`"])
def test_a_line_that_names_the_new_path_is_left_alone(after_rename, notes):
    assert after_rename(notes) == []


def test_a_successor_that_git_cannot_see_is_known_by_its_name(noted, findings):
    repo = noted("`shop/tax.py` → `tax.ts`")
    repo.delete("shop/tax.py")
    repo.write("shop/tax.ts", "export const rate = 0.2")
    repo.commit()
    assert findings() == []


def test_a_line_that_names_the_new_declaration_is_left_alone(noted, findings):
    repo = noted("`apply_coupon` → `redeem_coupon`\n\nCall `apply_coupon` once.")
    repo.edit("shop/cart.py", "apply_coupon", "redeem_coupon")
    repo.commit()
    assert [each.reference.line for each in findings()] == [2]


def test_the_label_of_a_link_is_not_its_successor(noted, findings):
    repo = noted("See [tax.py](shop/tax.py).")
    repo.move("shop/tax.py", "rates/tax.py")
    repo.commit()
    assert [each.suggestion for each in findings()] == ["rates/tax.py"]
