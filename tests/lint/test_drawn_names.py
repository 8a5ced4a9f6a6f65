"""Names that stand unmarked in a diagram."""

import pytest


@pytest.mark.parametrize(
    "drawing",
    [
        "shop/\n└── cart.py  # apply_coupon, served by GraphQL",
        "GraphQL → apply_coupon → receipt",
        "┌───────────────────────┐\n│ GraphQL, apply_coupon │\n└───────────────────────┘",
    ],
)
def test_a_drawn_name_is_dead_once_its_declaration_goes(noted, findings, messages, drawing):
    repo = noted(f"```\n{drawing}\n```")
    repo.edit("shop/cart.py", "apply_coupon", "redeem_coupon")
    repo.commit()
    assert messages() == ["`apply_coupon` was renamed to `redeem_coupon` in HEAD"]
    assert findings(level="unresolved") == []


def test_a_drawn_word_that_the_code_only_quoted_is_no_name_of_ours(repo, noted, findings):
    repo.write("shop/pay.py", "PROVIDER = 'PayPal'\n")
    noted("```\ncart → PayPal\n```").delete("shop/pay.py")
    repo.commit()
    assert findings() == []


def test_a_dead_folder_speaks_for_its_files_past_a_dead_name(repo, noted, findings):
    repo.write("shop/gifts/wrap.py", "class GiftWrap:\n    pass\n")
    noted("```\nshop/\n├── cart.py\n└── gifts/  # GiftWrap\n    └── wrap.py\n```")
    repo.git("rm", "-r", "shop/gifts")
    repo.commit()
    assert [each.reference.text for each in findings()] == ["gifts/", "GiftWrap"]
