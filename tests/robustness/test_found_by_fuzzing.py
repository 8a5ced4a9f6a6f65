"""Inputs that were once read back as something else, or could not be written again."""

import pytest

from killick import Project
from killick.hosts.hook.request import request_for
from killick.hosts.hook.transcripts import edits_in_transcript
from killick.memory.format.memory_file import format_memory, parse_memory


@pytest.mark.parametrize(
    "matter",
    [
        "claim: x\ntags: a, b, a",
        "claim: x\nanchors:\n- exists:a\nseen by:\n- {name: b}",
        "  claim: x\n  ticket: 12\n  review:\n    by: a",
    ],
    ids=["a tag twice", "a key with a space", "all indented"],
)
def test_a_rewrite_leaves_the_memory_the_same(matter):
    memory = parse_memory(f"---\n{matter}\n---\n", "note.md")
    assert parse_memory(format_memory(memory), "note.md") == memory


def test_a_list_after_the_anchors_is_not_taken_for_prose():
    memory = parse_memory("---\nclaim: x\nanchors:\n- exists:a\nseen by:\n- a: b\n---\n", "note.md")
    assert memory.foreign == ("seen by:\n- a: b",)


@pytest.mark.parametrize("separator", "\x85\u2028\u2029")
def test_an_unknown_key_is_kept_after_a_unicode_line_separator(separator):
    memory = parse_memory(f"---\nclaim: x\nvalue: {separator}\nticket: 12\n---\n", "note.md")
    assert memory.foreign == ("ticket: 12",)


def test_a_body_with_carriage_returns_is_acknowledged_as_it_will_be_read(shop):
    saved = shop.remember("A claim", body="one\r\ntwo\rthree\r\n")
    assert saved.memory.body == Project(shop.root).get(saved.id).memory.body == "one\ntwo\nthree"


def test_a_line_of_a_transcript_that_nests_without_end_is_passed_over(tmp_path):
    (transcript := tmp_path / "talk.jsonl").write_text("[" * 100_000)
    assert edits_in_transcript(str(transcript)) == []


def test_a_transcript_that_cannot_be_opened_has_no_edits():
    assert edits_in_transcript("x" * 300) == []


def test_a_folder_that_cannot_exist_counts_as_none(shop):
    assert request_for({"prompt": "x", "cwd": "a\0"}, str(shop.root)).folder == str(shop.root)
