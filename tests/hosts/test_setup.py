import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from tests.support.repo import FIXTURES

from killick.cli.main import main
from killick.hosts.doctor.checks import check_hosts
from killick.hosts.setup.catalog import HOSTS
from killick.hosts.setup.parts import COMMAND
from killick.recall import model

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
    files = len({part.path for part in HOSTS[host].parts})
    assert preview.count("would create") == files
    assert "killick hook" in preview
    assert tree(shop) == before

    assert killick("setup", host).count("created") == files
    after = tree(shop)
    assert killick("setup", host).startswith("nothing to change")
    assert killick("setup", host, "--remove", "--dry-run").count("would delete") == files
    assert tree(shop) == after

    assert killick("setup", host, "--remove").count("deleted") == files
    assert tree(shop) == before
    assert killick("setup", host, "--remove") == "nothing to change\n"


@pytest.mark.parametrize(
    ("host", "path", "content"),
    [
        ("gemini", ".gemini/settings.json", b'{"mcpServers": {}, "hooks": {"AfterTool": []}}'),
        ("gemini", ".gemini/settings.json", b'{ // ours\n  "mcpServers": {}\n}'),
        ("opencode", "opencode.jsonc", b'{ // ours\n  "model": "a",\n}'),
        ("claude", SETTINGS, b'{"hooks": {"Stop": []}}'),
        ("claude", ".mcp.json", b'\xef\xbb\xbf{\r\n  "mcpServers": {}\r\n}\r\n'),
        ("claude", ".mcp.json", b""),
        ("claude", "CLAUDE.md", "# Café\r\n".encode("utf-16")),
        ("claude", "CLAUDE.md", "# Café\n".encode("cp1252")),
    ],
)
def test_the_users_file_comes_back_byte_for_byte(shop, killick, host, path, content):
    shop.write(path, content)
    before = tree(shop)
    assert f"edited {path}" in killick("setup", host)
    assert (shop.root / path).read_bytes().startswith(content[:5])
    killick("setup", host, "--remove")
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
    assert commands(shop, "Stop") == [COMMAND]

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
    assert commands(repo, "UserPromptSubmit") == ["date", COMMAND]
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
    assert commands(repo, "UserPromptSubmit") == [command, COMMAND]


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


@pytest.mark.parametrize("removals", [("opencode", "codex"), ("codex", "opencode")])
@pytest.mark.parametrize("setups", [("opencode", "codex"), ("codex", "opencode")])
def test_a_new_agents_file_leads_to_the_instructions_that_it_would_hide(
    shop, killick, setups, removals
):
    shop.write("CLAUDE.md", "Use tabs.\n")
    before = tree(shop)
    for host in setups:
        killick("setup", host)
    assert shop.read("AGENTS.md").startswith("Follow the instructions in CLAUDE.md.\n\n<!--")
    for host in removals:
        killick("setup", host, "--remove")
    assert tree(shop) == before


@pytest.mark.parametrize("was_set_up_before", [False, True])
def test_codex_gets_its_notes_in_the_override_that_it_reads(shop, killick, was_set_up_before):
    before = tree(shop)
    if was_set_up_before:
        killick("setup", "codex")
    shop.write("AGENTS.override.md", "Use tabs.\n")
    killick("setup", "codex")
    assert "killick:begin" in shop.read("AGENTS.override.md")
    killick("setup", "codex", "--remove")
    assert tree(shop) == before | {shop.root / "AGENTS.override.md": b"Use tabs.\n"}


def test_a_new_claude_file_imports_the_instructions_that_it_would_hide(shop, killick):
    killick("setup", "claude")
    assert "@AGENTS.md" not in shop.read("CLAUDE.md")
    shop.write("AGENTS.md", "Use tabs.\n")
    killick("setup", "claude")
    assert shop.read("CLAUDE.md").startswith("@AGENTS.md\n\n<!-- killick:begin -->")
    assert killick("setup", "claude").startswith("nothing to change")
    killick("setup", "claude", "--remove")
    assert not (shop.root / "CLAUDE.md").exists()
    assert shop.read("AGENTS.md") == "Use tabs.\n"


@pytest.mark.parametrize(
    ("host", "path", "content", "notes"),
    [
        ("opencode", "CLAUDE.md", "Use tabs.\n", "CLAUDE.md"),
        ("gemini", ".gemini/settings.json", '{"context": {"fileName": "OURS.md"}}', "OURS.md"),
    ],
)
def test_the_notes_go_where_the_host_reads_now(shop, killick, host, path, content, notes):
    shop.write(path, content)
    assert f"{notes}: the usage notes" in killick("setup", host)


@pytest.mark.parametrize("host", ["claude", "codex", "copilot", "cursor"])
def test_what_an_older_setup_wrote_is_named_and_renewed(shop, killick, host):
    def outdated():
        return [each.state for each in check_hosts(shop.root) if "older setup" in each.message]

    before = tree(shop)
    killick("setup", host)
    fresh = tree(shop)
    killick("setup", host, "--remove")
    for file in (FIXTURES / "setups" / host).rglob("*.*"):
        if file.is_file():
            shop.write(f".{file.relative_to(FIXTURES / 'setups' / host)}", file.read_bytes())
    assert "fault" in outdated()

    killick("setup", host)
    assert outdated() == []
    for file, content in fresh.items():
        read = json.loads if file.suffix == ".json" else bytes
        assert not content or read(file.read_bytes()) == read(content)
    killick("setup", host, "--remove")
    assert tree(shop) == before


def test_the_opencode_plugin_is_renewed_until_the_user_makes_it_their_own(shop, killick):
    plugin = ".opencode/plugins/killick.js"
    killick("setup", "opencode")
    shop.edit(plugin, "15_000", "5_000")
    assert f"edited {plugin}" in killick("setup", "opencode")
    shop.write(plugin, own := shop.read(plugin).partition("\n")[2])
    killick("setup", "opencode")
    assert "setup did not write" in killick("setup", "opencode", "--remove")
    assert shop.read(plugin) == own


def test_a_hook_of_the_users_that_could_lock_a_teammate_out_is_pointed_out(shop, killick):
    killick("setup", "copilot")
    hooks = shop.read(path := ".github/hooks/killick.json")
    shop.write(path, hooks.replace(COMMAND, "killick hook --budget 200"))
    assert "end its command with ` ; exit 0`" in killick("setup", "copilot")
    shop.write(path, hooks.replace(COMMAND, "killick hook --budget 200 ; exit 0"))
    assert "exit 0" not in killick("setup", "copilot")


@pytest.mark.skipif(os.name == "nt", reason="the stand-in is a script")
@pytest.mark.parametrize("shell", ["sh", "bash", "zsh", "fish", "pwsh"])
@pytest.mark.parametrize("program", ["missing", "failing"])
def test_the_hooks_command_succeeds_without_a_working_killick(tmp_path, shell, program):
    found = shutil.which(shell) or pytest.skip(f"{shell} is missing")
    if program == "failing":
        (tmp_path / "killick").write_text("#!/bin/sh\nexit 2\n")
        (tmp_path / "killick").chmod(0o755)
    path = os.pathsep.join([str(tmp_path), str(Path(found).parent), os.defpath])
    scratch = {"PATH": path, "HOME": str(tmp_path)}
    result = subprocess.run(
        [found, "-c", COMMAND], input=b"", env=scratch, capture_output=True, check=False
    )
    assert (result.returncode, result.stdout) == (0, b"")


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
    monkeypatch.setattr(model, "install", lambda: "it is on")
    monkeypatch.setattr(model, "remove", lambda: "it is off")
    assert killick("setup", "semantic") == "it is on\n"
    assert killick("setup", "semantic", "--remove") == "it is off\n"
    assert killick("setup", "semantic", "--dry-run").startswith("would download")
