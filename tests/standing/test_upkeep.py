"""Tensions, capture, the worklist and purge."""

import json

import pytest
from tests.support.repo import CART, CLAIM, TOTAL

from killick import KillickError, NotFoundError
from killick.live import drafts
from killick.memory.store.folder import Store
from killick.userdata import activity
from killick.userdata.inbox import Inbox


@pytest.fixture
def rivals(shop):
    return [shop.remember(f"The API timeout is {n} seconds", force=True) for n in (30, 60)]


def kinds(shop):
    return [chore.kind for chore in shop.project.worklist()]


def test_memories_in_tension_are_shown_together_in_recall_and_in_the_editor(
    shop, cap, start_editor
):
    editor = start_editor()
    editor.memories()
    rival = shop.remember("Vouchers are unlimited", links=[f"contradicts:{cap.id}"])
    assert [each.id for each in shop.project.recall("vouchers").memories] == [rival.id, cap.id]
    (note,) = editor.expect(CART, "tension")
    assert CLAIM in note["message"]
    assert rival.claim in note["message"]
    editor.command("killick.retract", {"id": rival.id})
    editor.expect(CART)


def test_an_agent_settles_a_tension_only_with_evidence_or_leaves_it_to_a_person(shop, rivals):
    agent = shop.project.as_agent()
    with pytest.raises(KillickError, match="cite evidence"):
        agent.retract(rivals[0].id, reason="a hunch")
    (letter,) = (chore.ids[0] for chore in agent.worklist() if chore.kind == "inbox")
    with pytest.raises(KillickError, match="waits for a person"):
        agent.consolidate([{"action": "accept", "id": letter}])
    for dodge in (
        lambda: agent.retract(rivals[0].id, evidence=f"memory:{rivals[1].id}"),
        lambda: agent.retract(rivals[0].id, evidence="exists:.killick"),
        lambda: agent.set_ttl(rivals[0].id, "1s"),
    ):
        with pytest.raises(KillickError, match="cite evidence"):
            dodge()
    with pytest.raises(KillickError, match="does not hold"):
        agent.retract(rivals[1].id, evidence="exists:nowhere")
    assert "evidence" in agent.retract(rivals[1].id, evidence=TOTAL).memory.retracted_because


def test_a_person_works_through_the_worklist_in_review(shop, rivals):
    guess = shop.remember("Legal wants a cap", voice="inferred", falsifier="legal says no")
    with pytest.raises(KillickError):
        shop.project.as_agent().retract(rivals[0].id, reason="a hunch")
    assert kinds(shop) == ["inbox", "open-question", "tension"]
    assert shop.run("review", stdin="ac").returncode == 0
    assert shop.check(rivals[0]).memory.status == "retracted"
    assert shop.check(guess).memory.confirmed_by
    assert kinds(shop) == []


def test_the_worklist_has_near_duplicates_weak_memories_and_gaps(shop):
    twins = [shop.remember(f"Invoices are numbered by year{end}") for end in ("", " automatically")]
    shop.remember("The warehouse closes early", confidence=0.3)
    for query in ("kafka partitions", "Kafka partition?"):
        shop.project.recall(query)
    assert kinds(shop) == ["near-duplicate", "low-confidence", "gap"]
    merge = {
        "action": "merge",
        "ids": [each.id for each in twins],
        "claim": "Invoices count by year",
    }
    assert len(shop.project.consolidate([merge])) == 3


def test_a_batch_applies_whole_or_not_at_all(shop, cap, monkeypatch):
    before = shop.snapshot()
    batch = [{"action": "retract", "id": cap.id}, {"action": "remember", "claim": "No cap"}]
    with pytest.raises(KillickError, match="revision 3 was refused"):
        shop.project.consolidate([*batch, {"action": "reseal", "id": "nothing"}])
    assert shop.snapshot() == before

    def fail_on_the_second(store, memory, write=Store.write):
        if memory.is_active:
            raise KillickError("the disk is full")
        return write(store, memory)

    monkeypatch.setattr(Store, "write", fail_on_the_second)
    with pytest.raises(KillickError, match="disk is full"):
        shop.project.consolidate(batch)
    assert shop.snapshot() == before


def test_capture_is_off_until_switched_on_and_fills_only_the_inbox(shop, hook):
    prompt = "Fix the cart. From now on use pytest fixtures.\n```\nAlways pasted from a log\n```"
    hook("UserPromptSubmit", prompt=prompt)
    assert kinds(shop) == []
    shop.run("capture", "on")
    hook("UserPromptSubmit", prompt=prompt)
    shop.commit()
    shop.git("commit", "--allow-empty", "-m", "Store money\n\nWe chose decimals over floats.")
    letters = {chore.text.split()[0]: chore.ids[0] for chore in shop.project.worklist()}
    assert letters.keys() == {"rule", "decision"}
    assert shop.project.memories() == []

    revisions = [
        {"action": "accept", "id": letters["rule"]},
        {"action": "dismiss", "id": letters["decision"]},
    ]
    (rule,) = shop.project.consolidate(revisions)
    assert (rule.claim, rule.kind) == ("From now on use pytest fixtures.", "rule")
    assert kinds(shop) == []


def test_short_feedback_is_the_outcome_of_the_last_recall_and_leaves_git_clean(shop, cap, hook):
    shop.commit()
    shop.project.capture(True)
    hook("UserPromptSubmit", prompt="what can the cart total take off?")
    hook("UserPromptSubmit", prompt="Perfect, thanks!")
    hook("SessionStart", source="compact")
    hook("UserPromptSubmit", prompt="what can the cart total take off?")
    hook("UserPromptSubmit", prompt="no, that's wrong")
    hook("UserPromptSubmit", prompt="correct the typo")
    assert (shop.check(cap).standing.held, shop.check(cap).standing.corrected) == (1, 1)
    assert shop.git("status", "--porcelain") == ""


def test_purge_removes_a_text_everywhere_and_a_merge_cannot_bring_it_back(shop, cap, home):
    secret = shop.remember("The Zanzibar account is overdue")
    shop.remember("I dislike zanzibar", personal=True)
    shop.project.outcome(shop.project.recall("Zanzibar account").id, "held")
    shop.commit()
    stored, before = shop.read(secret.memory.file), shop.snapshot()
    assert "would purge 2 memories" in shop.run("purge", "--grep", "zanzibar").stdout
    assert shop.snapshot() == before

    assert "git history still holds" in shop.run("purge", "--grep", "zanzibar", "--apply").stdout
    files = [
        each for top in (home, shop.root / ".killick") for each in top.rglob("*") if each.is_file()
    ]
    assert [each for each in files if b"zanzibar" in each.read_bytes().lower()] == []
    assert not list((shop.root / ".killick/journal").rglob("*.json"))

    shop.write(secret.memory.file, stored)
    assert shop.json("recall", "overdue")["memories"] == []
    assert [each.id for each in shop.project.verify().memories] == [cap.id]
    with pytest.raises(NotFoundError, match="was purged"):
        shop.check(secret)


def test_purge_goes_by_what_was_written_as_it_is_shown_and_knows_the_past(shop, cap):
    wrapped = shop.remember("A client", body="whose name is Emu\n  Limited")
    assert shop.project.purge(grep="emu limited").memories == (wrapped.id,)
    assert shop.project.purge(grep="active").memories == ()
    shop.commit()
    shop.edit(wrapped.memory.file, "Emu", "withheld")
    shop.commit()
    assert len(shop.project.purge(grep="emu").commits) == 2


@pytest.mark.parametrize("text", ["CORP\\plumtree", 'the "plumtree" log', "Émile\tplumtree"])
@pytest.mark.parametrize("claim", ["", "The database has its own login"])
def test_purge_finds_a_text_however_json_quotes_it(shop, home, text, claim):
    key = {"subject": "db", "key": "login"}
    login = shop.remember(claim, **key, value={"as": text})
    drafts.write_file(drafts.folder() / "edit-kept.md", shop.project.draft(login.id))
    activity.record(shop.root, "recalled", "a query", json.dumps({"as": text}))
    proposal = {"action": "remember", **key, "value": [{"author": text}]}
    Inbox(shop.root).add("an agent would change the login", proposal)
    shop.commit()

    assert shop.project.purge(grep=text, apply=True).memories == (login.id,)

    files = [f for top in (home, shop.root / ".killick") for f in top.rglob("*") if f.is_file()]
    assert [each for each in files if b"plumtree" in each.read_bytes()] == []
    assert shop.project.purge(grep=text).commits


def test_the_editor_confirms_locks_and_purges(shop, start_editor):
    guess = shop.remember(CLAIM, TOTAL, kind="rule", voice="inferred", falsifier="a free order")
    editor = start_editor()
    assert "open question" in editor.hover(CART, "total(")
    editor.choose(CART, "total(", "Confirm")
    editor.choose(CART, "total(", "Lock")
    assert "Standing: locked rule" in editor.hover(CART, "total(")
    editor.choose(CART, "total(", "Retract")
    editor.choose(guess.memory.file, "claim", "Purge")
    assert shop.project.memories() == []


def test_a_batch_changes_each_memory_in_its_own_store(shop, cap):
    tabs, short = (shop.remember(c, personal=True) for c in ("I like tabs", "Keep answers short"))

    spaces, _ = shop.project.remember_many(
        [{"claim": "I like spaces", "supersedes": [tabs.id]}, {"claim": "Releases are on Monday"}]
    )
    shop.project.consolidate([{"action": "retract", "id": each.id} for each in (short, cap)])

    own = {each.id: each.status for each in shop.project.memories(personal=True)}
    assert own == {tabs.id: "superseded", short.id: "retracted", spaces.id: "active"}
    assert [m.claim for m in shop.project.memories() if m.is_active] == ["Releases are on Monday"]


def test_the_log_calls_only_a_reseal_a_reseal(shop, cap):
    shop.project.set_ttl(cap.id, "30d")
    shop.edit(CART, ", 2)", ", 3)")
    shop.project.reseal(cap.id)
    shop.project.lock(cap.id)
    events = [each.event for each in activity.log_of(shop.root).read(activity.Activity)]
    assert events == ["saved", "changed", "resealed", "changed"]
