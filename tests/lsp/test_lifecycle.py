"""The base protocol: what is refused with which code, and when the server ends."""

import json
import subprocess
import sys

import pytest
from tests.support.editor import PATIENCE_SECONDS, RefusedError
from tests.support.processes import KILLICK
from tests.support.repo import CART, CLAIM

INITIALIZE = {"processId": None, "rootUri": None, "capabilities": {}}


class Wire:
    """A client that does nothing by itself."""

    def __init__(self, process):
        self.process = process

    def send(self, body, header=b"Content-Length: %d\r\n\r\n"):
        body = body if isinstance(body, bytes) else json.dumps({"jsonrpc": "2.0", **body}).encode()
        self.process.stdin.write(header % len(body) + body)
        self.process.stdin.flush()

    def answer(self):
        """Its id, and the code of its error, if it is one."""
        stream = self.process.stdout
        length = int(stream.readline().split()[1])
        while stream.readline().strip():
            pass
        message = json.loads(stream.read(length))
        return message["id"], message.get("error", {}).get("code")

    def code_for(self, method, params=None):
        self.send({"id": "it", "method": method, **({} if params is None else {"params": params})})
        request_id, code = self.answer()
        assert request_id == "it"
        return code


@pytest.fixture
def start_wire(shop):
    processes = []

    def start(*flags):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        processes.append(subprocess.Popen([*KILLICK, "lsp", *flags], cwd=shop.root, **pipes))
        return Wire(processes[-1])

    yield start
    for process in processes:
        process.communicate(timeout=PATIENCE_SECONDS)


def test_each_refusal_has_the_code_that_the_protocol_gives_it(start_wire):
    wire = start_wire()
    assert wire.code_for("workspace/symbol", {"query": ""}) == -32002
    assert wire.code_for("shutdown") == -32002
    assert wire.code_for("initialize", {"capabilities": 1}) == -32602
    assert wire.code_for("initialize", INITIALIZE) is None
    assert wire.code_for("initialize", INITIALIZE) == -32600

    for body, refusal in [
        (b"{oops", (None, -32700)),
        (b"", (None, -32700)),
        (b"[]", (None, -32600)),
        (b'{"id": 1, "method": "shutdown"}', (1, -32600)),
        ({"id": 2}, (2, -32600)),
        ({"id": 3, "method": 3}, (3, -32600)),
        ({"id": [4], "method": "shutdown"}, (None, -32600)),
    ]:
        wire.send(body)
        assert wire.answer() == refusal
    for method in ("$/unknown", "killick/unknown", "textDocument/rename"):
        assert wire.code_for(method) == -32601
    assert wire.code_for("textDocument/hover", {}) == -32602
    for name, arguments, code in [
        ("killick.unknown", [], -32602),
        ("killick.retract", [7], -32602),
        ("killick.retract", [{}], -32602),
        ("killick.retract", [{"id": "no-such-id"}], -32803),
    ]:
        command = {"command": name, "arguments": arguments}
        assert wire.code_for("workspace/executeCommand", command) == code

    header = b"Content-Type: application/vscode-jsonrpc\r\ncontent-length: %d\r\n\r\n"
    wire.send({"id": 5, "method": "shutdown"}, header)
    assert wire.answer() == (5, None)
    assert wire.code_for("workspace/symbol", {"query": ""}) == -32600
    wire.send({"method": "exit"})
    assert wire.process.wait(PATIENCE_SECONDS) == 0


@pytest.mark.parametrize("is_flag", [True, False])
def test_the_server_ends_with_its_client_though_its_input_stays_open(start_wire, is_flag):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as client:
        wire = start_wire(*[f"--clientProcessId={client.pid}"] * is_flag)
        params = INITIALIZE if is_flag else INITIALIZE | {"processId": client.pid}
        assert wire.code_for("initialize", params) is None
        assert wire.code_for("workspace/symbol", {"query": ""}) is None
        client.communicate(b"\n")
    assert wire.process.wait(PATIENCE_SECONDS) == 1


def test_a_client_whose_process_cannot_be_seen_is_served(shop, cap, start_editor):
    assert start_editor(processId=2**31 - 1).memories()[0]["claim"] == CLAIM


def test_an_address_may_name_localhost(shop, cap, start_editor):
    root = shop.root.as_uri().replace("file://", "file://localhost")
    editor = start_editor(rootUri=root, workspaceFolders=[{"uri": root, "name": "shop"}])
    editor.open(uri := f"{root}/{CART}", shop.read(CART))
    editor.replace(uri, "30", "50")
    editor.expect(uri, "pin-lost")


def test_a_client_that_applies_no_edits_is_sent_none(shop, cap, start_editor):
    editor = start_editor(capabilities={})
    editor.open(cap.memory.file)
    editor.replace(cap.memory.file, "never takes", "does not take")
    command = {"command": "killick.retract", "arguments": [{"id": cap.id}]}
    with pytest.raises(RefusedError, match="save it and try again"):
        editor.request("workspace/executeCommand", command)
    assert not editor.sent("workspace/applyEdit")
    assert shop.check(cap).memory.is_active
