"""Each limit in docs/security.md: what is just over it is refused, with the limit named."""

import json

import pytest
from tests.support.repo import CART

from killick import KillickError
from killick.base.limits import LARGEST_INPUT
from killick.code.disk import LARGEST_FILE as LARGEST_SOURCE
from killick.code.source import LARGEST_PARSED_FILE
from killick.importing.candidates import LARGEST_EXPORT
from killick.mcp.limits import LARGEST_REQUEST
from killick.memory.format.memory_file import LARGEST_FILE, LONGEST_CLAIM

NOTE = ".killick/memories/note.md"
KEYED = {"subject": "api", "key": "port"}


def nested(depth):
    return json.loads("[" * depth + "1" + "]" * depth)


def grow(repo, path, size):
    """With a hole, so that even a huge file takes no room."""
    with (repo.root / path).open("ab") as stream:
        stream.truncate(size)


@pytest.mark.parametrize(
    ("note", "most", "cause"),
    [
        (lambda n: {"claim": "x" * n}, LONGEST_CLAIM, "longer than 2000 characters"),
        (lambda n: {"anchors": [f"contains:{CART}::total|".ljust(n, "x")]}, 2000, "than 2000"),
        (
            lambda n: {"anchors": [f"contains:{CART}::total|{i}" for i in range(n)]},
            50,
            "50 anchors",
        ),
        (lambda n: {"subject": "x" * n}, 200, "1 to 200 characters"),
        (lambda n: {"value": "x" * (n - 2), **KEYED}, 16_000, "longer than 16000"),
        (lambda n: {"value": {"x" * (n - 2): 1}, **KEYED}, 1000, "key in the value"),
        (lambda n: {"value": nested(n), **KEYED}, 10, "deeper than 10"),
    ],
    ids=["claim", "anchor", "anchors", "subject", "value", "key", "depth"],
)
def test_a_note_may_reach_a_limit_but_not_pass_it(shop, note, most, cause):
    at, over = shop.project.remember_many({"claim": "A", **note(n)} for n in (most, most + 1))
    assert shop.check(at).memory == at.memory
    assert isinstance(over, KillickError) and cause in str(over)


@pytest.mark.parametrize(
    ("matter", "cause"),
    [
        ("claim: " + "x" * (LONGEST_CLAIM + 1), "longer than 2000"),
        ("claim: x\n#" + "x" * LARGEST_FILE, "larger than 256 KiB"),
        ("claim: x\na: &a [1, 1]\nb: &b [*a, *a]\nvalue: [*b, *b]", "aliases"),
        ("claim: x\nvalue: &a [*a]", "aliases"),
        ("claim: x\na: " + "[" * 100_000, "nest"),
        ("claim: x\na:\n" + " [ #]\n" * 30 + " ]" * 30, "deeper than 20"),
        ("claim: x\na:\n" + ' ["]",\n' * 30 + " ]" * 30, "deeper than 20"),
        ("claim: x\na:\n" + "- " * 50_000 + "x", "deeper than 20"),
        ("claim: x\n" + "".join(f"{'  ' * n}a:\n{'  ' * n}-\n" for n in range(11)), "deeper than"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_a_memory_file_over_a_limit_is_one_problem(shop, cap, matter, cause):
    shop.write(NOTE, f"---\n{matter}\n---\n".encode())
    report = shop.project.verify()
    assert [each.id for each in report.memories] == [cap.id]
    assert cause in report.problems[0].message


def test_a_large_source_file_is_not_outlined_and_a_huge_one_not_read(shop):
    shop.write("big.py", b"def first():\n    pass\n" + b" " * LARGEST_PARSED_FILE)
    assert shop.remember("It begins", "contains:big.py::def first").state == "ok"
    assert "first" not in shop.project.map("big").text
    grow(shop, "big.py", LARGEST_SOURCE + 1)
    assert "larger than 32 MiB" in shop.project.verify().memories[0].reason


def test_a_source_too_large_to_import_is_named(shop):
    grow(shop, "notes.md", LARGEST_PARSED_FILE + 1)
    grow(shop, "conversations.json", LARGEST_EXPORT + 1)
    result = shop.run("import", "notes.md", "conversations.json")
    assert "notes.md: failed: this is larger than 4 MiB" in result.stdout
    assert "conversations.json: failed: this is larger than 1024 MiB" in result.stdout


@pytest.mark.parametrize(("command", "code"), [("remember -", 1), ("hook", 0)])
def test_too_much_on_standard_input_is_refused_whole(shop, command, code):
    result = shop.run(*command.split(), stdin='{"claim": "A"}'.rjust(LARGEST_INPUT + 1))
    assert (result.returncode, result.stdout) == (code, "")
    assert result.stderr == "killick: the input is larger than 64 MiB\n"
    assert shop.project.memories() == []


def test_json_that_nests_without_end_is_refused(shop):
    result = shop.run("remember", "-", stdin="[" * 100_000 + '\n{"claim": "A"}')
    assert [line.split()[0] for line in result.stdout.splitlines()] == ["refused:", "saved"]
    assert "too deep" in result.stdout


def test_an_agent_is_told_that_its_request_is_too_large_and_goes_on(shop, start_agent):
    agent = start_agent()
    params = {
        "name": "remember",
        "arguments": {"claim": "A", "id": 1, "body": "x" * 3 * LARGEST_REQUEST},
    }
    request = {"jsonrpc": "2.0", "method": "tools/call", "params": params}
    for message in ({"id": 71, **request}, {**request, "id": "last"}):
        answer = agent.exchange(message)
        assert answer["id"] == message["id"]
        assert "larger than the limit of 1 MiB" in answer["error"]["message"]
    assert agent.call("recall") == "no memory bears on this"
