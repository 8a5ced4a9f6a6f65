"""A YAML alias is followed as a constant is. Each case is a file, a claim, an edit, a verdict."""

import pytest

CLAIM = "The database times out after 30 seconds"


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("x: &t 30\ndb:\n  timeout: *t\n", "db.timeout"),
        ("x: &t 30\ndb:\n  timeout: *t\n", "db"),
        ("x: [5, &t 30]\ndb:\n  timeout: *t\n", "db.timeout"),
        ("x: &t 30\ndb:\n  timeouts: [*t]\n", "db.timeouts"),
        ("x: &t\n  timeout: 30\ndb: *t\n", "db"),
        ("x: &t\n  timeout: 30\ndb:\n  <<: *t\n  port: 5432\n", "db"),
        ("x: &t 30\ny: &u {timeout: *t}\ndb:\n  <<: [*u]\n", "db"),
        ("- &t {timeout: 30}\n- db: *t\n", "db"),
    ],
)
def test_a_value_behind_an_alias_is_pinned(repo, text, key):
    repo.write("c.yml", text)
    memory = repo.remember(CLAIM, f"symbol:c.yml::{key}")
    repo.edit("c.yml", "30", "45")
    verdict = repo.check(memory)
    assert (verdict.state, verdict.suggestion) == ("stale", CLAIM.replace("30", "45"))


def test_the_mapping_behind_an_alias_is_in_the_reach_and_its_neighbour_is_not(repo):
    repo.write("c.yml", "env: &env\n  DEBUG: false\nport: &port 80\nweb:\n  environment: *env\n")
    memory = repo.remember("web runs without debug", "symbol:c.yml::web")
    repo.edit("c.yml", "80", "81")
    assert repo.check(memory).is_verified
    repo.edit("c.yml", "false", "true")
    assert repo.check(memory).reason == "env, which web uses, was edited since it was sealed"


@pytest.mark.parametrize(
    ("after", "key"),
    [
        ("x: &t 30\ndb:\n  timeout: *t\n", "db.timeout"),
        ("x: &t 30\ndb:\n  timeout: *t\n", "db"),
        ("x: &t\n  timeout: 30\ndb:\n  <<: *t\n", "db"),
    ],
)
def test_extracting_an_alias_loses_no_pin_until_its_value_changes(repo, after, key):
    repo.write("c.yml", "db:\n  timeout: 30\n")
    memory = repo.remember(CLAIM, f"symbol:c.yml::{key}")
    repo.write("c.yml", after)
    assert repo.check(memory).state == "ok"
    repo.edit("c.yml", "30", "45")
    assert repo.check(memory).state == "stale"


def test_an_alias_means_the_last_anchor_before_it(repo):
    repo.write("c.yml", "x: &t 30\ntimeout: *t\nz: &t 5\n")
    memory = repo.remember(CLAIM, "symbol:c.yml::timeout")
    repo.edit("c.yml", "&t 5", "&t 6")
    assert repo.check(memory).is_verified
    repo.edit("c.yml", "timeout", "y: &t 45\ntimeout")
    assert repo.check(memory).reason == "timeout was 30, now 45"


def test_an_alias_of_nothing_or_of_itself_is_only_text(repo):
    repo.write("c.yml", "# &u 1\ndb: &t\n  self: *t\n  other: *u\n  glob: a*t\n")
    assert repo.check(repo.remember("The database is odd", "symbol:c.yml::db")).is_verified
