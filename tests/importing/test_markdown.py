import pytest


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        (
            "# AGENTS.md\n\nPrices are\nin cents.\n\n## 2. Style\n\n- **Names**: spell out `**kw`",
            ["Prices are in cents.", "Style: Names: spell out `**kw`"],
        ),
        ("## 1.2 Setup\n\nInstall it first.", ["Setup: Install it first."]),
        ("Never do these:\n\n- push to main", ["Never do these: push to main"]),
        ("# What never to do\n\n- push to main", ["What never to do: push to main"]),
        ("- Releases\n  - are cut on Mondays", ["Releases: are cut on Mondays"]),
        ("Run the tests:\n\n```sh\npytest -q\n```", ["Run the tests: `pytest -q`"]),
        (
            "```sh\n# Everything\ntox\nruff check  # Lint only\n```",
            ["`tox` (Everything)", "`ruff check` (Lint only)"],
        ),
        ("| Queue | Owner |\n|---|---|\n| mail | billing |", ["Queue: mail; Owner: billing"]),
        ("---\nglobs: *.tsx\n---\nUse hooks, not classes.", ["For *.tsx: Use hooks, not classes."]),
        ("Use ~~yarn~~ pnpm here. <!-- for now -->", ["Use pnpm here."]),
        ("价格一律以分为单位保存。", ["价格一律以分为单位保存。"]),
        ("- [Style](#style)\n\n@docs/more.md\n\nIs this needed at all?", []),
        ("<!-- killick:begin -->\n- Before you explore, recall.\n<!-- killick:end -->", []),
    ],
)
def test_a_statement_keeps_the_context_that_gives_it_its_meaning(imported, text, claims):
    assert imported("AGENTS.md", text).claims == claims


def test_a_nested_file_speaks_of_its_own_folder(imported):
    result = imported("web/AGENTS.md", "Indent with two spaces.")
    assert result.claims == ["In web/: Indent with two spaces."]


def test_what_is_too_long_for_a_claim_goes_into_the_body(shop, imported):
    sentence = f"Orders {'really ' * 40}wait."
    imported("notes.md", f"{sentence} {sentence}\n\n```python\nqueue()\nwait()\n```")
    [memory] = shop.project.memories()
    assert memory.claim == sentence
    assert memory.body == f"{sentence}\n\n```python\nqueue()\nwait()\n```"


def test_rules_last_and_facts_expire(shop, imported):
    imported("AGENTS.md", "- Never push to main.\n- Staging restarts on Sundays.")
    lifetimes = {each.origin: each.ttl for each in shop.project.memories()}
    assert lifetimes == {"AGENTS.md:1": "never", "AGENTS.md:2": ""}


def test_a_file_saved_on_windows_reads_the_same(imported):
    text = "## Café\r\n\r\n- Never push to main.\r\n".encode("utf-16")
    assert imported("AGENTS.md", text).claims == ["Café: Never push to main."]


def test_a_line_that_names_removed_code_is_left_out(shop, imported):
    shop.write("shop/tax.py", "RATE = 19\n")
    shop.write("AGENTS.md", "- Taxes live in `shop/tax.py`.\n- Never push to main.")
    shop.commit()
    shop.delete("shop/tax.py")
    shop.commit()
    result = imported("AGENTS.md")
    assert result.claims == ["Never push to main."]
    assert "`shop/tax.py` was removed in" in result.reasons("left-out")["AGENTS.md:1"]


def test_a_link_in_a_folder_is_not_followed(shop, imported, tmp_path):
    (tmp_path / "diary.md").write_text("A private thought about work.")
    shop.write("notes/orders.md", "Orders are kept for a year.")
    (shop.root / "notes/diary.md").symlink_to(tmp_path / "diary.md")
    assert imported("notes").claims == ["Orders are kept for a year."]


def test_the_origin_of_an_outside_file_holds_no_path_of_this_machine(imported, tmp_path):
    (tmp_path / "ideas.md").write_text("Orders are kept for a year.")
    assert imported(tmp_path / "ideas.md").notes[0]["origin"] == "ideas.md:1"
