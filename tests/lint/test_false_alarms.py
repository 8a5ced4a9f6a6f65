"""What looks like a part of the project that went missing, and is something else."""

import shutil

import pytest

from killick.code.disk import Disk
from killick.code.view import View
from killick.lint import Resolver
from killick.lint.files import is_instruction_file


def test_an_export_of_a_package_is_not_the_folder_that_went(repo, noted, messages):
    repo.write("packages/till/package.json", '{"name": "till"}')
    repo.write("packages/till/testing/fake.ts", "export const fakeCard = 1")
    noted("Fakes come from `till/testing`, and live in `till/testing/`.")
    repo.delete("packages/till/testing/fake.ts")
    (repo.root / "packages/till/testing").rmdir()
    repo.commit()
    assert messages() == ["`till/testing/` was removed in HEAD"]


def test_a_sample_import_is_not_the_file_that_went(repo, noted, findings):
    repo.write("web/a.ts", "export const a = 1")
    noted("Keep the suffix: `import { a } from './web/a.ts'`.")
    repo.delete("web/a.ts")
    repo.commit()
    assert findings() == []


def test_typescript_is_imported_under_another_suffix(repo, noted, findings):
    repo.write("web/log.ts", "export const log = console.log")
    noted("Take `log` from `web/log.js`.")
    assert findings() == []


def test_a_naming_style_is_no_name(repo, noted, findings):
    repo.write("style.yaml", "constants: UPPER_CASE\n")
    noted("- `Cart`, `apply_coupon`\n- `PascalCase` for types\n- `UPPER_CASE` for constants")
    repo.delete("style.yaml")
    repo.commit()
    assert findings() == findings(level="unresolved") == []


def test_what_the_program_makes_was_only_committed_by_mistake(repo, noted, messages):
    made = ["data/orders.db", "data/prices.json", "data/seeds.json"]
    for path in made:
        repo.write(path, path)
    repo.write("shop/store.py", "PRICES = HOME / 'prices.json'\n")
    noted("State is in `data/orders.db`, `data/prices.json` and `data/seeds.json`.")
    for path in made:
        repo.delete(path)
    repo.commit()
    assert messages() == ["`data/seeds.json` was removed in HEAD"]


def test_a_target_that_moved_to_an_included_makefile_lives_on(repo, noted, findings):
    repo.write("Makefile", "check:\n\tpytest\n")
    noted("Run `make check`.")
    repo.write("Makefile", "include Makefile.dev\n")
    repo.write("Makefile.dev", "check:\n\tpytest\n")
    repo.commit()
    assert findings() == findings(level="unresolved") == []


def test_an_agents_record_of_one_job_is_no_instruction(repo, noted, findings):
    for name in ("rounding_fix_plan", "project_overview"):
        repo.write(f".serena/memories/{name}.md", "Rates are in `shop/tax.py`.")
    noted("Be brief.").delete("shop/tax.py")
    assert findings(".serena/memories/rounding_fix_plan.md") == []
    assert len(findings(".serena/memories/project_overview.md")) == 1


@pytest.mark.parametrize(
    "later",
    [
        "`shop/tax.py` 已删除",
        "`shop/tax.py` fue eliminado",
        "Tiedostoa `shop/tax.py` ei enää ole, verot tulevat kannasta",
    ],
)
def test_a_line_in_another_language_may_know_of_the_removal(noted, findings, later):
    repo = noted("Säännöt ovat tiedostossa `shop/tax.py`.")
    repo.delete("shop/tax.py")
    repo.commit()
    assert len(findings()) == 1
    repo.write("AGENTS.md", later)
    repo.commit()
    assert findings() == []


@pytest.mark.parametrize(
    "notes",
    [
        "Rules: `shop/cart.py`, `shop/tax.py`, `shop/tips.py` etc.",
        "Beside `shop/cart.py`, put refunds in `shop/refunds.py`.",
        "Explain it in `shop/cart.py` or `shop/notes.md`.",
        "`shop/cart.py`, `shop/tax.py` and `shop/drafts/` hold the rules.",
        "Prices: `shop/Price List.md`",
        "```sh\nblack shop/rules/cart.py shop/web/tax.py\n```",
        "Point to a page like so:\n\n```\n@docs/page.md\n```",
    ],
)
def test_choices_destinations_and_samples_need_not_exist(repo, noted, findings, notes):
    repo.write("shop/rules/__init__.py", "")
    noted(notes)
    assert findings() == []


def test_a_plus_may_open_the_name_of_a_drawn_file(repo, noted, findings):
    repo.write("shop/+page.svelte", "")
    noted("```\nshop/\n+-- +page.svelte\n+-- cart.py\n+-- tax.py\n```")
    assert findings() == findings(level="unresolved") == []


def test_packages_that_were_once_committed_declared_nothing_of_ours(repo, noted, findings):
    repo.write("node_modules/dom/index.js", "class CardReader {}\n")
    noted("Read cards with `CardReader`.")
    shutil.rmtree(repo.root / "node_modules")
    repo.commit()
    assert findings() == []


def test_a_file_that_the_program_spells_out_is_its_to_make(repo, noted, messages):
    repo.write("stock.yml", "pens: 3")
    repo.write("shop/notes.py", "NOTES = HERE / 'diary.md'\nSTOCK = 'stock.yml'\n")
    noted("`shop/cart.py` and `shop/tax.py` keep `shop/diary.md`.\n\nCounts are in `stock.yml`.")
    repo.delete("stock.yml")
    repo.commit()
    assert messages() == []


def test_a_layout_that_many_parts_share_outlives_one_of_them(repo, noted, findings):
    for part in ("", "till/", "depot/", "web/"):
        repo.write(f"{part}conf/rates.py", part)
    noted("Each part keeps its rates in `conf/rates.py`.").delete("conf/rates.py")
    assert findings() == []


def test_a_bare_folder_is_not_one_that_another_part_lost(repo, noted, findings):
    repo.write("web/assets/logo.svg", "")
    repo.write("shop/AGENTS.md", "Each customer has `cart.py` state and `assets/`.")
    noted("Be brief.")
    shutil.rmtree(repo.root / "web")
    repo.commit()
    assert findings("shop/AGENTS.md") == []


def test_recent_activity_is_a_log(noted, findings):
    noted("# Recent Activity\n\nRounding in `shop/tax.py`").delete("shop/tax.py")
    assert findings() == []


def test_an_installed_skill_speaks_of_no_project():
    assert not is_instruction_file(".agents/skills/tidy/AGENTS.md")
    assert is_instruction_file("shop/skills/AGENTS.md")


@pytest.mark.parametrize(
    "notes",
    [
        "## In your own project\n\nThe shop reads `.claude/skills/till/`.",
        "The shop reads `.claude/skills/till/` from the user's repository.",
    ],
)
def test_a_place_in_the_readers_project_is_not_the_one_that_we_lost(repo, noted, findings, notes):
    repo.write(".claude/skills/till/SKILL.md", "Count the cash.")
    repo.write("CLAUDE.md", "Our skill is `.claude/skills/till/`.")
    noted(notes).git("rm", "-r", ".claude")
    repo.commit()
    assert len(findings("CLAUDE.md")) == 1
    assert findings() == []


def test_a_renamed_file_may_keep_its_title(repo, noted, findings):
    repo.write("GEMINI.md", "Be brief.")
    noted("# GEMINI.md\n\nThis `GEMINI.md` is for agents.\n\nStyle is in `GEMINI.md`.")
    repo.delete("GEMINI.md")
    repo.commit()
    assert [each.reference.line for each in findings()] == [4]


@pytest.mark.parametrize(
    "notes",
    [
        "## Naming\n\n- Functions are verbs: `apply_coupon`",
        "Name a module for its subject. E.g. `shop/cart.py`.",
        "| Kind | Style | Example |\n|-|-|-|\n| Function | snake case | `apply_coupon` |",
    ],
)
def test_an_example_of_a_name_serves_after_its_model_has_gone(repo, noted, findings, notes):
    noted(notes).delete("shop/cart.py")
    repo.commit()
    assert (len(findings()), len(findings(level="unresolved"))) == (0, 1)


def test_an_example_that_is_to_be_read_does_not(repo, noted, messages):
    noted("Keep prices in cents, e.g. as `shop/cart.py` does.").delete("shop/cart.py")
    repo.commit()
    assert messages() == ["`shop/cart.py` was removed in HEAD"]


@pytest.mark.parametrize(
    "notes", ["With a `till.yml`, the till opens.", "The till reads `compose.override.yml`."]
)
def test_a_file_that_anybody_may_have_is_not_the_one_that_we_lost(repo, noted, findings, notes):
    repo.write("till.yml", "open: true")
    repo.write("compose.override.yml", "open: true")
    noted(notes).git("rm", "till.yml", "compose.override.yml")
    repo.commit()
    assert findings() == []


def test_a_key_of_another_programs_settings_outlives_our_use_of_it(repo, noted, findings):
    repo.write("deploy.yml", "grace_period: 30\nSHOP_REGION: north\n")
    noted("Set `grace_period` and `SHOP_REGION`.").write("deploy.yml", "name: shop\n")
    repo.commit()
    assert [each.reference.text for each in findings()] == ["SHOP_REGION"]


@pytest.mark.parametrize(
    "line",
    [
        "Call `redeem`, replacing `old_coupon`/`apply_coupon`.",
        "Call `redeem` in place of `apply_coupon`.",
        "We tried `apply_coupon` for gift cards.",
    ],
)
def test_a_line_that_looks_back_may_name_what_went(repo, noted, findings, line):
    noted("Call `apply_coupon`.")
    repo.write("shop/cart.py", "def redeem(code): ...\n")
    repo.write("CLAUDE.md", line)
    repo.commit()
    assert (len(findings()), findings("CLAUDE.md")) == (1, [])


def test_what_merely_replaces_something_in_a_file_takes_it_for_granted(repo, noted, findings):
    noted("Try replacing the rate in `shop/tax.py`.")
    repo.delete("shop/tax.py")
    repo.commit()
    assert len(findings()) == 1


def test_an_unmarked_dockerfile_is_anybodys(repo, noted, findings):
    repo.write("Dockerfile", "FROM scratch\n")
    noted("Plugins are built from Dockerfile.\n\nOurs is `Dockerfile`.")
    repo.delete("Dockerfile")
    repo.commit()
    assert [each.reference.line for each in findings()] == [2]


def test_a_julia_package_is_no_file(repo, noted, findings):
    repo.write("test/giftwrap.jl", "x = 1\n")
    noted("Parcels are wrapped by GiftWrap.jl for now.")
    assert findings() == []


def test_a_member_after_a_path_is_no_suffix(repo, noted, findings):
    noted("The sum is made by `shop/cart.add_up` alone.")
    assert findings() == []


def test_a_variable_that_only_the_documentation_had_was_never_ours(repo, noted, findings):
    repo.write("docs/index.html", "<p>Set TILL_USER first.</p>\n")
    noted("The till's own tool reads `TILL_USER`.")
    repo.delete("docs/index.html")
    repo.commit()
    assert findings() == []


def test_only_the_smaller_data_files_are_searched(repo, noted, monkeypatch):
    monkeypatch.setattr("killick.lint.context.resolver._MOST_DATA_BYTES", 100)
    repo.write("small.json", '{"gift_wrap": 1}')
    repo.write("vectors.json", '{"gift_card": "%s"}' % ("0" * 100))
    resolver = Resolver(View(Disk(noted("Nothing.").root)))
    words = ["gift_wrap", "gift_card", "apply_coupon"]
    assert list(filter(resolver.is_used, words)) == ["gift_wrap", "apply_coupon"]
