import json
import os
import shutil
from pathlib import Path

import pytest

from killick.cli.main import main
from killick.hosts.setup.catalog import HOSTS
from killick.recall import semantic

SETTINGS = ".claude/settings.json"
needs_links = pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")


@pytest.fixture
def killick(repo, capsys):
    """Runs a command in the project, and returns all that it printed."""

    def run(*arguments, code=0):
        assert main([*arguments, "--dir", str(repo.root)]) == code
        return "".join(capsys.readouterr())

    return run


def tree(repo):
    return {path: path.is_file() and path.read_bytes() for path in repo.root.rglob("*")}


def commands(repo, event):
    groups = json.loads(repo.read(SETTINGS))["hooks"][event]
    return [handler["command"] for group in groups for handler in group["hooks"]]


def write_prompt_hooks(repo, *handlers):
    group = {"hooks": [{"type": "command", **each} for each in handlers]}
    repo.write(SETTINGS, json.dumps({"hooks": {"UserPromptSubmit": [group]}}, indent=2))


@pytest.mark.parametrize("host", HOSTS)
def test_setup_can_be_previewed_repeated_and_undone(shop, killick, host):
    before = tree(shop)
    preview = killick("setup", host, "--dry-run")
    assert preview.count("would create") == 3
    assert '"command": "killick hook"' in preview
    assert tree(shop) == before

    assert killick("setup", host).count("created") == 3
    after = tree(shop)
    assert killick("setup", host).startswith("nothing to change")
    assert killick("setup", host, "--remove", "--dry-run").count("would delete") == 3
    assert tree(shop) == after

    assert killick("setup", host, "--remove").count("deleted") == 3
    assert tree(shop) == before
    assert killick("setup", host, "--remove") == "nothing to change\n"


@pytest.mark.parametrize(
    ("path", "content"),
    [
        (SETTINGS, b'{"hooks": {"Stop": []}}'),
        (".mcp.json", b'\xef\xbb\xbf{\r\n  "mcpServers": {}\r\n}\r\n'),
        (".mcp.json", b""),
        ("CLAUDE.md", "# Café\r\n".encode("utf-16")),
        ("CLAUDE.md", "# Café\n".encode("cp1252")),
    ],
)
def test_the_users_file_comes_back_byte_for_byte(shop, killick, path, content):
    shop.write(path, content)
    before = tree(shop)
    assert f"edited {path}" in killick("setup", "claude")
    assert (shop.root / path).read_bytes().startswith(content[:5])
    killick("setup", "claude", "--remove")
    assert tree(shop) == before


def test_what_the_user_adds_later_survives_the_removal(shop, killick):
    killick("setup", "claude")
    settings = json.loads(shop.read(SETTINGS))
    lint = {"type": "command", "command": "make lint"}
    settings["hooks"]["Stop"][0]["hooks"].append(lint)
    shop.write(SETTINGS, json.dumps(settings, indent=4))
    shop.write("CLAUDE.md", shop.read("CLAUDE.md") + "\nUse tabs.\n")

    killick("setup", "claude", "--remove")
    assert json.loads(shop.read(SETTINGS)) == {"hooks": {"Stop": [{"hooks": [lint]}]}}
    assert shop.read("CLAUDE.md") == "Use tabs.\n"


def test_the_users_own_way_to_run_killick_is_neither_doubled_nor_removed(shop, killick):
    server = '{"mcpServers": {"killick": {"command": "uvx", "args": ["killick", "serve"]}}}'
    shop.write(".mcp.json", server)
    write_prompt_hooks(shop, {"command": "killick hook --budget 200"})
    killick("setup", "claude")
    assert commands(shop, "UserPromptSubmit") == ["killick hook --budget 200"]
    assert commands(shop, "Stop") == ["killick hook"]

    assert killick("setup", "claude", "--remove").count("setup did not write") == 2
    assert commands(shop, "UserPromptSubmit") == ["killick hook --budget 200"]
    assert shop.read(".mcp.json") == server


@pytest.mark.parametrize(
    "handler", [{"command": "aletheia hook"}, {"command": "/bin/aletheia", "args": ["hook"]}]
)
def test_a_plain_aletheia_hook_on_the_same_store_is_replaced_and_restored(repo, killick, handler):
    (repo.root / ".aletheia").mkdir()
    write_prompt_hooks(repo, handler, {"command": "date"})
    before = tree(repo)
    assert "replaces `aletheia hook`" in killick("setup", "claude")
    assert commands(repo, "UserPromptSubmit") == ["date", "killick hook"]
    killick("setup", "claude", "--remove")
    assert tree(repo) == before


@pytest.mark.parametrize(
    ("store", "command"),
    [
        (".killick", "aletheia hook"),
        (".aletheia", "aletheia hook --dir ../other"),
        (".aletheia", "make lint && aletheia hook"),
    ],
)
def test_any_other_aletheia_hook_stays_and_is_named(repo, killick, store, command):
    (repo.root / store).mkdir()
    write_prompt_hooks(repo, {"command": command})
    assert "`aletheia hook` runs too" in killick("setup", "claude")
    assert commands(repo, "UserPromptSubmit") == [command, "killick hook"]


@pytest.mark.parametrize(
    ("host", "path", "content", "is_ignored"),
    [
        ("claude", SETTINGS, b"{} // a remark", True),
        ("codex", ".codex/hooks.json", b"\xef\xbb\xbf{}", True),
        ("copilot", ".vscode/mcp.json", b"{} // a remark", False),
    ],
)
def test_setup_warns_of_json_that_the_host_ignores(shop, killick, host, path, content, is_ignored):
    shop.write(path, content)
    assert ("ignores this file" in killick("setup", host)) == is_ignored


def test_notes_that_two_hosts_share_stay_until_both_are_gone(shop, killick):
    shop.write("CLAUDE.md", "@AGENTS.md\n")
    before = tree(shop)
    killick("setup", "claude")
    killick("setup", "codex")
    assert shop.read("CLAUDE.md") == "@AGENTS.md\n"
    assert "Claude Code reads them too" in killick("setup", "codex", "--remove")
    assert "killick" in shop.read("AGENTS.md")
    killick("setup", "claude", "--remove")
    assert tree(shop) == before


def test_one_malformed_file_keeps_all_from_changing(repo, killick):
    repo.write(SETTINGS, '{\n  "model": "a"\n  "hooks": {}\n}\n')
    before = tree(repo)
    assert f"{SETTINGS}:3: " in killick("init", "--agents", "--claude-hooks", code=1)
    assert tree(repo) == before

    killick("init")
    before = tree(repo)
    assert f"{SETTINGS}:3: this is not valid JSON" in killick("setup", "claude", code=1)
    assert tree(repo) == before


def test_a_failed_write_takes_the_earlier_ones_back(shop, killick, monkeypatch):
    shop.write("CLAUDE.md", "# Ours\n")
    before = tree(shop)
    monkeypatch.setattr(os, "access", lambda path, *_: Path(path).name != "CLAUDE.md")
    assert "cannot write CLAUDE.md: the file is read-only" in killick("setup", "claude", code=1)
    assert tree(shop) == before


@needs_links
@pytest.mark.parametrize("link", [".claude", "CLAUDE.md"])
def test_a_link_out_of_the_project_is_refused(shop, killick, tmp_path, link):
    (shop.root / link).symlink_to(tmp_path / "outside")
    assert "leads out of the project" in killick("setup", "claude", code=1)
    assert not (tmp_path / "outside").exists()
    assert not (shop.root / ".mcp.json").exists()


@needs_links
def test_a_link_inside_the_project_and_the_files_mode_are_kept(repo, killick):
    repo.write("AGENTS.md", "# Ours\n")
    (repo.root / "AGENTS.md").chmod(0o600)
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    killick("init", "--agents")
    assert (repo.root / "CLAUDE.md").is_symlink()
    assert repo.read("CLAUDE.md").count("killick:begin") == 1
    assert (repo.root / "AGENTS.md").stat().st_mode & 0o777 == 0o600


def test_the_home_folder_is_no_project(shop, killick, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: shop.root)
    assert "home folder" in killick("setup", "claude", code=1)


def test_setup_needs_a_store_and_its_removal_does_not(repo, killick):
    assert "killick init" in killick("setup", "codex", code=1)
    killick("init")
    killick("setup", "codex")
    shutil.rmtree(repo.root / ".killick")
    killick("setup", "codex", "--remove")
    assert tree(repo) == {}


def test_init_adds_the_notes_and_the_hooks_that_setup_then_finds(repo, killick):
    made = json.loads(killick("init", "--agents", "--claude-hooks", "--json"))
    assert [each["path"] for each in made["changes"]] == ["AGENTS.md", "CLAUDE.md", SETTINGS]
    rest = json.loads(killick("setup", "claude", "--json"))
    assert [(each["action"], each["path"]) for each in rest["changes"]] == [("create", ".mcp.json")]


def test_semantic_recall_is_switched_unless_it_is_a_dry_run(killick, monkeypatch):
    monkeypatch.setattr(semantic, "switch_on", lambda: "it is on")
    monkeypatch.setattr(semantic, "switch_off", lambda: "it is off")
    assert killick("setup", "semantic") == "it is on\n"
    assert killick("setup", "semantic", "--remove") == "it is off\n"
    assert killick("setup", "semantic", "--dry-run").startswith("would download")
