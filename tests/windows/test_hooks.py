"""The hook's command in each shell, its resident process, and paths as hosts write them."""

import json
import subprocess
from tempfile import TemporaryFile
from uuid import uuid4

import pytest
from tests.editors.needs import eventually
from tests.support.hooks import context_in, output_for
from tests.support.repo import CART, CLAIM

from killick.hosts.hook.request import request_for
from killick.hosts.setup.parts import COMMAND
from killick.resident.client import endpoints, forward
from killick.resident.server import live_endpoints

SPELLINGS = [str, lambda path: path[0].swapcase() + path[1:], lambda path: path.replace("\\", "/")]


def prompt(folder, session="one"):
    return {"prompt": "what does Cart.total take off?", "session_id": session, "cwd": folder}


def run(line, shop, **options):
    """What it prints for a new session's event, which is in UTF-8 as hosts write it."""
    event = json.dumps(prompt(str(shop.root), uuid4().hex), ensure_ascii=False).encode()
    # Wine's desktop, which PowerShell starts, would inherit a pipe and keep it open.
    with TemporaryFile() as output:
        subprocess.run(line, input=event, stdout=output, stderr=output, check=True, **options)
        output.seek(0)
        return output.read().decode(errors="replace")


def test_the_hosts_command_runs_in_cmd(shop, cap):
    # A hook that runs out of time, as on a busy machine, leaves the rest to the next.
    eventually(lambda: f"[ok] {CLAIM}" in context_in(run(COMMAND, shop, shell=True)))


def test_it_runs_in_powershell_and_cannot_fail_where_killick_is_missing(shop, cap):
    def powershell(command):
        line = ["pwsh", "-NoProfile", "-NonInteractive", "-Command", command]
        # Under Wine it ends at once unless it has a console.
        return run(line, shop, creationflags=subprocess.CREATE_NO_WINDOW)

    eventually(lambda: f"[ok] {CLAIM}" in powershell(COMMAND))
    assert "no-killick" in powershell(COMMAND.replace("killick", "no-killick"))


def test_serve_answers_agents_and_hooks_and_leaves_nothing_behind(shop, cap, start_agent):
    agent = start_agent()
    assert f"[ok] {CLAIM}" in agent.call("recall", query="Cart.total")
    saved = agent.call(
        "remember", claim="`add` 拒绝 zero", anchors=[r"symbol:shop\cart.py::Cart.add"]
    )
    assert f"[ok] `add` 拒绝 zero ({CART}:" in saved
    for spelled in SPELLINGS:
        request = request_for(prompt(spelled(str(shop.root))))._replace(is_rehearsal=True)
        eventually(lambda request=request: f"[ok] {CLAIM}" in (forward(request) or ""))
    assert len(live_endpoints(shop.root)) == 1
    assert agent.quit() == 0
    assert not endpoints(shop.root)


@pytest.mark.parametrize("spelled", SPELLINGS)
def test_an_edit_is_asked_about_at_stop(shop, cap, hook, spelled):
    path, folder = spelled(str(shop.root / CART)), spelled(str(shop.root))
    call = {"tool_name": "Write", "tool_input": {"file_path": path}, "tool_use_id": "1"}
    hook("PreToolUse", cwd=folder, **call)
    shop.edit(CART, ", 2)", ", 3)")
    assert f"this edit put {cap.id} in doubt" in hook("PostToolUse", cwd=folder, **call)[0]
    reply = output_for({"hook_event_name": "Stop", "session_id": "one", "cwd": folder})
    assert f"{cap.id} [edited]" in json.loads(reply)["reason"]


@pytest.mark.parametrize("command", [r"Get-Content .\shop\cart.py", r"cd shop; type cart.py"])
def test_a_file_that_powershell_reads_brings_its_memories(shop, cap, hook, command):
    call = {"tool_name": "PowerShell", "tool_input": {"command": command}}
    assert cap.id in hook("PreToolUse", **call)[0]
