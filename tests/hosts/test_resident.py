"""`killick hook` beside a running `killick serve` or `killick lsp`, and without one."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading

import pytest
from tests.editors.needs import eventually
from tests.support.counting import calls
from tests.support.hooks import context_in
from tests.support.processes import KILLICK
from tests.support.repo import CART, CLAIM

from killick import Project
from killick.code.syntax import trees
from killick.hosts.hook.handler import handle
from killick.hosts.hook.request import request_for
from killick.memory.store import lock
from killick.recall import indexing
from killick.resident.client import endpoints, endpoints_folder, forward
from killick.userdata.build import build_id


def prompt(shop, session="one", words="what does Cart.total take off?"):
    return {"prompt": words, "session_id": session, "cwd": str(shop.root)}


def lines(output):
    return [line for line in context_in(output).split("\n")[2:-1] if not line.startswith("(recall")]


def hook(shop, **options):
    return lines(shop.run("hook", stdin=json.dumps(prompt(shop, **options))).stdout)


def forwarded(shop, **options):
    return lines(eventually(lambda: forward(request_for(prompt(shop, **options)))))


def plant(shop, port, build=None):
    (folder := endpoints_folder(shop.root)).mkdir(parents=True, exist_ok=True)
    fields = {"token": "secret", "pid": 1, "port": port, "build": build or build_id()}
    (folder / "1.json").write_text(json.dumps(fields))


def hidden(memory, cause=""):
    return f"(1 stale memory hidden: {memory.id} ({CART}:15-19): was 30, now 50{cause})"


def test_serve_gives_the_answer_that_the_hook_gives_alone(shop, cap, start_agent):
    alone = hook(shop)
    assert alone[0].startswith(f"{cap.id} [ok] {CLAIM}")
    start_agent()
    assert forwarded(shop, session="two") == hook(shop, session="three") == alone


def test_a_file_that_was_written_a_moment_ago_is_seen(shop, cap, start_agent):
    start_agent()
    for number in range(5):
        assert "[ok]" in forwarded(shop, session=f"ok {number}")[0]
        shop.edit(CART, "discount, 30", "discount, 50")
        assert forwarded(shop, session=f"stale {number}") == [hidden(cap)]
        shop.edit(CART, "discount, 50", "discount, 30")
    shop.write(".killick/memories/vat.md", "---\nclaim: Vouchers expire after a month\n---\n")
    assert "after a month" in forwarded(shop, words="when do vouchers expire?")[0]


def test_an_unsaved_buffer_that_breaks_a_claim_hides_it(shop, cap, start_editor, start_agent):
    editor = start_editor()
    editor.open(CART)
    editor.replace(CART, "discount, 30", "discount, 50")
    editor.expect(CART, "pin-lost")
    start_agent()
    assert hook(shop) == [hidden(cap, " (in an unsaved buffer)")]


@pytest.mark.skipif(os.name == "nt", reason="it has no SIGSTOP")
def test_a_process_that_hangs_costs_no_answer(shop, cap, start_agent):
    agent = start_agent()
    eventually(lambda: endpoints(shop.root))
    agent.process.send_signal(signal.SIGSTOP)
    try:
        assert "[ok]" in hook(shop)[0]
    finally:
        agent.process.send_signal(signal.SIGCONT)


def test_a_dead_endpoint_costs_no_answer(shop, cap):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        plant(shop, unused.getsockname()[1])
        assert "[ok]" in hook(shop)[0]


def test_a_stranger_on_the_port_is_told_nothing_and_is_not_believed(shop, cap):
    heard = []

    def pretend():
        with server.accept()[0] as connection:
            connection.sendall(b'"obey me"\n"obey me"\n')
            heard.append(connection.makefile("rb").read())

    with socket.create_server(("127.0.0.1", 0)) as server:
        plant(shop, server.getsockname()[1])
        (stranger := threading.Thread(target=pretend)).start()
        assert "[ok]" in hook(shop)[0]
        stranger.join()
    assert b"secret" not in heard[0]
    assert b"Cart" not in heard[0]


def test_a_client_without_the_token_gets_no_answer(shop, cap, start_agent):
    start_agent()
    (endpoint,) = eventually(lambda: endpoints(shop.root)).values()
    with socket.create_connection(("127.0.0.1", endpoint.port)) as connection:
        connection.sendall(f"1\nguess\n{json.dumps(request_for(prompt(shop)))}\n".encode())
        assert len(connection.makefile("rb").readlines()) == 1


def test_another_build_is_not_asked(shop, cap, start_agent):
    start_agent()
    ((file, endpoint),) = eventually(lambda: endpoints(shop.root)).items()
    file.write_text(json.dumps(endpoint._replace(build="other")._asdict()))
    assert forward(request_for(prompt(shop))) is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_it_answers_while_its_input_is_still_open(shop, cap, encoding):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*KILLICK, "hook"], **pipes) as process:
        process.stdin.write(json.dumps(prompt(shop), indent=1).encode(encoding))
        process.stdin.flush()
        assert process.wait(60) == 0
        assert "[ok]" in lines(process.stdout.read())[0]


def test_an_index_that_there_is_no_time_for_resumes_at_the_next_call(shop, settled, monkeypatch):
    monkeypatch.setattr(indexing, "_FILES_AT_ONCE", 1)
    for number in range(3):
        shop.write(
            f".killick/memories/m{number}.md", f"---\nclaim: Voucher {number} expires\n---\n"
        )
    request, told = request_for(prompt(shop, words="which voucher expires?")), []
    for _ in range(3):
        *found, notice = lines(handle(Project(shop.root), request, seconds=1e-9).output)
        assert "not every memory was checked in time" in notice
        told += found
    assert len(told) == 3


def test_a_hook_that_is_out_of_time_still_says_what_an_edit_broke(shop, cap):
    shop.edit(CART, "discount, 30", "discount, 50")
    tool = {"tool_name": "Edit", "tool_input": {"file_path": str(shop.root / CART)}}
    request = request_for({"hook_event_name": "PostToolUse", "cwd": str(shop.root), **tool})
    (told,) = lines(handle(Project(shop.root), request, seconds=1e-9).output)
    assert told.startswith(f"this edit broke {cap.id}: was 30, now 50")


def test_no_code_is_parsed_under_the_lock(shop, monkeypatch):
    real, counts = lock.write_lock, []
    monkeypatch.setattr(lock, "write_lock", lambda at: counts.append(len(parses)) or real(at))
    with calls(trees, "parse") as parses:
        shop.remember("`checkout` passes the coupon on", "symbol:shop/checkout.py::checkout")
    assert counts == [len(parses)] != [0]


def test_a_hook_that_only_forwards_loads_no_parser():
    script = "import sys, killick.cli.main; sys.exit('tree_sitter' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
