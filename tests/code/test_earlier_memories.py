"""The fixture was sealed with no eye for components, cells, blocks or the items in macro calls."""

import shutil

import pytest
from tests.support.repo import FIXTURES

BY_KEYWORD = {"src/Search.vue::search", "src/Search.vue::trimmed", "retry.nim::backoff"}


@pytest.fixture
def old(repo):
    shutil.copytree(FIXTURES / "before-embedded-code", repo.root, dirs_exist_ok=True)
    return repo


def verdicts(repo):
    return {v.memory.anchors[0].partition(":")[2]: v for v in repo.project.verify().memories}


def test_nothing_is_doubted(old):
    found = verdicts(old)
    assert [(each.state, each.edited) for each in found.values()] == [("ok", False)] * 14
    assert {name for name, each in found.items() if not each.sealed} == BY_KEYWORD


def test_an_edit_is_still_noticed(old):
    old.edit("src/lib.rs", "POOL.take()", "POOL.peek()")
    old.edit("src/routes.ts", "./Search.vue", "./Other.vue")
    edited = {name for name, each in verdicts(old).items() if each.edited}
    assert edited == {"src/lib.rs::take", "src/routes.ts::routes"}


def test_what_has_a_declaration_now_can_be_sealed(old):
    assert len(old.project.reseal_moves(unsealed=True).resealed) == 2
    assert [n for n, each in verdicts(old).items() if not each.sealed] == [
        "src/Search.vue::trimmed"
    ]


def test_a_reseal_takes_in_what_has_come_into_sight(old):
    old.run("verify", verdicts(old)["src/lib.rs::take"].id, "--reseal")
    old.edit("src/lib.rs", "new(8)", "new(9)")
    assert verdicts(old)["src/lib.rs::take"].edited
