import json
import re

import pytest
from tests.support.hooks import output_for
from tests.support.repo import CART, CLAIM

from killick import KillickError


def shell(command):
    return {"tool_name": "Bash", "tool_input": {"command": command}}


def test_a_locked_memory_comes_at_start_after_compaction_and_with_every_prompt(shop, cap, hook):
    shop.project.lock(cap.id)
    in_full = f"{cap.id} [ok] {CLAIM} ({CART}:15-19) — locked fact"
    assert hook("SessionStart", source="startup") == [in_full]
    assert hook("PreCompact") == []
    assert hook("SessionStart", source="compact") == [in_full]
    for prompt in ("thanks", "what can the total take off?"):
        assert hook("UserPromptSubmit", prompt=prompt) == [f"{cap.id} [locked] {CLAIM}"]

    shop.edit(CART, "30", "50")
    broken = f"{cap.id} is locked but no longer holds ({CART}:15-19): was 30, now 50; tell the user"
    assert hook("UserPromptSubmit", prompt="go on") == [broken]
    assert "locked" not in shop.run("unlock", cap.id).stdout
    assert hook("UserPromptSubmit", prompt="yes") == []


def test_an_agent_can_neither_change_nor_mute_a_locked_memory(shop, cap, start_agent):
    shop.run("lock", cap.id)
    agent = start_agent()
    assert not {"confirm", "lock", "purge"} & {
        t["name"] for t in agent.request("tools/list")["tools"]
    }
    for tool, arguments in [
        ("retract", {"id": cap.id}),
        ("verify", {"id": cap.id, "reseal": True}),
        ("remember", {"claim": "There is no cap", "supersedes": [cap.id]}),
        ("consolidate", {"revisions": [{"action": "narrow", "id": cap.id, "triggers": ["never"]}]}),
        ("recall", {"mute": [cap.id], "session": "a"}),
    ]:
        assert "locked" in agent.refusal(tool, **arguments)
    assert [each.id for each in shop.project.memories()] == [cap.id]


def test_an_agent_cannot_take_away_what_a_locked_rule_needs(shop, cap):
    trigger = shop.remember("Ask before deploying", triggers=["deploy"], group="ops")
    rule = shop.remember("Not on Fridays", f"memory:{cap.id}", group="ops", enforce="hard")
    shop.project.lock(rule.id)
    for needed in (trigger, cap):
        with pytest.raises(KillickError, match="is locked and needs"):
            shop.project.as_agent().retract(needed.id)


def test_new_words_for_a_locked_hard_rule_are_still_one(shop):
    old = shop.remember("Never drop main", triggers=["drop"], enforce="hard", ttl="1d")
    assert shop.project.lock(old.id).memory.expires is None
    new = shop.remember("Never drop main or release", supersedes=[old.id]).memory
    assert (new.locked, new.kind, new.enforce, new.triggers) == (True, "rule", "hard", ("drop",))


@pytest.mark.parametrize(
    ("trigger", "text"), [("drop", "dropping it"), ("migrate", "Migrating"), ("push", "pushes")]
)
def test_a_trigger_matches_its_inflections(shop, trigger, text):
    rule = shop.remember("Ask first", triggers=[trigger])
    assert [each.id for each in shop.project.recall(text).memories] == [rule.id]


def test_a_triggered_rule_comes_only_when_a_prompt_or_command_matches(shop, hook):
    rule = shop.remember("Releases need a changelog entry", triggers=["deploy", "git tag"])
    assert hook("UserPromptSubmit", prompt="write the changelog entry for releases") == []
    assert hook("PreToolUse", **shell("ls redeployment")) == []
    assert rule.id in hook("PreToolUse", **shell("git  tag v2"))[0]
    assert rule.id in hook("UserPromptSubmit", prompt="Deploying now", session_id="two")[0]


def test_a_hard_rule_is_said_every_time_and_a_group_shares_its_triggers(shop):
    hard = shop.remember("Never force-push", triggers=["push --force"], enforce="hard", group="git")
    soft = shop.remember("Rebase before you push", group="git")
    event = {"hook_event_name": "PreToolUse", "session_id": "one", **shell("git push --force")}
    for _ in range(2):
        reason = json.loads(output_for(event, shop.root))["hookSpecificOutput"][
            "permissionDecisionReason"
        ]
        assert re.findall(r"^(\w+) \[", reason, re.MULTILINE) == [hard.id, soft.id]
    with pytest.raises(KillickError, match="only a person"):
        shop.project.as_agent().consolidate(
            [{"action": "narrow", "id": hard.id, "triggers": ["x"]}]
        )
    with pytest.raises(KillickError, match="needs a trigger"):
        shop.remember("Never do that", enforce="hard")


def test_a_muted_memory_stays_away_for_the_rest_of_that_conversation(shop, cap, hook, start_agent):
    question = "what can the cart total take off?"
    assert hook("UserPromptSubmit", prompt=question)
    agent = start_agent()
    assert "muted" in agent.call("recall", mute=[cap.id])
    assert CLAIM not in agent.call("recall", query=question)
    hook("SessionStart", source="compact")
    assert hook("UserPromptSubmit", prompt=question) == []
    assert hook("UserPromptSubmit", prompt=question, session_id="two")
