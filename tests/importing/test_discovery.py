import json
from pathlib import Path

import pytest

SOURCES = {
    "AGENTS.md": "instructions",
    "web/.cursor/rules/style.mdc": "instructions",
    ".clinerules/style.txt": "instructions",
    "web/.clinerules": "instructions",
    ".windsurfrules": "instructions",
    ".windsurf/rules/style.md": "instructions",
    "memory-bank": "notes",
    ".claude/memory": "notes",
    "memories.json": "memories",
    "docs/adr": "decisions",
    "data/facts.jsonl": "facts",
    "conversations.json": "conversations",
    ".git/aelfrice/memory.db": "aelfrice",
    ".dialeto": "dialeto",
}


def found(run, *options):
    sources = json.loads(run("--discover", "--json", *options)[1])["sources"]
    return {each["path"]: each["kind"] for each in sources}


def test_sources_are_listed_without_being_opened(shop, run, monkeypatch):
    shop.write(".gitignore", "conversations.json\n.claude/\n.windsurf/")
    shop.commit()
    insides = {"docs/adr": "/1.md", ".dialeto": "/notes/1.md"}
    insides |= {"memory-bank": "/progress.md", ".claude/memory": "/mail.md"}
    for path in (*SOURCES, "README.md", ".clinerules/workflows/release.md"):
        shop.write(path + insides.get(path, ""), "Never push to main.")
    (shop.root / "CLAUDE.md").symlink_to("AGENTS.md")
    opened, real_open = [], Path.open
    monkeypatch.setattr(
        Path, "open", lambda path, *a, **k: opened.append(path) or real_open(path, *a, **k)
    )
    assert found(run) == SOURCES
    assert opened == []


def test_a_second_work_tree_finds_the_shared_database(shop, run, tmp_path):
    shop.commit()
    shop.write(".git/aelfrice/memory.db", "")
    shop.git("worktree", "add", str(tmp_path / "second"))
    database = shop.root / ".git/aelfrice/memory.db"
    assert found(run, "--dir", tmp_path / "second") == {str(database): "aelfrice"}


def test_the_root_stands_for_its_instructions_and_decisions_only(shop, imported):
    shop.write("AGENTS.md", "Never push to main.")
    shop.write("adr/1.md", "# Keep orders in Postgres")
    shop.write("CHANGELOG.md", "- Mended the discount.")
    assert imported(".").claims == ["Never push to main.", "Keep orders in Postgres"]


def test_the_root_does_not_stand_for_what_git_ignores(shop, imported):
    shop.write(".gitignore", "CLAUDE.local.md")
    shop.commit()
    shop.write("CLAUDE.local.md", "My sandbox is the third one.")
    [note] = imported(".").notes
    assert (note["origin"], note["outcome"], note["claim"]) == ("CLAUDE.local.md", "left-out", None)
    assert imported("CLAUDE.local.md").claims == ["My sandbox is the third one."]


@pytest.mark.parametrize("has_git", [True, False])
def test_nor_does_a_folder_or_a_link_unless_it_is_ignored_itself(shop, imported, has_git):
    shop.write(".gitignore", "mine/")
    shop.write("notes/refunds.md", "Refunds are manual.")
    shop.write("notes/mine/sandbox.md", "My sandbox is the third one.")
    (shop.root / "NOTES.md").symlink_to("notes/mine/sandbox.md")
    if has_git:
        shop.commit()
    for source in ("notes", "NOTES.md"):
        assert imported(source).reasons("left-out").keys() == {"notes/mine/sandbox.md"}
    assert [each.claim for each in shop.project.memories()] == ["Refunds are manual."]
    assert imported("notes/mine").claims == ["My sandbox is the third one."]


def test_a_link_that_is_not_followed_is_named(shop, imported, tmp_path):
    (tmp_path / "diary.md").write_text("Today was a long day.")
    shop.write("memory-bank/progress.md", "Refunds are manual.")
    for link in ("AGENTS.md", "memory-bank/more.md"):
        (shop.root / link).symlink_to(tmp_path / "diary.md")
    assert imported(".").reasons("left-out").keys() == {"AGENTS.md"}
    assert imported("memory-bank").reasons("left-out").keys() == {"memory-bank/more.md"}
    assert [each.claim for each in shop.project.memories()] == ["Refunds are manual."]


def test_windsurfs_patterns_count_only_while_they_trigger_the_rule(shop, imported):
    for name, rule in (("glob", "Use hooks, not classes."), ("always_on", "Never push to main.")):
        shop.write(f".windsurf/rules/{name}.md", f"---\ntrigger: {name}\nglobs: *.tsx\n---\n{rule}")
    assert imported(".").claims == ["Never push to main.", "For *.tsx: Use hooks, not classes."]
