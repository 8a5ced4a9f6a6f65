import json
import os
import re
import subprocess
import sys
import sysconfig
import tomllib
from contextlib import redirect_stderr
from dataclasses import replace
from io import StringIO
from pathlib import Path

import pytest
from tests.support.repo import CART, CLAIM, TOTAL

from killick.cli.main import main
from killick.hosts.doctor import checks, libraries, programs
from killick.hosts.doctor.diagnosis import diagnose

SETTINGS = ".claude/settings.json"


@pytest.fixture(autouse=True)
def killick_on_path(monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)


@pytest.fixture
def connected(shop, capsys):
    assert main(["setup", "claude", "--dir", str(shop.root)]) == 0
    capsys.readouterr()
    return shop


@pytest.fixture
def findings(repo, monkeypatch):
    """Each message with its mend, without starting any process."""
    monkeypatch.setattr(programs, "check", lambda root: [])

    def of_state(state):
        found = diagnose(str(repo.root)).findings
        return [f"{each.message} → {each.mend}" for each in found if each.state == state]

    return of_state


def test_a_sound_project_passes_a_real_handshake_and_stale_memories_are_no_fault(connected, cap):
    connected.edit(CART, "30", "50")
    before = connected.snapshot()
    result = connected.run("doctor", "--json")
    report = json.loads(result.stdout)
    assert result.returncode == 0
    passed = {each["check"] for each in report["checks"] if each["state"] == "ok"}
    assert passed == {"grammars", "store", "claude", "hook", "mcp"}
    assert [c["message"] for c in report["checks"] if c["state"] != "ok"] == ["1 stale memory"]
    assert connected.snapshot() == before


def test_a_missing_store_is_a_fault_and_no_host_is_only_advice(findings):
    (fault,) = findings("fault")
    assert "→ run `killick init`" in fault
    (advice,) = findings("advice")
    assert "→ run `killick setup claude|codex|copilot|cursor|gemini|opencode`" in advice


def test_an_unreadable_memory_is_named_with_its_line(shop, findings):
    shop.write(".killick/memories/bad.md", "no front matter\n")
    (fault,) = findings("fault")
    assert fault.startswith(".killick/memories/bad.md:1")


def test_a_home_that_cannot_be_written_is_a_fault(shop, findings, monkeypatch):
    monkeypatch.setenv("KILLICK_HOME", str(shop.root / CART))
    assert ["set KILLICK_HOME" in each for each in findings("fault")] == [True, True]


def test_a_missing_grammar_is_named_by_its_package(shop, findings, monkeypatch):
    go = replace(checks.load("go:GO"), grammar="tree_sitter_gone:language")
    monkeypatch.setattr(checks, "TABLES", ["go:GO"])
    monkeypatch.setattr(checks, "load", lambda table: go)
    (fault,) = findings("fault")
    assert "tree-sitter-gone" in fault


def test_libraries_that_do_not_load_are_named_without_a_traceback(shop, tmp_path, monkeypatch):
    for module in libraries.REQUIRED.values():
        failing = tmp_path / f"{module.partition('.')[0]}.py"
        failing.write_text("raise ImportError('DLL load failed')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    result = shop.run("doctor")
    assert result.returncode == 1
    assert "fault   libraries google-re2 does not load (DLL load failed)" in result.stdout
    assert len(shop.json("doctor")["checks"]) == len(libraries.REQUIRED)
    assert "(DLL load failed); run `killick doctor`" in shop.run("verify").stderr
    assert shop.run("hook", "--dry-run", "total").returncode == 0


def test_every_library_that_killick_needs_is_tried():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    needs = {re.match(r"[\w-]+", each)[0] for each in project["project"]["dependencies"]}
    grammars = {each for each in needs if each.startswith("tree-sitter-")}
    assert needs - grammars - {"cryptography"} == set(libraries.REQUIRED)  # That one is mcp's.


def test_a_missing_event_is_mended_the_way_doctor_says(connected, findings):
    connected.edit(SETTINGS, '"Stop"', '"SubagentStop"')
    assert findings("fault") == [f"{SETTINGS} has no hook for Stop → run `killick setup claude`"]
    main(["setup", "claude", "--dir", str(connected.root)])
    assert findings("fault") == []


def test_a_matcher_of_the_users_that_leaves_commands_out_is_pointed_out(connected, findings):
    connected.edit(SETTINGS, "|Bash|PowerShell", "")
    (advice,) = findings("advice")
    assert "add Bash|PowerShell to the matcher of your PreToolUse hook" in advice


def test_malformed_settings_are_a_fault_only_where_killick_is_set_up(connected, findings):
    connected.write(".cursor/mcp.json", "{ broken")
    connected.write(SETTINGS, "{\n broken")
    (fault,) = findings("fault")
    assert fault.startswith(f"{SETTINGS}:2: this is not valid JSON")


def test_a_comment_that_makes_the_host_ignore_its_hooks_is_a_fault(connected, findings):
    connected.edit(SETTINGS, "{", "{ // ours")
    (fault,) = findings("fault")
    assert "Claude Code ignores this file while it has comments" in fault


def test_a_hook_that_fails_is_a_fault_though_it_exits_0(shop, monkeypatch):
    def crash(*_):
        raise ImportError("no sqlite3")

    def run_in_process(command, run=subprocess.run, **options):
        if command[0] == "git":
            return run(command, **options)
        with redirect_stderr(StringIO()) as log:
            code = main([*command[1:], "--dir", str(shop.root)])
        return subprocess.CompletedProcess(command, code, b"", log.getvalue().encode())

    monkeypatch.setattr("killick.hosts.hook.handler.Conversation", crash)
    monkeypatch.setattr(subprocess, "run", run_in_process)
    finding = next(programs.check(shop.root))
    assert (finding.check, finding.state) == ("hook", "fault")
    assert "no sqlite3" in finding.message


def test_a_program_that_is_gone_is_a_fault(connected, findings):
    connected.edit(SETTINGS, "killick hook", "old-venv/bin/killick hook")
    (fault,) = findings("fault")
    assert "runs old-venv/bin/killick, which cannot be found" in fault


def test_personal_settings_that_silence_the_hooks_are_pointed_out(connected, findings):
    connected.write(".claude/settings.local.json", '{"disableAllHooks": true}')
    (advice,) = findings("advice")
    assert advice.startswith(".claude/settings.local.json: disableAllHooks")


@pytest.mark.skipif(os.name == "nt", reason="the stand-in is a script")
def test_a_broken_killick_on_path_fails_with_its_last_words(shop, tmp_path, monkeypatch, capsys):
    script = tmp_path / "killick"
    script.write_text(f"#!{sys.executable}\nraise SystemExit('No module named mcp')\n")
    script.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    assert main(["doctor", "--dir", str(shop.root)]) == 1
    printed = capsys.readouterr().out
    assert "`killick hook` fails: No module named mcp" in printed
    assert "`killick serve` fails the handshake: No module named mcp" in printed
    assert f"→ reinstall the killick that {script} runs" in printed
    assert printed.endswith("2 faults\n")


def test_a_fragile_anchor_is_reported_and_is_no_fault(shop, monkeypatch, capsys):
    monkeypatch.setattr(programs, "check", lambda root: [])
    memory = shop.remember(CLAIM, f"file:{CART}")
    for digits in (2, 3, 4):
        shop.edit(CART, f", {digits})", f", {digits + 1})")
        shop.project.reseal(memory.id)
    assert main(["doctor", "--dir", str(shop.root)]) == 0
    assert f"try {TOTAL}" in capsys.readouterr().out
    assert main(["doctor", "--json", "--dir", str(shop.root)]) == 0
    assert [each["id"] for each in json.loads(capsys.readouterr().out)["anchors"]] == [memory.id]
