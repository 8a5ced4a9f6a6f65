"""A reader takes no lock, and a writer or another reader gets in its way."""

import os
import sqlite3
from contextlib import closing

import pytest
from tests.durability import scenes
from tests.durability.faults import at_each_write
from tests.durability.scenes import Stage
from tests.support.repo import CART

from killick import Project
from killick.evidence import judge
from killick.memory.store import folder
from killick.memory.store.folder import Store
from killick.recall.memory_index import MemoryIndex
from killick.userdata.folders import cache_folder


@pytest.fixture
def once_after(monkeypatch):
    """Lets something happen when a function has returned for the first time."""

    def arrange(owner, name, event):
        real, events = getattr(owner, name), [event]

        def overtaken(*arguments, **options):
            due = [events.pop()] if events else []
            result = real(*arguments, **options)
            for each in due:
                each()
            return result

        monkeypatch.setattr(owner, name, overtaken)

    return arrange


def recalled(project, **options):
    return {each.claim for each in project.recall(**options).memories}


def index_of(shop):
    return next(cache_folder(shop.root).glob("index-*.sqlite"))


@pytest.mark.parametrize("scene", [scenes.consolidate, scenes.keyed])
def test_at_every_step_of_a_change_a_reader_sees_all_of_it_or_none(shop, home, scene):
    stage, seen = Stage(shop, home, scene), []
    with at_each_write(lambda *_: seen.append(stage.as_read())):
        stage.play()
    early = seen.count(stage.before[0])
    assert 0 < early < len(seen)
    assert seen[early:] == [stage.after[0]] * (len(seen) - early)


def test_a_reader_that_a_batch_overtakes_starts_again(shop, once_after):
    ids = [shop.remember(claim).id for claim in ("Carts expire", "Orders ship on Mondays")]
    batch = [{"action": "retract", "id": each} for each in ids]
    once_after(folder, "read_text", lambda: shop.project.consolidate(batch))
    assert [each.status for each in Project(shop.root).memories()] == ["retracted"] * 2


def test_a_recall_that_a_supersession_overtakes_gives_the_successor(shop, once_after):
    old = shop.remember("Orders ship on Mondays")
    once_after(MemoryIndex, "search", lambda: shop.project.supersede(old.id, "Orders ship daily"))
    assert recalled(Project(shop.root), query="orders", session="one") == {"Orders ship daily"}
    assert recalled(Project(shop.root), query="orders", session="one") == set()


def test_the_editor_learns_of_a_change_that_stands_only_after_it_has_looked(
    shop, home, start_editor
):
    stage, editor = Stage(shop, home, scenes.reseal), start_editor()
    editor.expect("shop/basket.py", "moved", "moved")

    def look_before_it_stands(operation, path):
        if (operation, path.endswith("intent")) == ("open", True):
            shop.write(".killick/memories/broken.md", "no front matter")
            editor.wait(lambda: editor.diagnostics(".killick/memories/broken.md"))

    with at_each_write(look_before_it_stands):
        stage.play()
    assert editor.expect("shop/basket.py") == []


def test_a_slow_reader_takes_nothing_out_of_the_index_that_a_quick_one_put_in(
    shop, settled, once_after
):
    def save_and_index():
        shop.remember("Orders ship daily")
        assert recalled(Project(shop.root)) == {"Orders ship daily"}

    once_after(Store, "stamps", save_and_index)
    assert recalled(Project(shop.root)) == {"Orders ship daily"}


def test_an_index_that_fails_in_the_middle_of_an_answer_is_rebuilt(shop, cap, settled):
    assert recalled(Project(shop.root)) == {cap.claim}
    with closing(sqlite3.connect(index_of(shop))) as database:
        query = "SELECT rootpage FROM sqlite_master WHERE name = 'files_by_id'"
        (page,), (size,) = (database.execute(q).fetchone() for q in (query, "PRAGMA page_size"))
    with index_of(shop).open("r+b") as stream:
        stream.seek((page - 1) * size)
        stream.write(b"\xff" * size)
    assert recalled(Project(shop.root)) == {cap.claim}


@pytest.mark.skipif(os.name == "nt", reason="an open file cannot be deleted")
def test_a_server_does_not_delete_the_index_that_another_process_has_rebuilt(shop, cap):
    server = Project(shop.root)
    server.recall()
    index_of(shop).unlink()
    Project(shop.root).recall()
    (witness := shop.root.parent / "witness").hardlink_to(index_of(shop))
    assert recalled(server) == {cap.claim}
    assert index_of(shop).samefile(witness)


def test_a_memory_is_recalled_again_when_its_tombstone_goes(shop, cap, settled):
    shop.write(tombstone := f".killick/purged/{cap.id}", "")
    assert recalled(Project(shop.root)) == set()
    shop.delete(tombstone)
    assert recalled(Project(shop.root)) == {cap.claim}


def test_a_finding_is_not_kept_for_a_file_that_went_while_it_was_checked(
    shop, cap, settled, once_after
):
    once_after(judge, "examine", lambda: shop.delete(CART))
    shop.edit(cap.memory.file, "confidence: 0.8", "confidence: 0.9")
    assert Project(shop.root).get(cap.id).state == "ok"
    assert Project(shop.root).get(cap.id).state == "stale"
