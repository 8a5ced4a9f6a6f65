"""What a person decided, only a person undoes. An agent's attempt waits in the inbox."""

import pytest
from tests.support.agent import HttpAgent
from tests.support.repo import CART, CLAIM, TOTAL

from killick import KillickError
from killick.mcp import tools

FRIDAY = "Never deploy on a Friday"
KEY = {"subject": "project/api", "key": "deploy-target"}
CAP, RAISED = "min(discount, 30)", "min(discount, 50)"
ROUNDING, FINER = "/ 100, 2)", "/ 100, 3)"


@pytest.fixture
def rule(shop):
    return shop.remember(FRIDAY, triggers=["deploy"], enforce="hard")


@pytest.fixture
def decision(shop):
    return shop.remember(CLAIM, TOTAL, kind="decision")


def gate(repo):
    return repo.project.recall(action="deploy now", reversibility="reversible").gate.verdict


def inbox(repo):
    return [each for each in repo.project.worklist() if each.kind == "inbox"]


def answer(repo, action):
    (item,) = inbox(repo)
    return repo.project.consolidate([{"action": action, "id": item.ids[0]}], source="cli")


def attempts(target, other):
    """Every way in which a tool can take a memory out of force."""
    softer = {"claim": "Deploy with care", "kind": "rule", "triggers": ["careless"]}
    steps = [
        {"action": "retract", "id": target, "evidence": TOTAL},
        {"action": "supersede", "id": target, **softer, "claim": "Deploy at will"},
        {"action": "merge", "ids": [other, target], **softer},
        {"action": "narrow", "id": target, "triggers": ["never"]},
        {"action": "ttl", "id": target, "ttl": "2m"},
        {"action": "reseal", "id": target, "ttl": "3m"},
    ]
    return [
        ("retract", {"id": target, "reason": "it is in my way"}),
        ("remember", {**softer, "supersedes": [target], "force": True}),
        ("remember", {"claim": "Any day will do", "links": [f"supersedes:{target}"]}),
        ("remember", {"memories": [{"claim": FRIDAY, "supersedes": [target], "ttl": "1m"}]}),
        ("verify", {"id": [target], "ttl": "1m"}),
        ("verify", {"id": [target], "ttl": "1m", "reseal": True}),
        *(("consolidate", {"revisions": [each]}) for each in steps),
    ]


@pytest.mark.parametrize("is_hard", [True, False])
def test_every_attempt_becomes_a_proposal_and_changes_nothing(shop, start_agent, hook, is_hard):
    role = {"triggers": ["deploy"], "enforce": "hard"} if is_hard else {"kind": "decision"}
    target, other = shop.remember(FRIDAY, **role), shop.remember("Deploys take a minute")
    before, agent = shop.snapshot(), start_agent()

    tried = attempts(target.id, other.id)
    for tool, arguments in tried:
        refusal = agent.refusal(tool, **arguments)
        assert "only a person can change it; it stays as it is, and your proposal waits" in refusal

    assert shop.snapshot() == before
    assert [FRIDAY in each.text for each in inbox(shop)] == [True] * len(tried)
    assert FRIDAY in "".join(hook("UserPromptSubmit", prompt="can we deploy on a Friday?"))
    assert gate(shop) == ("block" if is_hard else "allow")
    accept = {"action": "accept", "id": inbox(shop)[0].ids[0]}
    assert "waits for a person" in agent.refusal("consolidate", revisions=[accept])


@pytest.mark.parametrize("number", range(len(attempts("", ""))))
def test_a_person_can_accept_each_of_them(shop, rule, number):
    other = shop.remember("Deploys take a minute")
    shop.commit()
    tool, arguments = attempts(rule.id, other.id)[number]
    assert tools.answer(lambda: shop.project, tool, arguments, "codex").is_error

    assert rule.id in [each.id for each in answer(shop, "accept")]
    report = shop.project.verify(since="HEAD", strict=True)
    assert [(each.was.id, each.by) for each in report.overruled] == [(rule.id, "Test Author")]
    assert (report.is_sound, inbox(shop)) == (True, [])


def test_review_shows_what_would_be_lost_and_a_dismissal_stands(shop, rule, start_agent):
    agent = start_agent()
    softer = {"claim": "Deploy with care", "kind": "rule", "supersedes": [rule.id]}
    agent.refusal("remember", **softer)

    shown = shop.run("review", stdin="d\n").stdout
    assert (
        f"an agent would replace the hard rule {rule.id} “{FRIDAY}” by “Deploy with care” "
        "(no longer hard; no longer triggered by deploy)"
    ) in shown
    assert "a person has already answered" in agent.refusal("remember", **softer)
    assert (gate(shop), inbox(shop)) == ("block", [])

    agent.refusal("retract", id=rule.id)
    shop.run("review", stdin="a\n")
    assert gate(shop) == "allow"


def test_breaking_the_code_frees_no_decision_and_an_accepted_successor_is_one(shop, decision):
    agent = shop.project.as_agent()
    shop.edit(CART, CAP, RAISED)
    with pytest.raises(KillickError, match="is a person's decision"):
        agent.supersede(decision.id, CLAIM.replace("30", "50"), source="codex")

    successor, _ = answer(shop, "accept")
    assert (successor.kind, successor.source) == ("decision", "codex")
    with pytest.raises(KillickError, match="is a person's decision"):
        agent.retract(successor.id)


def test_a_successor_that_the_code_contradicts_is_not_put_to_a_person(shop, decision):
    with pytest.raises(KillickError, match="correct the claim"):
        shop.project.as_agent().supersede(decision.id, CLAIM.replace("30", "50"), force=True)
    assert inbox(shop) == []


def test_an_agent_reseals_a_decision_while_it_holds_but_not_once_it_is_broken(shop, decision):
    agent = shop.project.as_agent()
    frozen = shop.remember("The cart is never changed", f"file:{CART}", kind="rule")
    shop.edit(CART, ROUNDING, FINER)

    assert agent.reseal(decision.id, source="codex").is_verified
    with pytest.raises(KillickError, match="your proposal waits"):
        agent.reseal(frozen.id, source="codex")
    assert shop.check(frozen).state == "stale"
    answer(shop, "accept")
    assert shop.check(frozen).is_verified


@pytest.mark.parametrize(
    ("fields", "is_decided"),
    [
        ({"kind": "requirement"}, True),
        ({"kind": "preference"}, True),
        ({"kind": "rule", "source": "codex", "voice": "said"}, True),
        ({"kind": "decision", "source": "import", "origin": "docs/adr/1.md"}, True),
        ({"source": "codex", "triggers": ["deploy"], "enforce": "hard"}, True),
        ({"kind": "decision", "source": "codex"}, False),
        ({"kind": "rule", "voice": "inferred", "falsifier": "the log"}, False),
        ({"kind": "fact"}, False),
    ],
)
def test_facts_and_an_agents_own_rules_are_left_to_it(shop, start_agent, fields, is_decided):
    (saved,) = shop.project.remember_many([{"claim": FRIDAY, **fields}])
    agent = start_agent()
    (agent.refusal if is_decided else agent.call)("retract", id=saved.id)
    assert shop.check(saved).memory.is_active == is_decided


def test_an_agent_cannot_take_away_what_a_decision_needs(shop, cap):
    agent = shop.project.as_agent()
    trigger = agent.remember("Ask first", triggers=["deploy"], group="Ops", source="codex")
    shop.remember(FRIDAY, f"memory:{cap.id}", group="ops", enforce="hard")
    for needed in (trigger, cap):
        for step in ({"action": "retract"}, {"action": "ttl", "ttl": "1m"}):
            with pytest.raises(KillickError, match=f"is a hard rule and needs {needed.id}"):
                agent.consolidate([{**step, "id": needed.id}])
    assert gate(shop) == "block"

    shop.edit(CART, ROUNDING, FINER)
    assert agent.reseal(cap.id).is_verified


def test_an_agent_neither_restores_a_decision_nor_displaces_one(shop):
    agent = shop.project.as_agent()
    fact = shop.remember("We deploy on any day")
    heir = shop.remember(FRIDAY, kind="decision", supersedes=[fact.id])
    withdrawn = shop.project.retract(shop.remember("Use tabs", kind="rule").id)
    for old in (fact, withdrawn):
        with pytest.raises(KillickError, match="your proposal waits"):
            agent.restore(old.id)
    assert [each.id for each in shop.project.verify().memories] == [heir.id]

    shop.run("review", stdin="a\na\n")
    assert {each.id for each in shop.project.verify().memories} == {fact.id, withdrawn.id}


def test_another_value_for_a_decided_key_ranks_below_it_until_a_person_accepts(shop):
    key = {"subject": "cart", "key": "cap"}
    decided = shop.project.remember(**key, value=20, kind="decision")
    found = shop.project.as_agent().remember(
        CLAIM, anchors=[TOTAL], **key, value=30, source="codex"
    )

    assert found.tensions == (decided.id,)
    assert f"only a person can replace {decided.id}" in found.warnings[-1]
    assert [each.memory.value for each in shop.project.lookup(**key)] == ["20", "30"]
    answer(shop, "accept")
    (value,) = shop.project.lookup(**key)
    assert value.memory.value == "30"
    with pytest.raises(KillickError, match="is a person's decision"):
        shop.project.as_agent().retract(value.id)


def test_a_key_whose_decision_the_code_breaks_takes_no_value_from_an_agent(shop):
    key = {"subject": "cart", "key": "cap"}
    decided = shop.remember(CLAIM, TOTAL, **key, value=30, kind="decision")
    shop.edit(CART, CAP, RAISED)
    with pytest.raises(KillickError, match="your proposal waits"):
        shop.project.as_agent().remember(**key, value=50, source="codex")
    assert [each.id for each in shop.project.lookup(**key)] == [decided.id]


def test_a_reported_correction_neither_sinks_a_decision_nor_licenses_its_retraction(shop, decision):
    agent = shop.project.as_agent()
    recall = agent.recall("Cart.total")
    (revisal,) = agent.outcome(recall.id, "corrected", note="Members get 40", source="codex")
    with pytest.raises(KillickError, match="your proposal waits"):
        agent.retract(decision.id, evidence=f"memory:{revisal.correction}")

    standing = shop.check(decision).standing
    assert (standing.confidence, standing.corrected) == (decision.standing.confidence, 1)


def test_a_decision_that_has_run_out_can_be_retired_but_not_renewed(shop):
    freeze = "---\nclaim: No merges\nkind: rule\nttl: 1d\ncreated: 2020-01-01\n---\n"
    shop.write(".killick/memories/freeze.md", freeze)
    agent = shop.project.as_agent()
    with pytest.raises(KillickError, match="your proposal waits"):
        agent.reseal("freeze")
    assert not agent.retract("freeze").memory.is_active


def test_a_personal_preference_is_proposed_and_accepted_like_any_other(shop):
    own = shop.project.remember("Answer briefly", kind="preference", personal=True)
    with pytest.raises(KillickError, match="your proposal waits"):
        shop.project.as_agent().supersede(own.id, "Answer at length", source="codex")

    answer(shop, "accept")
    active = [each.claim for each in shop.project.memories(personal=True) if each.is_active]
    assert (active, shop.project.memories()) == (["Answer at length"], [])


def test_on_the_command_line_an_agent_is_one_by_its_source(shop, rule):
    step = f'{{"action": "retract", "id": "{rule.id}"}}'
    for result in (
        shop.run("remember", "Any day will do", "--supersedes", rule.id, "--source", "codex"),
        shop.run("consolidate", "-", "--source", "codex", stdin=step),
    ):
        assert (result.returncode, "your proposal waits" in result.stderr) == (1, True)
    assert gate(shop) == "block"

    shop.run("consolidate", "-", stdin=step)
    assert gate(shop) == "allow"


def test_a_guests_proposal_reaches_the_host_under_its_name(shop, rule):
    with pytest.raises(KillickError, match="your proposal waits"):
        shop.project.as_guest("ci").retract(rule.id)
    assert inbox(shop)[0].text == f"ci would retract the hard rule {rule.id} “{FRIDAY}”"


def test_the_editor_retracts_for_its_user_but_not_for_its_agent(shop, rule, start_editor):
    editor = start_editor()
    editor.open(rule.memory.file)
    assert "your proposal waits" in HttpAgent(editor.request("killick/endpoint")).refusal(
        "retract", id=rule.id
    )
    assert gate(shop) == "block"

    editor.choose(rule.memory.file, "claim:", "Retract")
    assert gate(shop) == "allow"
