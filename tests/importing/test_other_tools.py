import json
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from killick.evidence.judge import expiry

DATABASE = ".git/aelfrice/memory.db"
# The columns that are read, as aelfrice 5 has them.
SCHEMA = """
    PRAGMA journal_mode = WAL;
    CREATE TABLE beliefs (
        id TEXT, content TEXT, alpha REAL DEFAULT 3, beta REAL DEFAULT 1,
        type TEXT DEFAULT 'factual', lock_level TEXT DEFAULT 'none', origin TEXT, valid_to TEXT,
        lock_expires_at TEXT,
        created_at TEXT DEFAULT '2026-05-01T07:31:46.681626+00:00'
    );
    CREATE TABLE edges (src TEXT, dst TEXT, type TEXT);
"""


def lines(*facts):
    return "\n".join(each if isinstance(each, str) else json.dumps(each) for each in facts)


def port(value, entity="api", **more):
    return {"entity": entity, "key": "port", "value": value, **more}


@pytest.fixture
def aelfrice(shop):
    (shop.root / DATABASE).parent.mkdir(parents=True)
    with closing(sqlite3.connect(shop.root / DATABASE, isolation_level=None)) as database:
        database.executescript(SCHEMA)
        yield database


def believe(database, id, content, **more):
    columns = {"id": id, "content": content, **more}
    marks = ", ".join("?" * len(columns))
    database.execute(
        f"INSERT INTO beliefs ({', '.join(columns)}) VALUES ({marks})", [*columns.values()]
    )


def test_only_the_beliefs_that_aelfrice_still_holds_are_imported(shop, aelfrice, imported):
    believe(aelfrice, "a", "Staging restarts on Sundays.")
    believe(aelfrice, "b", "Never push to main.", lock_level="user")
    believe(aelfrice, "c", "Orders are in files.", valid_to="2026-06-01")
    believe(aelfrice, "d", "Staging restarts daily.")
    believe(aelfrice, "e", "Mail may be slow.", origin="speculative")
    believe(aelfrice, "f", "Refunds are manual.", alpha="many")
    aelfrice.execute("INSERT INTO edges VALUES ('a', 'd', 'SUPERSEDES')")
    result = imported(DATABASE)
    saved = {each.origin: (each.ttl, each.confidence) for each in shop.project.memories()}
    assert saved == {"aelfrice:a": ("", 0.75), "aelfrice:b": ("", 0.75)}
    assert [each.origin for each in shop.project.memories() if each.locked] == ["aelfrice:b"]
    assert result.reasons("left-out").keys() == {"aelfrice:c", "aelfrice:d", "aelfrice:e"}
    assert result.reasons("failed").keys() == {"aelfrice:f"}


def test_a_database_is_left_exactly_as_it_was(shop, aelfrice, imported):
    believe(aelfrice, "a", "Staging restarts on Sundays.")
    aelfrice.close()
    before = shop.snapshot()
    assert imported(".git/aelfrice", None, "--dry-run").claims == ["Staging restarts on Sundays."]
    assert shop.snapshot() == before


def test_some_other_database_is_refused(aelfrice, imported):
    aelfrice.execute("DROP TABLE beliefs")
    assert "as an aelfrice database" in imported(DATABASE).reasons("failed")[DATABASE]


def test_dialeto_notes_keep_their_date_subjects_and_doubts(shop, imported):
    def write(id, claim, voice="said", stance="asserts", at="2026-05-01T10:00:00Z"):
        matter = f"id: {id}\nat: {at}\nvoice: {voice}\nstance: {stance}\nsubjects: [orders, no]"
        shop.write(f"dialeto/notes/{id}.md", f"---\n{matter}\n---\n{claim}\n")

    write("01", "Orders are kept\nfor a year.\n\nThe law asks for it.")
    write("02", "Refunds are manual.", voice="inferred")
    write("03", "Orders are in files.", stance="retracted")
    write("04", "Mail is slow.", at="last week")
    shop.write("dialeto/README.md", "This folder is Dialeto's own.")
    result = imported("dialeto")
    assert result.claims == [
        "Orders are kept for a year.",
        "Unconfirmed (inferred): Refunds are manual.",
    ]
    assert result.reasons("left-out").keys() == {"dialeto/notes/03.md"}
    assert result.reasons("failed") == {
        "dialeto/notes/04.md:3": "`at` is 'last week', not a date such as 2026-12-01"
    }
    kept = shop.project.get(result.notes[0]["id"]).memory
    assert (kept.body, kept.created.month) == ("The law asks for it.", 5)
    assert kept.tags == ("orders", "no", "voice:said", "stance:asserts")


def test_a_bad_line_of_facts_costs_only_itself(imported):
    version = '{"entity": "api", "key": "python", "value": 3.10}'
    result = imported("facts.jsonl", lines(port(0), "{oops", {"entity": "api"}, "", version))
    assert result.claims == ["api: port is 0", "api: python is 3.10"]
    assert result.reasons("failed").keys() == {"facts.jsonl:2", "facts.jsonl:3"}
    assert result.exit_code == 1


def test_the_latest_value_of_a_key_counts(imported):
    facts = lines(port(1), port(2), port(4, "db", at="2026-02-01"), port(3, "db", ts=1.7e9))
    assert imported("facts.jsonl", facts).claims == ["api: port is 2", "db: port is 4"]
    assert imported("facts.jsonl").claims == []
    assert imported("old.jsonl", lines(port(5, "db", at="2026-01-01"))).claims == []


def test_a_new_value_supersedes_the_imported_one(shop, imported):
    imported("facts.jsonl", lines(port(80)))
    imported("facts.jsonl", lines(port(80), port(443)))
    statuses = {each.claim: each.status for each in shop.project.memories()}
    assert statuses == {"api: port is 80": "superseded", "api: port is 443": "active"}
    assert imported("facts.jsonl", lines(port(80))).claims == []
    assert imported("facts.jsonl", lines(port(80), port(443), port(80))).claims == [
        "api: port is 80"
    ]
    assert imported("facts.jsonl").claims == []


def test_a_fact_can_be_asked_for_by_its_key(shop, imported):
    version = '{"entity": "api", "key": "python", "value": 3.10}'
    imported("facts.jsonl", lines(port(80, "API"), port(443), version))
    asked = (shop.json("get", "--subject", "api", "--key", key) for key in ("port", "python"))
    assert [each["value"] for each in asked] == [443, "3.10"]
    assert imported("facts.jsonl").claims == []


def test_an_import_leaves_a_persons_value_alone(shop, imported):
    for entity in ("api", "db"):
        shop.project.remember(f"The {entity} listens on 80", subject=entity, key="port", value=80)
    result = imported("facts.jsonl", lines(port(80), port(5432, "db")))
    assert [each["outcome"] for each in result.notes] == ["known", "conflict"]
    assert [each.value for each in shop.project.memories()] == ["80", "80"]


def test_a_new_value_supersedes_one_that_was_imported_in_words_alone(shop, imported):
    old = "---\nclaim: 'api: port is 80'\ntags: api\norigin: 'facts.jsonl:1'\n---\n"
    shop.write(".killick/memories/old.md", old)
    assert imported("facts.jsonl", lines(port(80))).claims == []
    imported("facts.jsonl", lines(port(80), port(443)))
    assert [each.value for each in shop.project.memories() if each.is_active] == ["443"]


def values(shop):
    return [each.value for each in shop.project.memories() if each.is_active and each.key]


@pytest.mark.parametrize("other_name", ["api", "gateway"])
@pytest.mark.parametrize("order", [("new.jsonl", "old.jsonl"), ("old.jsonl", "new.jsonl")])
def test_the_latest_value_counts_across_files_and_names(shop, imported, other_name, order):
    shop.project.remember("The public service", subject="api", aliases=["gateway"])
    imported("first.jsonl", lines(port(1, at="2026-01-01")))
    shop.write("old.jsonl", lines(port(2, other_name, at="2026-02-01")))
    shop.write("new.jsonl", lines(port(3, at="2026-03-01")))
    assert shop.json("import", *order)["counts"]["failed"] == 0
    assert shop.json("import", *order)["counts"]["imported"] == 0
    assert values(shop) == ["3"]


def test_a_fact_leaves_a_note_that_merely_starts_like_it(shop, imported):
    imported("notes.md", "# Notes\n\n## api\n\n- port is never exposed to the internet.\n")
    imported("a.jsonl", lines({"entity": "api", "key": "port is open", "value": True}))
    imported("b.jsonl", lines(port(80)))
    assert [each.status for each in shop.project.memories()] == ["active"] * 3


def test_a_retracted_value_stays_away_whatever_its_words(shop, imported):
    saved = shop.project.remember("It listens on 80", subject="api", key="port", value=80)
    shop.project.retract(saved.id, reason="wrong")
    assert imported("facts.jsonl", lines(port(80))).claims == []


def test_a_value_that_is_no_json_costs_only_its_line(imported):
    result = imported("facts.jsonl", lines(port(float("nan"), "db"), port(80)))
    assert (result.claims, len(result.reasons("failed"))) == (["api: port is 80"], 1)


def test_a_preference_stays_one(shop, aelfrice, imported):
    believe(aelfrice, "a", "Short commits are best.", type="preference")
    imported(DATABASE)
    imported("dialeto/notes/01.md", "---\nstance: decided\n---\nOrders are kept for a year.\n")
    assert {each.kind for each in shop.project.memories()} == {"preference", "decision"}


def test_entities_that_differ_only_in_a_number_do_not_conflict(imported):
    facts = [port(80, "the web host 41"), port(80, "the web host 42")]
    assert len(imported("facts.json", json.dumps(facts, indent=2)).claims) == 2


def test_only_a_lock_without_an_end_is_carried_over(shop, aelfrice, imported):
    believe(aelfrice, "a", "Never push to main.", lock_level="user")
    believe(aelfrice, "b", "Releases are frozen.", lock_level="user", lock_expires_at="2099-01-01")
    for options in (["--dry-run"], []):
        notes = imported(DATABASE, None, *options).notes
        assert {e["origin"]: e["locked"] for e in notes} == {
            "aelfrice:a": True,
            "aelfrice:b": False,
        }
    locked = next(each for each in shop.project.memories() if each.locked)
    shop.project.lock(locked.id, locked=False)
    imported(DATABASE)
    assert not any(each.locked for each in shop.project.memories())


def test_the_users_own_locks_stay_their_own(shop, aelfrice, imported, run, home):
    believe(aelfrice, "a", "Answer in British English.", lock_level="user")
    aelfrice.close()
    own = shutil.copytree((shop.root / DATABASE).parent, home / ".aelfrice/user") / "memory.db"
    assert str(own) in run("--discover")[1]
    imported(own)
    assert [each.locked for each in shop.project.memories(personal=True)] == [True]
    assert shop.project.memories() == []


def row(key, value, summary, **more):
    entity = {"entityType": "project", "entityId": "shop", "confidence": 85, "validUntil": None}
    return {**entity, "key": key, "valueRaw": value, "valueSummary": summary, **more}


def test_irantis_rows_become_keyed_facts_in_their_own_words(shop, imported):
    facts = lines(
        row("team", {"count": 4}, "Four people work on it", updatedAt="2026-03-15T02:54:59.123"),
        row("team", {"count": 3}, "Three people", archivedAt="2026-03-15T02:54:59.123"),
        row("freeze", True, "Releases are frozen", validUntil="2026-01-01T00:00:00.000Z"),
        row("api_keys", {"hash": "0f3a"}, "The registry", entityType="system"),
        row("stats", {"writes": 9}, "Nine writes", entityType="agent"),
    )
    result = imported("iranti.jsonl", facts)
    [fact] = shop.project.memories()
    assert fact.claim == "project/shop: team: Four people work on it"
    assert (fact.subject, fact.value, fact.confidence) == ("project/shop", '{"count": 4}', 0.85)
    assert (len(result.reasons("left-out")), result.exit_code) == (4, 0)
    assert "0f3a" not in str(result.notes)


def test_a_new_value_counts_though_its_summary_is_the_same(shop, imported):
    for count in (3, 4):
        imported("iranti.jsonl", lines(row("team", count, "The size of the team")))
    assert values(shop) == ["4"]


def test_a_fact_ends_when_it_would_in_iranti(shop, imported):
    end = datetime.now(UTC) + timedelta(days=2)
    fact = row("freeze", True, "No releases", validUntil=end.isoformat(), createdAt="2026-01-01")
    imported("iranti.json", json.dumps({"results": [fact]}))
    [saved] = shop.project.memories()
    assert abs(expiry(saved, is_proven=False) - end) < timedelta(hours=1)


def test_a_slip_in_a_spread_out_list_is_one_fault_with_its_line(imported):
    text = json.dumps([port(80), port(5432, "db")], indent=2).replace('"db"', "db")
    [note] = imported("facts.json", text).notes
    assert note["reason"] == "this is not JSON: Expecting value at line 8"
