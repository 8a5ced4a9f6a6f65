"""`killick graph`, as a process."""

import json
import re
import shutil
import subprocess

import pytest
from tests.graph.projects import GAP, MARKUP


@pytest.mark.parametrize(
    ("arguments", "start"),
    [
        ([], "<!doctype html>"),
        (["--format", "dot"], 'digraph "project"'),
        (["--format", "json"], '{"name": "project"'),
        (["--json"], '{"name": "project"'),
    ],
)
def test_it_prints_the_format_asked_for_and_writes_nothing(shop, cap, arguments, start):
    before = shop.snapshot()
    result = shop.run("graph", *arguments)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.startswith(start)
    assert shop.snapshot() == before


@pytest.mark.parametrize(
    ("arguments", "start"),
    [
        (["map.html"], "<!doctype"),
        (["map"], "<!doctype"),
        (["map.DOT"], "digraph"),
        (["map.gv"], "digraph"),
        (["map.json"], "{"),
        (["map.json", "--format", "dot"], "digraph"),
    ],
)
def test_a_files_suffix_chooses_the_format_unless_one_is_given(shop, cap, arguments, start):
    result = shop.run("graph", "--out", *arguments)
    assert (result.stdout, result.stderr) == ("", f"drew 1 memory in {arguments[0]}\n")
    assert shop.read(arguments[0]).startswith(start)


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["--out", "nowhere/map.html"], 1, "map.html cannot be written"),
        (["--out", "map.png"], 2, "dot -Tpng"),
        (["--format", "svg"], 2, "invalid choice"),
        (["--format", "dot", "--json"], 2, "not allowed with"),
    ],
)
def test_a_refusal_names_its_cause(shop, arguments, code, cause):
    result = shop.run("graph", *arguments)
    assert result.returncode == code
    assert cause in result.stderr


def test_without_a_store_it_says_how_to_make_one(repo):
    result = repo.run("graph", "--json")
    assert result.returncode == 1
    assert "killick init" in json.loads(result.stdout)["error"]


@pytest.mark.parametrize("form", ["html", "dot", "json"])
def test_the_same_project_gives_the_same_bytes(shop, known, form, monkeypatch):
    outputs = set()
    for seed in ("1", "2"):
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        outputs.add(shop.run("graph", "--format", form).stdout)
    assert len(outputs) == 1
    assert str(shop.root) not in outputs.pop()


def test_dot_escapes_what_graphviz_would_act_on(shop):
    shop.remember('Say "\\N" &amp; \\')
    assert r'Say \"\\N\" &amp;amp; \\"' in shop.run("graph", "--format", "dot").stdout


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is missing")
def test_graphviz_shows_names_and_claims_as_they_were_written(shop, known):
    shop.remember(MARKUP, subject='"}; \\', links=["has:<b>x</b>"])
    source = shop.run("graph", "--format", "dot").stdout
    drawn = subprocess.run(
        ["dot", "-Tjson"], input=source.encode(), capture_output=True, check=True
    )
    assert drawn.stderr == b""
    labels = [
        re.sub(r"^\w+ \[\w+\] ", "", " ".join(op["text"] for op in node["_ldraw_"] if "text" in op))
        for node in json.loads(drawn.stdout)["objects"]
    ]
    assert {MARKUP, '"}; \\', "<b>x</b>", "Prices are in euros"} <= set(labels)


def test_an_export_has_the_users_own_questions_only_if_asked(shop, known):
    for form in ("html", "dot", "json"):
        assert "refunds" not in shop.run("graph", "--format", form).stdout
    assert [each["question"] for each in shop.json("graph", "--gaps")["gaps"]] == [GAP]
