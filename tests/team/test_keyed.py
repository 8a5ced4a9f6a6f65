from datetime import timedelta

import pytest
from tests.support.repo import CART, CLAIM, TOTAL

from killick import ConflictError, KillickError, NotFoundError, Project
from killick.base import times

KEY = {"subject": "project/api", "key": "deploy-target"}
FLAGS = ("--subject", "project/api", "--key", "deploy-target")


def values(project, **key):
    return [each.memory.value for each in project.lookup(**(key or KEY))]


def test_a_key_gives_an_exact_answer(shop):
    saved = shop.json("remember", "The API runs on Fly", *FLAGS, "--value", '{"host": "fly"}')
    found = shop.json("get", "--subject", "Project/API", "--key", "deploy-target")
    assert (found["id"], found["value"], found["rivals"]) == (saved["id"], {"host": "fly"}, [])
    assert shop.run("get", "--subject", "project/api", "--key", "port").returncode == 1
    assert shop.run("get", "--subject", "project/api").returncode == 2


@pytest.mark.parametrize(
    "value", ["fly", "", "012", "no", "a: b #c", 8080, 0, 0.5, False, [], ["a", 1, None], {"é": {}}]
)
def test_any_value_comes_back_from_its_file_as_it_went_in(shop, value):
    shop.project.remember(**KEY, value=value)
    found = shop.json("get", *FLAGS)["value"]
    assert (found, type(found)) == (value, type(value))


def test_a_bare_word_is_a_string_and_broken_json_is_refused(shop):
    shop.run("remember", *FLAGS, "--value", "staging")
    assert shop.json("get", *FLAGS)["claim"] == "project/api: deploy-target is staging"
    assert "not JSON" in shop.run("remember", *FLAGS, "--value", '{"a":').stderr


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"key": "port"}, "needs a subject"),
        ({"value": 80}, "needs a subject and a key"),
        ({"links": ["has:Cart"]}, "needs a subject"),
        ({**KEY, "value": float("nan")}, "not JSON"),
        ({**KEY, "kind": "issue", "value": "closed"}, '"open" or "resolved"'),
        ({"subject": "db", "key": "password", "value": "hT7q9x2LmPz4"}, "a password"),
    ],
)
def test_what_makes_no_sense_is_refused(shop, fields, cause):
    with pytest.raises(KillickError, match=cause):
        shop.project.remember("Some words", **fields)


def test_the_same_value_is_one_more_witness_and_leaves_the_file_alone(shop):
    first = shop.project.remember(**KEY, value={"a": 1, "b": 2}, source="codex")
    text = shop.read(first.memory.file)
    again = shop.project.remember("In other words", **KEY, value={"b": 2.0, "a": 1})
    assert (again.id, again.witnesses) == (first.id, 2)
    assert shop.read(first.memory.file) == text


def test_a_persons_witness_lends_its_rank(shop):
    shop.project.remember(**KEY, value="fly", source="codex")
    shop.project.remember(**KEY, value="fly")
    assert shop.project.remember(**KEY, value="aws", source="cli").tensions


def test_a_witness_keeps_an_unanchored_fact_from_expiring(shop):
    def after(days):
        return Project(shop.root, clock=lambda: times.now() + timedelta(days))

    shop.project.remember(**KEY, value="fly")
    after(80).remember(**KEY, value="fly")
    assert after(100).lookup(**KEY)[0].state == "unanchored"


def test_the_same_value_with_evidence_succeeds_and_keeps_its_witnesses(shop):
    cap = {"subject": "cart", "key": "cap", "value": 30}
    said = shop.project.remember(**cap)
    anchored = shop.project.remember(CLAIM, anchors=[TOTAL], **cap, source="codex")
    assert (anchored.memory.supersedes, anchored.witnesses) == ((said.id,), 2)


INFERRED = {"voice": "inferred", "falsifier": "a deploy log", "source": "gemini"}
OBSERVED, SAID = {"source": "codex"}, {"source": "cli"}
VERIFIED = {"claim": CLAIM, "anchors": [TOTAL], "source": "claude"}


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (OBSERVED, OBSERVED, "a new statement by the same author and source"),
        (INFERRED, OBSERVED, "observed outranks inferred"),
        (OBSERVED, SAID, "said outranks observed"),
        (SAID, VERIFIED, "verified in code outranks said"),
    ],
)
def test_a_new_value_supersedes_and_says_why(shop, old, new, reason):
    first = shop.project.remember(**KEY, value="fly", **old)
    second = shop.project.remember(**KEY, value="aws", **new)
    assert values(shop.project) == ['"aws"']
    assert (second.memory.reason, second.memory.is_open_question) == (reason, False)
    assert shop.check(first).memory.superseded_by == second.id


@pytest.mark.parametrize(
    ("old", "new", "vouch"),
    [
        (OBSERVED, {"source": "claude"}, None),
        (SAID, OBSERVED, None),
        (VERIFIED, SAID, None),
        (INFERRED, VERIFIED, Project.confirm),
        (SAID, VERIFIED, Project.lock),
    ],
)
def test_otherwise_both_stay_as_a_tension(shop, old, new, vouch):
    first = shop.project.remember(**KEY, value="fly", **old)
    if vouch:
        vouch(shop.project, first.id)
    second = shop.project.remember(**KEY, value="aws", **new)
    assert second.tensions == (first.id,)
    assert sorted(values(shop.project)) == ['"aws"', '"fly"']
    assert len(shop.json("get", *FLAGS)["rivals"]) == 1


def test_a_stale_value_yields_to_anybody(shop):
    shop.project.remember(**KEY, value=30, **VERIFIED)
    shop.edit(CART, "30", "50")
    new = shop.project.remember(**KEY, value=50, **INFERRED)
    assert new.memory.reason == "the earlier value was stale: was 30, now 50"


def test_an_agent_cannot_replace_its_own_value_once_that_is_locked(shop):
    agent = shop.project.as_agent()
    first = agent.remember(**KEY, value="fly", **OBSERVED)
    shop.project.lock(first.id)
    assert agent.remember(**KEY, value="aws", **OBSERVED).tensions == (first.id,)
    assert agent.remember(**KEY, value="fly", tags=["new"], source="claude").witnesses == 2


def test_other_keys_and_subjects_are_no_conflict_but_unkeyed_claims_are(shop):
    for subject in ("api", "db"):
        shop.project.remember("The port is 80", subject=subject, key="port", value=80)
    assert not shop.project.remember("The port is 81", subject="web").tensions
    first = shop.remember("The request timeout is 30 seconds")
    with pytest.raises(ConflictError):
        shop.remember("The request timeout is 60 seconds")
    forced = shop.json("remember", "The request timeout is 60 seconds", "--force")
    assert forced["tensions"] == [first.id]


def test_history_has_each_version_and_all_who_wrote_on_the_subject(shop):
    shop.commit()
    first = shop.project.remember(**KEY, value="heroku", **OBSERVED)
    shop.project.remember(**KEY, value="fly", **OBSERVED, reason="the free tier ended")
    shop.project.remember(**KEY, value="aws", **SAID)
    shop.project.remember(subject="project/api", key="port", value=80, source="claude")
    history = shop.json("history", *FLAGS)
    assert [(v["value"], v["reason"], bool(v["until"])) for v in history["versions"]] == [
        ("heroku", None, True),
        ("fly", "the free tier ended", True),
        ("aws", "said outranks observed", False),
    ]
    assert {w["source"]: w["statements"] for w in history["writers"]} == {
        "codex": 2,
        "cli": 1,
        "claude": 1,
    }
    assert shop.json("history", first.id) == history
    assert "writers: Test Author via codex (2)" in shop.run("history", first.id).stdout


def test_history_follows_an_unkeyed_memory_too(shop, cap):
    shop.edit(CART, "30", "50")
    new = shop.project.supersede(cap.id, shop.check(cap).suggestion)
    versions = shop.project.history(new.id).versions
    assert [each.verdict.memory.reason for each in versions] == ["", "was 30, now 50"]


def test_an_older_value_can_be_restored_and_a_retracted_key_has_none(shop):
    first = shop.project.remember(**KEY, value="fly")
    shop.project.remember(**KEY, value="aws")
    shop.project.restore(first.id)
    assert values(shop.project) == ['"fly"']
    shop.project.retract(first.id)
    with pytest.raises(NotFoundError, match="no value now"):
        values(shop.project)


def test_an_issue_is_open_until_anybody_resolves_it(shop):
    key = {"subject": "login", "key": "flaky-test"}
    issue = shop.project.remember("The login test fails one run in ten", kind="issue", **key)
    assert [each.id for each in shop.project.brief().issues] == [issue.id]
    resolved = shop.project.as_agent().remember(**key, value="resolved", source="codex")
    assert (resolved.memory.kind, shop.project.brief().issues) == ("issue", ())


def test_an_agent_sets_and_gets_a_key(shop, start_agent):
    agent = start_agent()
    agent.call("remember", **KEY, value=["fly", "aws"])
    assert 'deploy-target is ["fly", "aws"] — 2 witnesses' in agent.call(
        "remember", **KEY, value=["fly", "aws"]
    )
    assert '["fly", "aws"]' in agent.call("get", **KEY)
    assert "via test-agent (2)" in agent.call("get", **KEY, history=True)
    assert "an id, or a subject and a key" in agent.refusal("get")


def test_a_guest_writes_under_its_name_and_sees_nothing_personal(shop):
    own = shop.project.remember(subject="me", key="editor", value="Helix", personal=True)
    assert shop.project.recall("editor").memories
    guest = shop.project.as_guest("ci").as_agent()
    assert guest.remember(**KEY, value="fly").memory.author == "ci"
    assert not guest.recall("editor").memories
    note = shop.remember("Releases go out on Monday")
    shop.project.mute(note.id)
    assert guest.recall("releases").memories
    assert guest.retract(note.id).memory.updated_by == "ci"
    for look in (lambda: guest.get(own.id), lambda: guest.lookup("me", "editor")):
        with pytest.raises(NotFoundError):
            look()


@pytest.mark.parametrize(
    "evidence",
    [
        {"anchors": [f"exists:{CART}"]},
        {"anchors": [TOTAL], "claim": "`total` takes off 99 percent"},
    ],
)
def test_an_anchor_that_does_not_bear_a_value_out_lends_no_rank(shop, evidence):
    said = shop.project.remember(**KEY, value=30)
    assert shop.project.remember(**KEY, value=99, **OBSERVED, **evidence).tensions == (said.id,)


def test_an_agent_cannot_take_back_a_persons_confirmation_witness_or_hard_rule(shop):
    agent = shop.project.as_agent()
    confirmed = shop.project.confirm(agent.remember(subject="a", key="k", value=1, **INFERRED).id)
    witnessed = agent.remember(subject="b", key="k", value=1, **OBSERVED)
    shop.project.remember(subject="b", key="k", value=1)
    rule = shop.project.remember(subject="c", key="k", value=1, triggers=["pay"], enforce="hard")
    for old, new in ((confirmed, INFERRED), (witnessed, OBSERVED), (rule, VERIFIED)):
        assert agent.remember(subject=old.memory.subject, key="k", value=2, **new).tensions == (
            old.id,
        )
    assert shop.project.lookup("b", "k")[0].id == witnessed.id


def test_a_guess_never_takes_a_locked_values_place(shop):
    locked = shop.project.lock(shop.project.remember(**KEY, value="fly").id)
    guess = shop.project.remember(**KEY, value="aws", voice="inferred", falsifier="a log")
    assert (guess.tensions, guess.memory.locked) == ((locked.id,), False)


def test_a_suggested_successor_carries_the_value_and_the_links_along(shop):
    old = shop.remember(CLAIM, TOTAL, subject="cart", key="cap", value=30, links=["part_of:shop"])
    shop.edit(CART, "30", "50")
    new = shop.project.supersede(old.id, shop.check(old).suggestion).memory
    assert (new.key, new.value, new.links) == ("cap", "50", ("part_of:shop",))
    changed = shop.json("remember", "--supersedes", new.id, "--value", "60")["id"]
    assert values(shop.project, subject="cart", key="cap") == ["60"]
    reworded = shop.json("remember", "There is no cap", "--supersedes", changed)
    assert "the key cap no longer has a value; give it one" in reworded["warnings"]


def test_an_issue_keeps_its_title_and_its_state_but_takes_news(shop):
    shop.project.remember("CI is slow", **KEY, kind="issue")
    news = shop.project.remember("CI takes 40 minutes", **KEY, **OBSERVED)
    resolved = shop.project.remember(**KEY, value="resolved")
    assert news.claim == resolved.claim == "CI takes 40 minutes"
    assert not shop.project.supersede(resolved.id, "CI was slow").memory.is_open_issue


def test_the_same_value_in_a_new_role_is_kept_and_in_new_words_is_said_not_to_be(shop):
    shop.project.remember(**KEY, value="fly")
    answer = shop.run("remember", "We are on Fly", *FLAGS, "--value", "fly").stdout
    assert answer.startswith("witnessed") and "your words were not kept" in answer
    rule = shop.project.remember(**KEY, value="fly", triggers=["deploy"], enforce="hard")
    assert (rule.memory.enforce, rule.witnesses) == ("hard", 3)


def test_an_alias_names_the_same_key_while_its_memory_stands(shop):
    first = shop.project.remember(**KEY, value="fly")
    alias = shop.remember("It has two names", subject=KEY["subject"], aliases=["backend"])
    rival = shop.project.remember(subject="backend", key=KEY["key"], value="aws", **OBSERVED)
    assert rival.tensions == (first.id,)
    shop.project.retract(alias.id)
    with pytest.raises(NotFoundError):
        shop.project.lookup("backend", KEY["key"])


def test_a_version_is_not_rounded(shop):
    shop.run("remember", *FLAGS, "--value", "3.10")
    assert shop.json("get", *FLAGS)["value"] == "3.10"


def test_the_card_of_a_keyed_fact_can_be_had_in_full(repo):
    def steps(factor):
        return "".join(f"    total += weigh({n}, {factor})\n" for n in range(400))

    repo.write("scale.py", f"def tally(total):\n{steps(2)}")
    repo.remember("`tally` adds up the weights", "symbol:scale.py::tally", **KEY)
    repo.write("scale.py", f"def tally(total):\n{steps(3)}")

    assert repo.json("get", *FLAGS)["card"]["left_out"]
    assert not repo.json("get", *FLAGS, "--full")["card"]["left_out"]


def revised(repo, memory, old, new):
    draft = repo.project.draft(memory.id)
    assert old in draft
    return repo.project.revise(memory.id, draft.replace(old, new))


def test_an_edit_keeps_a_generated_claim_and_its_value_in_step(repo):
    memory = repo.remember("", subject="api", key="port", value=8080)
    for old, new, claim, value in [
        ("value: 8080", "value: 9090", "api: port is 9090", "9090"),
        ("is 9090", "is 7070", "api: port is 7070", "7070"),
        ('"port"', '"admin-port"', "api: admin-port is 7070", "7070"),
        ('"api"', '"web"', "web: admin-port is 7070", "7070"),
    ]:
        memory = revised(repo, memory, old, new)
        assert (memory.claim, memory.memory.value) == (claim, value)


def test_an_edited_value_is_checked_against_the_code(repo):
    repo.write("api.py", "PORT = 8080\n")
    memory = repo.remember("", "symbol:api.py::PORT", subject="api", key="PORT", value=8080)
    with pytest.raises(KillickError, match="correct the claim"):
        revised(repo, memory, "value: 8080", "value: 9090")
    repo.edit("api.py", "8080", "9090")
    assert revised(repo, memory, "value: 8080", "value: 9090").is_verified


def test_a_value_cannot_be_edited_away_from_a_claim_that_spells_it(repo):
    memory = repo.remember("It listens on 8080", subject="api", key="port", value=8080)
    with pytest.raises(KillickError, match="still says 8080"):
        revised(repo, memory, "value: 8080", "value: 9090")
    assert revised(repo, memory, "8080", "9090").memory.value == "9090"
