"""Our own parsers give a result or a refusal, whatever they get, and read back what was written."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.robustness.runs import runs
from tests.support.hooks import context_for
from tests.support.repo import CART, TOTAL

from killick import KillickError, Project
from killick.cli.batch import read_batch
from killick.code.disk import Disk
from killick.code.source import Source
from killick.code.text import Text
from killick.code.view import View
from killick.evidence.anchors import parse_anchor
from killick.importing import Importer
from killick.lint import references_in
from killick.memory.format import values
from killick.memory.format.merge_conflicts import with_side
from killick.memory.record import Memory
from killick.memory.store.folder import read_entry, read_text, written_out
from killick.render import payloads, text

FILE = ".killick/memories/note.md"
ODD = (
    " ",
    "\n",
    "\0",
    "\x1b",
    "\r",
    "\x0c",
    "\x85",
    "\u2028",
    "\ufeff",
    "\xa0",
    "é",
    "e\u0301",
    "İ",
    "😀",
)


def made_of(*pieces, most=25):
    return st.lists(st.sampled_from([*pieces * 2, *ODD]), max_size=most).map("".join)


def json_of(strings, keys):
    leaves = st.none() | st.booleans() | st.integers() | st.floats() | strings
    return st.recursive(
        leaves,
        lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=2),
        max_leaves=4,
    )


yaml_text = made_of(
    *(*"\n :-[]{}\"'&*!|>?#\t\\,~%", ": ", "- ", "\n  ", "\n  - ", "---", "\\u", "d800", "x"),
    *("1", "1e999", "-0", "nan", "true", "null", "2026-12-01", "T10:00+99:00", "30d", "9" * 20),
    *("{scheme: 1, claim: a}", "{anchor: a, size: 1}", "{pin: a}", "{twin: a}", TOTAL),
    most=8,
)
KEYS = ("claim", "value", "seal", "anchors", "tags", "id", "ttl", "created", "confidence", "other")
front_matter = st.lists(st.tuples(st.sampled_from(KEYS), yaml_text), max_size=3).map(
    lambda pairs: "".join(
        f"{key}: {value}\n" for key, value in {"claim": "x", **dict(pairs)}.items()
    )
)
anchors = st.builds(
    "{}:{}{}".format,
    st.sampled_from(("symbol", "contains", "exists", "file", "memory", " Symbol", "")),
    st.just(CART) | made_of(*"/\\.:", "..", "shop", "cart.py", "C:", "x" * 300, most=5),
    st.just("")
    | made_of(*'.#"\\()[]*+?{}^$|', "::", "Cart", "total", "@abcdef", "\\ud800", most=6).map(
        "::{}".format
    ),
)
words = made_of("`total`", "30", CART, "`", "---", "<<<<<<< a", "\ud800", "...", "word", most=6)
markdown = made_of(
    *(*"`*_[]()<>|#\\&!~\t", "\n\n", "```", "```sh\n", "- ", "  - ", "> ", "1. ", "    ", "# "),
    *("---\n", "a: b\n", "|-|-|\n", "<!--", "-->", "&amp;", "](", "]: ", "├── ", "│  ", "../"),
    *(CART, "shop/", "Cart.total()", "make test", "npm run x", "## Decision\n", "Status: ", "%00"),
    most=40,
)


@runs(300)
@given(front_matter, words)
def test_a_file_is_a_problem_or_a_memory_that_a_rewrite_leaves_the_same(matter, body):
    memory = read_entry(str(Text.of(f"---\n{matter}---\n{body}")), FILE)
    if isinstance(memory, Memory):
        assert written_out(memory, FILE)[0] == memory
    else:
        assert memory.message and memory.line >= 1


@runs(200)
@given(json_of(st.text() | yaml_text, st.text()))
def test_any_value_is_read_back_as_it_was_written(value):
    try:
        encoded = values.encode(value)
    except KillickError:
        return
    memory = Memory("note", "x", subject="s", key="k", value=encoded, file=FILE)
    assert written_out(memory, FILE)[0] == memory


@runs(300)
@given(anchors)
def test_an_anchor_has_one_spelling_and_stays_below_the_root(spec):
    try:
        anchor = parse_anchor(spec)
    except KillickError:
        return
    assert ".." not in anchor.path.split("/") and not anchor.path.startswith("/")
    assert parse_anchor(str(anchor)) == anchor


def test_any_anchor_in_a_file_gets_a_verdict(shop):
    @runs(60)
    @given(anchors)
    def check(spec):
        shop.write(FILE, f"---\nclaim: x\nanchors: [{json.dumps(spec)}]\n---\n".encode())
        report = shop.project.verify()
        assert len(report.memories) + len(report.problems) == 1

    check()


def test_a_line_of_a_batch_is_refused_or_saved_as_acknowledged(shop):
    prose = ("claim", "body", "subject", "key", "reason", "origin", "source", "ttl", "created")
    lists = ("tags", "aliases", "triggers", "links", "supersedes")
    fields = {
        **dict.fromkeys(prose, words),
        **dict.fromkeys(lists, st.lists(words, max_size=2)),
        **dict.fromkeys(("value", "confidence", "kind", "voice", "enforce"), json_of(words, words)),
        "anchors": st.lists(anchors, max_size=2),
    }
    field = st.sampled_from(list(fields)).flatmap(lambda key: st.tuples(st.just(key), fields[key]))

    @runs(80)
    @given(st.lists(field, max_size=2))
    def check(pairs):
        line = json.dumps({"claim": "A claim", "subject": "s", "key": "k", **dict(pairs)})
        (outcome,) = shop.project.remember_many(read_batch(line), force=True)
        assert text.receipt(outcome, is_brief=True).count("\n") == 0
        if not isinstance(outcome, KillickError):
            file = outcome.memory.file
            assert read_entry(read_text(shop.root, file), file) == replace(outcome.memory, seals=())
            assert payloads.memory(Project(shop.root).get(outcome.id))["claim"] == outcome.claim
            shop.delete(file)

    check()


@runs(200)
@given(made_of(*'{}[]":,\\\n', '{"claim": "a"}', "1e999", "NaN", "\\u", "d800", "null"))
def test_any_batch_gives_a_value_or_a_reason_for_each_line(batch):
    reasons = [each for each in read_batch(batch) if isinstance(each, KillickError)]
    assert all(str(each).startswith("line ") for each in reasons)


@runs(100)
@given(
    st.lists(st.fixed_dictionaries({"claim": words | yaml_text}), min_size=1, max_size=3),
    st.sampled_from((None, 2)),
)
def test_a_batch_that_is_json_is_never_repaired(notes, indent):
    assert read_batch("\n".join(json.dumps(each, indent=indent) for each in notes)) == notes


def test_any_event_gets_a_framed_answer_or_none(shop, cap):
    strings = st.just(CART) | made_of(
        *(CART, "Cart.total", "*** Update File: ", "rg ", '"', "*", "../", "\ud800", "x" * 300),
        most=5,
    )
    tool_keys = ("command", "file_path", "pattern", "old_string", "new_string", "replacements")
    anything = strings | json_of(strings, st.sampled_from(tool_keys))
    names = ("UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SessionStart")
    keys = ("prompt", "session_id", "agent_id", "transcript_path", "tool_use_id", "cwd", "source")
    events = st.fixed_dictionaries(
        {
            "hook_event_name": st.sampled_from((*names, "afterFileEdit")),
            "tool_name": st.sampled_from(("Edit", "Read", "Bash")),
            "tool_input": st.dictionaries(st.sampled_from(tool_keys), anything, max_size=3),
        },
        optional=dict.fromkeys(keys, anything),
    )

    @runs(100)
    @given(events)
    def check(event):
        context = context_for(event, str(shop.root))
        assert context == text.printable(context)
        assert context.count("</") == bool(context)

    check()


@runs(300)
@given(markdown)
def test_a_reference_is_what_stands_at_its_place(content):
    source = Source("AGENTS.md", Text.of(content))
    for each in references_in(source):
        start, end = map(source.text.offset, (each.span.start, each.span.end))
        assert source.text.slice(start, end) == each.text


@pytest.mark.parametrize("path", ["AGENTS.md", "adr/0001-cap.md"])
def test_any_markdown_is_imported_or_refused_note_by_note(shop, path):
    @runs(50)
    @given(markdown)
    def check(content):
        shop.write(path, content.encode())
        outcomes = Importer(View(Disk(shop.root)), dry_run=True).run([str(shop.root / path)])
        assert all(each.origin.startswith(path) for each in outcomes)

    check()


@runs(100)
@given(
    st.lists(st.tuples(*[st.sampled_from(("", "a\n", "b\nc\n"))] * 3), max_size=3), st.booleans()
)
def test_each_side_of_a_merge_is_found_again(hunks, has_base):
    base = "||||||| base\nold\n" * has_base
    merged = "".join(f"{a}<<<<<<< HEAD\n{b}{base}=======\n{c}>>>>>>> x\n" for a, b, c in hunks)
    assert with_side(merged, "ours") == "".join(a + b for a, b, _ in hunks)
    assert with_side(merged, "theirs") == "".join(a + c for a, _, c in hunks)
