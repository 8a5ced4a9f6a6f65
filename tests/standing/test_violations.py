"""Code that differs from a rule breaks it, and the rule stays in force."""

import json
from datetime import timedelta

import pytest
from tests.hosts.test_settling import Agent
from tests.support.hooks import output_for

from killick import KillickError, Project
from killick.base import times

RULE = "Migrations run on 1 worker"
WORKERS = "symbol:db.py::migration_workers"


@pytest.fixture
def db(shop):
    shop.write("db.py", "def migration_workers():\n    return 1\n")
    return shop


def break_it(db):
    db.edit("db.py", "return 1", "return 8")


@pytest.mark.parametrize("kind", ["rule", "decision", "requirement"])
def test_a_lost_pin_violates_it_and_agents_still_get_it(db, kind):
    rule = db.remember(RULE, WORKERS, kind=kind)
    break_it(db)
    [verdict] = db.project.recall("migration workers").memories
    assert (verdict.id, verdict.state, verdict.violated) == (rule.id, "stale", True)
    assert (verdict.reason, verdict.suggestion) == ("was 1, now 8", None)
    db.edit("db.py", "return 8", "return 1")
    assert db.check(rule).is_verified


def test_a_fact_follows_the_code_instead(db):
    fact = db.remember(RULE, WORKERS)
    break_it(db)
    verdict = db.check(fact)
    assert (verdict.violated, verdict.suggestion) == (False, "Migrations run on 8 worker")
    assert db.project.recall("migration workers").withheld == (fact.id,)


@pytest.mark.parametrize(
    ("code", "is_violated"),
    [
        ("def migration_workers():\n    return cpu_count()\n", True),
        ("def unrelated(a, b):\n    yield a + b\n", False),
        ("def migration_workers(:\n    return cpu_count(\n", False),
        (None, False),
    ],
)
def test_a_lost_pattern_violates_it_but_evidence_that_went_away_does_not(db, code, is_violated):
    rule = db.remember("Migrations run serially", "contains:db.py::return 1", kind="rule")
    db.write("db.py", code) if code else db.delete("db.py")
    verdict = db.check(rule)
    assert (verdict.state, verdict.violated) == ("stale", is_violated)


def test_a_guess_or_an_expired_rule_binds_nothing(db):
    guess = db.remember(RULE, WORKERS, kind="rule", voice="inferred", falsifier="two run at once")
    brief = db.remember("This week, keep to 1 worker", WORKERS, kind="rule", ttl="7d")
    break_it(db)
    later = Project(db.root, clock=lambda: times.now() + timedelta(days=8))
    assert [db.check(each).violated for each in (guess, brief)] == [False, True]
    assert not later.get(brief.id).violated


def test_the_command_line_says_so_and_fails(db):
    rule = db.remember(RULE, WORKERS, kind="decision")
    db.commit()
    break_it(db)
    line = f"{rule.id} [violated] {RULE} (db.py:1-2) — the code breaks it: was 1, now 8 — decision"
    result = db.run("verify")
    assert (result.returncode, result.stdout) == (1, f"{line}\n1 memory: 1 violated\n")
    [card] = db.json("review")["memories"]
    assert (card["state"], card["violated"], card["suggestion"]) == ("stale", True, None)
    assert card["card"]["ways_out"][0] == "mend the code"
    note = db.run("verify", "--since", "HEAD", "--format", "github").stdout
    assert note.startswith(f"::error file=db.py,line=2,title=killick violated::{line}")
    summary = db.run("verify", "--since", "HEAD", "--format", "markdown").stdout
    assert "### Rules that the code breaks" in summary


def test_over_mcp_it_is_given_and_cannot_be_made_to_fit(db, start_agent):
    rule = db.remember(RULE, WORKERS, kind="decision")
    break_it(db)
    agent = start_agent()
    assert f"{rule.id} [violated] {RULE}" in agent.call("recall", query="migration workers")
    assert "Mend the code" in agent.call("get", id=rule.id)
    assert "mend the code" in agent.refusal("verify", id=rule.id, reseal=True)
    agent.refusal("remember", claim="Migrations run on 8 workers", supersedes=[rule.id])
    assert db.check(rule).violated


def test_a_hard_or_locked_rule_stays_in_force(db, hook):
    rule = db.remember(RULE, WORKERS, triggers=["migrate"], enforce="hard")
    db.project.lock(rule.id)
    break_it(db)
    gate = db.project.recall(action="migrate the database", reversibility="reversible").gate
    assert gate.verdict == "block"
    for lines in (hook("SessionStart"), hook("UserPromptSubmit", prompt="tidy the readme")):
        assert any(each.startswith(f"{rule.id} [violated] {RULE}") for each in lines)
    call = {"tool_name": "Bash", "tool_input": {"command": "make migrate"}}
    reply = output_for({"hook_event_name": "PreToolUse", "session_id": "two", **call}, db.root)
    assert json.loads(reply)["hookSpecificOutput"]["permissionDecision"] == "deny"


def test_the_agent_that_breaks_it_is_told_to_mend_the_code(db, hook):
    rule = db.remember(RULE, WORKERS, kind="decision")
    db.project.lock(rule.id)
    db.commit()
    agent = Agent(db, hook)
    assert agent.use("Edit", {"file_path": "db.py"}, lambda: break_it(db)) == [
        f"this edit breaks the decision {rule.id} “{RULE}”: was 1, now 8 (db.py:2). "
        "Mend the code. If the rule itself should change, ask the user."
    ]
    assert f"{rule.id} [violated]" in agent.stop()["reason"]


def test_upkeep_keeps_it_and_asks_for_the_code_to_be_mended(db):
    rule = db.remember(RULE, WORKERS, kind="rule")
    break_it(db)
    assert db.project.lethe(days=0, apply=True).memories == ()
    [chore] = db.project.worklist()
    assert (chore.kind, chore.ids) == ("violation", (rule.id,))
    assert "then mend the code" in chore.move


def test_the_code_settles_no_dispute_with_a_rule(db):
    rule = db.remember(RULE, WORKERS, kind="rule")
    break_it(db)
    fact = db.project.as_agent().remember(RULE.replace("1", "8"), anchors=[WORKERS], force=True)
    assert (db.check(rule).tensions, fact.tensions) == ((fact.id,), (rule.id,))


def test_a_rule_that_rests_on_it_stands_and_a_fact_falls(db):
    rule = db.remember(RULE, WORKERS, kind="rule")
    other = db.remember("Never shard a migration", f"memory:{rule.id}", kind="rule")
    fact = db.remember("Schema changes cannot race", f"memory:{rule.id}")
    break_it(db)
    assert [db.check(each).state for each in (other, fact)] == ["ok", "stale"]


def test_a_person_can_change_the_rule(db):
    rule = db.remember(RULE, WORKERS, kind="decision")
    break_it(db)
    with pytest.raises(KillickError, match="mend the code"):
        db.project.reseal(rule.id)
    heir = db.project.supersede(rule.id, "Migrations run on 8 workers")
    assert (heir.is_verified, heir.memory.kind) == (True, "decision")


def test_review_asks_about_it_once(db):
    rule = db.remember(RULE, WORKERS, kind="rule")
    break_it(db)
    asked = db.run("review", stdin="n\nn\n").stdout
    assert asked.count(rule.id) == 1
    assert "worklist" not in asked
