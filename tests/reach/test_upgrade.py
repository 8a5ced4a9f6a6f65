"""Seals of scheme 1 have no reach, and get it from the commit that wrote them."""

import re
import shutil

import pytest
from tests.support.repo import FIXTURES, Repo
from tests.support.stories import changed

from killick import Project

DEFAULT = ".killick/memories/default.md"


@pytest.fixture
def old(repo):
    """`fetch` in client.py uses MAX_BYTES from limits.py. `Cart.total` uses only `Cart`."""
    shutil.copytree(FIXTURES / "stores/1", repo.root, dirs_exist_ok=True)
    return repo


def unverified(repo):
    return {each.id for each in Project(repo.root).verify().memories if not each.is_verified}


def test_a_change_since_that_commit_is_noticed_with_its_diff(old):
    old.commit()
    old.edit("limits.py", "4096", "8192")
    old.commit()
    verdict = old.project.get("default")
    assert (verdict.edited, changed(verdict)) == (True, ["limits.py::MAX_BYTES"])
    assert "-MAX_BYTES = 4096\n+MAX_BYTES = 8192" in verdict.changes[0].diff


def test_a_later_tag_is_no_new_seal(old):
    old.commit()
    old.edit("limits.py", "4096", "8192")
    old.edit(".killick/memories/default.md", "anchors:", "tags: net\nanchors:")
    old.commit()
    assert old.project.get("default").edited


def test_without_that_commit_a_declaration_with_dependencies_is_unsealed(old):
    verdict = old.project.get("default")
    assert (verdict.state, verdict.edited, verdict.sealed) == ("ok", False, False)
    assert old.project.get("version").is_verified
    assert not any(v.edited or v.state != "ok" for v in old.project.verify().memories)
    old.edit("client.py", "timeout=30", "timeout=60")
    assert old.project.get("default").reason_code == "pin-lost"


def test_committing_it_seals_it(old, settled):
    assert "default" in unverified(old)
    old.commit()
    assert unverified(old) == set()


def test_the_oldest_commit_of_a_shallow_clone_is_not_that_commit(old, tmp_path):
    old.commit()
    old.edit("limits.py", "4096", "8192")
    old.commit()
    old.git("clone", "--quiet", "--depth=1", old.root.as_uri(), str(tmp_path / "clone"))
    assert not Repo(tmp_path / "clone").project.get("default").sealed


def test_reseal_writes_the_new_form_and_vouches_for_nothing(old):
    old.commit()
    old.edit("limits.py", "4096", "8192")
    before = {v.id: (v.state, v.edited, v.memory.updated) for v in old.project.verify().memories}
    old.run("verify", "--reseal")
    shutil.rmtree(old.root / ".git")
    after = Project(old.root).verify().memories
    assert {v.id: (v.state, v.edited, v.memory.updated) for v in after} == before
    assert not any("seal:" in old.read(each.memory.file) for each in after)


def test_two_branches_that_write_the_new_form_merge(old):
    old.commit()
    for branch in ("one", "two"):
        old.git("switch", "--quiet", "--create", branch, "main")
        old.write(f"{branch}.txt", branch)
        old.project.reseal("default")
        old.project.reseal_moves()
        old.commit()
    old.git("merge", "--no-edit", "one")
    assert unverified(old) == set()


def test_one_without_its_commit_is_sealed_only_on_request(old):
    old.run("verify", "--reseal")
    assert "default" in unverified(old)
    old.run("verify", "--reseal", "--unsealed")
    assert unverified(old) == set()


def with_a_changed_limit(old):
    old.commit()
    old.edit("limits.py", "4096", "8192")
    old.commit()


def record_a_rename(old):
    """As `verify --reseal` of 0.1.0 did, which could not see the limit."""
    old.git("mv", "client.py", "net.py")
    old.write(DEFAULT, old.read(DEFAULT).replace("client.py", "net.py"))
    old.commit()


def renew(old):
    old.write(DEFAULT, re.sub(r"updated: .*", 'updated: "2026-12-24T10:00:00Z"', old.read(DEFAULT)))


def test_moving_the_project_vouches_for_nothing(old):
    with_a_changed_limit(old)
    names = [each.name for each in old.root.iterdir() if each.name != ".git"]
    (old.root / "svc").mkdir()
    old.git("mv", *names, "svc")
    old.commit()
    Project(old.root / "svc").reseal_moves()
    moved = Project(old.root / "svc")
    assert changed(moved.get("default")) == ["limits.py::MAX_BYTES"]
    assert moved.get("literal").is_verified


def test_nor_does_bringing_a_memory_back_under_another_file_name(old):
    with_a_changed_limit(old)
    text = old.read(DEFAULT)
    old.git("rm", DEFAULT)
    old.commit()
    old.write(".killick/memories/timeout.md", text)
    old.commit()
    assert changed(old.project.get("default")) == ["limits.py::MAX_BYTES"]


@pytest.mark.parametrize("was_renewed", [False, True])
def test_nor_does_a_recorded_rename(old, was_renewed):
    with_a_changed_limit(old)
    if was_renewed:
        renew(old)
        old.commit()
    record_a_rename(old)
    old.run("verify", "--reseal")
    assert changed(old.project.get("default")) == ["limits.py::MAX_BYTES"]
    old.edit("limits.py", "8192", "4096")
    assert old.project.get("default").is_verified


def test_a_reseal_by_its_id_does(old):
    with_a_changed_limit(old)
    renew(old)
    record_a_rename(old)
    assert old.project.get("default").is_verified


@pytest.fixture
def foreign(repo):
    """As 0.1.0 sealed Shift-JIS, GBK, mixed and binary files, and Lua without a grammar."""
    shutil.copytree(FIXTURES / "read-otherwise-in-scheme-1", repo.root, dirs_exist_ok=True)
    return repo


def swap(repo, old, new):
    for file in repo.root.glob("[!.]*"):
        file.write_bytes(file.read_bytes().replace(old, new))


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_file_that_is_decoded_otherwise_today_is_still_as_sealed(foreign, is_committed):
    if is_committed:
        foreign.commit()
    assert unverified(foreign) == {"hop"}
    foreign.run("verify", "--reseal")
    assert unverified(foreign) == {"hop"}
    swap(foreign, b" 10", b" 20")
    assert unverified(foreign) == {"hop", "sjis", "mixed", "wide", "message"}


@pytest.mark.parametrize("is_committed", [True, False])
def test_but_not_if_it_changed_before_the_upgrade(foreign, is_committed):
    if is_committed:
        foreign.commit()
    swap(foreign, b" 10", b" 20")
    foreign.run("verify", "--reseal")
    assert unverified(foreign) == {"hop", "sjis", "mixed", "wide", "message"}


def test_such_a_file_is_followed_when_it_has_moved(foreign):
    foreign.commit()
    foreign.move("sjis.txt", "tax.txt")
    foreign.run("verify", "--reseal")
    assert foreign.project.get("sjis").is_verified


def test_one_run_seals_what_had_no_grammar(foreign):
    foreign.commit()
    foreign.run("verify", "--reseal", "--unsealed")
    assert unverified(foreign) == set()
    foreign.edit("x.lua", "a + 11", "a - 11")
    assert foreign.project.get("hop").edited
