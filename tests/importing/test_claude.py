"""Claude Code's memory folder, and the memories in a claude.ai export."""

import json
import re

import pytest

WHY = "Tests use a real database.\n\n**Why:** a mock hid a bad migration.\n\n- Start it first."


def note(description, kind, body=WHY):
    return (
        f"---\nname: a-note\ndescription: {description}\nmetadata:\n  type: {kind}\n---\n\n{body}\n"
    )


@pytest.fixture
def folder(shop, home):
    folder = home / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(shop.root)) / "memory"
    folder.mkdir(parents=True)
    (folder / "tests.md").write_text(note("Tests: never mock the database", "feedback"))
    (folder / "role.md").write_text(
        note(">-\n  The user is new\n  to Python", "user", "A Go hand.")
    )
    (folder / "MEMORY.md").write_text("- [Tests](tests.md) - no mocks\n- Refunds are manual.\n")
    return folder


def test_the_folder_is_found_from_any_work_tree_and_read_only_when_named(
    shop, run, folder, tmp_path
):
    shop.write("AGENTS.md", "Never push to main.")
    shop.commit()
    shop.git("worktree", "add", str(tmp_path / "second"))
    sources = json.loads(run("--discover", "--json", "--dir", tmp_path / "second")[1])["sources"]
    assert {"path": str(folder), "kind": "claude-code"} in sources
    run(".")
    assert [each.claim for each in shop.project.memories()] == ["Never push to main."]


def test_a_file_is_one_note_and_the_index_only_points(shop, imported, folder):
    imported(folder)
    shared = {each.claim: each.body for each in shop.project.memories()}
    assert shared == {"Refunds are manual.": "", "Tests: never mock the database": WHY}
    [personal] = shop.project.memories(personal=True)
    assert (personal.claim, personal.origin) == ("The user is new to Python", "memory/role.md")
    assert imported(folder).claims == []


def test_a_clone_has_nothing_to_say_about_the_user(shop, imported):
    imported(".claude/memory/role.md", note("The user is new to Python", "user"))
    assert shop.project.memories(personal=True) == []


@pytest.mark.parametrize("rule", [".claude/", "memory/", "role.md"])
@pytest.mark.parametrize("source", [".claude", ".claude/memory", ".claude/memory/role.md"])
def test_an_ignored_note_about_the_user_is_personal(shop, imported, rule, source):
    shop.write(".gitignore", rule)
    shop.commit()
    shop.write(".claude/memory/role.md", note("Ann is new to Python", "user"))
    shop.write(".claude/memory/MEMORY.md", "- Ann is new to Python: [role](role.md)")
    imported(source)
    assert shop.project.memories() == []
    assert [each.claim for each in shop.project.memories(personal=True)] == ["Ann is new to Python"]


def test_a_note_without_a_description_is_known_by_its_opening(imported):
    text = f"---\nname: tests\n---\n# Tests\n\n{WHY}"
    assert imported(".claude/memory/tests.md", text).claims == ["Tests use a real database."]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_claude_ais_memories_go_into_the_personal_store(shop, imported, encoding):
    account = {
        "conversations_memory": "**Work context**\n\nThe user works on payments.",
        "project_memories": {"p1": "The till is written in Kotlin."},
        "memory_files": [
            {"path": "/tools.md", "content": "---\nname: tools\n---\n- [stated] edits in Helix"},
            {"path": "/broken.md", "content": None},
        ],
    }
    shop.write("export/memories.json", json.dumps([account]).encode(encoding))
    shop.write("export/projects.json", '[{"uuid": "p1", "name": "Till"}]')
    shop.write("export/conversations.json", "[]")
    result = imported("export")
    assert result.claims == [
        "Work context: The user works on payments.",
        "In the claude.ai project Till: The till is written in Kotlin.",
        "tools: edits in Helix",
    ]
    assert result.reasons("failed").keys() == {"export/memories.json#broken.md"}
    assert shop.project.memories() == []
