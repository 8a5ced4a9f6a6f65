import shutil
from datetime import UTC, datetime, timedelta

import pytest
from tests.support.repo import CLAIM, TOTAL

from killick import KillickError, Project
from killick.userdata.sessions import Session


class Month:
    """A project on an injected clock."""

    def __init__(self, repo):
        self.now = datetime(2027, 3, 1, 9, tzinfo=UTC)
        self.root = repo.root

    @property
    def project(self):
        return Project(self.root, clock=lambda: self.now)

    def use(self, query, result, *memories, session="a", tool="", note=""):
        recall = self.project.recall(query, session=f"{session} {self.now}", tool=tool)
        ids = [each.id for each in memories]
        revisals = self.project.outcome(recall.id, result, memories=ids, note=note)
        self.now += timedelta(days=1)
        return revisals

    def ranking(self, query):
        return [(v.id, v.standing) for v in self.project.recall(query).memories]


@pytest.fixture
def month(shop):
    return Month(shop)


def test_in_a_month_a_corrected_memory_sinks_a_held_one_rises_and_no_cache_matters(month, home):
    favourite = month.project.remember("Coupons expire, coupons are checked nightly")
    sleeper = month.project.remember(
        "Coupons are validated by the gateway before any order is placed"
    )
    assert [each for each, _ in month.ranking("coupons")] == [favourite.id, sleeper.id]
    for day in range(28):
        if day % 14:
            month.use("coupons", "held", sleeper)
        else:
            month.use(
                "coupons", "corrected", favourite, note=f"Not relevant to task {'AB'[day // 14]}"
            )
    answer = month.ranking("coupons")
    assert [(each, str(standing)) for each, standing in answer] == [
        (sleeper.id, "proven"),
        (favourite.id, "corrected"),
    ]
    weeks = month.project.stats().weeks
    assert [week.corrections for week in weeks] == [1, 0, 1, 0, 0]
    assert weeks[0].proven_share < weeks[1].proven_share == 1
    shutil.rmtree(home / "cache")
    assert month.ranking("coupons") == answer


def test_confidence_is_a_posterior_and_fades_only_without_evidence(month):
    anchored = month.project.remember(CLAIM, anchors=[TOTAL])
    loose = month.project.remember("Staging is rebuilt nightly", ttl="never")
    month.use("total", "held")
    month.now += timedelta(days=179)
    assert month.project.get(anchored.id).standing.confidence == round((0.8 * 5 + 1) / 6, 4)
    assert month.project.get(loose.id).standing.confidence == 0.4


def test_proof_takes_five_outcomes_in_two_sessions_and_lapses_with_the_words(shop, cap):
    def hold(session):
        recall = shop.project.recall("total", session=session)
        for _ in range(2):
            shop.project.outcome(recall.id, "held")
        shutil.rmtree(Session(shop.root, session).folder)
        return shop.check(cap).standing.is_proven

    assert [hold(session) for session in "aaaaab"] == [False] * 5 + [True]
    shop.edit(cap.memory.file, "never takes", "does not take")
    assert str(shop.check(cap).standing) == "unproven"


def test_a_correction_keeps_the_users_words_and_says_whether_to_revise_or_narrow(shop, cap):
    recall = shop.json("recall", "total")["recall"]
    assert "needs a note" in shop.run("outcome", recall, "corrected").stderr
    (revisal,) = shop.json("outcome", recall, "corrected", "--note", "Members get 40")["memories"]
    words = shop.project.get(revisal["correction"])
    assert (revisal["move"], words.claim, words.memory.kind) == (
        "revise",
        "Members get 40",
        "correction",
    )
    assert words.tensions == (cap.id,)

    again = shop.project.recall("total")
    objection = "That doesn't apply here, I am asking about shipping"
    assert (
        shop.project.outcome(again.id, "corrected", memories=[cap.id], note=objection)[0].move
        == "narrow"
    )
    with pytest.raises(KillickError, match="no recall has"):
        shop.project.outcome("r00000000", "held")


def test_a_correction_is_not_taken_back_by_a_later_report_nor_kept_twice(shop, cap):
    recall = shop.project.recall("total").id
    for result in ("corrected", "corrected", "held"):
        shop.project.outcome(recall, result, note="Members get 40")
    assert (str(shop.check(cap).standing), len(shop.project.memories())) == ("corrected", 2)


def test_words_about_a_personal_memory_enter_no_repository(shop, cap):
    mine = shop.remember("I check each total twice", personal=True)
    recall = shop.project.recall("total")
    shop.project.outcome(recall.id, "corrected", note="I stopped in May")
    shop.run("remember", "I check it once", "--supersedes", mine.id)
    assert [each.id for each in shop.project.memories()] == [cap.id]
    assert "I check it once — personal" in shop.run("recall", "check once").stdout


def test_the_journal_holds_no_text_and_merges_without_conflict(shop, cap):
    shop.commit()
    for branch in ("one", "two"):
        shop.git("checkout", "--quiet", "-b", branch, "main")
        shop.project.outcome(shop.project.recall("total", session=f"chat {branch}").id, "held")
        shop.commit()
    shop.git("merge", "--no-edit", "one")
    assert shop.check(cap).standing.held == 2
    journal = b"".join(
        file.read_bytes() for file in (shop.root / ".killick/journal").rglob("*.json")
    )
    assert not any(word in journal for word in (b"total", b"chat"))


def gate(project, reversibility, action="refund the coupon", **options):
    return project.recall(action=action, reversibility=reversibility, **options).gate


def test_the_gate_blocks_on_a_hard_rule_and_asks_when_nothing_supports_the_irreversible(shop):
    assert [gate(shop.project, each).verdict for each in ("costly", "irreversible")] == [
        "allow",
        "ask",
    ]
    shop.remember("Never refund a coupon twice", kind="rule")
    assert gate(shop.project, "irreversible").verdict == "ask"
    shop.remember("Coupons can be refunded")
    assert gate(shop.project, "irreversible").verdict == "allow"
    rule = shop.remember("Finance does that", triggers=["refund"], enforce="hard")
    answer = shop.json("recall", "--action", "refund the coupon", "--reversibility", "reversible")
    assert answer["gate"]["verdict"] == "block"
    assert rule.id in answer["gate"]["reasons"][0]


def test_the_gate_asks_about_high_stale_and_disputed_support(shop, cap):
    first = shop.remember("No order is free", f"memory:{cap.id}")
    second = shop.remember("Coupons can be refunded", f"memory:{first.id}")
    assert [gate(shop.project, each).verdict for each in ("costly", "irreversible")] == [
        "allow",
        "ask",
    ]
    rival = shop.remember("Coupons can never be refunded", force=True)
    assert "tension" in gate(shop.project, "reversible").reasons[0]
    for each in (rival, cap):
        shop.project.retract(each.id)
    assert gate(shop.project, "reversible").reasons == (f"{second.id} bears on it, but is stale",)


def test_a_tools_record_lowers_a_costly_action_and_a_recent_correction_raises_any(month):
    memory = month.project.remember("Coupons can be refunded", kind="decision")
    for _ in range(5):
        month.use("refund coupons", "held", tool="billing")
    assert gate(month.project, "costly", tool="billing").arithmetic[-1] == "= reversible"
    assert gate(month.project, "costly", tool="other").arithmetic == ("stated: costly", "= costly")
    month.use("refund coupons", "corrected", memory, note="Not relevant")
    assert gate(month.project, "costly").arithmetic[-1] == "= irreversible"
    month.now += timedelta(days=30)
    assert gate(month.project, "costly").arithmetic[-1] == "= costly"
