"""Each host's own words, above all of the two that tests/turns cannot run: VS Code and Cursor."""

import json
from pathlib import Path

import pytest
from tests.support.hooks import output_for
from tests.support.repo import CART, CLAIM

from killick.hosts.hook.request import request_for

QUESTION = "how much can the cart total take off?"
RULE = "Money is never a float"
CODEX = {"session_id": "s", "turn_id": "t"}
VS_CODE = {"session_id": "s", "timestamp": "2026-01-01T00:00:00Z"}
CURSOR = {"conversation_id": "c", "cursor_version": "3.0"}
READ = {"tool_name": "Read", "tool_input": {"file_path": CART}}


@pytest.fixture
def send(shop, cap):
    def deliver(host, name, **fields):
        return json.loads(
            output_for({**host, "hook_event_name": name, **fields}, shop.root) or "{}"
        )

    return deliver


def test_codex_gets_no_field_that_it_rejects(send):
    reply = send(CODEX, "UserPromptSubmit", prompt=QUESTION)
    assert list(reply) == ["hookSpecificOutput"]
    assert CLAIM in reply["hookSpecificOutput"]["additionalContext"]


def test_a_turn_in_vs_code(shop, cap, send):
    def specific(name, **fields):
        reply = send(VS_CODE, name, **fields)["hookSpecificOutput"]
        assert reply["hookEventName"] == name
        return reply

    assert CLAIM in specific("UserPromptSubmit", prompt=QUESTION)["additionalContext"]
    change = {"filePath": CART, "oldString": "30", "newString": "50"}
    call = {"tool_name": "replace_string_in_file", "tool_input": change, "tool_use_id": "1"}
    send(VS_CODE, "PreToolUse", **call)
    shop.edit(CART, "30", "50")
    assert f"this edit broke {cap.id}" in specific("PostToolUse", **call)["additionalContext"]
    request = specific("Stop")
    assert (request["decision"], cap.id in request["reason"]) == ("block", True)


def test_a_turn_in_cursor(shop, cap, send):
    assert send(CURSOR, "beforeSubmitPrompt", prompt=QUESTION) == {}
    search = {"tool_name": "Shell", "tool_input": {"command": "rg total"}, "tool_use_id": "1"}
    assert send(CURSOR, "beforeShellExecution", command="rg total") == {}
    assert CLAIM in send(CURSOR, "postToolUse", **search)["additional_context"]

    script = {"tool_name": "Shell", "tool_input": {"command": "./codemod"}, "tool_use_id": "2"}
    send(CURSOR, "beforeShellExecution", command="./codemod")
    shop.edit(CART, "30", "50")
    assert f"broke {cap.id}" in send(CURSOR, "postToolUse", **script)["additional_context"]
    assert cap.id in send(CURSOR, "stop", status="completed", loop_count=0)["followup_message"]


def test_cursors_spelling_of_a_windows_drive_finds_the_project(shop, monkeypatch):
    if shop.root.drive:
        folder = shop.root.as_posix()
    else:
        monkeypatch.chdir(shop.root.parent)
        Path(folder := "c:/shop").parent.mkdir()
        Path(folder).symlink_to(shop.root)
    assert request_for({"cwd": "", "workspace_roots": [f"/{folder}"]}).root == str(shop.root)


def test_cursor_asks_about_a_command_but_would_let_an_edit_through(shop, send):
    shop.remember("Nobody deploys by hand", kind="rule", triggers=["deploy"], enforce="hard")
    shop.remember("The cart is frozen", kind="rule", applies_to=[CART], enforce="hard")
    write = {"tool_name": "Write", "tool_input": {"file_path": CART}}
    commands = [send(CURSOR, "beforeShellExecution", command="make deploy") for _ in "12"]
    edits = [send(CURSOR, "preToolUse", **write, tool_use_id=call) for call in "12"]
    assert [each["permission"] for each in commands + edits] == ["deny", "ask", "deny", "deny"]


def test_a_patch_in_a_command_line_hides_no_other_command(shop, send):
    shop.remember("Nobody deploys by hand", kind="rule", triggers=["deploy"], enforce="hard")
    line = f"make deploy; apply_patch <<END\n*** Begin Patch\n*** Delete File: {CART}\nEND"
    reply = send(CODEX, "PreToolUse", tool_name="Bash", tool_input={"command": line})
    assert reply["hookSpecificOutput"]["permissionDecision"] == "deny"


@pytest.mark.parametrize(
    ("host", "compaction", "later"),
    [(VS_CODE, "PreCompact", "PreToolUse"), (CURSOR, "preCompact", "postToolUse")],
)
def test_rules_come_once_with_the_first_tool_after_a_compaction(
    shop, send, host, compaction, later
):
    shop.project.lock(shop.remember(RULE, kind="rule").id)
    assert RULE not in str(send(host, later, **READ))
    assert send(host, compaction) == {}
    told = str(send(host, later, **READ))
    assert (RULE in told, CLAIM in told) == (True, True)
    assert send(host, later, **READ) == {}
