import json
import re

import pytest
from tests.support.agent import HttpAgent
from tests.support.repo import CART, CLAIM, TOTAL

from killick.mcp.tools import TOOLS
from killick.memory.note import MoreFields


def test_the_tools_and_instructions_fit_their_budget(shop, start_agent):
    agent = start_agent()
    listing = agent.request("tools/list")
    assert {"recall", "remember", "get", "verify", "retract"} <= {
        t["name"] for t in listing["tools"]
    }
    assert len(listing["tools"]) <= 8
    assert len(json.dumps(listing).encode()) <= 8_000
    assert len(agent.greeting["instructions"].encode()) <= 2_000


def test_the_listing_warns_of_what_withdraws_and_shows_the_common_remember(shop, start_agent):
    tools = {each["name"]: each for each in start_agent().request("tools/list")["tools"]}
    destructive = {name for name, each in tools.items() if each["annotations"]["destructiveHint"]}
    assert destructive == {"retract", "consolidate"}

    schema, description = tools["remember"]["inputSchema"], tools["remember"]["description"]
    assert len(schema["properties"]) == 6
    assert schema["additionalProperties"] is True
    assert len(description.encode()) <= 2_000
    told = {*schema["properties"], *re.findall(r"\w+", description)}
    assert told >= {"force", *MoreFields.__annotations__, *TOOLS["remember"].properties}


def test_an_agent_mends_what_it_broke_and_cannot_force_a_reseal(shop, start_agent):
    agent = start_agent()
    memory_id = agent.call("remember", claim=CLAIM, anchors=[TOTAL], ttl=None).split()[1]
    assert agent.call("recall", query="total") == f"{memory_id} [ok] {CLAIM} ({CART}:15-19)"
    assert "via test-agent" in agent.call("get", id=memory_id)

    shop.edit(CART, ", 2)", ", 3)")
    assert "[edited]" in agent.call("recall", query="total")
    assert "[ok]" in agent.call("verify", id=memory_id, reseal=True)

    shop.edit(CART, "30", "50")
    assert "suggested: `total` never takes off more than 50" in agent.call("verify")
    assert "supersede" in agent.refusal("verify", id=memory_id, reseal=True)
    assert "'force' was unexpected" in agent.refusal(
        "verify", id=memory_id, reseal=True, force=True
    )
    successor = agent.call("remember", claim="The cap is 50", supersedes=[memory_id]).split()[1]
    assert "[retracted]" in agent.call("retract", id=successor, reason="it changes too often")


def test_bad_calls_are_refused_and_the_server_goes_on(shop, cap, start_agent):
    agent = start_agent()
    unknown = {"jsonrpc": "2.0", "id": "x", "method": "tools/call", "params": {"name": "forget"}}
    error = agent.exchange(unknown)["error"]
    assert error["code"] == -32602
    assert "no tool 'forget'; the tools are recall" in error["message"]
    assert "it takes claim, anchors" in agent.refusal("remember", text=CLAIM)
    assert "not of type 'string'" in agent.refusal("get", id=[5])
    assert "there is no claim" in agent.refusal("remember")
    assert cap.id in agent.refusal("remember", claim=CLAIM)
    mixed = agent.call("remember", memories=[{"claim": "Fresh news"}, {"claim": CLAIM}])
    assert [line.split()[0] for line in mixed.splitlines()] == ["saved", "refused:"]


def test_a_batch_shares_its_top_level_keys_and_recall_can_add_the_map(shop, start_agent):
    agent = start_agent()
    agent.call(
        "remember", tags="pricing", memories=[{"claim": "Carts are net", "source": "editor"}]
    )
    (saved,) = shop.project.verify().memories
    assert (saved.memory.tags, saved.memory.source) == (("pricing",), "test-agent")
    assert f"Code map:\n{CART}: Cart" in agent.call("recall", query="cart", map=True)


def test_a_project_without_a_store_gets_advice_and_works_once_it_has_one(repo, start_agent):
    agent = start_agent()
    assert "killick init" in agent.call("recall")
    repo.remember("Now there is one")
    assert "Now there is one" in agent.call("recall")


def test_serve_answers_through_the_editor_while_it_lives(
    shop, cap, start_editor, start_agent, home
):
    agent, editor = start_agent(), start_editor()
    editor.request("killick/endpoint")
    editor.open(CART)
    editor.replace(CART, "class Cart", "\n\nclass Cart")
    editor.replace(CART, ", 2)", ", 3)")
    editor.expect(CART, "edited")
    on_disk = f"{CLAIM} ({CART}:15-19)"
    assert (
        f"[edited] {on_disk} — changed: Cart.total (shop/cart.py:17); in an unsaved buffer"
        in agent.call("recall", query="total")
    )

    editor.process.kill()
    editor.process.wait()
    assert agent.call("recall", query="total") == f"{cap.id} [ok] {on_disk}"
    assert not list(home.rglob(f"endpoints/{editor.process.pid}.*"))


def test_a_buffer_that_only_lags_behind_the_disk_does_not_overrule_it(shop, cap, start_editor):
    editor = start_editor("neovim")
    editor.open(CART)
    agent = HttpAgent(editor.request("killick/endpoint"))
    agent.call("recall")
    shop.edit(CART, "30", "50")
    assert "[ok]" in agent.call("remember", claim="The cap is 50", supersedes=[cap.id])


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": ""}, 401),
        ({"Authorization": "Bearer wrong"}, 401),
        ({"Host": "shop.example"}, 421),
        ({"Origin": "https://shop.example"}, 403),
    ],
)
def test_the_endpoint_checks_token_host_and_origin(shop, start_editor, headers, status):
    agent = HttpAgent(start_editor().request("killick/endpoint"))
    assert agent.endpoint["url"].startswith("http://127.0.0.1:")
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    assert agent.post(message, **headers).status_code == status
