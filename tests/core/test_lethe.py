"""Lethe archives what is superseded, and what can be shown to have been stale for long."""

from datetime import timedelta

import pytest
from tests.support.repo import CART

from killick import Project
from killick.base import times

CAP, RAISED = "min(discount, 30)", "min(discount, 50)"


@pytest.fixture
def commit(repo, monkeypatch):
    def commit(days_ago):
        moment = times.now() - timedelta(days_ago)
        monkeypatch.setenv("GIT_COMMITTER_DATE", times.format_time(moment))
        repo.commit()

    return commit


def due(project, **options):
    return [each.id for each in project.lethe(**options).memories]


def test_a_long_stale_memory_is_archived_on_request_and_can_be_restored(shop, cap, commit):
    commit(days_ago=90)
    shop.edit(CART, CAP, RAISED)
    commit(days_ago=40)
    before = shop.snapshot()

    assert due(shop.project, days=60) == []
    assert due(shop.project) == [cap.id]
    assert shop.snapshot() == before

    assert due(shop.project, apply=True) == [cap.id]
    assert shop.check(cap).memory.status == "archived"
    assert shop.project.restore(cap.id).memory.is_active


@pytest.mark.parametrize("key", [{}, {"subject": "deploys", "key": "target"}])
def test_restore_names_the_successor_that_it_retires(repo, key):
    old = repo.remember("Deploys go to fly", **key)
    new = repo.project.lock(repo.project.supersede(old.id, "Deploys go to render").id)
    assert due(repo.project, apply=True) == [old.id]

    told = repo.run("restore", old.id).stdout
    assert f"retired {new.id} [superseded] Deploys go to render — locked" in told
    assert [repo.check(each).memory.status for each in (old, new)] == ["active", "superseded"]


def test_an_old_memory_that_broke_recently_is_spared(shop, cap, commit):
    commit(days_ago=90)
    shop.edit(CART, CAP, RAISED)
    assert due(shop.project) == []

    commit(days_ago=2)
    sweep = shop.project.lethe(apply=True)
    assert (sweep.memories, sweep.spared) == ((), 1)


def test_a_memory_that_held_in_between_is_spared(shop, cap, commit):
    for days_ago, old, new in [(40, CAP, RAISED), (20, RAISED, CAP), (2, CAP, RAISED)]:
        shop.edit(CART, old, new)
        commit(days_ago)

    assert due(shop.project) == []
    assert due(shop.project, days=1) == [cap.id]


def test_git_cannot_say_when_an_ignored_file_went(shop, commit):
    shop.write(".gitignore", "local.env\n")
    shop.write("local.env", "DEBUG=1\n")
    settings = shop.remember("Settings are kept out of git", "exists:local.env")
    shop.remember("Each checkout is set up by hand", f"memory:{settings.id}")
    commit(days_ago=90)
    shop.delete("local.env")

    assert shop.project.lethe().spared == 2


def test_without_git_only_days_zero_archives_what_is_broken(shop, cap):
    shop.edit(CART, CAP, RAISED)

    assert due(shop.project) == []
    assert due(shop.project, days=0) == [cap.id]


def test_an_expired_memory_counts_from_its_expiry(shop):
    freeze = shop.remember("Releases are frozen", ttl="10d")

    def after(days):
        return Project(shop.root, clock=lambda: times.now() + timedelta(days))

    assert due(after(39)) == []
    assert due(after(41)) == [freeze.id]


def test_a_superseded_memory_goes_and_its_successor_stays(shop, cap):
    heir = shop.project.supersede(cap.id, "`total` caps the discount at 30")

    assert due(shop.project, apply=True) == [cap.id]
    assert shop.check(heir).is_verified
    assert due(shop.project) == []
