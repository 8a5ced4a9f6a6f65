"""Each folder in fixtures/stores is a project as one format version wrote it. They never change."""

import shutil
from datetime import UTC, datetime

import pytest
from tests.support.repo import CART, FIXTURES

from killick import Project

# A memory's id, and an edit that breaks it and no other.
BREAKS = {
    "literal": (CART, "discount, 30", "discount, 50"),
    "default": ("client.py", "timeout=30", "timeout=60"),
    "raise": ("client.py", "Gone", "Busy"),
    "call": ("client.py", "decode(", "unpack("),
    "decorator": ("client.py", "@cached", "@traced"),
    "keyword": ("client.py", "utf-8", "ascii"),
    "action": ("client.py", 'warnings.warn("slow")', "pass"),
    "absence": ("client.py", "return", "retry()\n        return"),
    "base": ("client.py", "(Base)", "(Session)"),
    "constant": ("client.py", "limit=MAX_BYTES", "limit=512"),
    "version": ("settings.toml", "3.11", "3.12"),
    "pattern": (CART, "from decimal", "from money"),
    "content": ("limits.py", "\n", "\n# More\n"),
}


@pytest.fixture(params=sorted(each.name for each in (FIXTURES / "stores").iterdir()))
def stored(request, repo):
    shutil.copytree(FIXTURES / "stores" / request.param, repo.root, dirs_exist_ok=True)
    repo.commit()
    return repo


def test_every_memory_is_still_verified(stored):
    report = stored.project.verify()
    assert {each.id for each in report.memories if each.is_verified} == {*BREAKS, "path"}


@pytest.mark.parametrize("memory_id", BREAKS)
def test_each_seal_still_catches_its_own_break(stored, memory_id):
    stored.edit(*BREAKS[memory_id])
    assert [each.id for each in stored.project.verify().memories if each.is_broken] == [memory_id]


def test_each_seal_still_follows_a_move(stored):
    for path in ("shop", "client.py", "limits.py", "settings.toml"):
        stored.move(path, f"src/{path}")
    assert {(each.state, each.edited) for each in stored.project.verify().memories} == {
        ("moved", False)
    }


def test_keys_witnesses_outcomes_rules_and_checkpoints_read_as_they_were_stored(repo):
    shutil.copytree(FIXTURES / "team-store", repo.root, dirs_exist_ok=True)
    repo.commit()
    project = Project(repo.root, clock=lambda: datetime(2027, 1, 1, tzinfo=UTC))
    (target,) = project.lookup("backend", "target")
    assert (target.memory.value, target.witnesses, target.standing.held) == (
        '{"host": "fly"}',
        2,
        1,
    )
    assert len(project.history(target.id).versions) == 2
    assert [(each.type, each.target) for each in project.graph().links] == [("has", "rates.py")]
    brief = project.brief()
    assert [(each.memory.enforce, each.memory.triggers) for each in brief.rules] == [
        ("hard", ("refund",))
    ]
    assert [(c.task, c.risks, c.files, c.changed) for c in brief.checkpoints] == [
        ("Coupons", ("floats",), ("rates.py",), ())
    ]
    assert [each.claim for each in brief.issues] == ["Refunds round down"]


def test_a_successor_in_the_same_words_keeps_an_old_seal_that_is_in_doubt(stored):
    stored.edit(CART, ", 2)", ", 3)")
    successor = stored.project.supersede("literal", stored.project.get("literal").claim)
    assert successor.condition == "edited"
    stored.edit(CART, ", 3)", ", 2)")
    assert stored.check(successor).is_verified
