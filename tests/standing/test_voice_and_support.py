from datetime import UTC, datetime, timedelta

import pytest
from tests.support.repo import CART, CLAIM, TOTAL

from killick import KillickError, Project
from killick.render import text

GUESS = {"voice": "inferred", "falsifier": "a coupon above 30 is accepted"}


def test_a_plain_fact_shows_no_trace_of_standing(shop, cap):
    assert text.line(cap) == f"{cap.id} [ok] {CLAIM} ({CART}:15-19)"
    assert not any(key in shop.read(cap.memory.file) for key in ("voice", "kind", "enforce"))


def test_a_person_says_an_agent_observes_and_what_it_reports_as_said_is_relayed(shop, start_agent):
    assert shop.remember("Prices are net").memory.spoken == "said"
    agent = start_agent()
    seen = agent.call("remember", claim="Tests are slow").split()[1]
    assert shop.project.get(seen).memory.spoken == "observed"
    told = agent.call("remember", claim="Use tabs", voice="said", kind="preference")
    assert told.endswith("— preference; said, as relayed by test-agent")


def test_an_inference_is_an_open_question_until_a_person_confirms_it(shop):
    with pytest.raises(KillickError, match="needs a falsifier"):
        shop.remember(CLAIM, TOTAL, voice="inferred")
    guess = shop.remember(CLAIM, TOTAL, **GUESS)
    assert not guess.is_verified
    assert f"[open question] {CLAIM} ({CART}:15-19) — wrong if: a coupon" in text.line(guess)
    guess = shop.project.as_agent().remember(CLAIM, supersedes=[guess.id])
    assert guess.memory.is_open_question
    assert "[ok]" in shop.run("confirm", guess.id).stdout


def test_rules_decisions_and_preferences_do_not_expire(shop):
    kept = [shop.remember(f"A {kind}", kind=kind) for kind in ("rule", "decision", "preference")]
    project = Project(shop.root, clock=lambda: datetime.now(UTC) + timedelta(days=999))
    assert {project.get(each.id).state for each in kept} == {"unanchored"}


def test_steps_from_evidence_counts_the_steps_down_and_retract_lists_what_falls(shop, cap):
    first = shop.remember("No order is free", f"memory:{cap.id}")
    second = shop.remember("So every order is invoiced", f"memory:{first.id}")
    assert [each.altitude for each in (cap, first, second)] == [0, 1, 2]
    assert shop.project.retract(cap.id).falls == (first.id, second.id)
    assert shop.check(second).reason_code == "support-lost"


def test_nothing_rests_on_inferences_alone_or_on_what_it_replaces(shop, cap):
    guess = shop.remember("Legal asked for the cap", **GUESS)
    with pytest.raises(KillickError, match="inferences alone"):
        shop.remember("So ask legal first", f"memory:{guess.id}")
    mixed = shop.remember("So ask legal first", f"memory:{guess.id}", TOTAL)
    assert (mixed.altitude, mixed.is_verified) == (0, False)
    above = shop.remember("No order is free", f"memory:{cap.id}")
    with pytest.raises(KillickError, match="would bring down"):
        shop.remember("There is a cap", f"memory:{above.id}", supersedes=[cap.id])


def test_links_are_typed(shop, cap):
    assert shop.remember("A test", links=[f"tests:{cap.id[:4]}"]).memory.links == (
        f"tests:{cap.id}",
    )
    with pytest.raises(KillickError, match="TYPE:ID"):
        shop.remember("Another", links=[f"likes:{cap.id}"])
