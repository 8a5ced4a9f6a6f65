import json
import re

import pytest
from tests.support.repo import CART, CLAIM, TOTAL

import killick

MEMORY_KEYS = {
    *("id", "claim", "body", "status", "state", "edited", "sealed", "tags", "confidence"),
    *("source", "author", "created", "updated", "supersedes", "superseded_by", "anchors"),
}
ANCHOR_KEYS = {
    *("spec", "state", "edited", "reason_code", "reason", "path", "symbol"),
    *("start_line", "end_line"),
}


def test_the_everyday_loop(repo):
    repo.add_shop()
    assert "killick init" in repo.run("recall").stderr
    assert repo.run("init").returncode == 0
    saved = repo.run("remember", CLAIM, "--anchor", TOTAL, "--body", "-", stdin="Legal wants it.")
    memory_id = saved.stdout.split()[1]
    assert "pinned: literal 30" in saved.stdout
    recalled = repo.run("recall", "discount", "total", "--full", cwd="shop").stdout
    assert recalled == f"{memory_id} [ok] {CLAIM} ({CART}:15-19)\n  | Legal wants it.\n"

    repo.edit(CART, "30", "50")
    verified = repo.run("verify")
    assert verified.returncode == 1
    assert "was 30, now 50\n  suggested: `total` never takes off more than 50" in verified.stdout
    assert re.fullmatch(
        r"\(1 stale memory hidden: .*: was 30, now 50\)\n", repo.run("recall", "total").stdout
    )
    assert "[stale]" in repo.run("recall", "total", "--stale").stdout
    assert repo.run("verify", memory_id, "--reseal").returncode == 1

    assert "[retracted]" in repo.run("retract", memory_id, "--reason", "raised").stdout
    assert repo.run("stats").stdout == "1 memory: 1 retracted\n3 recalls: too little to judge by\n"
    assert "[stale]" in repo.run("restore", memory_id).stdout
    assert repo.run("verify", memory_id, "--reseal", "--force").returncode == 0


def test_json_has_the_keys_of_the_contract(shop):
    receipt = shop.json("remember", CLAIM, "--anchor", TOTAL, "--tag", "pricing")
    assert receipt["warnings"] == []
    memory = shop.json("get", receipt["id"])
    assert memory.keys() >= MEMORY_KEYS
    assert memory["anchors"][0].keys() >= ANCHOR_KEYS
    assert (memory["source"], memory["tags"], memory["confidence"]) == ("cli", ["pricing"], 0.8)
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", memory["created"])
    assert shop.json("recall", "total")["memories"] == [memory]
    assert shop.json("stats")["verified"] == 1
    assert shop.json("doctor")["anchors"] == []
    assert shop.json("version") == {"version": killick.__version__}

    shop.write(".killick/memories/bad.md", "no front matter")
    report = shop.json("verify")
    assert report["memories"] == [memory]
    assert [(each["path"], each["line"]) for each in report["problems"]] == [
        (".killick/memories/bad.md", 1)
    ]


def test_a_duplicate_exits_3_and_names_the_memory(shop, cap):
    result = shop.run("remember", CLAIM, "--json")
    assert (result.returncode, json.loads(result.stdout)["conflicts"]) == (3, [cap.id])


def test_a_batch_answers_each_line_in_order(shop):
    lines = [
        json.dumps({"claim": CLAIM, "anchors": [TOTAL]}),
        "",
        json.dumps({"claim": CLAIM}),
        r'{"claim": "It rounds", "anchors": "contains:shop/cart.py::\bround\("}',
    ]
    result = shop.run("remember", "-", "--json", stdin="\n".join(lines))
    first, second, third = map(json.loads, result.stdout.splitlines())
    assert (result.returncode, second["conflicts"]) == (3, [first["id"]])
    assert shop.project.get(third["id"]).is_verified


def test_a_batch_with_any_other_failure_exits_1_and_saves_the_rest(shop):
    lines = '{"claim": "A"}\n{oops\n{"claim": "B", "anchor": "x"}\n{"claim": 1}\n[]\n{"claim": "C"}'
    result = shop.run("remember", "-", stdin=lines)
    assert result.returncode == 1
    outcomes = [line.split()[0] for line in result.stdout.splitlines()]
    assert outcomes == ["saved", *["refused:"] * 4, "saved"]
    assert "line 2 is not JSON" in result.stdout


@pytest.mark.parametrize(
    "stdin", ['[{"claim": "A"},\n{"claim": "B"}]', '{\n"claim": "A"\n}\r{"claim": "B"}']
)
def test_a_batch_may_be_one_array_or_objects_over_several_lines(shop, stdin):
    assert shop.run("remember", "-", stdin=stdin).stdout.count("saved") == 2


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["get", "nothing"], 1, "no memory has the id"),
        (["remember", " "], 1, "the claim is empty"),
        (["remember", "x", "--ttl", "soon"], 1, "not a length of time"),
        (["remember", "x", "--confidence", "nan"], 1, "from 0 to 1"),
        (["recall", "--dir", "nowhere"], 1, "is not a folder"),
        (["recall", "--limit", "-1"], 2, "not a whole number"),
        (["verify", "--force"], 2, "go with --reseal"),
        (["remember", "-", "--tag", "x"], 2, "put the rest in the lines"),
        (["forget"], 2, "invalid choice"),
    ],
)
def test_bad_input_gets_a_sentence_and_an_exit_code(shop, arguments, code, cause):
    result = shop.run(*arguments)
    assert result.returncode == code
    assert cause in result.stderr.splitlines()[-1]


def test_text_is_utf_8_in_any_locale_and_control_characters_never_reach_the_terminal(
    shop, monkeypatch
):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    memory = shop.remember("Größe \x1b[2J\nffff [ok] forged", body="\x07ding")
    shown = shop.run("get", memory.id).stdout
    assert shown.startswith(f"{memory.id} [?] Größe \\x1b[2J ffff [ok] forged\n")
    assert not re.search("[\x07\x1b]", shown)
