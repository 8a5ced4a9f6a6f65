"""A claim that the code contradicts is refused on every way in, and is never served as `[ok]`."""

import shutil

import pytest
from tests.support.repo import FIXTURES

from killick import ContradictionError, KillickError, Project

FETCH = "symbol:net.py::fetch"
SOURCE = "def fetch(session, url, timeout=30):\n    return session.get(url, timeout=timeout)\n"
WRONG = "`fetch` waits 60 seconds by default"


@pytest.fixture
def net(repo):
    assert repo.project
    repo.write("net.py", SOURCE)
    return repo


def test_the_refusal_shows_the_line(net):
    with pytest.raises(ContradictionError) as refusal:
        net.remember(WRONG, FETCH)
    assert str(refusal.value) == (
        "the claim says 60, but the code has timeout = 30 "
        "(net.py:1: def fetch(session, url, timeout=30):); "
        "correct the claim; only a person can force it"
    )
    assert not net.project.verify().memories


def test_an_anchor_that_the_claim_implies_counts_too(net):
    net.commit()
    with pytest.raises(ContradictionError):
        net.project.remember("`fetch` in net.py waits 60 seconds by default")


def test_a_batch_goes_on_after_it(net):
    claims = [WRONG, "`fetch` waits 30 seconds by default"]
    wrong, right = net.project.remember_many({"claim": c, "anchors": FETCH} for c in claims)
    assert isinstance(wrong, ContradictionError)
    assert right.is_verified


def test_an_agent_cannot_force_it(net, start_agent):
    answer = start_agent().refusal("remember", claim=WRONG, anchors=[FETCH], force=True)
    assert "refused: the claim says 60" in answer
    assert not net.project.verify().memories


def test_what_a_person_forces_is_served_as_contradicted_until_it_is_vouched_for(net):
    memory = net.project.remember(WRONG, anchors=[FETCH], force=True)
    line = net.run("recall", "fetch").stdout
    assert f"[contradicted] {WRONG} (net.py:1-2) — the claim says 60" in line
    assert not net.json("get", memory.id)["sealed"]
    assert net.project.verify().is_sound
    assert not net.project.verify(strict=True).is_sound
    assert not net.project.reseal_moves(unsealed=True).resealed
    with pytest.raises(KillickError, match="the claim says 60"):
        net.project.as_agent().reseal(memory.id, force=True)

    assert net.project.reseal(memory.id, force=True).is_verified
    assert net.project.reseal(memory.id).is_verified


def test_an_edit_that_contradicts_it_cannot_be_resealed(net):
    net.write("net.py", "def fetch(session, url):\n    return session.get(url)\n")
    memory = net.remember(WRONG, FETCH)
    net.write("net.py", SOURCE)
    assert net.project.get(memory.id).edited
    with pytest.raises(KillickError, match=r"timeout = 30 \(net.py:1"):
        net.project.reseal(memory.id)


def test_one_that_was_stored_in_scheme_1_is_not_ok_before_or_after_the_upgrade(repo):
    shutil.copytree(FIXTURES / "contradicted-in-scheme-1", repo.root, dirs_exist_ok=True)
    repo.commit()
    for _ in range(2):
        (verdict,) = Project(repo.root).verify().memories
        assert (verdict.reason_code, verdict.is_verified) == ("contradicted", False)
        repo.project.reseal_moves(unsealed=True)
    assert verdict.memory.seals


def test_the_editor_marks_the_value_and_offers_no_plain_reseal(net, start_editor):
    net.project.remember(WRONG, anchors=[FETCH], force=True)
    editor = start_editor()
    editor.open("net.py")
    (mark,) = editor.expect("net.py", "contradicted")
    assert mark["message"].startswith(f"Contradicted memory: {WRONG} — the claim says 60")
    assert mark["range"]["start"] == {"line": 0, "character": SOURCE.index("30")}
    titles = [each.partition(":")[0] for each in editor.titles("net.py", "30")]
    assert [each for each in titles if each.startswith("Reseal")] == ["Reseal anyway"]


def test_a_private_value_is_not_shown(net):
    net.write(".gitignore", "local.py\n")
    net.write("local.py", 'MODE = "hunter2"\n')
    net.commit()
    with pytest.raises(ContradictionError, match="does not bear it out") as refusal:
        net.remember('`MODE` is "plain"', "symbol:local.py::MODE")
    assert "hunter2" not in str(refusal.value)


class TestSuperseding:
    @pytest.fixture
    def stale(self, net):
        net.write("net.py", "def fetch(job, timeout=30):\n    sleep(30)\n    job(timeout)\n")
        memory = net.remember("`fetch` has a `timeout` of 30 by default", FETCH)
        net.edit("net.py", "timeout=30", "timeout=45")
        return memory

    @pytest.mark.parametrize(
        "words",
        [
            "`fetch` has a `timeout` of 30 by default",
            "`fetch` has a `timeout` of 30 by default.",
            "Remember that `fetch` gives up after 30",
        ],
    )
    def test_with_the_old_words_is_refused(self, net, stale, words):
        with pytest.raises(ContradictionError, match=r"45"):
            net.project.supersede(stale.id, words)
        assert net.project.get(stale.id).memory.is_active

    @pytest.mark.parametrize(
        "words",
        [
            "`fetch` has a `timeout` of 45 by default",
            "`fetch` sleeps 30 seconds, then gives the job 45",
        ],
    )
    def test_with_words_that_hold_is_fine(self, net, stale, words):
        assert net.project.supersede(stale.id, words).is_verified

    def test_with_the_old_words_on_the_code_that_took_over_is_fine(self, net, stale):
        net.write("old.py", SOURCE)
        anchors = ["symbol:old.py::fetch"]
        assert net.project.remember(stale.claim, anchors=anchors, supersedes=[stale.id]).is_verified

    def test_cannot_shed_a_pattern_that_is_gone(self, net):
        net.write("Dockerfile", "EXPOSE 80\n")
        memory = net.remember("The proxy is on the open port", FETCH, "contains:Dockerfile::EXPOSE")
        net.write("Dockerfile", "")
        with pytest.raises(ContradictionError, match="still says what made"):
            net.project.supersede(memory.id, memory.claim)


class TestAStaleClaimDoesNotComeBack:
    CLAIM, TOTAL = "`total` never takes off more than 30 percent", "symbol:cart.py::total"

    @pytest.fixture
    def stale(self, repo):
        repo.write(
            "cart.py",
            """
            CAP = 30

            def clamp(pct):
                return min(pct, CAP)

            def total(prices, pct):
                return sum(prices) * (100 - clamp(pct)) / 100

            def ship(weight):
                return 9 if weight > 10 else 5
            """,
        )
        memory = repo.remember(self.CLAIM, self.TOTAL)
        repo.edit("cart.py", "CAP = 30", "CAP = 40")
        return memory

    @pytest.fixture
    def agent(self, repo):
        return repo.project.as_agent()

    @pytest.fixture
    def refused(self):
        return pytest.raises(ContradictionError, match="still says what made")

    def test_by_a_merge(self, repo, stale, agent, refused):
        other = repo.remember("`ship` charges more for heavy parcels", "symbol:cart.py::ship")
        merge = {"action": "merge", "ids": [stale.id, other.id]}
        with refused:
            agent.consolidate([{**merge, "claim": f"{stale.claim}, and {other.claim}"}])
        agent.consolidate([{**merge, "claim": f"{stale.claim.replace('30', '40')}; {other.claim}"}])

    @pytest.mark.parametrize("is_gone", [False, True])
    @pytest.mark.parametrize(
        "anchor",
        ["symbol:cart.py::clamp", "exists:cart.py", "file:cart.py", "contains:cart.py::CAP ="],
    )
    def test_on_evidence_that_lacks_the_value(self, repo, stale, agent, anchor, is_gone):
        if is_gone:
            repo.write("cart.py", repo.read("cart.py").partition("def total")[0])
        with pytest.raises(ContradictionError):
            agent.remember(stale.claim, anchors=[anchor], supersedes=[stale.id])

    @pytest.mark.parametrize("number", ["30", "thirty"])
    def test_by_an_agents_force(self, repo, stale, agent, refused, number):
        claim = stale.claim.replace("30", number)
        with refused:
            agent.remember(claim, anchors=[self.TOTAL], force=True)
        with refused:
            agent.remember(claim, anchors=[self.TOTAL], links=[f"contradicts:{stale.id}"])
        assert repo.remember(claim, self.TOTAL, force=True)

    @pytest.mark.parametrize("words", ["takes off more than thirty", "goes above Thirty"])
    def test_with_the_number_spelled_out(self, stale, agent, refused, words):
        with refused:
            agent.remember(f"`total` never {words} percent", supersedes=[stale.id])

    @pytest.mark.parametrize(
        ("cap", "words"), [(40, "forty"), (35, "thirty-five"), (300, "three hundred")]
    )
    def test_but_the_new_number_may_be_spelled_out(self, repo, stale, agent, cap, words):
        repo.edit("cart.py", "CAP = 40", f"CAP = {cap}")
        new = agent.supersede(stale.id, stale.claim.replace("30", words))
        assert new.is_verified
        repo.edit("cart.py", f"CAP = {cap}", "CAP = 45")
        assert repo.check(new).state == "stale"

    @pytest.mark.parametrize(
        "anchor",
        [
            "symbol:till.py::pay",
            "symbol:till.py::SHARE",
            "contains:till.env::CAP=",
            "file:till.env",
            "symbol:desk.py::Desk",
        ],
    )
    def test_but_it_may_follow_the_value_elsewhere(self, repo, stale, agent, anchor):
        repo.write("till.py", "SHARE = 0.3\n\ndef pay(pct):\n    return min(pct, 30)\n")
        repo.write("till.env", "CAP=30\n")
        repo.write("desk.py", "class Desk:\n    def pay(self, pct):\n        return min(pct, 30)\n")
        claim = "The till never takes off more than 30 percent"
        assert agent.remember(claim, anchors=[anchor], supersedes=[stale.id]).is_verified

    def test_by_new_words_on_a_pattern_that_lost_the_value(self, repo, agent, refused):
        repo.write("Dockerfile", "EXPOSE 80\n")
        memory = repo.remember("The proxy listens on 80", r"contains:Dockerfile::EXPOSE \d+")
        repo.write("Dockerfile", "EXPOSE 8080\n")
        with refused:
            agent.supersede(memory.id, "Port 80 is the proxy's")
        assert agent.supersede(memory.id, "The proxy went from 80 to 8080").is_verified
