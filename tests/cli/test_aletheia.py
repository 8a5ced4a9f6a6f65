"""Command lines that Aletheia's users have in their scripts and settings."""

import json

import pytest
from tests.support.hooks import context_in
from tests.support.repo import CART, CLAIM, TOTAL


@pytest.fixture
def coupons(shop):
    claims = ("Coupons expire at midnight", "Coupons are printed in Leeds", "Coupons never stack")
    return [shop.remember(each) for each in claims]


@pytest.mark.parametrize(
    ("flags", "count"), [(["--limit", "2"], 2), (["--limit", "0", "--budget", "0"], 3)]
)
def test_a_hook_takes_a_limit_and_zero_means_the_default(shop, coupons, flags, count):
    event = {"hook_event_name": "UserPromptSubmit", "prompt": "explain the coupons"}
    context = context_in(shop.run("hook", *flags, stdin=json.dumps(event)).stdout)
    assert sum(each.id in context for each in coupons) == count


def test_help_and_version_have_their_short_names(repo):
    for arguments, same in (
        (["help"], ["--help"]),
        (["help", "recall"], ["recall", "--help"]),
        (["-v"], ["version"]),
    ):
        result = repo.run(*arguments)
        assert (result.returncode, result.stdout) == (0, repo.run(*same).stdout)


def test_words_need_no_quotes_and_may_stand_among_the_flags(shop, monkeypatch):
    monkeypatch.setenv("ALETHEIA_SOURCE", "nightly")
    shop.run("remember", "Tests", "run", "--tag", "ci", "with", "--ttl=2w", "--", "-race", "--fast")
    (memory,) = shop.project.memories()
    assert memory.claim == "Tests run with -race --fast"
    assert (memory.tags, memory.source) == (("ci",), "nightly")
    flags = ("--budget", "0", "--limit", "0")
    assert memory.id in shop.run("recall", "which", *flags, "tests", "race").stdout
    assert CART in shop.run("map", "the", "--budget", "0", "cart").stdout


@pytest.mark.parametrize(
    "arguments",
    [
        [CLAIM, "--tag", "cart", "prices"],
        ["Carts", "are", "net", "--anchor", TOTAL, f"exists:{CART}"],
        ["Carts", "are", "net", "--ancor=exists:shop"],
        ["-", "more"],
    ],
)
def test_a_slip_does_not_become_part_of_the_claim(shop, arguments):
    assert shop.run("remember", *arguments).returncode == 2
    assert not shop.project.memories()


def test_a_batch_may_spell_numbers_and_flags_as_strings(shop, cap):
    line = {"claim": CLAIM, "confidence": "0.5", "force": "yes", "tags": "cart"}
    assert shop.run("remember", "-", stdin=json.dumps(line)).returncode == 0
    assert sorted(each.confidence for each in shop.project.memories()) == [0.5, 0.8]


def test_the_map_needs_no_store(repo):
    assert CART in repo.add_shop().run("map", "cart").stdout
    assert not (repo.root / ".killick").exists()


def test_json_has_its_keys_and_calls_no_doubt_verified(shop, cap):
    def freshness():
        return [each["freshness"] for each in shop.json("recall", "total", "--stale")["hits"]]

    (hit,) = shop.json("recall", "total")["hits"]
    assert (hit["id"], hit["claim"], hit["freshness"]) == (cap.id, CLAIM, "verified")
    assert hit["pointers"] == [f"{CART}:15-19"]

    shop.move(CART, "shop/basket.py")
    assert freshness() == ["moved"]
    assert shop.json("get", cap.id)["anchors"][0]["moved_to"] == "shop/basket.py:15-19"
    shop.move("shop/basket.py", CART)
    shop.edit(CART, ", 2)", ", 3)")
    assert freshness() == ["unverifiable"]

    shop.edit(CART, "30", "50")
    answer = shop.json("recall", "total")
    assert (answer["hits"], answer["hidden_stale"]) == ([], [cap.id])
    for found in (shop.json("get", cap.id), shop.json("verify", cap.id)):
        assert (found["id"], found["freshness"]) == (cap.id, "stale")
        assert "50" in found["reasons"][0]
    (anchor,) = shop.json("verify")["memories"][0]["anchors"]
    assert (anchor["anchor"], anchor["ok"]) == (TOTAL, False)

    shop.remember("The cap is 50", supersedes=[cap.id])
    swept = shop.json("lethe", "--apply")
    assert swept["items"] == [{"id": cap.id, "claim": CLAIM, "reason": "superseded"}]
    assert swept["archived"] == 1
    shop.remember("Coupons never stack")
    assert shop.json("stats")["unverifiable"] == 1
