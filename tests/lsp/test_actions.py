from pathlib import Path

import pytest
from pygls.uris import to_fs_path
from tests.support.editor import RefusedError
from tests.support.repo import CART, CLAIM, TOTAL

AUTOMATIC = 2


def verbs(titles):
    return [title.partition("“")[0].strip(" :") for title in titles]


def open_draft(editor):
    uri = editor.wait(lambda: editor.sent("window/showDocument"))[-1]["uri"]
    editor.open(uri, Path(to_fs_path(uri)).read_text("utf-8"))
    return uri


def test_a_lost_pin_offers_its_successor_first_and_force_last(shop, cap, start_editor):
    shop.edit(CART, "30", "50")
    editor = start_editor()
    editor.expect(CART, "pin-lost")
    actions = editor.actions(CART, "50")
    assert verbs(action["title"] for action in actions) == [
        "Supersede with",
        "Show what changed",
        "Reword",
        "Retract",
        "Remember something about Cart.total",
        "Reseal anyway",
    ]
    assert actions[0]["isPreferred"]
    assert actions[0]["diagnostics"] == editor.diagnostics(CART)
    assert editor.choose(CART, "50", "Reseal anyway")["state"] == "ok"


def test_no_reseal_is_offered_where_it_would_be_refused(shop, cap, start_editor):
    shop.write(CART, "class Cart:\n    pass\n")
    editor = start_editor()
    assert not [title for title in editor.titles(CART, "Cart") if title.startswith("Reseal")]
    with pytest.raises(RefusedError, match="is not declared"):
        editor.command("killick.reseal", {"id": cap.id, "force": True})


def test_helix_is_told_of_a_refusal_in_a_message(shop, start_editor):
    editor = start_editor("helix")
    with pytest.raises(RefusedError):
        editor.command("killick.retract", {"id": "nothing"})
    assert "no memory has" in editor.sent("window/showMessage")[0]["message"]


def test_a_sound_memory_lights_no_bulb_and_other_servers_diagnostics_are_ignored(
    shop, cap, start_editor
):
    editor = start_editor()
    assert editor.titles(CART, "total(", triggerKind=AUTOMATIC) == []
    foreign = {
        "range": editor.range_of(CART, "total"),
        "message": "x",
        "source": "other",
        "data": 1,
    }
    assert "Retract" in verbs(editor.titles(CART, "total(", diagnostics=[foreign]))


def test_one_action_records_all_plain_moves(shop, cap, start_editor):
    shop.remember("`add` raises ValueError", f"symbol:{CART}::Cart.add")
    shop.move(CART, "shop/basket.py")
    start_editor().choose("shop/basket.py", "total(", "Reseal all 2 plain moves")
    assert shop.project.stats().verified == 2


def test_restore_is_offered_when_the_code_goes_back(shop, cap, start_editor):
    editor = start_editor()
    editor.open(CART)
    editor.replace(CART, "30", "50")
    editor.choose(CART, "50", "Supersede with")
    editor.replace(CART, "50", "30")
    editor.expect(CART, "pin-lost")
    assert editor.titles(CART, "30")[0] == f"Restore “{CLAIM}”"
    editor.choose(CART, "30", "Restore")
    editor.expect(CART)
    editor.choose(CART, "30", "Retract")
    assert editor.choose(CART, "30", "Restore")["status"] == "active"


def test_remember_makes_a_store_in_a_project_that_was_silent(repo, start_editor):
    repo.add_shop()
    editor = start_editor()
    editor.open(CART)
    assert editor.hover(CART, "total(") is None
    assert not (repo.root / ".killick").exists()
    assert not editor.sent("window/showMessage")
    (action,) = editor.actions(CART, "subtotal")
    memory = editor.command(
        "killick.remember", action["command"]["arguments"][0] | {"claim": CLAIM}
    )
    assert (memory["anchors"][0]["spec"], memory["source"]) == (TOTAL, "editor")
    assert CLAIM in editor.hover(CART, "total(")


def test_remember_on_selected_statements_seals_only_those(repo, start_editor):
    repo.write("pay.py", "def pay():\n    greet('Hello')\n    lock()\n    charge()\n")
    editor = start_editor()
    editor.open("pay.py")
    selected = {"range": editor.range_of("pay.py", "lock()\n    charge()")}
    params = editor.document("pay.py") | selected | {"context": {"diagnostics": []}}
    (action,) = editor.request("textDocument/codeAction", params)
    claim = {"claim": "The card is locked before it is charged"}
    memory = editor.command("killick.remember", action["command"]["arguments"][0] | claim)
    repo.edit("pay.py", "Hello", "Dear")
    assert repo.project.get(memory["id"]).is_verified
    repo.edit("pay.py", "charge()", "charge(twice=True)")
    assert repo.project.get(memory["id"]).edited


def test_a_draft_becomes_a_memory_by_its_own_action_and_not_by_saving(shop, start_editor):
    editor = start_editor("helix")
    editor.choose(CART, "subtotal", "Remember")
    draft = open_draft(editor)
    assert not Path(to_fs_path(draft)).is_relative_to(shop.root)
    assert editor.titles(draft, "claim:") == []
    assert "no claim" in editor.wait(lambda: editor.diagnostics(draft))[0]["message"]

    editor.replace(draft, "claim: ", f"claim: {CLAIM}")
    editor.notify("textDocument/didSave", editor.document(draft))
    assert editor.memories() == []
    assert editor.choose(draft, "claim:", "Remember")["anchors"][0]["spec"] == TOTAL
    assert not Path(to_fs_path(draft)).exists()
    assert editor.titles(draft, "claim:") == []


def test_a_draft_keeps_every_key_that_it_is_given_or_names_the_one_that_it_cannot(
    shop, start_editor
):
    editor = start_editor("helix")
    editor.choose(CART, "subtotal", "Remember")
    draft = open_draft(editor)
    editor.replace(
        draft, "claim: ", f"claim: {CLAIM}\nenforce: hard\ntriggers: refund\nlocked: true"
    )
    editor.wait(lambda: "`locked` cannot be set here" in str(editor.diagnostics(draft)))

    editor.replace(draft, "locked: true", "kind: decision")
    saved = editor.choose(draft, "claim:", "Remember")
    assert (saved["kind"], saved["enforce"], saved["triggers"]) == ("decision", "hard", ["refund"])


def test_a_successor_can_be_drafted_and_finished_by_another_server(
    shop, cap, start_editor, tmp_path
):
    shop.edit(CART, "30", "50")
    draft = start_editor().command("killick.supersede", {"id": cap.id})["draft"]
    elsewhere = start_editor("emacs", root=Path(to_fs_path(draft)).parent)
    elsewhere.open(draft, Path(to_fs_path(draft)).read_text("utf-8"))
    elsewhere.replace(draft, "never takes off more than 50", "is capped at 50")
    successor = elsewhere.choose(draft, "claim:", "Supersede")
    assert (successor["claim"], successor["supersedes"]) == (
        "`total` is capped at 50 percent",
        [cap.id],
    )


def test_a_drafted_successor_keeps_its_lifetime_and_confidence(shop, start_editor):
    memory = shop.remember("The sale ends this week", ttl="7d", confidence=0.4)
    editor = start_editor("neovim")
    draft = editor.command("killick.supersede", {"id": memory.id})["draft"]
    editor.open(draft, Path(to_fs_path(draft)).read_text("utf-8"))
    editor.replace(draft, "this week", "on Sunday")
    successor = shop.project.get(editor.choose(draft, "claim:", "Supersede")["id"]).memory
    assert (successor.ttl, successor.confidence) == ("7d", 0.4)


def test_nothing_is_sealed_while_the_buffer_is_half_typed(shop, cap, start_editor):
    editor = start_editor()
    editor.open(CART)
    editor.replace(CART, "    def add", "    def remove(\n    def add")
    with pytest.raises(RefusedError, match="syntax errors"):
        editor.command("killick.reseal", {"id": cap.id})


@pytest.mark.parametrize(("old", "new"), [(CART, "shop/basket.py"), ("shop", "store")])
def test_renaming_in_the_editor_updates_anchors_and_keeps_their_seals(
    shop, cap, start_editor, old, new
):
    editor = start_editor()
    shop.edit(CART, ", 2)", ", 3)")
    shop.move(old, new)
    files = [{"oldUri": editor.uri(old), "newUri": editor.uri(new)}]
    editor.notify("workspace/didRenameFiles", {"files": files})
    (memory,) = editor.memories()
    assert memory["anchors"][0]["spec"] == TOTAL.replace(old, new)
    assert (memory["state"], memory["edited"], memory["sealed"]) == ("ok", True, True)
