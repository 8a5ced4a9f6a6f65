"""Settling doubts over the protocol: one hint, one diff, and one action for what was shown."""

import json
import re
from pathlib import Path
from urllib.parse import unquote

import pytest
from pygls.uris import to_fs_path
from tests.support.doubts import JOBS, put_ten_on_one_change, put_ten_on_ten_changes
from tests.support.editor import RefusedError
from tests.support.repo import CART, CLAIM, TOTAL

AUTOMATIC = 2
CHECKOUT = "shop/checkout.py"


def open_page(editor, path, needle, title="Show what changed"):
    uri = editor.choose(path, needle, title)["page"]
    editor.wait(lambda: uri in [each["uri"] for each in editor.sent("window/showDocument")])
    editor.open(uri, Path(to_fs_path(uri)).read_text("utf-8"))
    return uri


def changes(editor, *memories):
    return editor.request("killick/changes", {"ids": [each.id for each in memories]})


def links(hover):
    found = re.findall(r"(?<!\\)\[([^]]+)\]\(command:([\w.]+)\?([^)]+)\)", hover)
    return [(label, name, *json.loads(unquote(query))) for label, name, query in found]


def test_ten_doubts_of_one_change_share_a_hint_a_diff_and_an_action(shop, start_editor):
    memories = put_ten_on_one_change(shop)
    editor = start_editor()
    (hint,) = editor.expect(CART, "edited")
    assert hint["message"] == "Cart.total was edited; 10 memories rest on it. Are they still true?"
    assert hint["data"]["ids"] == sorted(each.id for each in memories)

    hover = editor.hover(CART, "total(")
    assert hover.count("100, 3)") == 1
    assert all(each.claim in hover for each in memories)
    assert "Show what changed" in hover

    (action,) = editor.actions(CART, "total(", triggerKind=AUTOMATIC)
    assert (action["title"], action["diagnostics"]) == ("Show what changed: 10 memories", [hint])


def test_doubts_share_an_entry_though_their_sealed_text_is_lost(shop, home, start_editor):
    memories = put_ten_on_one_change(shop)
    shop.move(".git", "../history")
    for file in home.rglob("sealed/*"):
        file.unlink()
    editor = start_editor()
    hover = editor.hover(CART, "total(")
    assert hover.count("Why:") == 1
    assert all(each.claim in hover for each in memories)
    (diff,) = changes(editor, *memories)["diffs"]
    assert (diff["sealed"], "has the sealed text" in diff["why_not"]) == (None, True)


def test_memories_that_moved_together_share_a_note(shop, cap, start_editor):
    shop.remember("`total` calls `round`", TOTAL)
    shop.move(CART, "shop/basket.py")
    (note,) = start_editor().expect("shop/basket.py", "moved")
    assert note["message"].endswith("2 memories rest on it")


def test_the_page_settles_one_memory_or_all_that_it_shows(shop, start_editor):
    memories = put_ten_on_one_change(shop)
    editor = start_editor("neovim")
    page = open_page(editor, CART, "total(")
    assert editor.texts[page].count("100, 3)") == 1
    assert not Path(to_fs_path(page)).is_relative_to(shop.root)

    first, second = memories[4], memories[7]
    assert editor.titles(page, first.claim) == [
        "Still true: all 10 edited memories",
        f"Still true: “{first.claim}”",
        f"Reword “{first.claim}”",
        f"Retract “{first.claim}”",
    ]
    editor.choose(page, first.claim, "Still true: “")
    editor.choose(page, second.claim, "Retract")
    assert [each.id for each in memories if shop.check(each).is_verified] == [first.id]
    editor.choose(page, first.claim, "Still true: all 8")
    editor.expect(CART)
    assert editor.titles(page, first.claim) == []


def test_a_file_and_the_project_are_settled_at_once_though_committed(shop, cap, start_editor):
    put_ten_on_ten_changes(shop)
    shop.edit(CART, ", 2)", ", 3)")
    shop.commit()
    editor = start_editor("helix")
    editor.memories()
    assert [each for each in editor.titles(JOBS, "job_3") if each.startswith("Show")] == [
        "Show what changed: “The job for parcels hands back its result”",
        "Show what changed in this file: 10 memories",
        "Show what changed in the project: 11 memories",
    ]
    page = open_page(editor, JOBS, "job_3", "Show what changed in this file")
    assert all(f"+    log(done_{number})" in editor.texts[page] for number in range(10))
    editor.choose(page, "This page", "Still true: all 10")
    assert [each.id for each in shop.project.verify().memories if each.edited] == [cap.id]


def test_changes_are_shown_from_the_top_of_the_file(shop, start_editor):
    memories = put_ten_on_ten_changes(shop)
    editor = start_editor("helix")
    shown = changes(editor, *reversed(memories))
    assert [each["id"] for each in shown["memories"]] == [each.id for each in memories]
    (diff,) = shown["diffs"]
    assert diff["changed"][:2] == [f"job_0 ({JOBS}:1)", f"job_1 ({JOBS}:7)"]
    assert diff["location"]["range"]["start"]["line"] == 2

    page = editor.texts[open_page(editor, JOBS, "job_3", "Show what changed in this file")]
    assert sorted(memories, key=lambda each: page.index(each.claim)) == memories


def test_still_true_in_the_code_covers_no_change_that_came_after_the_menu(shop, cap, start_editor):
    shop.edit(CART, ", 2)", ", 3)")
    editor = start_editor("neovim")
    editor.expect(CART, "edited")
    offered = next(a["command"] for a in editor.actions(CART, "total(") if "Still" in a["title"])
    shop.edit(CART, ", 3)", ", 0)")
    with pytest.raises(RefusedError, match="has changed since it was shown"):
        editor.command(offered["command"], *offered["arguments"])


def test_a_page_leaves_no_change_out(shop, cap, start_editor):
    shop.commit()
    added = "".join(f"        audit(subtotal, {number})\n" for number in range(500))
    shop.edit(CART, "        return round", f"{added}        return round")
    editor = start_editor()
    assert editor.texts[open_page(editor, CART, "total(")].count("audit(") == 500


def test_what_a_page_cannot_quote_is_left_out_of_its_action_for_all(shop, start_editor):
    shop.write(".gitignore", "local.py\n")
    shop.write("local.py", "def phrase():\n    return read()\n")
    memories = put_ten_on_one_change(shop)
    private = shop.remember("The phrase is set locally", "symbol:local.py::phrase")
    shop.edit("local.py", "read()", "read().strip()")
    editor = start_editor()
    editor.memories()
    page = open_page(editor, CART, "total(", "Show what changed in the project")
    settled = editor.choose(page, "This page", "Still true: all 10 edited memories shown in full")
    assert sorted(settled["resealed"]) == sorted(each.id for each in memories)
    assert editor.choose(page, private.claim, "Still true")["id"] == private.id


def test_a_page_that_is_out_of_date_only_offers_a_new_one(shop, start_editor):
    put_ten_on_one_change(shop)
    editor = start_editor("emacs")
    editor.open(CART)
    page = open_page(editor, CART, "total(")
    offered = editor.actions(page, "This page")[0]["command"]
    editor.replace(CART, ", 3)", ", 4)")
    with pytest.raises(RefusedError, match="changed since it was shown"):
        editor.command(offered["command"], *offered["arguments"])
    assert editor.titles(page, "This page") == ["Show what changed since: 10 memories"]
    assert "100, 4)" in editor.texts[open_page(editor, page, "This page")]


def test_another_server_can_settle_a_page(shop, start_editor):
    put_ten_on_one_change(shop)
    page = open_page(first := start_editor(), CART, "total(")
    elsewhere = start_editor("emacs", root=Path(to_fs_path(page)).parent)
    elsewhere.open(page, first.texts[page])
    assert len(elsewhere.choose(page, "This page", "Still true: all")["resealed"]) == 10
    elsewhere.replace(page, '"shown"', "")
    assert elsewhere.titles(page, "This page") == []


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (CART, ", 3)", ", 4)"),
        (CART, "discount=0", "discount: int = 0"),
        (CHECKOUT, "coupon.percent", "0"),
        (None, "never free", "always free"),
    ],
    ids=["the change", "a type in it", "another change", "the claim"],
)
def test_nothing_is_resealed_that_changed_since_it_was_shown(
    shop, cap, start_editor, path, old, new
):
    free = shop.remember("A checkout is never free", f"symbol:{CHECKOUT}::checkout", TOTAL)
    shop.edit(CART, ", 2)", ", 3)")
    editor = start_editor()
    shown = changes(editor, cap, free)["shown"]
    shop.edit(path or free.memory.file, old, new)
    before = shop.snapshot()
    with pytest.raises(RefusedError, match="nothing was resealed"):
        editor.command("killick.reseal", {"ids": [cap.id, free.id], "shown": shown})
    assert shop.snapshot() == before


def test_an_edit_that_no_memory_rests_on_does_not_hinder_a_reseal(shop, cap, start_editor):
    shop.edit(CART, ", 2)", ", 3)")
    editor = start_editor()
    shown = changes(editor, cap)["shown"]
    shop.edit(CART, "class Cart", "UNUSED = 1\n\nclass Cart")
    assert editor.command("killick.reseal", {"id": cap.id, "shown": shown})["edited"] is False


def test_there_is_one_diff_for_each_sealed_version_of_a_file(shop, cap, start_editor):
    shop.commit()
    first = shop.read(CART)
    twin = shop.remember("`total` calls `round`", TOTAL)
    shop.edit(CART, ", 2)", ", 3)")
    second = shop.read(CART)
    later = shop.remember("A total is never negative", TOTAL)
    sound = shop.remember("A checkout takes a coupon", f"exists:{CHECKOUT}")
    editor = start_editor()
    editor.open(CART)
    editor.replace(CART, ", 3)", ", 4)")
    found = changes(editor, cap, twin, later, sound)
    assert list(found["shown"]) == [cap.id, twin.id, later.id]
    assert [(each["sealed"], each["ids"]) for each in found["diffs"]] == [
        (first, [cap.id, twin.id]),
        (second, [later.id]),
    ]
    diff = found["diffs"][0]
    assert diff["changed"] == [f"Cart.total ({CART}:15)"]
    assert diff["location"]["range"]["start"] == editor.range_of(CART, "return round")["start"]
    assert [(each["start"]["line"], each["end"]["line"]) for each in diff["ranges"]] == [(14, 18)]


def test_a_file_that_is_gone_still_has_its_sealed_text(shop, cap, start_editor):
    shop.commit()
    sealed = shop.read(CART)
    shop.delete(CART)
    (diff,) = changes(start_editor(), cap)["diffs"]
    assert (diff["sealed"], diff["location"]) == (sealed, None)


def test_no_secret_is_in_a_diff_or_on_a_page(shop, start_editor):
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    shop.write(".gitignore", "local.py\n")
    shop.write("local.py", "def phrase():\n    return 'open sesame'\n")
    shop.write("keys.py", f"def key():\n    return '{token}'\n")
    shop.commit()
    private = shop.remember("The phrase is set locally", "symbol:local.py::phrase")
    public = shop.remember("The key is fixed", "symbol:keys.py::key")
    shop.edit("local.py", "sesame'", "sesame'.strip()")
    shop.edit("keys.py", "    return", "    audit()\n    return")
    editor = start_editor()
    found = changes(editor, private, public)
    assert [each["sealed"] for each in found["diffs"]] == [
        "def key():\n    return '[secret]'\n",
        None,
    ]
    assert "git ignores" in found["diffs"][1]["why_not"]
    page = editor.command("killick.showChanges", {"ids": [private.id, public.id]})["page"]
    said = json.dumps(found) + Path(to_fs_path(page)).read_text("utf-8")
    assert "sesame" not in said
    assert token not in said


def test_a_hover_has_links_for_a_client_that_runs_them(shop, cap, start_editor):
    shop.edit(CART, ", 2)", ", 3)")
    assert links(start_editor("neovim").hover(CART, "total(")) == []
    editor = start_editor(initializationOptions={"commandLinks": True})
    found = links(editor.hover(CART, "total("))
    assert [label for label, *_ in found] == ["Show what changed", "Still true", "Reword"]
    assert editor.command(*found[1][1:])["claim"] == CLAIM
    assert links(editor.hover(CART, "total(")) == []


def test_a_hover_that_leaves_a_change_out_has_no_link_to_reseal(shop, cap, start_editor):
    added = "".join(f"        audit(subtotal, {number})\n" for number in range(500))
    shop.edit(CART, "        return round", f"{added}        return round")
    hover = start_editor(initializationOptions={"commandLinks": True}).hover(CART, "total(")
    assert [label for label, *_ in links(hover)] == ["Show what changed", "Reword"]


def test_what_cannot_be_shown_is_refused_in_words(shop, cap, start_editor):
    editor = start_editor()
    with pytest.raises(RefusedError, match="nothing has changed"):
        editor.command("killick.showChanges", {"ids": [cap.id]})
    with pytest.raises(RefusedError, match="`ids` must be a list"):
        editor.request("killick/changes", {"ids": 3})
    with pytest.raises(RefusedError, match="`shown` must be an object"):
        editor.command("killick.reseal", {"id": cap.id, "shown": "all"})
