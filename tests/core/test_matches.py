"""`contains:` seals what it matched, so a longer token is no silent match."""

import pytest


@pytest.mark.parametrize(
    ("path", "line", "pattern", "edited"),
    [
        ("Dockerfile", "EXPOSE 80", "EXPOSE 80", "EXPOSE 8080"),
        ("requirements.txt", "django==4.2.1", r"django==4\.2\.1", "django==4.2.16"),
        ("requirements.txt", "django==4.2", r"django==4\.2", "django==4.2.16"),
        ("app.conf", "TIMEOUT=30", "TIMEOUT=30", "TIMEOUT=300"),
        ("app.conf", "TIMEOUT=30", "TIMEOUT=30", "TIMEOUT=30.5"),
        ("app.conf", "TIMEOUT=30", "TIMEOUT=30", "IDLE_TIMEOUT=30"),
        ("app.conf", "TIMEOUT=30", r"TIMEOUT=\d+", "TIMEOUT=5"),
        ("app.conf", "wait 5 s", "5 s", "wait 0.5 s"),
        ("Dockerfile", "FROM node:20", "node:20", "FROM node:20-alpine"),
        ("ci.yml", "- lint\n- test", "- lint", "- test\n- lint"),
        ("ci.yml", "steps:\n  - a: 1\n  - b: 2", "a: 1", "steps:\n  - b: 2\n  - a: 1"),
        ("order.txt", "auth\ncors", "auth|cors", "cors\nauth"),
    ],
)
def test_another_token_or_another_order_is_an_edit(repo, path, line, pattern, edited):
    repo.write(path, f"{line}\n")
    memory = repo.remember("It is set as it must be", f"contains:{path}::{pattern}")
    repo.write(path, f"{edited}\n")
    verdict = repo.check(memory)
    assert (verdict.state, verdict.edited, verdict.changes[0].path) == ("ok", True, path)
    assert repo.project.reseal(memory.id).is_verified


@pytest.mark.parametrize(
    "edited",
    ["EXPOSE   80", "# Web\nRUN make\nEXPOSE 80 # http", "EXPOSE 8080\nEXPOSE 80", "EXPOSE 80;"],
)
def test_layout_other_lines_and_more_matches_change_nothing(repo, edited):
    repo.write("Dockerfile", "EXPOSE 80\n")
    memory = repo.remember("The image listens on port 80", "contains:Dockerfile::EXPOSE 80")
    repo.write("Dockerfile", f"{edited}\n")
    assert repo.check(memory).is_verified


def test_a_value_that_the_claim_gives_is_a_pin(repo):
    repo.write("Dockerfile", "EXPOSE 80\n")
    memory = repo.remember("The image listens on port 80", "contains:Dockerfile::EXPOSE 80")
    repo.edit("Dockerfile", "80", "8080")
    verdict = repo.check(memory)
    assert (verdict.reason_code, verdict.reason) == ("pin-lost", "was 80, now 8080")
    assert verdict.suggestion == "The image listens on port 8080"


def test_a_version_that_only_gains_a_part_is_not_lost(repo):
    repo.write("requirements.txt", "django==4.2\n")
    memory = repo.remember("We are on Django 4.2", r"contains:requirements.txt::django==4\.2")
    repo.edit("requirements.txt", "4.2", "4.2.16")
    assert repo.check(memory).state == "ok"


@pytest.mark.parametrize(
    ("path", "text", "opening", "closing"),
    [
        ("db.sql", "select 1;\n{}\nset statement_timeout = 30;\n{}\n", "/*", "*/"),
        ("app.lua", "print(1)\n{}\nconfigure(statement_timeout)\n{}\n", "--[[", "]]"),
        ("App.vue", "<script>\n{}\nconfigure(statement_timeout)\n{}\n</script>\n", "/*", "*/"),
    ],
)
def test_a_match_that_is_put_in_a_block_comment_is_lost(repo, path, text, opening, closing):
    repo.write(path, text.format("", ""))
    memory = repo.remember("Queries are cut off", f"contains:{path}::statement_timeout")
    assert memory.is_verified
    repo.write(path, text.format(opening, closing))
    assert repo.check(memory).reason == f"only a comment in {path} still matches statement_timeout"
