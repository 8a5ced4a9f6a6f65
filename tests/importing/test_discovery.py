import json
from pathlib import Path

SOURCES = {
    "AGENTS.md": "instructions",
    "web/.cursor/rules/style.mdc": "instructions",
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
    shop.write(".gitignore", "conversations.json")
    shop.commit()
    insides = {"docs/adr": "/1.md", ".dialeto": "/notes/1.md"}
    for path in (*SOURCES, "README.md"):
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
