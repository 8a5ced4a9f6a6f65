"""Long runs of one thing, which a careless pattern would go through again from each of their steps.

Nothing is timed. Most runs are so long that such a pattern would seem to hang.
"""

import json

import pytest

from killick.base.credentials import find_credential, scrub
from killick.hosts.hook.events import read_event
from killick.importing.blocks import Document
from killick.importing.candidates import File
from killick.importing.readers import conversations, markdown
from killick.memory.format.memory_file import parse_memory
from killick.memory.format.merge_conflicts import with_side

LONG = 200_000
BLANKS = " " * LONG


def run_of(piece):
    return piece * (LONG // len(piece))


def notes_in(tmp_path, content, reader=lambda file: markdown.read(file, None)):
    (path := tmp_path / "notes").write_text(content, "utf-8")
    return [each.claim for each in reader(File(path, "notes.md", is_in_project=False))]


def test_blanks_in_front_matter():
    text = f"---\nclaim: x\nreason: a{BLANKS}b \nanchors:\n- exists:a{BLANKS}b\n---\n"
    memory = parse_memory(text, "note.md")
    assert (memory.reason, memory.anchors) == (f"a{BLANKS}b", (f"exists:a{BLANKS}b",))


def test_conflicts_that_never_end():
    text = run_of("<<<<<<< a\n||||||| b\n=======\n")
    assert with_side(text, "ours") == text


@pytest.mark.parametrize(
    "text", [run_of("sk-"), run_of("eyJ-"), f"token: {run_of('1_')}a()"], ids=["key", "jwt", "name"]
)
def test_what_only_starts_like_a_credential(text):
    assert find_credential(text) is None
    assert scrub(f"{text} AKIA{'A' * 16}").endswith(" [secret]")


def test_blanks_in_a_patch():
    call = {
        "tool_name": "apply_patch",
        "tool_input": {"input": f"*** Add File: a{BLANKS}b\n*** Add File: c \r\n"},
    }
    assert read_event(call).tool.paths == ("c",)


def test_a_search_in_a_long_script(cap, hook):
    script = "rg Cart.total " + " ".join(f"word{n}" for n in range(LONG))
    (told,) = hook("PreToolUse", tool_name="Bash", tool_input={"command": script})
    assert told.startswith(cap.id)


def test_emphasis_that_nests_without_end():
    text = "So " + "*a " * 2_000 + "b" + "* a" * 2_000
    assert [each.text for each in Document(text).blocks] == [text]


@pytest.mark.parametrize("piece", ["`", "**a ", "<!--"], ids=["code", "bold", "aside"])
def test_markup_that_is_never_closed(piece):
    text = f"So {piece * 8_000}".strip()
    assert [each.text for each in Document(text).blocks] == [text]


def test_a_row_of_badges_before_some_words(tmp_path):
    badges = "[![build](a.svg)](b) " * 60
    assert notes_in(tmp_path, badges) == []
    assert notes_in(tmp_path, f"{badges}are made by CI") == [f"{badges}are made by CI"]


def test_blanks_in_a_command(tmp_path):
    assert notes_in(tmp_path, f"```sh\n# Builds\nmake{BLANKS}all\n```") == ["`make all` (Builds)"]


def test_a_heading_is_not_repeated_whole_in_each_note(tmp_path):
    claims = notes_in(tmp_path, f"## {'a' * 20_000}\n\n" + "- An item\n" * 10)
    assert len(claims) == 10 and sum(map(len, claims)) < 30_000


@pytest.mark.parametrize("piece", ["<br>", "“. "], ids=["tags", "quotes"])
def test_a_paste_in_a_conversation(tmp_path, piece):
    text = f"</br>{run_of(piece)}\n<b>I live in Rome.</b>\nI live in Oslo."
    export = json.dumps([{"chat_messages": [{"sender": "human", "text": text}]}])
    assert notes_in(tmp_path, export, conversations.read) == ["I live in Oslo."]
