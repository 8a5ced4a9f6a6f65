"""A writer is killed in the middle of its writes."""

import random
from itertools import cycle, islice

import pytest
from tests.durability import scenes
from tests.durability.faults import killed_at, needs_fork, nth, run_here
from tests.durability.scenes import SCENES, SECRET, Stage

from killick import Project

pytestmark = needs_fork
KILLS = 200


def at_the_last_memory(stage):
    """Kill a scene when all of its memory files but one are written."""
    moves = [n for n, (operation, _) in enumerate(stage.writes) if operation == "replace"]
    assert killed_at(nth(moves[-1]), stage.play)
    assert stage.as_stored() not in (stage.before[1], stage.after[1])


@pytest.mark.parametrize("scene", SCENES)
def test_a_killed_command_has_done_all_or_nothing(shop, home, scene):
    stage, chance = Stage(shop, home, scene), random.Random(scene.__name__)
    points = chance.sample(range(len(stage.writes)), len(stage.writes))
    endings = []
    for point in islice(cycle(points), KILLS // len(SCENES)):
        assert killed_at(nth(point), stage.play)
        stage.as_stored()
        tree, seen = shop.snapshot(), stage.as_read()
        assert shop.snapshot() == tree
        if chance.random() < 0.3:  # Whoever comes to clear up may be killed as well.
            killed_at(nth(chance.randrange(2, 8)), stage.write_again)
        stage.write_again()
        endings.append((seen, stage.as_stored()))
        assert endings[-1] in (stage.before, stage.after), stage.writes[point]
        assert stage.leftovers() == []
        if scene is scenes.purge and endings[-1] == stage.after:
            assert stage.holders_of(SECRET) == []
        stage.reset()
    assert stage.before in endings
    assert stage.after in endings


def test_a_purge_of_shared_and_personal_memories_is_finished_by_the_next_write(shop, home):
    shop.remember(f"The {SECRET} account is overdue")
    shop.remember(f"I dislike {SECRET}", personal=True)
    stage = Stage(shop, home, lambda _: (["purge", "--grep", SECRET, "--apply"], ""))
    assert killed_at(lambda operation, path: operation == "unlink" and ".md" in path, stage.play)
    assert stage.holders_of(SECRET)
    shop.remember("Orders ship on Mondays")
    assert stage.holders_of(SECRET) == []


def test_a_file_that_was_edited_after_the_kill_is_left_alone(shop, home):
    at_the_last_memory(stage := Stage(shop, home, scenes.supersede))
    (edited,) = stage.holders_of("carts last a day")
    edited.write_text(edited.read_text().replace("a day", "an hour"))
    assert "Carts last an hour" in [each.claim for each in Project(shop.root).memories()]
    stage.write_again()
    assert "an hour" in edited.read_text()


def test_the_editor_sees_nothing_of_a_dead_writers_change(shop, home, start_editor):
    at_the_last_memory(Stage(shop, home, scenes.supersede))
    claims = {each["claim"] for each in start_editor().memories() if each["status"] == "active"}
    assert claims == {"Carts expire", "Baskets are kept for a week"}


def test_a_record_that_came_with_a_clone_counts_for_nothing(shop, home, tmp_path):
    at_the_last_memory(Stage(shop, home, scenes.supersede))
    shop.commit()
    shop.git("add", "--force", ".killick/.state")
    shop.git("commit", "--message=With the state")
    shop.git("clone", "--quiet", ".", str(clone := tmp_path / "clone"))
    files = {each: each.read_bytes() for each in clone.glob(".killick/memories/*")}
    assert [each.claim for each in Project(clone).verify().memories] == ["Carts last a day"]
    assert run_here(clone, "remember", "Orders ship daily") == (0, "")
    assert {each: each.read_bytes() for each in files} == files
    assert sorted(each.name for each in clone.glob(".killick/.state/*")) == [".gitignore", "lock"]


def test_a_record_reaches_no_file_but_the_stores_own(shop, home):
    at_the_last_memory(stage := Stage(shop, home, scenes.supersede))
    (new,) = stage.holders_of("carts last a day")
    shop.write("copy.md", new.read_bytes())
    shop.edit(".killick/.state/intent", f"memories/{new.name}", "memories/../../copy.md")
    stage.write_again()
    assert (shop.root / "copy.md").exists()


@pytest.mark.parametrize("name", ["intent", "before", "writing", "lock", ".gitignore", ""])
@pytest.mark.parametrize("target", ["shop", "shop/cart.py"])
def test_a_link_in_the_state_folder_leads_no_write_astray(repo, name, target):
    repo.add_shop().write(".killick/memories/old1.md", "---\nclaim: Carts expire\n---\n")
    link = repo.root / ".killick" / ".state" / name
    link.parent.mkdir(exist_ok=True)
    link.symlink_to(repo.root / target)
    code = {file: data for file, data in repo.snapshot().items() if ".killick" not in file.parts}
    assert run_here(repo.root, "recall", "carts") == (0, "")
    exit_code, errors = run_here(repo.root, "remember", "Carts stay", "--supersedes", "old1")
    assert (exit_code, "delete it" in errors) == ((1, True) if name in ("lock", "") else (0, False))
    assert {f: data for f, data in repo.snapshot().items() if ".killick" not in f.parts} == code
