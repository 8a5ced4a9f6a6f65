import shutil
import unicodedata

import pytest
from tests.support.repo import CART, CLAIM

NOTES = f"- {CLAIM}\n- Never push to main.\n- Staging restarts on Sundays.\n"


def test_a_value_that_the_code_has_verifies_a_note_until_it_changes(shop, imported):
    [note] = imported("AGENTS.md", CLAIM).notes
    verdict = shop.project.get(note["id"])
    assert verdict.is_verified
    assert (verdict.memory.source, verdict.memory.origin) == ("import", "AGENTS.md:1")
    shop.edit(CART, "30", "50")
    assert shop.check(verdict).state == "stale"


@pytest.mark.parametrize(
    "falsehood",
    [
        "`total` ignores its `discount` parameter",
        "`Cart.add` never raises `ValueError`",
        "`Cart.total` talks to the payment gateway",
        "`Cart.total` caps the discount at 30. It also sends the invoice.",
        '`Cart.add` never says "the quantity must be positive"',
        "Taxes are worked out in shop/cart.py",
    ],
)
def test_names_that_exist_verify_nothing_but_are_watched(shop, imported, falsehood):
    assert imported("AGENTS.md", falsehood, "--dry-run").notes[0]["state"] == "unanchored"
    [note] = imported("AGENTS.md").notes
    assert shop.project.get(note["id"]).state == "unanchored"
    shop.delete(CART)
    assert shop.project.get(note["id"]).state == "stale"


@pytest.mark.parametrize(
    ("claim", "state"),
    [
        ("`LIMIT` is 30", "ok"),
        ("`LIMIT` is 30, not 50", "ok"),
        ("`LIMIT` caps a page at 30 rows", "ok"),
        ("`LIMIT` is 30, so a page never has more", "ok"),
        ("`LIMIT` is never above 30", "ok"),
        ("`LIMIT` is not 30 under load", "unanchored"),
        ("`LIMIT` is not 30", "unanchored"),
        ("`LIMIT` is no longer 30", "unanchored"),
        ("`LIMIT` mustn\u2019t be 30", "unanchored"),
        ("No longer so: `LIMIT` is 30", "unanchored"),
        ("`LIMIT` is anything but 30", "unanchored"),
        ("`LIMIT` used to be 30", "unanchored"),
        ("Paging breaks if `LIMIT` is 30", "unanchored"),
        ("`LIMIT` is above 30", "unanchored"),
        ("`LIMIT` is less than 30", "unanchored"),
        ("`LIMIT` > 30", "unanchored"),
        ("`LIMIT` != 30", "unanchored"),
        ("`IS_PAGED` is not true", "unanchored"),
        ("`LIMIT` is 30 and `PORT` is not 8080", "unanchored"),
    ],
)
def test_a_value_verifies_only_a_note_that_states_it(shop, imported, claim, state):
    shop.write("settings.py", "LIMIT = 30\nPORT = 8080\nIS_PAGED = True\n")
    [note] = imported("AGENTS.md", claim).notes
    assert (note["state"], bool(note["anchors"])) == (state, True)


def test_somebody_who_has_looked_can_vouch_for_a_note(shop, imported):
    [note] = imported("AGENTS.md", "`Cart.add` raises `ValueError`").notes
    assert shop.project.reseal(note["id"]).is_verified


def test_a_note_that_the_code_contradicts_is_left_out(shop, imported):
    result = imported("AGENTS.md", "`total` caps `discount` at 50 percent")
    assert result.reasons("left-out")["AGENTS.md:1"].startswith("the claim says 50, but the code")
    assert shop.project.memories() == []


def test_a_second_import_adds_nothing_whatever_became_of_the_first(shop, imported):
    cap, rule, _ = (each["id"] for each in imported("AGENTS.md", NOTES).notes)
    shop.project.retract(rule)
    shop.project.supersede(cap, "`total` caps the discount at 30")
    before = shop.snapshot()
    assert [each["outcome"] for each in imported("AGENTS.md").notes] == ["known"] * 3
    assert shop.snapshot() == before


def test_notes_are_recognised_on_other_lines_and_under_other_headings(imported):
    imported("AGENTS.md", f"## Notes\n\n{NOTES}")
    result = imported("AGENTS.md", f"## Facts\n\n- Prices are in cents.\n{NOTES}")
    assert result.claims == ["Facts: Prices are in cents."]


def test_the_same_words_under_a_second_heading_are_a_new_note(imported):
    staging = "## Staging\n\n- Restarts on Sundays.\n"
    imported("AGENTS.md", staging)
    result = imported("AGENTS.md", staging + staging.replace("Staging", "Production"))
    assert result.claims == ["Production: Restarts on Sundays."]


def test_a_note_that_lost_to_another_stays_out_when_that_one_is_retracted(shop, imported):
    notes = "- The queue holds 10 jobs.\n- A queue holds 10 jobs!\n- The queue holds 20 jobs."
    first = imported("AGENTS.md", notes)
    assert [each["outcome"] for each in first.notes] == ["imported", "known", "conflict"]
    shop.project.retract(first.notes[0]["id"])
    assert imported("AGENTS.md").claims == []


def test_a_conflict_names_the_memory_and_the_rest_is_imported(shop, imported):
    known = shop.remember("The queue holds 10 jobs")
    result = imported("AGENTS.md", "- The queue holds 20 jobs.\n- Never push to main.")
    assert (result.exit_code, result.claims) == (3, ["Never push to main."])
    assert known.id in result.reasons("conflict")["AGENTS.md:1"]


def test_a_credential_is_neither_saved_nor_shown(shop, run):
    token = "ghp_" + "a1" * 18
    shop.write("AGENTS.md", f"- Deploy with {token}\n- Never push to main.")
    code, output = run("AGENTS.md")
    assert code == 1
    assert "AGENTS.md:1: failed: this looks like it holds a forge's token" in output
    assert token not in output + run("AGENTS.md", "--json")[1]
    assert [each.claim for each in shop.project.memories()] == ["Never push to main."]


def test_a_dry_run_writes_nothing_and_needs_no_store(shop, run):
    shop.write("AGENTS.md", NOTES)
    shutil.rmtree(shop.project.store)
    before = shop.snapshot()
    code, output = run("AGENTS.md", "--dry-run")
    assert (code, output.splitlines()[-1]) == (0, "would import 3 memories (1 verified)")
    assert shop.snapshot() == before


def test_a_terminal_is_given_nothing_to_act_on(shop, run):
    shop.write("AGENTS.md", "Never \x1b[2J push to main.")
    assert r"Never \x1b[2J push" in run("AGENTS.md")[1]


def test_each_source_that_cannot_be_read_gets_a_sentence(shop, run):
    shop.write("logo.png", b"\x89PNG\0")
    shop.write("export.zip", b"PK\3\4")
    shop.write("AGENTS.md", "Never push to main.")
    code, output = run("absent.md", "logo.png", "export.zip", "shop", "AGENTS.md")
    assert code == 1
    assert output.splitlines()[1:] == [
        "absent.md: failed: there is no such file or folder",
        "logo.png: failed: this is not Markdown, an aelfrice database, facts or a claude.ai export",
        "export.zip: failed: unpack this archive first, and import its conversations.json",
        "shop: failed: this folder holds nothing to import; see `killick import --help`",
        "imported 1 memory (0 verified), 4 failed",
    ]


@pytest.mark.parametrize("arguments", [(), (".", "--discover"), (".", "--since", "01/02/2026")])
def test_a_wrong_command_line_is_a_usage_error(run, arguments):
    with pytest.raises(SystemExit, match="2"):
        run(*arguments)


@pytest.mark.parametrize(
    "claim",
    [
        "Since version 2, `Cart.total` works in cents",
        "`Cart.total` was reworked in pull request 412",
        "The checkout calls `Cart.total` 3 times",
        "`Cart.add` is covered by 14 tests",
    ],
)
def test_a_number_about_something_else_leaves_no_note_out(imported, claim):
    assert imported("AGENTS.md", f"## Top 10 traps\n\n{claim}").claims == [f"Top 10 traps: {claim}"]


def test_a_link_that_git_wrote_as_text_is_no_note(imported):
    assert imported("web/CLAUDE.md", "../docs/AGENTS.md").notes == []


def test_a_file_that_was_pasted_or_saved_another_way_holds_the_same_notes(shop, imported):
    text = "## Größe\n\n- Süß.\n"
    assert imported("AGENTS.md", text.replace(" ", "\xa0")).claims == ["Größe: Süß."]
    saved = unicodedata.normalize("NFD", text).replace("\n", "\r\n").encode("utf-16")
    assert [each["outcome"] for each in imported("AGENTS.md", saved).notes] == ["known"]
