"""Which references are dead, and what history says became of them."""

import shutil

import pytest


def test_a_removed_file_is_dead_before_and_after_the_commit(noted, messages):
    repo = noted("Rates are in `shop/tax.py`, totals in `shop/cart.py`.")
    assert messages() == []
    repo.delete("shop/tax.py")
    assert messages() == ["`shop/tax.py` was removed since the last commit"]
    repo.commit()
    assert messages() == ["`shop/tax.py` was removed in HEAD"]


def test_renames_are_followed_to_the_end_and_spelled_as_the_reference_was(noted, findings):
    repo = noted("`shop/tax.py`, `tax.py`, `./shop/tax.py`")
    repo.write("docs/AGENTS.md", "[rates](../shop/tax.py#L3)")
    repo.commit()
    repo.move("shop/tax.py", "shop/levy.py")
    repo.commit()
    repo.move("shop/levy.py", "shop/vat.py")
    found = findings() + findings("docs/AGENTS.md")
    assert [each.suggestion for each in found if each.is_certain] == [
        "shop/vat.py",
        "vat.py",
        "./shop/vat.py",
        "../shop/vat.py",
    ]


def test_a_folder_follows_its_files(noted, messages):
    repo = noted("The code is in `shop/`.")
    repo.move("shop", "store")
    repo.commit()
    assert messages() == ["`shop/` was renamed to `store` in HEAD"]


def test_a_move_is_seen_though_the_new_path_ends_like_the_old(noted, findings):
    repo = noted("Rates are in `shop/tax.py`.")
    repo.move("shop", "src/shop")
    repo.commit()
    assert [each.suggestion for each in findings()] == ["src/shop/tax.py"]


def test_a_dead_folder_in_a_diagram_stands_for_its_entries(noted, messages):
    repo = noted("```\nproject/\n└── shop/\n    ├── cart.py\n    └── tax.py\n```")
    shutil.rmtree(repo.root / "shop")
    repo.commit()
    assert messages() == ["`shop/` was removed in HEAD"]


def test_links_and_true_diagrams_need_no_history(noted, messages):
    noted("""
        Read [the guide](docs/guide.md).
        ```
        shop/
        ├── cart.py
        ├── tax.py
        └── invoice.py
        ```
        A plugin looks like this:
        ```
        plugin/
        ├── hooks.py
        └── plugin.toml
        ```
    """)
    assert messages() == ["`docs/guide.md` does not exist", "`invoice.py` does not exist"]


def test_what_never_was_in_the_project_is_only_unresolved(noted, findings):
    noted("Create `shop/refunds.py`, branch from `origin/main`, and call `useEffect`.")
    assert findings() == []
    assert len(findings(level="unresolved")) == 3


def test_a_staged_rename_is_followed_though_the_file_was_edited(noted, findings):
    repo = noted("Totals are in `shop/cart.py`.")
    repo.git("mv", "shop/cart.py", "shop/basket.py")
    repo.edit("shop/basket.py", "30", "50")
    assert [each.suggestion for each in findings()] == ["shop/basket.py"]


def test_examples_and_rejected_names_are_spared(noted, findings):
    repo = noted("Name modules like `tax.py`.\n\nNever call `apply_coupon`.")
    repo.delete("shop/tax.py")
    repo.write("shop/cart.py", "")
    repo.commit()
    assert findings() == []


def test_a_line_that_knows_of_the_removal_is_left_alone(noted, findings):
    repo = noted("Rates are in `shop/tax.py`.")
    repo.delete("shop/tax.py")
    repo.write("AGENTS.md", "`shop/tax.py` was removed: rates come from the database.")
    assert findings() == []
    repo.commit()
    assert findings() == []


def test_a_file_that_is_now_generated_is_not_dead(noted, findings):
    repo = noted("Rates are in `shop/tax.py`.")
    repo.delete("shop/tax.py")
    repo.write(".gitignore", "shop/tax.py")
    repo.commit()
    assert findings() == findings(level="unresolved") == []


def test_a_removed_function_and_a_dropped_variable_are_dead(noted, messages):
    repo = noted("Call `apply_coupon`, and set `SHOP_TAX_RATE`.")
    repo.write("shop/cart.py", "# apply_coupon used to live here\n")
    repo.write("shop/tax.py", "RATE = 0.2\n")
    repo.commit()
    assert messages() == [
        "`apply_coupon` was removed from `shop/cart.py` in HEAD",
        "`SHOP_TAX_RATE` was removed from `shop/tax.py` in HEAD",
    ]


def test_a_member_is_checked_against_its_owner_and_a_bare_word_not_at_all(noted, messages):
    repo = noted("`Cart.total()` caps the discount, so `total` is never negative.")
    repo.edit("shop/cart.py", "def total", "def amount")
    repo.write("shop/order.py", "class Order:\n    def total(self): ...\n")
    assert messages() == ["`Cart.total` was renamed to `Cart.amount` since the last commit"]
    repo.commit()
    assert messages() == ["`Cart.total` was renamed to `Cart.amount` in HEAD"]


def test_a_member_follows_its_renamed_owner(noted, findings):
    repo = noted("`Cart.total` caps the discount.")
    repo.edit("shop/cart.py", "class Cart", "class Basket")
    repo.commit()
    assert [each.suggestion for each in findings()] == ["Basket.total"]


def test_moved_and_inherited_declarations_live_on(noted, findings):
    repo = noted("Use `Cart.total` and `apply_coupon`.")
    repo.write("shop/base.py", repo.read("shop/cart.py").replace("class Cart", "class Priced"))
    repo.write("shop/cart.py", "from shop.base import Priced\n\nclass Cart(Priced): ...\n")
    assert findings() == []
    repo.commit()
    assert findings() == findings(level="unresolved") == []


def test_a_syntax_error_kills_nothing(noted, findings):
    repo = noted("Use `Cart.total` and `apply_coupon`.")
    repo.edit("shop/cart.py", "class Cart:", "x = (\nclass Cart")
    assert findings() == []


def test_dropped_tasks_are_dead(repo, noted, messages):
    repo.write("package.json", '{"scripts": {"build": "tsc", "e2e": "playwright test"}}')
    repo.write("Makefile", "check:\n\tpytest\ndocs:\n\tmkdocs build\n")
    noted("```sh\nnpm run build\nnpm run e2e\nmake check\nmake docs\n```")
    repo.write("package.json", '{"scripts": {"build": "tsc"}}')
    repo.write("Makefile", "check:\n\tpytest\n")
    repo.commit()
    assert messages() == [
        "`e2e` was removed from `package.json` in HEAD",
        "`docs` was removed from `Makefile` in HEAD",
    ]


def test_a_path_told_as_a_fact_among_true_ones_needs_no_history(noted, messages):
    noted("""
        - `shop/cart.py`, `shop/tax.py`: prices
        - `shop/invoice.py`: bills
        - `shop/specific_rule.py`, `shop/tax.py`: one rule
        - `shop/refunds.py` (予定), `shop/cart.py`
    """)
    assert messages() == ["`shop/invoice.py` does not exist"]


def test_a_diagram_without_a_top_folder_is_checked_too(noted, messages):
    noted("```\n├── shop/\n│   ├── cart.py\n│   └── tax.py\n└── setup.py\n```")
    assert messages() == ["`setup.py` does not exist"]


def test_an_import_must_exist(noted, messages):
    noted("Follow @docs/style.md and `@scope/package`.")
    assert messages() == ["`docs/style.md` does not exist"]


def test_a_bold_name_is_dead_only_if_it_was_declared(repo, noted, messages):
    repo.write("shop/api.py", "KIND = 'GraphQL'\n\nclass CartView: ...\n")
    noted("**CartView** speaks **GraphQL**.")
    repo.write("shop/api.py", "")
    repo.commit()
    assert messages() == ["`CartView` was removed from `shop/api.py` in HEAD"]


def test_a_link_to_a_missing_folder_is_dead(noted, messages):
    noted("See [the samples](./python/samples/) and [the site](guide/intro).")
    assert messages() == ["`./python/samples/` does not exist"]


def test_a_path_with_a_wrong_folder_or_suffix_gets_a_guess(repo, noted, findings):
    repo.write("shop/core/rules/vat.py", "RATE = 20")
    repo.write("bin/seed.cjs", "seed()")
    noted("Rules: `shop/rules`. Seed with `node bin/seed.js`. Ask `bank/api/vat.py`.")
    assert [(each.suggestion, each.is_certain) for each in findings()] == [
        ("shop/core/rules", False),
        ("bin/seed.cjs", False),
    ]


def test_a_path_from_the_root_and_a_route_folder_are_checked(repo, noted, messages):
    repo.write("app/[id]/page.tsx", "export default 1")
    repo.write("lib/db.ts", "export const db = 2")
    noted("`app/[id]/page.tsx` reads `/lib/db.ts`, and serves `/orders/`.")
    repo.delete("app/[id]/page.tsx")
    repo.delete("lib/db.ts")
    repo.commit()
    assert messages() == [
        "`app/[id]/page.tsx` was removed in HEAD",
        "`lib/db.ts` was removed in HEAD",
    ]


def test_a_name_that_never_was_may_be_anyones(noted, findings):
    noted("""
        - `apply_coupon()`: takes a code
        - `revoke_coupon()`: takes it back

        Views are another matter.

        They call `useEffect()`.

        ## Roadmap

        - `apply_coupon()`: will take two codes
        - `stack_coupons()`: joins them
    """)
    assert findings() == []
    assert "revoke_coupon" in [each.reference.text for each in findings(level="unresolved")]


@pytest.mark.parametrize(
    "notes",
    [
        "## Adding a new rule\n\n- `shop/cart.py`\n- `shop/rounding.py`",
        "- [ ] `shop/cart.py` calls `shop/rounding.py`",
        "`shop/cart.py` calls `shop/mywidget.py`.",
        "`shop/cart.py` mirrors `shop/basket.py` in that repo.",
        "`shop/cart.py` reads `shop/settings.local.json`.",
        "Beside `shop/cart.py`, you may create\n`shop/rounding.py`.",
        "```\nshop/\n├── cart.py\n├── tax.py   # from\n│              vendor/\n```",
    ],
)
def test_plans_examples_and_others_files_need_not_exist(noted, findings, notes):
    noted(notes)
    assert findings() == []


def test_a_library_name_outlives_its_last_use(repo, noted, messages):
    repo.write("web/price.js", "show(price.toLocaleString(), flags['dark_mode'])\n")
    repo.write("tests/test_env.py", "KEY = 'GIT_EDITOR'\n")
    noted("Format with `toLocaleString`. CI sets `GIT_EDITOR`. The flag is `dark_mode`.")
    repo.write("web/price.js", "show(price)\n")
    repo.delete("tests/test_env.py")
    repo.commit()
    assert messages() == ["`dark_mode` was removed from `web/price.js` in HEAD"]


def test_a_lone_folder_among_foreign_ones_is_not_the_one_that_went(repo, noted, findings):
    repo.write("logs/first.txt", "started")
    noted("A workspace holds `source/`, `artifacts/` and `logs/`.")
    shutil.rmtree(repo.root / "logs")
    repo.commit()
    assert findings() == []


def test_a_branch_is_not_the_fixture_that_went(repo, noted, findings):
    repo.write("tests/bare/refs/remotes/origin/main", "0" * 40)
    noted("Rebase on `origin/main`.")
    shutil.rmtree(repo.root / "tests")
    repo.commit()
    assert findings() == []


def test_a_gitignore_saved_on_windows_hides_nothing(noted, messages):
    repo = noted("Rates are in `shop/tax.py`.")
    (repo.root / ".gitignore").write_bytes(b"build/\r\n\r\n*.log\r\n")
    repo.delete("shop/tax.py")
    repo.commit()
    assert messages() == ["`shop/tax.py` was removed in HEAD"]
