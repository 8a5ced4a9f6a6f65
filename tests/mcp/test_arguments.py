"""What clients really send, and how much they get back."""

import json

from tests.support.repo import CART, CLAIM, TOTAL

from killick.base.tokens import tokens
from killick.mcp.limits import LONGEST_ANSWER, bounded


def test_lists_numbers_and_flags_may_arrive_as_strings(shop, start_agent):
    agent = start_agent()
    agent.call(
        "remember", claim=CLAIM, anchors=json.dumps([TOTAL]), tags='["a", "b"]', confidence="0.9"
    )
    inner = {"anchors": rf'["contains:{CART}::self\.items"]', "confidence": "0.7", "force": "true"}
    batch = [{"claim": "A cart has items", **inner}, json.dumps({"claim": "Carts are net"})]
    agent.call("remember", memories=json.dumps(batch))
    agent.call("remember", claim="Keep `total` pure", kind="rule", applies_to="[rs]hop/*.py")
    saved = {each.claim: each for each in shop.project.memories()}
    cap, items = saved[CLAIM], saved["A cart has items"]
    assert (cap.anchors, cap.tags, cap.confidence) == ((TOTAL,), ("a", "b"), 0.9)
    assert (items.anchors[0], items.confidence) == (rf"contains:{CART}::self\.items", 0.7)
    assert saved["Keep `total` pure"].applies_to == ("[rs]hop/*.py",)

    for limit in (1, "1", 1.0):
        assert agent.call("recall", limit=limit, full="False").endswith("(3 more did not fit)")
    for default in (0, "0", "", None):
        assert len(agent.call("recall", limit=default, budget=default).splitlines()) == 4

    shop.edit(CART, ", 2)", ", 3)")
    assert "[edited]" in agent.call("verify", id=cap.id, reseal="false")
    assert "[ok]" in agent.call("verify", id=json.dumps([cap.id]), reseal="true")
    ids = json.dumps([items.id, saved["Carts are net"].id])
    merger = {"action": "merge", "ids": ids, "claim": "Carts hold net items"}
    agent.call("consolidate", revisions=json.dumps([merger]))
    assert shop.check(items).memory.status == "superseded"


def test_a_string_that_is_no_list_or_number_is_refused(shop, start_agent):
    agent = start_agent()
    assert "tags" in agent.refusal("remember", claim="Carts are net", tags='["a", "b')
    assert "budget" in agent.refusal("recall", budget="plenty")
    assert "limit" in agent.refusal("recall", limit="inf")
    assert "stale" in agent.refusal("recall", stale="perhaps")
    assert not shop.project.memories()


def test_a_long_memory_is_cut_and_keeps_its_verdict_and_its_card(shop, start_agent):
    body = "\n".join(f"Line {number} of the story of the cap." for number in range(5_000))
    memory = shop.remember(CLAIM, TOTAL, body=body)
    shop.edit(CART, ", 2)", ", 3)")
    answer = start_agent().call("get", id=memory.id, full=True)
    assert tokens(answer) <= LONGEST_ANSWER
    assert answer.startswith(f"{memory.id} [edited]")
    assert "characters are left out here" in answer
    assert ", 3)" in answer
    assert answer.endswith("retract(id=ID).")


def test_a_long_batch_still_names_its_refusal_and_a_recall_is_never_cut(shop, start_agent):
    agent = start_agent()
    notes = [{"claim": f"Depot{each} " + f"ships{each} " * 150} for each in range(60)]
    notes[30] = {"claim": "A ghost", "anchors": ["exists:ghost.py"]}
    answer = agent.call("remember", memories=notes, force=True)
    assert tokens(answer) <= LONGEST_ANSWER
    assert answer.startswith("saved 59 of 60\nmemory 31 was refused")

    for wish in ({"budget": 10**9}, {"limit": 1_000}):
        answer = agent.call("recall", **wish)
        assert tokens(answer) <= LONGEST_ANSWER
        assert "left out here" not in answer
        assert answer.endswith("more did not fit)")


def test_one_long_line_is_cut_too_and_its_rest_stays_quoted():
    answer = bounded("  | " + "折扣" * 50_000)
    assert tokens(answer) <= LONGEST_ANSWER
    assert [line.startswith("  | ") for line in answer.splitlines()] == [True, False, True]


def test_a_body_that_does_not_fit_is_left_to_get(shop, start_agent):
    runbook = shop.remember("A deploy follows the runbook", body="One more step.\n" * 300)
    shop.remember("No deploy on Fridays", body="Nobody is on call.")
    agent = start_agent()
    answer = agent.call("recall", query="deploy runbook", full=True)
    assert f"{runbook.claim}\n  (its body did not fit; `get {runbook.id}` has it)" in answer
    assert "  | Nobody is on call." in answer
    assert agent.call("get", id=runbook.id).count("One more step.") == 300
