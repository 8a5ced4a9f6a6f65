import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from tests.support.repo import CART, CLAIM, TOTAL

from killick import KillickError, Project
from killick.base.tokens import tokens
from killick.render import recalled
from killick.userdata import activity


def claims(repo, query="", **options):
    return [each.claim for each in repo.project.recall(query, **options).memories]


@pytest.mark.parametrize(
    ("options", "query"),
    [
        ({"claim": "`parseHTTPDate` is lenient"}, "http date parsing"),
        ({"claim": "Retries are spaced out"}, "retrying"),
        ({"claim": "Settings come from the vault"}, "where is the config?"),
        ({"claim": "See the runbook", "tags": ["deployment"]}, "deployment"),
        ({"claim": "See the runbook", "body": "Failover takes a minute"}, "failover"),
        ({"claim": "It is capped", "anchors": [TOTAL]}, "cart total"),
        ({"claim": "折扣上限是百分之三十"}, "折扣上限是多少"),
        ({"claim": "割引は最大三割です"}, "割引"),
    ],
)
def test_a_memory_is_found_by_its_words_tags_body_and_anchors(shop, options, query):
    shop.remember("Invoices are numbered by year")
    shop.project.remember(**options)
    assert claims(shop, query) == [options["claim"]]


def test_an_exact_symbol_ranks_first_and_verified_above_edited_above_unanchored(shop):
    shop.remember("Cart total: the cart total is the total of the cart")
    edited = shop.remember("It rounds", TOTAL)
    shop.edit(CART, "(100 - discount)", "(100.0 - discount)")
    verified = shop.remember("It is capped", TOTAL)
    for query in ("Cart.total", f"total in {CART}"):
        found = shop.project.recall(query).memories
        assert [each.id for each in found[:2]] == [verified.id, edited.id]
        assert found[2].state == "unanchored"


@pytest.mark.parametrize("size", [10, 1_000])
def test_it_says_so_when_nothing_bears_on_the_query(shop, cap, size):
    for n in range(size):
        claim = f"Job{n} should run the test file and update version {n} of report{n % 50}"
        shop.write(f".killick/memories/m{n:04}.md", f"---\nclaim: {claim}\n---\n")
    for query in (
        "thanks, go ahead",
        "run the tests and update the changelog",
        "weather in Lisbon",
    ):
        assert recalled.as_text(shop.project.recall(query)) == "no memory bears on this"
    assert claims(shop, "how many percent can the total take off?") == [CLAIM]


def test_it_keeps_to_the_budget_and_the_limit_and_counts_the_rest(shop):
    for n in range(30):
        shop.remember(f"Coupon {n} is valid on weekdays only", tags=["odd" * (n % 2)])
    result = shop.project.recall("coupon", budget=100)
    assert tokens(recalled.as_text(result)) <= 100
    assert len(result.memories) + result.more == 30
    assert len(claims(shop, "coupon", limit=3)) == 3
    assert len(claims(shop, tag="ODD")) == 15


def test_a_session_gets_a_memory_again_only_when_its_state_changes(shop, cap):
    assert claims(shop, "total", session="a") == [CLAIM]
    assert claims(shop, "total", session="a") == []
    assert claims(shop, "total", session="b") == [CLAIM]
    shop.edit(CART, ", 2)", ", 3)")
    assert claims(shop, "total", session="a") == [CLAIM]


@settings(
    derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(st.text() | st.text("\"'*^:-()NEAROT. \0\ud800"))
def test_no_query_raises(shop, cap, query):
    assert claims(shop, query) in ([], [CLAIM])


def test_the_index_follows_hand_edits_and_is_rebuilt_when_damaged(shop, cap, home):
    assert claims(shop, "percent") == [CLAIM]
    shop.edit(cap.memory.file, "percent", "points")
    assert claims(shop, "percent") == []
    (index,) = home.rglob("index-*.sqlite")
    index.write_bytes(b"not a database" * 100)
    assert len(Project(shop.root).recall("points").memories) == 1


def test_a_personal_memory_applies_in_every_project_and_enters_none(shop, tmp_path):
    before = shop.snapshot()
    memory = shop.remember("I prefer `total` amounts in cents", personal=True)
    assert shop.snapshot() == before
    other = Project.init(tmp_path / "other")
    assert other.recall("amounts in cents").memories[0].id == memory.id
    other.retract(memory.id)
    assert claims(shop, "amounts in cents") == []


def test_recall_works_with_no_writable_home(shop, cap, monkeypatch):
    monkeypatch.setenv("KILLICK_HOME", str(shop.root / CART))
    assert Project(shop.root).recall("total", session="a").memories[0].id == cap.id


@pytest.mark.parametrize(
    "secret",
    [
        "AKIA" + "ABCD1234" * 2,
        "ghp_" + "a1B2" * 9,
        "sk-ant-" + "a1B2" * 8,
        "-----BEGIN RSA " + "PRIVATE KEY-----",
        "postgres://shop:" + "hunter2@db/shop",
        "password " + "hunter2hunter2",
        'password = "' + 'x9Kq2mZp41"',
    ],
    ids=range(7),
)
def test_a_credential_is_refused_without_being_repeated_and_is_scrubbed_from_prompts(shop, secret):
    for note in ({"claim": f"Use {secret}"}, {"claim": "Use this", "body": secret}):
        with pytest.raises(KillickError, match="where the secret is kept") as raised:
            shop.project.remember(**note, force=True)
        assert secret not in str(raised.value)
    assert "[secret]" in activity.shortened(f"try {secret} please")


@pytest.mark.parametrize(
    "claim",
    [
        "The token is read from GITHUB_TOKEN_V2",
        "The password is hashed with pbkdf2_sha256",
        "Connect to postgres://shop:${PASSWORD}@db/shop",
        "api_key = os.environ.get('KEY_2')",
        "The secret is kept in vault/prod/shop-2",
    ],
)
def test_talk_about_credentials_is_saved(shop, claim):
    assert shop.remember(claim).claim == claim
