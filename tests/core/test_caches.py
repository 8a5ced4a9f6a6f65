"""Whatever becomes of a cache, the answers stay the same."""

import os
import pickle
import random
import sqlite3

import pytest
from tests.support.counting import calls
from tests.support.repo import CART

from killick import Project
from killick.code.syntax import trees
from killick.evidence import examination
from killick.recall import indexing
from killick.render import payloads
from killick.trust import conflicts
from killick.userdata import build
from killick.userdata.folders import cache_folder


def answers(repo):
    """As a new command would give them."""
    project = Project(repo.root)
    recalled = [payloads.memory(each) for each in project.recall("Cart.total").memories]
    return payloads.report(project.verify()), recalled


def test_a_second_command_checks_nothing_again(shop, cap, settled, monkeypatch):
    first = answers(shop)
    monkeypatch.delattr(examination, "examine")
    assert answers(shop) == first


def test_a_kept_finding_ends_with_any_file_that_it_read(repo, settled):
    repo.write("limits.py", "MOST = 30\n")
    repo.write("cart.py", "from limits import MOST\n\ndef cap(n):\n    return min(n, MOST)\n")
    memory = repo.remember("`cap` gives at most 30", "symbol:cart.py::cap")
    assert Project(repo.root).get(memory.id).is_verified
    repo.edit("limits.py", "30", "500")
    assert Project(repo.root).get(memory.id).reason_code == "pin-lost"


def test_a_kept_finding_outlasts_a_change_to_another_file(shop, cap, settled, monkeypatch):
    shop.write("notes.txt", "one")
    first = answers(shop)
    shop.write("notes.txt", "another")
    monkeypatch.delattr(examination, "examine")
    assert answers(shop) == first


def test_a_kept_finding_ends_when_a_new_file_takes_over_an_import(repo, settled):
    repo.write("shop/limits.py", "MOST = 30\n")
    repo.write("shop/cart.py", "from limits import MOST\n\ndef cap(n):\n    return min(n, MOST)\n")
    memory = repo.remember("`cap` gives at most 30", "symbol:shop/cart.py::cap")
    assert Project(repo.root).get(memory.id).is_verified
    repo.write("limits.py", "MOST = 500\n")
    assert Project(repo.root).get(memory.id).reason_code == "pin-lost"


def test_a_memory_can_be_pickled(shop, cap):
    (read,) = Project(shop.root).memories()
    assert pickle.loads(pickle.dumps(read)) == read


def test_a_kept_finding_keeps_its_suggestion(shop, cap, settled, monkeypatch):
    shop.edit(CART, "30", "50")
    [first] = Project(shop.root).verify().memories
    assert "50" in first.suggestion
    monkeypatch.delattr(examination, "examine")
    assert Project(shop.root).verify().memories == (first,)


@pytest.mark.parametrize("kind", ["memory:", "Memory: "])
def test_what_rests_on_a_memory_is_never_kept(shop, cap, settled, kind):
    matter = f'claim: Coupons are safe\nanchors: "{kind}{cap.id}"'
    shop.write(".killick/memories/coupons.md", f"---\n{matter}\n---\n")
    assert Project(shop.root).get("coupons").state == "ok"
    shop.project.retract(cap.id, reason="wrong")
    assert Project(shop.root).get("coupons").reason_code == "support-lost"


def test_a_tension_comes_and_goes_between_commands(shop, settled):
    def tensions():
        return [len(each.tensions) for each in Project(shop.root).verify().memories]

    shop.remember("The pool listens on port 8000")
    assert tensions() == [0]
    rival = shop.remember("The pool listens on port 9000", force=True)
    assert tensions() == tensions() == [1, 1]
    shop.edit(rival.memory.file, "The pool listens", "The proxy waits")
    assert tensions() == [0, 0]


def test_a_kept_finding_ends_with_the_memorys_words(shop, cap, settled):
    answers(shop)
    shop.edit(cap.memory.file, "30 percent", "90 percent!")
    assert not Project(shop.root).get(cap.id).sealed


@pytest.mark.parametrize("old", ["discount, 30", "than 30"])
def test_a_same_size_edit_within_one_tick_is_seen(shop, cap, old):
    path = CART if "discount" in old else cap.memory.file
    before, status = answers(shop), (shop.root / path).stat()
    shop.edit(path, old, old.replace("30", "50"))
    os.utime(shop.root / path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert answers(shop) != before
    assert not shop.check(cap).is_verified


def garble(file):
    file.write_bytes(b"not a database" * 100)


def truncate(file):
    file.write_bytes(file.read_bytes()[:5000])


def alter_values(file):
    if file.name.startswith("answers"):
        with sqlite3.connect(file) as database:
            database.execute("UPDATE results SET value = x'80049500'")
        database.close()


@pytest.mark.parametrize("damage", [garble, truncate, alter_values, os.unlink])
def test_a_damaged_cache_is_rebuilt_unnoticed(shop, cap, settled, damage, capfd):
    first = answers(shop)
    caches = list(cache_folder(shop.root).glob("*.sqlite"))
    assert len(caches) == 2
    for file in caches:
        damage(file)
    assert answers(shop) == answers(shop) == first
    assert capfd.readouterr() == ("", "")


def test_no_damaged_byte_of_a_cache_ends_in_an_error(shop, cap, settled):
    first, chance = answers(shop), random.Random(1)
    for file in list(cache_folder(shop.root).glob("*.sqlite")):
        sound = file.read_bytes()
        for place in chance.sample([n for n, byte in enumerate(sound) if byte], 150):
            file.write_bytes(sound[:place] + bytes([sound[place] ^ 0xFF]) + sound[place + 1 :])
            assert answers(shop) == first, (file.name, place)


def test_another_builds_cache_is_not_read_and_goes_when_old(shop, cap, settled, monkeypatch):
    first = answers(shop)
    for file in (old := list(cache_folder(shop.root).glob("*.sqlite"))):
        os.utime(file, (0, 0))
    monkeypatch.setattr(build, "build_id", lambda: "next")
    assert answers(shop) == first
    assert not any(file.exists() for file in old)


def test_claims_of_one_pattern_are_not_compared_pair_by_pair(shop, monkeypatch):
    compared, relation = [], conflicts.relation
    monkeypatch.setattr(conflicts, "relation", lambda *pair: compared.append(1) or relation(*pair))
    notes = [{"claim": f"The pool of size {n} listens on port {8000 + n}"} for n in range(100)]
    assert all(each.id for each in shop.project.remember_many(notes))
    assert len(compared) < len(notes)


def test_a_hook_with_its_findings_in_the_memo_parses_nothing(shop, cap, hook, settled):
    hook("UserPromptSubmit", prompt="Cart.total")
    with calls(trees, "parse") as parses:
        assert (
            f"{cap.id} [ok]" in hook("UserPromptSubmit", prompt="Cart.total", session_id="two")[0]
        )
    assert parses == []


def test_a_kept_finding_ends_when_a_subclass_turns_up_in_a_file_that_it_never_read(repo, settled):
    repo.write(
        "job.py", "class Job:\n    def run(self):\n        self.step()\n    def step(self): ...\n"
    )
    repo.write("other.py", "x = 1\n")
    memory = repo.remember("`run` does one step", "symbol:job.py::Job.run")
    assert Project(repo.root).get(memory.id).is_verified
    repo.write("other.py", "from job import Job\nclass Twice(Job):\n    def step(self): ...\n")
    assert Project(repo.root).get(memory.id).edited


def test_an_index_that_is_built_in_parts_is_summed_up_once(shop, monkeypatch):
    monkeypatch.setattr(indexing, "_FILES_AT_ONCE", 2)
    shop.project.remember_many([{"claim": f"Pool {n} is drained nightly"} for n in range(7)])
    shop.write(".killick/memories/torn.md", "---\nclaim:")
    with calls(indexing._Indexer, "_sum_up") as sums:
        recall = Project(shop.root).recall("drained pool")
    assert (len(recall.memories), recall.unreadable) == (7, 1)
    assert [indexer._store.name for (indexer,) in sums].count(".killick") == 1


def test_a_search_outlasts_memories_that_another_process_indexes_meanwhile(shop):
    first = shop.remember("The pool is drained nightly")
    index = Project(shop.root)._workspace.index
    assert index.search("pool", tag=None)
    shop.project.remember_many([{"claim": f"Pool {n} is refilled"} for n in range(3)])
    Project(shop.root).recall("pool")
    found = index.read(index.search("drained pool", tag=None))
    assert first.id in [memory.id for memory, _ in found]
