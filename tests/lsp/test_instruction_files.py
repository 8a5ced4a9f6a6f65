"""AGENTS.md in the editor, in a project that has no store unless a story makes one."""

import pytest
from tests.support.editor import CLIENTS, WARNING
from tests.support.repo import CART

from killick.code.text import Text
from killick.live.instructions import Instructions

DEAD = "dead-reference"
NOTES = """
    # Notes

    - `Cart.total` never takes off more
      than 30 percent.
    - 🧾 Rates are in `shop/tax.py`.
"""
CODE = """
    class Cart:
        def total(self, discount):
            return sum(self.prices) * (100 - min(discount, 30)) / 100

        def clear(self):
            self.prices = []
"""


@pytest.fixture
def noted(repo):
    repo.write("AGENTS.md", NOTES)
    repo.write(CART, CODE)
    repo.write("shop/tax.py", "RATE = 0.2\n")
    repo.commit()
    return repo


def apply(editor, action):
    [(uri, edits)] = action["edit"]["changes"].items()
    assert uri == editor.uri("AGENTS.md")
    text = editor.texts["AGENTS.md"]
    offsets = {str(editor._position(text, each)): each for each in range(len(text) + 1)}
    for edit in reversed(edits):
        start, end = (
            offsets[str({"line": point["line"], "character": point["character"]})]
            for point in (edit["range"]["start"], edit["range"]["end"])
        )
        editor.splice("AGENTS.md", start, end, edit["newText"])


@pytest.mark.parametrize("client", CLIENTS)
def test_a_renamed_file_is_underlined_and_mended(noted, start_editor, client):
    noted.move("shop/tax.py", "shop/vat.py")
    noted.commit()
    editor = start_editor(client)
    [warning] = editor.expect("AGENTS.md", DEAD)
    assert warning["severity"] == WARNING
    assert warning["range"] == editor.range_of("AGENTS.md", "shop/tax.py")
    editor.open("AGENTS.md")
    fix = editor.actions("AGENTS.md", "shop/tax.py")[0]
    assert fix["title"] == "Change shop/tax.py to shop/vat.py"
    apply(editor, fix)
    editor.expect("AGENTS.md")
    assert "Rates are in `shop/vat.py`." in editor.texts["AGENTS.md"]


def test_a_file_deleted_on_disk_is_noticed_and_its_line_can_be_ignored(noted, start_editor):
    editor = start_editor("neovim")
    editor.open("AGENTS.md")
    editor.replace("AGENTS.md", "# Notes", "[Notes](gone.md)")
    editor.expect("AGENTS.md", DEAD)
    noted.delete("shop/tax.py")
    editor.expect("AGENTS.md", DEAD, DEAD)
    apply(editor, editor.actions("AGENTS.md", "shop/tax.py")[0])
    [left] = editor.expect("AGENTS.md", DEAD)
    assert left["message"] == "`gone.md` does not exist"


def test_a_reference_leads_to_its_definition_and_a_sound_project_is_silent(noted, start_editor):
    editor = start_editor()
    editor.open("AGENTS.md")
    assert editor.at("textDocument/definition", "AGENTS.md", "total") == [
        {"uri": editor.uri(CART), "range": editor.range_of(CART, "total")}
    ]
    assert editor.at("textDocument/definition", "AGENTS.md", "Rates") is None
    assert editor.titles("AGENTS.md", "Cart.total", triggerKind=2) == []
    assert editor.sent("textDocument/publishDiagnostics") == []
    assert not (noted.root / ".killick").exists()


def test_an_unsaved_rename_warns_in_the_code_and_offers_to_update_the_notes(noted, start_editor):
    editor = start_editor()
    editor.open("AGENTS.md")
    editor.open(CART)
    editor.replace(CART, "def total", "def amount")
    [warning] = editor.expect(CART, DEAD)
    assert warning["message"] == (
        "AGENTS.md:3 names `Cart.total`, which this edit renames to `Cart.amount`"
    )
    assert warning["range"]["start"]["line"] == 1
    assert warning["relatedInformation"][0]["location"]["uri"] == editor.uri("AGENTS.md")
    apply(editor, editor.actions(CART, "amount")[0])
    editor.expect(CART)
    editor.expect("AGENTS.md")


def test_a_line_becomes_a_memory_whose_warning_joins_the_other(noted, start_editor):
    editor = start_editor()
    editor.open("AGENTS.md")
    memory = editor.choose("AGENTS.md", "30 percent", "Remember this line")
    assert memory["claim"] == "`Cart.total` never takes off more than 30 percent."
    assert [each["spec"] for each in memory["anchors"]] == [f"symbol:{CART}::Cart.total"]
    editor.open(CART)
    assert "30 percent" in editor.hover(CART, "total(")
    text = editor.texts[CART]
    editor.splice(CART, text.index("    def total"), text.index("    def clear"), "")
    editor.expect(CART, DEAD, "symbol-missing")


def test_half_typed_code_neither_raises_a_warning_nor_takes_one_away(noted):
    instructions, code = Instructions(noted.root), noted.read(CART)

    def after_typing(text):
        instructions.edit(CART, Text.of(text))
        return [
            (each.spot.source.path, each.spot.span.start.line) for each in instructions.notices()
        ]

    assert after_typing(code) == []
    assert after_typing(code.replace("class Cart:", "x = (\nclass Cart")) == []
    renamed = code.replace("def total", "def amount")
    assert after_typing(renamed) == [("AGENTS.md", 2), (CART, 1)]
    assert after_typing(f"x = (\n{renamed}") == [("AGENTS.md", 2), (CART, 2)]
    assert after_typing(code) == []


def test_a_warning_in_code_outlasts_an_autosave_but_not_a_commit(noted):
    instructions, renamed = Instructions(noted.root), noted.read(CART).replace("total", "amount")
    instructions.edit(CART, Text.of(renamed))
    noted.write(CART, renamed)
    instructions.disk_changed([CART], has_listing_changed=False)
    assert [each.is_in_code for each in instructions.notices()] == [False, True]
    noted.commit()
    instructions.head_changed()
    assert [each.is_in_code for each in instructions.notices()] == [False]


def test_a_new_instruction_file_is_checked_once_it_is_opened(repo):
    repo.write(CART, CODE)
    repo.commit()
    instructions = Instructions(repo.root)
    assert instructions.notices() == []
    repo.write("shop/CLAUDE.md", "[Rates](tax.py)")
    instructions.edit("shop/CLAUDE.md", Text.of("[Rates](tax.py)"))
    assert [each.message for each in instructions.notices()] == ["`tax.py` does not exist"]


def test_an_edit_is_noticed_without_git(repo):
    repo.write("AGENTS.md", NOTES)
    repo.write(CART, CODE)
    instructions = Instructions(repo.root)
    instructions.edit(CART, Text.of("class Cart: ...\n"))
    [notice] = instructions.notices()
    assert notice.message == "AGENTS.md:3 names `Cart.total`, which this edit removes"


@pytest.fixture
def renamed(repo, start_editor):
    """An editor on one line of notes, which was committed before two files were renamed."""

    def start(line, client="vscode", is_committed=True):
        repo.write("AGENTS.md", f"# Notes\n\n{line}\n")
        repo.write("docs/design.md", "# Design\n")
        repo.write("shop/tax.py", "RATE = 0.2\n")
        repo.commit()
        repo.git("mv", "docs/design.md", "docs/architecture.md")
        repo.git("mv", "shop/tax.py", "shop/vat.py")
        if is_committed:
            repo.commit()
        editor = start_editor(client)
        editor.open("AGENTS.md")
        return editor

    return start


@pytest.mark.parametrize("label", ["docs/design.md", "`docs/design.md`", "design.md"])
def test_a_link_is_one_warning_and_one_fix_mends_label_and_target(renamed, label):
    editor = renamed(line := f"Read [{label}](docs/design.md) first.", is_committed=False)
    editor.expect("AGENTS.md", DEAD)
    fix, ignore = editor.actions("AGENTS.md", "design.md", triggerKind=2)
    assert ignore["title"].startswith("Ignore")
    apply(editor, fix)
    assert line.replace("design", "architecture") in editor.texts["AGENTS.md"]
    editor.expect("AGENTS.md")


@pytest.mark.parametrize("half", ["[docs/design.md]", "(docs/design.md)"])
def test_half_a_link_that_was_mended_by_hand_leaves_the_other_half_dead(repo, renamed, half):
    editor = renamed("Read [docs/design.md](docs/design.md) first.")
    editor.replace("AGENTS.md", half, half.replace("design", "architecture"))
    assert editor.titles("AGENTS.md", "Read")[0].startswith("Change docs/design.md")
    editor.save("AGENTS.md")
    repo.commit()
    assert [each["reference"] for each in repo.json("lint")["findings"]] == ["docs/design.md"]


@pytest.mark.parametrize("client", ["vscode", "neovim"])
@pytest.mark.parametrize("other", ["shop/tax.py", "docs/design.md"])
@pytest.mark.parametrize("lead", ["See", "Ünïcödé 🎉"])
def test_the_fix_at_the_cursor_is_first_and_leaves_the_other(repo, renamed, client, other, lead):
    editor = renamed(f"{lead} `docs/design.md` and `{other}`.", client)
    editor.expect("AGENTS.md", DEAD, DEAD)
    (edit,) = editor.actions("AGENTS.md", f"{other}`.")[0]["edit"]["changes"].popitem()[1]
    assert edit["range"]["start"] == editor.range_of("AGENTS.md", f"{other}`.")["start"]
    apply(editor, editor.actions("AGENTS.md", "docs/design.md")[0])
    [left] = editor.expect("AGENTS.md", DEAD)
    assert left["range"] == editor.range_of("AGENTS.md", other)
    editor.save("AGENTS.md")
    repo.commit()
    assert [each["reference"] for each in repo.json("lint")["findings"]] == [other]


@pytest.mark.parametrize("is_committed", [True, False])
@pytest.mark.parametrize("name", ["shop.tax", "shop.tax.RATE"])
def test_a_dotted_module_follows_its_file(renamed, name, is_committed):
    editor = renamed(f"Rates are in `{name}`.", is_committed=is_committed)
    editor.expect("AGENTS.md", DEAD)
    apply(editor, editor.actions("AGENTS.md", name)[0])
    assert f"`{name.replace('tax', 'vat')}`" in editor.texts["AGENTS.md"]
    editor.expect("AGENTS.md")


def test_an_open_tab_keeps_no_deleted_file_alive(noted, start_editor):
    editor = start_editor()
    for path in ("AGENTS.md", "shop/tax.py"):
        editor.open(path)
    editor.actions("AGENTS.md", "Rates")
    noted.delete("shop/tax.py")
    editor.expect("AGENTS.md", DEAD)
    noted.delete("AGENTS.md")
    editor.expect("AGENTS.md")
