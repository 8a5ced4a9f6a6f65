"""A buffer without unsaved edits never overrules the disk, for the user or for an agent."""

import pytest
from tests.support.agent import HttpAgent
from tests.support.editor import RefusedError
from tests.support.repo import CART

BASKET = "shop/basket.py"


@pytest.fixture
def editor(shop, cap, start_editor):
    editor = start_editor()
    editor.open(CART)
    assert conditions(editor) == ["verified"]
    return editor


def conditions(editor):
    return [each["condition"] for each in editor.memories()]


def told(editor):
    return HttpAgent(editor.request("killick/endpoint", {})).call("recall", query="total")


def test_a_deleted_file_is_gone_though_its_tab_is_open(shop, cap, editor):
    text = shop.read(CART)
    shop.delete(CART)
    editor.expect(cap.memory.file, "symbol-missing")
    assert conditions(editor) == ["stale"]
    assert told(editor).startswith("(1 stale memory hidden")
    shop.write(CART, text)
    editor.expect(cap.memory.file)
    assert conditions(editor) == ["verified"]


@pytest.mark.parametrize(
    ("old", "new", "file"), [(CART, BASKET, BASKET), ("shop", "store", "store/cart.py")]
)
def test_a_renamed_file_gets_the_marks(shop, editor, old, new, file):
    shop.move(old, new)
    editor.expect(file, "moved")
    assert "[moved: " in told(editor)
    shop.edit(file, "30", "50")
    editor.wait(lambda: editor.diagnostics(file)[0]["code"] != "moved")
    assert conditions(editor) == ["stale"]


def test_a_change_on_disk_is_marked_in_the_text_that_is_still_shown(shop, editor):
    shop.write(CART, "# One\n# Two\n" + shop.read(CART).replace("30", "50"))
    (warning,) = editor.expect(CART, "pin-lost")
    assert warning["range"] == editor.range_of(CART, "30")
    assert "was 30, now 50" in editor.hover(CART, "total(")
    editor.splice(CART, 0, len(editor.texts[CART]), shop.read(CART))
    editor.wait(lambda: editor.diagnostics(CART)[0]["range"] == editor.range_of(CART, "50"))


def test_a_saved_edit_that_a_checkout_takes_back_is_not_held_against_anybody(shop, editor):
    editor.replace(CART, "30", "50")
    editor.expect(CART, "pin-lost")
    # The file is written and put back before the server has looked.
    editor.notify("textDocument/didSave", editor.document(CART))
    editor.expect(CART)
    assert "[ok]" in told(editor)


def test_unsaved_edits_still_count_over_a_deleted_file(shop, cap, editor):
    shop.delete(CART)
    editor.expect(cap.memory.file, "symbol-missing")
    editor.replace(CART, "30", "50")
    editor.expect(CART, "pin-lost")
    editor.replace(CART, "50", "30")
    editor.expect(cap.memory.file, "symbol-missing")


def test_a_deleted_file_is_not_compared_with_what_its_tab_still_shows(shop, cap, start_editor):
    shop.commit()
    editor = start_editor()
    editor.open(CART)
    assert editor.memories()[0]["state"] == "ok"
    shop.delete(CART)
    editor.wait(lambda: editor.diagnostics(cap.memory.file))
    [diff] = editor.request("killick/changes", {"ids": [cap.id]})["diffs"]
    assert (diff["location"], "class Cart" in diff["sealed"]) == (None, True)


def test_a_tab_does_not_overrule_the_checkout_that_brings_the_store(shop, cap, start_editor):
    shop.commit()
    shop.move(".killick", "../aside")
    editor = start_editor()
    editor.open(CART)
    assert conditions(editor) == []
    shop.edit(CART, "30", "50")
    shop.move("../aside", ".killick")
    editor.expect(CART, "pin-lost")
    assert conditions(editor) == ["stale"]


def test_nothing_is_remembered_about_a_tab_that_lags(shop, editor):
    shop.edit(CART, "30", "50")
    place = {"uri": editor.uri(CART), "range": editor.range_of(CART, "total(")}
    with pytest.raises(RefusedError, match="has changed on disk"):
        editor.command("killick.remember", place | {"claim": "The discount stays below half"})


def test_a_warning_goes_when_its_file_is_opened_with_the_code_mended(shop, cap, start_editor):
    mended = shop.read(CART)
    shop.edit(CART, "30", "50")
    editor = start_editor()
    editor.expect(CART, "pin-lost")
    editor.open(CART, mended)
    editor.expect(CART)


def test_a_verdict_is_held_over_syntax_errors_only_while_the_tab_is_open(shop, editor):
    editor.replace(CART, "def total(self, discount=0):", "def (")
    editor.save(CART)
    assert conditions(editor) == ["verified"]
    editor.close(CART)
    assert conditions(editor) == ["unchecked"]
