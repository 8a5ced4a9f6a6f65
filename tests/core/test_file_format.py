from datetime import UTC, datetime

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.support.repo import CART, TOTAL

from killick import KillickError, NotFoundError
from killick.memory.format.front_matter import FormatError
from killick.memory.format.memory_file import format_memory, parse_memory
from killick.memory.record import Memory

FILE = ".killick/memories/note.md"


def read(front_matter):
    return parse_memory(f"---\n{front_matter}\n---\n", FILE)


def test_only_the_claim_is_required_and_the_id_is_the_files_stem():
    assert read("claim: It works") == Memory("note", "It works", file=FILE)


@pytest.mark.parametrize(
    "claim",
    [
        "Auth: uses JWT",
        "fixes bug #12",
        "`total` is capped",
        "no",
        "1e3",
        "@cache is on",
        "50% off",
        "#1 rule",
        '"fast" is the default',
        "[WIP] do not use",
    ],
)
def test_a_claim_needs_no_quotes(claim):
    assert read(f"claim: {claim}").claim == claim


@pytest.mark.parametrize(
    ("line", "key", "value"),
    [
        ("id: 012345", "id", "012345"),
        ("id: 12e456", "id", "12e456"),
        ("tags: pricing", "tags", ("pricing",)),
        ("tags: no, yes", "tags", ("no", "yes")),
        ("tags: [a, b]", "tags", ("a", "b")),
        ("tags:", "tags", ()),
        ("Status: Retracted", "status", "retracted"),
        ("confidence: 90%", "confidence", 0.9),
        ("anchors: exists:a.py", "anchors", ("exists:a.py",)),
        ("anchors:\n- contains:a.py::x: 1 #2", "anchors", ("contains:a.py::x: 1 #2",)),
        ("anchor: symbol:a.py::Cart # the class", "anchors", ("symbol:a.py::Cart",)),
        ("created: 2026-12-01", "created", datetime(2026, 12, 1, tzinfo=UTC)),
        ("created: 1 Dec 2026", "created", datetime(2026, 12, 1, tzinfo=UTC)),
        ("created: 2026-12-01 12:00:00+02:00", "created", datetime(2026, 12, 1, 10, tzinfo=UTC)),
    ],
)
def test_values_are_read_as_people_write_them(line, key, value):
    assert getattr(read(f"claim: x\n{line}"), key) == value


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("just prose\n", 1, "three dashes"),
        ("---\nclaim: x\n", 1, "no closing line"),
        ("---\nid: abcd\n---\n", 1, "no claim"),
        ('---\nid: abcd\nclaim: "open\nstatus: active\n---\n', 3, "invalid YAML"),
        ("---\nclaim: x\ntags: [a, b\nsource: y\n---\n", 3, "invalid YAML"),
        ("---\nclaim: x\nclaim: y\n---\n", 3, "twice"),
        ("---\nclaim: x\nstatus: maybe\n---\n", 3, "none of active"),
        ("---\nclaim: x\nconfidence: high\n---\n", 3, "from 0 to 1"),
        ("---\nclaim: x\ncreated: 01/02/2026\n---\n", 3, "not a date"),
        ("---\nclaim: x\nid: ../../escape\n---\n", 3, "may hold only"),
        ("---\nclaim: x\na: &a [1]\nb: *a\n---\n", 4, "aliases"),
        ("---\nclaim: x\na: " + "[" * 99 + "]" * 99 + "\n---\n", 3, "nests deeper"),
        ("---\n<<<<<<< HEAD\nclaim: x\n=======\nclaim: y\n>>>>>>> b\n---\n", 2, "merge conflict"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_malformed_file_names_its_line_and_cause(text, line, cause):
    with pytest.raises(FormatError, match=cause) as raised:
        parse_memory(text, FILE)
    assert raised.value.line + 1 == line


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.text(min_size=1).map(str.strip).filter(bool), st.lists(st.text("ab:#\"'\\ -", min_size=1))
)
def test_any_text_survives_a_round_trip_and_is_plain_yaml(claim, tags):
    tags = tuple(dict.fromkeys(filter(None, map(str.strip, tags))))
    memory = Memory("00123456", claim, body="a\n---\nb", tags=tags, file=FILE)
    text = format_memory(memory)
    assert parse_memory(text, FILE) == memory
    assert yaml.safe_load(text.split("\n---\n")[0])["claim"] == claim


@settings(derandomize=True, max_examples=500, deadline=None)
@given(
    st.lists(st.sampled_from([*"\n :-[]{}\"'&*!|>?#\t\0", "claim", "seal", "tags", "x", "\n  "]))
)
def test_no_front_matter_raises_anything_but_a_format_error(pieces):
    try:
        assert read("claim: x\n" + "".join(pieces)).claim
    except FormatError as error:
        assert error.line >= 0


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: f"\n\n{text}".encode(),
    ],
    ids=["bom", "utf-16", "crlf", "blank lines first"],
)
def test_a_file_saved_another_way_gives_the_same_verdict(shop, cap, encode):
    shop.write(cap.memory.file, encode(shop.read(cap.memory.file)))
    assert shop.check(cap) == cap


def test_unknown_keys_and_comments_survive_a_rewrite(shop):
    foreign = "review:\n  by: [one, two]  # both\n  ticket: 0012"
    shop.write(FILE, f"---\n# from the audit\nclaim: x\n{foreign}\nanchors: {TOTAL}\n---\nBody\n")
    shop.project.reseal("note")
    text = shop.read(FILE)
    assert foreign in text
    assert "# from the audit" in text
    assert text.endswith("---\nBody\n")


def test_a_comment_beside_a_value_survives_on_a_line_of_its_own(shop):
    shop.write(
        FILE,
        f"""
        ---
        claim: see ticket #12
        confidence: 0.9  # a guess
        author: "Zoë # Ops"  # on leave
        reason: |
          not # a comment
        anchors:
          # the main one
          - {TOTAL}  # since May
        ---
        """,
    )
    shop.project.reseal("note")
    memory = shop.project.set_ttl("note", "never").memory

    comments = [line for line in shop.read(FILE).splitlines() if line.startswith("#")]
    assert comments == ["# a guess", "# on leave", "# the main one", "# since May"]
    assert (memory.claim, memory.author) == ("see ticket #12", "Zoë # Ops")
    assert memory.anchors == (TOTAL,)


def test_a_malformed_file_is_one_problem_and_is_never_overwritten(shop, cap):
    shop.write(FILE, '---\nid: note\nclaim: "open\n---\n')
    before = shop.read(FILE)
    report = shop.project.reseal_moves(unsealed=True)
    assert [each.id for each in report.memories] == [cap.id]
    assert [(each.path, each.line) for each in report.problems] == [(FILE, 3)]
    with pytest.raises(NotFoundError, match=r"note\.md:3"):
        shop.project.retract("note")
    assert shop.read(FILE) == before


def test_a_copied_file_is_reported_and_the_original_stands(shop, cap):
    shop.write(".killick/memories/0-copy.md", shop.read(cap.memory.file))
    report = shop.project.verify()
    assert [each.memory.file for each in report.memories] == [cap.memory.file]
    assert "already used" in report.problems[0].message


def test_a_seal_of_an_unknown_scheme_is_kept_and_its_memory_is_unsealed_not_stale(shop, cap):
    (seal,) = shop.seal_files(cap)
    shop.edit(seal, '"scheme": 2', '"scheme": 99')
    shop.edit(cap.memory.file, "anchors:", "seal:\n  - {scheme: 99}\nanchors:")
    shop.edit(CART, "30", "50")
    assert (shop.check(cap).state, shop.check(cap).sealed) == ("ok", False)
    shop.project.retract(cap.id)
    assert "scheme: 99" in shop.read(cap.memory.file)
    assert shop.seal_files(cap) == [seal]


def test_a_memory_too_large_to_read_back_is_not_written(shop):
    with pytest.raises(KillickError, match="larger than"):
        shop.remember("A long story", body="x" * 300_000)
    assert shop.project.stats().total == 0


@pytest.mark.parametrize(
    "claim",
    [
        "*.lock files are committed",
        "> 5 retries means an outage",
        "{id} is filled in by the router",
        "&str is preferred to String",
        "| is the separator",
    ],
)
def test_a_claim_that_opens_like_yaml_needs_no_quotes(shop, claim):
    shop.write(".killick/memories/note.md", f"---\nclaim: {claim}\n---\n")
    assert shop.project.get("note").claim == claim
