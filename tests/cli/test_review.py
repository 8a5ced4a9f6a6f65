"""`killick review`, with its keys piped in."""

import pytest
from tests.support.repo import CART, CLAIM

CAP, RAISED = "min(discount, 30)", "min(discount, 50)"


@pytest.fixture
def broken(shop, cap):
    shop.commit()
    shop.edit(CART, CAP, RAISED)
    return cap


def claims(repo):
    return [each.claim for each in repo.project.memories() if each.is_active]


def test_it_shows_the_claim_with_the_change_and_takes_the_suggestion(shop, broken):
    shown = shop.run("review", stdin="s\n\n").stdout

    assert f"{broken.id} [stale] {CLAIM}" in shown
    assert f"-    discount = {CAP}\n  | +    discount = {RAISED}" in shown
    assert claims(shop) == [CLAIM.replace("30", "50")]


def test_a_successor_in_ones_own_words(shop, broken):
    shop.run("review", stdin="s\r\n`total` caps the discount at 50\r\n")

    assert claims(shop) == ["`total` caps the discount at 50"]


def test_each_key_goes_to_the_next_memory(repo):
    for name in "abc":
        repo.write(f"{name}.txt", "before")
        anchor = f"file:{name}.txt"
        repo.write(
            f".killick/memories/memo-{name}.md", f"---\nclaim: On {name}\nanchor: {anchor}\n---"
        )
        repo.project.reseal(f"memo-{name}")
        repo.write(f"{name}.txt", "after")

    assert repo.run("review", stdin="rx\nn\n").returncode == 0
    states = {each.id: each.state for each in repo.project.verify().memories}
    assert states == {"memo-a": "ok", "memo-c": "stale"}


def test_a_lost_pin_is_resealed_only_by_its_own_key(shop, broken):
    result = shop.run("review", stdin="r\n")
    assert "[s] supersede  [x] retract  [f] reseal anyway  [n] skip  [q] quit" in result.stdout
    assert result.returncode == 1

    shop.run("review", stdin="f\n")
    assert shop.check(broken).state == "ok"


def test_what_is_gone_cannot_be_resealed(shop, cap):
    shop.delete(CART)

    assert "[s] supersede  [x] retract  [n] skip" in shop.run("review").stdout


@pytest.mark.parametrize("keys", ["", "q\nx\n", "s\n", "fix\n", f"s\n{CLAIM}\nx\n"])
def test_leaving_or_a_slip_changes_nothing(shop, broken, keys):
    before = shop.snapshot()
    shop.run("review", stdin=keys)

    assert shop.snapshot() == before


def test_when_the_code_goes_back_so_can_the_claim(shop, broken):
    shop.run("review", stdin="s\n\n")
    shop.edit(CART, RAISED, CAP)

    assert f"{broken.id}, which fits again" in shop.run("review", stdin="b").stdout
    assert claims(shop) == [CLAIM]


def test_mending_a_memory_mends_those_that_rest_on_it(shop, cap):
    resting = shop.remember("Coupons cannot make an order free", f"memory:{cap.id}")
    shop.edit(CART, "/ 100, 2)", "/ 100, 3)")

    assert resting.id not in shop.run("review", stdin="r").stdout
    assert shop.run("review").stdout == "nothing to review\n2 memories: 2 verified\n"
