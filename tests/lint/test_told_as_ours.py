"""Names, tasks and paths that git never saw, and that a line presents as the project's."""

import pytest

SCRIPTS = '{"scripts": {"build": "tsc", "format": "prettier ."}}'


@pytest.fixture
def dead(noted, findings):
    def check(notes):
        noted(notes)
        return [each.reference.text for each in findings()]

    return check


def test_a_member_that_our_own_class_never_had(noted, messages):
    noted("`Cart.add_gift()` wraps it.")
    assert messages() == ["`Cart.add_gift` is not a member of `Cart`"]


def test_a_base_from_a_library_may_supply_any_member(repo, dead):
    repo.write("shop/order.py", "from orm import Model\n\nclass Order(Model): ...\n")
    assert dead("`Order.bulk_create()` saves many.") == []


def test_an_accessor_may_be_generated(repo, dead):
    repo.write("shop/Till.java", "@Data class Till { int cash; }\n")
    assert dead("`Till.getCash()` counts it.") == []


@pytest.mark.parametrize(
    "notes",
    [
        "Gifts go through `add_gift()` in `shop/cart.py`.",
        "- `shop/cart.py`: totals and `add_gift`",
        "```\nshop/\n└── cart.py  # add_gift\n```",
        "## `shop/cart.py`\n\n- `add_gift`: wraps it",
        "The `add_gift` helper wraps it.",
        "Checkout calls `Cart`, `apply_coupon` and `add_gift`.",
        "- `apply_coupon`: takes a code\n- `Cart.total`: sums up\n- `add_gift`: wraps it",
    ],
)
def test_a_name_that_is_placed_in_our_code_must_be_there(dead, notes):
    assert dead(notes) == ["add_gift"]


@pytest.mark.parametrize(
    "notes",
    [
        "Consider the `ErrorBoundary` component.",
        "Create `add_gift()` in `shop/cart.py`.",
        "- `shop/cart.py`: one `handleXxx` for each event",
        "- `shop/cart.py`: obeys `SHOP_CART_LIMIT`",
        "```\nshop/\n└── cart.py  # as on macOS, in TypeScript\n```",
        "- `shop/cart.py`: sends `ApplyCoupon` over the wire",
    ],
)
def test_advice_products_and_other_spellings_are_spared(dead, notes):
    assert dead(notes) == []


def test_a_usual_script_name_is_no_program_of_a_package(repo, dead):
    repo.write("package.json", SCRIPTS)
    assert dead("```sh\npnpm build\npnpm format\npnpm lint\npnpm tsc\n```") == ["lint"]


def test_a_task_of_another_package_must_be_run_there(repo, noted, messages):
    repo.write("package.json", SCRIPTS)
    repo.write("till/package.json", '{"scripts": {"e2e": "playwright test"}}')
    noted("```sh\nnpm run build\nnpm run format\nnpm run e2e\n```")
    assert messages() == ["`e2e` is not a task of `package.json`"]
    noted("```sh\nnpm run build\nnpm run format\ncd till && npm run e2e\n```")
    assert messages() == []


def test_a_command_in_a_sister_project_runs_its_tasks(repo, dead):
    repo.write("package.json", SCRIPTS)
    assert dead("```sh\nnpm run build\nnpm run format\ncd ../depot\nnpm run stock\n```") == []


def test_the_script_that_a_command_runs_is_real_though_its_input_is_not(dead):
    notes = "```sh\npython shop/seed.py shop/rows.py\nbash load_prices.sh\npython script.py\n```"
    notes += "\n\nThey fill `shop/cart.py`, `shop/tax.py`, `cart.py` and `tax.py`."
    assert dead(notes) == ["shop/seed.py", "load_prices.sh"]


@pytest.mark.parametrize(
    ("written", "real"),
    [
        ("GiftCard.tsx", "web/gift-card.tsx"),
        ("web/adr/", "web/ADR/first.md"),
        ("vite.config.js", "vite.config.ts"),
        ("seasonal-discuonts.md", "docs/seasonal-discounts.md"),
        ("rules/gifts.py", "shop/rules/gifts/__init__.py"),
    ],
)
def test_a_respelled_path_is_offered_the_real_one(repo, noted, findings, written, real):
    repo.write(real, "")
    noted(f"Look at `{written}`.")
    [found] = findings()
    assert real.startswith(found.suggestion) and not found.is_certain


def test_a_folder_in_which_something_lives_must_exist(dead):
    assert dead("Beside `shop/cart.py`, refunds live in `shop/refunds/`.") == ["shop/refunds/"]


def test_a_project_or_a_file_may_be_about_templates(dead):
    notes = (
        "# Shop template\n\n## Files\n\n- `shop/cart.py`: sums\n- `shop/mail.py`: mail templates"
    )
    assert dead(notes) == ["shop/mail.py"]
