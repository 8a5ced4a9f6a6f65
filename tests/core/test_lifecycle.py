"""Reseal, supersede, retract, restore, expiry and conflicts."""

from datetime import UTC, datetime, timedelta

import pytest
from tests.support.repo import CART, CLAIM, TOTAL

from killick import ConflictError, KillickError, Project


def later(repo, days):
    return Project(repo.root, clock=lambda: datetime.now(UTC) + timedelta(days=days))


def test_a_memory_says_who_saved_it_and_with_what(shop):
    shop.commit()
    memory = shop.remember(CLAIM, TOTAL, source="audit").memory
    assert (memory.author, memory.source, len(memory.id)) == ("Test Author", "audit", 8)


def test_reseal_clears_edited_and_records_a_move(shop, cap):
    shop.edit(CART, ", 2)", ", 3)")
    shop.move(CART, "shop/basket.py")
    verdict = shop.project.reseal(cap.id)
    assert verdict.is_verified
    assert verdict.memory.anchors == ("symbol:shop/basket.py::Cart.total",)


def test_reseal_refuses_a_lost_pin_unless_forced(shop, cap):
    shop.edit(CART, "30", "15 * 2")
    with pytest.raises(KillickError, match="supersede"):
        shop.project.reseal(cap.id)
    assert shop.project.reseal(cap.id, force=True).is_verified


def test_reseal_refuses_missing_evidence_even_when_forced(shop, cap):
    shop.delete(CART)
    with pytest.raises(KillickError, match="does not exist"):
        shop.project.reseal(cap.id, force=True)


def test_reseal_without_an_id_records_only_moves_of_unedited_code(shop, cap):
    add = shop.remember("`add` raises ValueError", f"symbol:{CART}::Cart.add")
    shop.write(".killick/memories/hand.md", "---\nclaim: x\nanchors: exists:shop\n---\n")
    shop.edit(CART, "quantity < 1", "quantity < 0")
    shop.move(CART, "shop/basket.py")
    assert shop.project.reseal_moves().resealed == (cap.id,)
    assert shop.project.reseal_moves(unsealed=True).resealed == ("hand",)
    assert shop.check(add).state == "moved"


def test_touching_a_stale_claims_words_does_not_get_it_sealed_in_bulk(shop, cap):
    shop.edit(CART, "30", "50")
    shop.edit(cap.memory.file, "30 percent", "30 percent.")
    assert shop.project.reseal_moves(unsealed=True).resealed == ()


def test_short_claims_on_different_declarations_are_no_duplicates(shop):
    for name in ("add", "total"):
        assert shop.remember("Is slow", f"symbol:{CART}::Cart.{name}").state == "ok"


def test_a_supersession_counts_even_if_its_second_write_is_lost(shop, cap):
    before = shop.read(cap.memory.file)
    successor = shop.project.supersede(cap.id, "`total` is capped")
    shop.write(cap.memory.file, before)
    assert shop.check(cap).memory.superseded_by == successor.id
    assert [each.id for each in shop.project.recall("total").memories] == [successor.id]


def test_supersede_links_both_ways_and_keeps_the_evidence_and_tags(shop):
    old = shop.remember(CLAIM, TOTAL, tags=["pricing"])
    shop.edit(CART, "30", "50")
    new = shop.project.supersede(old.id, "The cap is 50")
    assert new.is_verified
    assert (new.memory.supersedes, new.memory.tags) == ((old.id,), ("pricing",))
    retired = shop.check(old).memory
    assert (retired.status, retired.superseded_by) == ("superseded", new.id)


def test_a_successor_without_anchors_is_verified_only_if_it_pins_the_old_code(shop, cap):
    shop.edit(CART, "30", "50")
    second = shop.remember("The cap is 50", supersedes=[cap.id])
    assert second.is_verified
    assert shop.remember("Marketing decides the cap", supersedes=[second.id]).state == "unanchored"


def test_restore_undoes_a_retraction(shop, cap):
    assert shop.project.retract(cap.id, reason="wrong").memory.retracted_because == "wrong"
    assert shop.project.verify().memories == ()
    assert shop.project.restore(cap.id).is_verified
    with pytest.raises(KillickError, match="already active"):
        shop.project.restore(cap.id)


def test_restore_retires_whichever_memory_stands_in_its_place(shop, cap):
    second = shop.project.supersede(cap.id, "The cap is low")
    third = shop.project.supersede(second.id, "The cap is very low")
    shop.project.restore(cap.id)
    assert [each.id for each in shop.project.verify().memories] == [cap.id]
    assert shop.check(third).memory.superseded_by == cap.id


def test_an_unanchored_fact_expires_after_90_days_and_fails_no_check(shop, cap):
    memory = shop.remember("Staging is rebuilt on Mondays")
    assert later(shop, 89).get(memory.id).state == "unanchored"
    project = later(shop, 91)
    assert project.get(memory.id).reason_code == "expired"
    assert project.get(cap.id).is_verified
    assert project.verify().is_sound
    assert project.reseal(memory.id).state == "unanchored"


def test_a_ttl_sets_the_lifetime_and_reseal_renews_it(shop):
    brief = shop.remember(CLAIM, TOTAL, ttl="7d")
    lasting = shop.remember("We ship on Tuesdays", ttl="never")
    assert later(shop, 8).get(brief.id).reason_code == "expired"
    later(shop, 8).reseal(brief.id)
    assert later(shop, 14).get(brief.id).is_verified
    assert later(shop, 16).get(brief.id).state == "stale"
    assert later(shop, 9_000).get(lasting.id).state == "unanchored"


@pytest.mark.parametrize(
    ("claim", "relation"),
    [
        (CLAIM, "duplicates"),
        ("Total never takes off more than 30 percent.", "duplicates"),
        ("`total` never takes off more than 50 percent", "contradicts"),
        ("`total` takes off more than 30 percent", "contradicts"),
    ],
)
def test_a_conflicting_claim_is_refused_and_the_memory_named(shop, cap, claim, relation):
    with pytest.raises(ConflictError, match=relation) as raised:
        shop.remember(claim, TOTAL)
    assert raised.value.conflicts == (cap.id,)
    assert shop.remember(claim, TOTAL, force=True).id != cap.id


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The gateway uses http", "The gateway uses https"),
        ("`foo` is deprecated", "`Foo` is deprecated"),
        ("Worker 1 is slow", "Worker 2 is slow"),
        ("The queue for 1 shard holds 100", "The queue for 2 shards holds 200"),
        ("`Cart.add` is tested", "`Cart.total` is tested"),
    ],
)
def test_claims_about_different_things_do_not_conflict(shop, first, second):
    shop.remember(first)
    shop.remember(second)
    assert shop.project.stats().active == 2


def test_doctor_names_a_file_anchor_that_keeps_breaking_and_suggests_the_symbol(shop, cap):
    memory = shop.remember("`add` rejects a quantity below 1", f"file:{CART}")
    assert shop.project.fragile_anchors() == []
    for adjective in ("big", "very"):
        shop.edit(CART, '"""A ', f'"""A {adjective} ')
        shop.project.reseal(memory.id)
    (fragile,) = shop.project.fragile_anchors()
    assert (fragile.id, fragile.suggestions) == (memory.id, (f"symbol:{CART}::Cart.add",))


def test_doctor_narrows_a_class_to_the_member_that_holds_the_pin(shop):
    memory = shop.remember("A cart takes off 30 percent at most", f"symbol:{CART}::Cart")
    for old, new in (("< 1", "< 0"), ("< 0", "<= 0")):
        shop.edit(CART, old, new)
        shop.project.reseal(memory.id)
    assert shop.project.fragile_anchors()[0].suggestions == (TOTAL,)


def test_doctor_warns_of_a_busy_file_before_it_breaks(repo):
    for version in range(5):
        repo.write("go.mod", f"module shop\ngo 1.23\n// {version}\n")
        repo.commit()
    repo.remember("We build with Go 1.23", "file:go.mod")
    assert repo.project.fragile_anchors()[0].suggestions == (r"contains:go.mod::go 1\.23",)
