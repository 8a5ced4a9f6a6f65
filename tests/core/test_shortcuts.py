"""Each shortcut is taken where it may be, and gives what the long way would."""

import random

import pytest
from tests.support.counting import calls

from killick import Project
from killick.base.credentials import scrub
from killick.base.lru import LruCache
from killick.code.meaning import by_name
from killick.code.meaning.reading import Reader
from killick.code.syntax import trees
from killick.recall import ranking
from killick.userdata import folders as folders


def test_a_helper_in_many_reaches_is_read_once(repo, home, monkeypatch):
    callers = "".join(f"def job{n}():\n    return helper({n})\n" for n in range(5))
    repo.write("jobs.py", f"def helper(n):\n    return n + 1\n{callers}")
    for number in range(5):
        repo.remember(f"`job{number}` is pure", f"symbol:jobs.py::job{number}")
    monkeypatch.setenv("KILLICK_HOME", str(home / "other"))
    monkeypatch.setattr(by_name, "_BY_TEXT", LruCache(budget=100))
    with calls(Reader, "read") as readings:
        assert all(each.is_verified for each in Project(repo.root).verify().memories)
    assert len(readings) == 6


def test_a_first_verify_parses_each_file_once(repo, home, monkeypatch):
    for name in "abc":
        repo.write(f"{name}.py", f"def {name}_one(): ...\ndef {name}_two(): ...\n")
    names = [f"{name}_{number}" for number in ("one", "two") for name in "abc"]
    for name in names:
        repo.remember(f"`{name}` is pure", f"symbol:{name[0]}.py::{name}")
    monkeypatch.setenv("KILLICK_HOME", str(home / "other"))
    with calls(trees, "parse") as parses:
        report = Project(repo.root).verify()
    assert [each.is_verified for each in report.memories] == [True] * len(names)
    assert len(parses) == 3


def test_passing_over_common_words_changes_no_score_that_counts(shop, monkeypatch):
    chance = random.Random(1)
    words = ["invoice", "ledger", "refund", "voucher", "courier", "parcel", "tariff", "warehouse"]
    words += [f"widget{letter}" for letter in "bcdfghjklm"]
    often = [1 / rank for rank in range(1, len(words) + 1)]
    notes = [{"claim": " ".join(chance.choices(words, often, k=5))} for _ in range(150)]
    shop.project.remember_many(notes, force=True)
    monkeypatch.setattr(ranking, "_COMMON", 10)
    shop.project.recall("invoice")
    index, passed_over = shop.project._workspace.index.database, 0
    for least in (0.4, 0.7, 1) * 10:
        asked, _ = ranking._words_of(index, " ".join(chance.sample(words, 4)))
        quick, whole = ranking._shared(asked, least), ranking._shared(asked, 0)
        assert all(quick.get(row) == score for row, score in whole.items() if score >= least)
        passed_over += len(whole) - len(quick)
    assert passed_over


def test_among_many_memories_a_hook_finds_one_that_was_rewritten_in_place(shop, cap, hook, settled):
    for number in range(600):
        shop.write(f".killick/memories/m{number}.md", f"---\nclaim: Shelf {number} is full\n---\n")
    hook("SessionStart")

    shop.edit(cap.memory.file, "never takes off", "lets no voucher expire by")

    told = " ".join(hook("UserPromptSubmit", prompt="when do vouchers expire?"))
    assert "lets no voucher expire" in told


@pytest.mark.parametrize(
    "secret",
    [
        *(f"{start}{'A1' * 8}" for start in ("AKIA", "ASIA")),
        *(f"{start}{'a1' * 16}" for start in ("gho_", "ghu_", "ghs_", "ghr_", "npm_", "hf_")),
        *(f"{start}{'a1' * 16}" for start in ("github_pat_", "glpat-", "xoxb-", "rk_live_")),
        *(f"{start}{'a1' * 18}" for start in ("AIza", "pypi-AgE", "Bearer ", "mysql -p")),
        "hooks.slack.com/services/T01/" + "a1" * 12,
        ".".join(["eyJ" + "a1" * 5] * 3),
        "SECRET=" + "a1" * 6,
        "Token: " + "a1" * 6,
    ],
    ids=range(20),
)
def test_no_kind_of_credential_slips_past_the_quick_look(secret):
    assert "[secret]" in scrub(f"use {secret} now")
