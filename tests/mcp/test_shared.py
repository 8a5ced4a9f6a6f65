"""What the holder of a key can do at `killick serve --http`."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from tests.support.agent import HttpAgent
from tests.support.repo import CART, CLAIM, TOTAL

from killick import KillickError
from killick.mcp.limits import RateLimit
from killick.mcp.server import Call
from killick.mcp.shared import SharedProject
from killick.mcp.tools import TOOLS
from killick.userdata import activity

LIST = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


def test_a_write_is_attributed_to_its_key_whatever_the_client_says(shop, shared):
    shop.commit()
    agent = shared.agent("ci")
    agent.endpoint["url"] += "?client=key:release"
    agent.call("remember", claim=CLAIM, anchors=[TOTAL])
    agent.call("remember", memories=[{"claim": "Deploys happen on Tuesdays", "source": "cli"}])
    step = {"action": "remember", "claim": "Invoices are in euros", "source": "key:release"}
    agent.call("consolidate", revisions=[step])

    memories = shop.project.memories()
    assert [(each.source, each.author) for each in memories] == [("key:ci", "ci")] * 3


def test_the_log_says_which_key_retracted_a_memory(shop, cap, shared):
    shared.agent("ci").call("retract", id=cap.id)

    last = [(each.event, each.about) for each in activity.recent(shop.root, 2)]
    assert last[0] == ("retract", "called by key:ci")
    assert last[1][1] == cap.id


@pytest.mark.parametrize("guess", ["PIN=4", "PIN=5"])
def test_a_key_cannot_try_patterns_on_a_file_that_git_ignores(shop, cap, guess):
    shop.write(".gitignore", ".env\n")
    shop.write(".env", "PIN=4711\n")
    shop.commit()
    own = shop.remember("The pin is set locally", "contains:.env::^PIN=")
    guest, anchor = shop.project.as_guest("ci"), f"contains:.env::{guess}"

    for attempt in (
        lambda: guest.remember("It has a pin", anchors=[anchor]),
        lambda: guest.retract(cap.id, evidence=anchor),
        lambda: guest.supersede(own.id, f"It has `{guess}`"),
    ):
        with pytest.raises(KillickError, match=r"^git ignores \.env, so a key cannot cite it$"):
            attempt()


def test_a_client_without_a_key_cannot_take_the_source_of_one(shop, start_editor):
    endpoint = start_editor().request("killick/endpoint")
    endpoint["url"] = endpoint["url"].partition("?")[0] + "?client=key:ci"
    HttpAgent(endpoint).call("remember", claim=CLAIM, anchors=[TOTAL])

    assert [each.source for each in shop.project.memories()] == ["mcp:key:ci"]


def test_a_read_key_reads_and_changes_nothing(shop, cap, shared):
    shop.move(CART, "shop/basket.py")
    before = shop.snapshot()
    agent = shared.agent("bot", "read")

    assert CLAIM in agent.call("recall", query="total", map=True, session="one")
    assert CLAIM in agent.call("get", id=cap.id)
    assert "moved" in agent.call("verify")
    agent.call("consolidate")
    writes = [
        ("remember", {"claim": "Deploys happen on Tuesdays"}),
        ("verify", {"reseal": True}),
        ("verify", {"id": cap.id, "reseal": True}),
        ("verify", {"id": cap.id, "ttl": "1d"}),
        ("retract", {"id": cap.id}),
        ("outcome", {"recall": agent.recall_id, "result": "held"}),
        ("consolidate", {"revisions": [{"action": "retract", "id": cap.id}]}),
        ("checkpoint", {"task": "Round coupons to cents"}),
        ("recall", {"mute": [cap.id], "session": "one"}),
    ]
    assert {tool for tool, _ in writes} | {"get"} == TOOLS.keys()
    for tool, arguments in writes:
        assert "the key bot may only read" in agent.refusal(tool, **arguments)
    assert shop.snapshot() == before


def test_a_key_sees_nothing_of_the_operator_s_own(shop, shared):
    own = shop.remember("I prefer tabs to spaces", personal=True)
    agent = shared.agent("ci")

    assert "tabs" not in agent.call("recall")
    assert "tabs" not in agent.refusal("get", id=own.id)
    agent.refusal("retract", id=own.id)
    assert shop.check(own).memory.is_active


def test_a_key_cannot_change_a_locked_memory(shop, cap, shared):
    shop.project.lock(cap.id)

    assert "locked" in shared.agent("ci").refusal("retract", id=cap.id)


def test_sessions_of_one_name_are_apart_for_each_key_and_for_the_operator(shop, cap, shared):
    first, second, third = (shared.agent(name) for name in ("first", "second", "third"))
    assert CLAIM in first.call("recall", query="total", session="main")
    assert CLAIM not in first.call("recall", query="total", session="main")
    second.call("recall", mute=[cap.id], session="main")
    assert CLAIM not in second.call("recall", query="total", session="main")
    assert "`session`" in second.refusal("recall", mute=[cap.id])

    assert CLAIM in third.call("recall", query="total", session="main")
    assert CLAIM in third.call("recall", query="total")
    assert shop.project.recall("total", session="main").memories


def test_one_key_revises_its_own_fact_but_cannot_silently_overrule_another_s(shop, shared):
    first, second = shared.agent("first"), shared.agent("second")
    fact = {"subject": "project/api", "key": "deploy-target"}
    for agent, value in [(first, "staging"), (first, "canary"), (second, "production")]:
        agent.call("remember", value=value, **fact)

    active = {each.author: each.claim for each in shop.project.memories() if each.is_active}
    assert "canary" in active["first"]
    assert "production" in active["second"]
    assert "staging" not in second.call("get", **fact)


def test_a_revoked_key_fails_on_its_very_next_request(shop, shared):
    leaving, staying = shared.agent("leaving"), shared.agent("staying")
    shop.run("keys", "revoke", "leaving")
    response = leaving.post(LIST)

    assert response.status_code == 401
    assert "revoked" in response.json()["error"]["message"]
    assert staying.post(LIST).status_code == 200


def test_a_call_that_waited_while_its_key_was_revoked_is_refused(shop):
    shared = SharedProject(shop.project, RateLimit(10))
    _, secret = shared.keys.create("ci", "write")
    shared.admit(secret)
    shared.keys.revoke("ci")
    call = Call("remember", {"claim": CLAIM}, "agent", None, secret)

    assert "revoked" in asyncio.run(shared.respond(call)).text
    assert shop.project.memories() == []


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer wrong", "Basic Y2k6Y2k=", b"Bearer \xe9"])
def test_nothing_is_served_without_a_key(shared, header):
    response = shared.agent("ci").post(LIST, Authorization=header)

    assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")


def test_answers_follow_the_checkout_with_no_restart(shop, cap, shared):
    agent = shared.agent("bot", "read")
    assert CLAIM in agent.call("recall", query="total", map=True)
    shop.edit(CART, "30", "50")
    shop.write("shop/refunds.py", "def refund_order():\n    return 14\n")
    shop.remember("`refund_order` allows 14 days", "symbol:shop/refunds.py::refund_order")

    assert CLAIM not in agent.call("recall", query="total")
    memories, _, code_map = agent.call("recall", query="refund", map=True).partition("Code map:")
    assert "14 days" in memories
    assert "shop/refunds.py" in code_map


def test_clients_of_two_servers_write_at_once_and_lose_nothing(shop, start_shared):
    servers = [start_shared(), start_shared()]

    def write(number):
        name = f"agent-{number}"
        agent = servers[number % 2].agent(name)
        claims = [f"Shard {number}{each} is kept in zone {each}" for each in range(8)]
        receipts = [agent.call("remember", claim=claim, force=True) for claim in claims]
        ids = [re.match(r"saved (\w+)", each)[1] for each in receipts]
        return {(memory_id, claim, name) for memory_id, claim in zip(ids, claims, strict=True)}

    with ThreadPoolExecutor(6) as pool:
        saved = set().union(*pool.map(write, range(6)))

    assert len(saved) == 48
    assert {(each.id, each.claim, each.author) for each in shop.project.memories()} == saved
