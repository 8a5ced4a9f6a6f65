"""One branch locks a memory and another retires it. The lock holds until a person settles it."""

from datetime import timedelta
from subprocess import CalledProcessError

import pytest
from tests.support.repo import CART, CLAIM, TOTAL

from killick import KillickError, Project
from killick.base import times
from killick.memory.format.merge_conflicts import with_side

KEY = {"subject": "cart", "key": "cap", "value": 30}


def at(repo, days):
    return Project(repo.root, clock=lambda: times.now() + timedelta(days))


def retract(project, old):
    project.retract(old.id, reason="no longer wanted")


def supersede(project, old):
    return project.supersede(old.id, "The discount has a ceiling")


def supersede_twice(project, old):
    return project.supersede(supersede(project, old).id, "Coupons are limited")


def merge(repo, old, retire, into="main"):
    """Git itself merges the two, and must find no conflict."""
    repo.commit()
    repo.git("switch", "--create", "other")
    successor = retire(at(repo, 2), old)
    repo.commit()
    repo.git("switch", "main")
    at(repo, 3).lock(old.id)
    repo.commit()
    repo.git("switch", into)
    repo.git("merge", "--no-edit", "other" if into == "main" else "main")
    return successor


def in_force(repo):
    return {each.id: each.tensions for each in repo.project.verify().memories}


@pytest.mark.parametrize("into", ["main", "other"])
@pytest.mark.parametrize("role", [{}, {"kind": "decision"}, KEY])
def test_a_lock_survives_a_retraction(shop, hook, role, into):
    old = shop.remember(CLAIM, TOTAL, **role)
    shop.edit(CART, "/ 100, 2)", "/ 100, 3)")
    at(shop, 1).reseal(old.id)
    merge(shop, old, retract, into)

    assert in_force(shop) == {old.id: (old.id,)}
    (told,) = hook("SessionStart", source="startup")
    assert CLAIM in told
    assert "in tension with a branch that retracted it" in told
    with pytest.raises(KillickError, match="is locked"):
        shop.project.as_agent().retract(old.id, evidence=TOTAL)


@pytest.mark.parametrize("role", [{}, {"kind": "rule"}, KEY])
def test_a_lock_survives_a_successor(shop, role):
    old = shop.remember(CLAIM, TOTAL, **role)
    new = merge(shop, old, supersede)
    assert in_force(shop) == {old.id: (new.id,), new.id: (old.id,)}


@pytest.mark.parametrize("role", [{}, KEY])
@pytest.mark.parametrize("retire", [retract, supersede, supersede_twice])
@pytest.mark.parametrize("is_kept", [True, False])
def test_locking_it_again_keeps_it_and_unlocking_lets_it_go(shop, role, retire, is_kept):
    old = shop.remember(CLAIM, TOTAL, **role)
    new = merge(shop, old, retire)
    assert in_force(shop)[old.id]

    shop.project.lock(old.id, locked=is_kept)
    assert in_force(shop) == ({old.id: ()} if is_kept else {new.id: ()} if new else {})


@pytest.mark.parametrize(("key", "status"), [("1", "active"), ("2", "retracted")])
def test_review_settles_it(shop, cap, key, status):
    merge(shop, cap, retract)
    shown = shop.run("review", stdin=f"{key}\n").stdout
    assert f"{CLAIM} (locked) / the same, as another branch retracted it" in shown
    assert (shop.check(cap).memory.status, shop.project.worklist()) == (status, [])


@pytest.mark.parametrize(
    ("title", "status"), [("Keep it locked", "active"), ("Let it be retracted", "retracted")]
)
def test_the_editor_marks_it_and_settles_it(shop, cap, start_editor, title, status):
    merge(shop, cap, retract)
    editor, file = start_editor(), cap.memory.file
    editor.open(file)
    editor.expect(file, "tension")
    assert "and retracted on another" in editor.diagnostics(file)[0]["message"]

    editor.choose(file, CLAIM, title)
    editor.expect(file)
    assert shop.check(cap).memory.status == status


def test_every_reading_shows_it_once(shop, cap):
    merge(shop, cap, retract)
    for command in (["recall", "Cart.total"], ["verify"], ["brief"]):
        assert shop.run(*command).stdout.count("in tension with a branch that retracted it") == 1
    assert shop.json("get", cap.id)["retired_elsewhere"] == "retracted"
    assert "dir=both" not in shop.run("graph", "--format", "dot").stdout


def test_a_lock_that_clears_a_lifetime_survives_whichever_side_of_the_conflict_is_kept(shop):
    old = shop.remember(CLAIM, TOTAL, ttl="1y")
    with pytest.raises(CalledProcessError):
        merge(shop, old, retract)
    conflicted = shop.read(old.memory.file)
    for side in ("ours", "theirs"):
        shop.write(old.memory.file, with_side(conflicted, side))
        assert in_force(shop) == {old.id: (old.id,)}


def test_another_change_to_it_settles_nothing(shop, cap):
    merge(shop, cap, retract)
    shop.move(CART, "shop/basket.py")
    shop.project.reseal_moves()
    assert in_force(shop) == {cap.id: (cap.id,)}


def test_the_pull_request_that_retires_it_is_told(shop, cap):
    merge(shop, cap, retract, into="other")
    result = shop.run("verify", "--since", "main", "--strict")
    assert "retracted without regard to its lock, which holds" in result.stdout
    assert result.returncode == 1


def test_whoever_knows_of_the_lock_can_retire_and_restore_it(shop, cap):
    shop.project.lock(cap.id)
    shop.project.retract(cap.id)
    assert in_force(shop) == {}
    assert shop.project.restore(cap.id).memory.locked
    assert in_force(shop) == {cap.id: ()}


def test_a_locked_memory_that_an_earlier_version_retracted_stays_so(shop):
    shop.write(
        ".killick/memories/old.md", "---\nclaim: Old\nstatus: retracted\nlocked: true\n---\n"
    )
    assert in_force(shop) == {}
