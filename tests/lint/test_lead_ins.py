"""A heading, a lead-in or a table's header speaks for what stands below it."""

import pytest

WARNINGS = [
    "Never:\n\n- Import {}",
    "**Don't:**\n- Lean on {}",
    "These are the rules. You must not:\n\n1. Lean on {}",
    "## Anti-patterns\n\n- Rates from {}",
    "## Do not use\n\n{}",
    "- Avoid\n  - rates from {}",
    "## Deprecated\n\n- {}",
    "The following are gone:\n\n- {}",
    "| Use | Instead of |\n|---|---|\n| the database | {} |",
    "| Old | New |\n|---|---|\n| {} | the database |",
    "Resist the urge to reintroduce {}.",
]


@pytest.fixture
def written_after_removal(noted, findings):
    """The dead references of notes that were rewritten once `shop/tax.py` had gone."""

    def check(notes):
        repo = noted("Rates are in `shop/tax.py`, and set by `SHOP_TAX_RATE`.")
        repo.delete("shop/tax.py")
        repo.commit()
        repo.write("AGENTS.md", notes)
        repo.commit()
        return [each.reference.text for each in findings()]

    return check


@pytest.mark.parametrize("notes", WARNINGS)
def test_a_warning_against_what_went_needs_no_mending(written_after_removal, notes):
    assert written_after_removal(notes.format("`shop/tax.py` or `SHOP_TAX_RATE`")) == []


@pytest.mark.parametrize(
    "notes",
    [
        "Never:\n\n- Guess\n\nAlways:\n\n- Read `shop/tax.py`",
        "Never guess. Read these:\n\n- `shop/tax.py`",
        "## Do's and don'ts\n\n- Read `shop/tax.py`",
        "Avoid:\n\n- Constant rates, use `shop/tax.py`",
        "Avoid:\n\n- Constant rates. They belong to `shop/tax.py`",
        "| Old | New |\n|---|---|\n| a spreadsheet | `shop/tax.py` |",
    ],
)
def test_the_advice_beside_a_warning_is_still_checked(written_after_removal, notes):
    assert written_after_removal(notes) == ["shop/tax.py"]


def test_a_rule_that_guards_a_file_goes_stale_when_the_file_moves(noted, messages):
    repo = noted("Never:\n\n- Edit `shop/tax.py`")
    repo.move("shop/tax.py", "shop/vat.py")
    repo.commit()
    assert messages() == ["`shop/tax.py` was renamed to `shop/vat.py` in HEAD"]


def test_a_diagram_of_where_things_go_may_draw_a_folder_that_is_still_empty(repo, noted, messages):
    repo.write("audits/spring/till.md", "Fine.")
    drawing = "```\naudits/\n├── spring/\n└── autumn/\n```"
    noted(f"We have:\n\n{drawing}")
    assert messages() == ["`autumn/` does not exist"]
    noted(f"Each audit is saved to:\n\n{drawing}")
    assert messages() == []


@pytest.mark.parametrize(
    "notes",
    [
        "Add new rates to `shop/tax.py`.",
        "If the rate is not known, `shop/tax.py` guesses.",
        "Do not guess, instead read `shop/tax.py`.",
        "No constants — all rates come from `shop/tax.py`.",
        "Never edit `shop/tax.py`.",
        "## Not to be edited\n\n- `shop/tax.py`, which is generated",
        "Les taux sont définis dans le fichier `shop/tax.py`.",
    ],
)
def test_a_sentence_may_take_a_file_for_granted_whatever_else_it_says(written_after_removal, notes):
    assert written_after_removal(notes) == ["shop/tax.py"]


@pytest.mark.parametrize(
    "notes",
    ["## 已删除\n\n- `shop/tax.py`", "Il ne faut pas écrire dans le fichier `shop/tax.py`."],
)
def test_a_warning_in_another_language_needs_no_mending(written_after_removal, notes):
    assert written_after_removal(notes) == []
