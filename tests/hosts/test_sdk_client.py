"""MCP, as the official TypeScript SDK's client sees it."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from mcp_types.version import LATEST_PROTOCOL_VERSION, OLDEST_SUPPORTED_VERSION
from tests.support.processes import KILLICK
from tests.support.repo import CART, CLAIM, TOTAL

from killick.mcp.tools import INSTRUCTIONS, TOOLS
from killick.userdata.recall_log import RecallLog

CLIENT = Path(__file__).parent / "client"


@pytest.fixture
def node():
    program = shutil.which("node")
    if not (program and (CLIENT / "node_modules").is_dir()):
        # A skip would let CI pass with no other client tested.
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("needs Node.js and the client that .ci/install-mcp-client installs")
    return program


@pytest.fixture(params=["stdio", "http"])
def server(request, node, shop, start_editor):
    if request.param == "http":
        return start_editor().request("killick/endpoint")
    return {"command": KILLICK[0], "args": [*KILLICK[1:], "serve"]}


@pytest.mark.parametrize("revision", [OLDEST_SUPPORTED_VERSION, LATEST_PROTOCOL_VERSION])
def test_the_client_remembers_recalls_and_is_refused(node, shop, server, revision):
    calls = [
        {"name": "remember", "arguments": {"claim": CLAIM, "anchors": [TOTAL]}},
        {"name": "recall", "arguments": {"query": "total"}},
        {"name": "get", "arguments": {"id": "no-such-id"}},
    ]
    output = subprocess.check_output(
        [node, CLIENT / "call.js"],
        input=json.dumps({"revision": revision, "server": server, "calls": calls}),
        cwd=shop.root,
        encoding="utf-8",
        timeout=120,
    )
    report = json.loads(output)
    assert report["revision"] == revision
    assert report["instructions"] == INSTRUCTIONS
    assert report["tools"] == list(TOOLS)

    (memory,) = shop.project.verify().memories
    saved, recalled, refused = report["results"]
    assert saved["text"].startswith(f"saved {memory.id}")
    (recall,) = RecallLog(shop.root).all()
    lines = f"{memory.id} [ok] {CLAIM} ({CART}:15-19)\n(recall {recall.id})"
    assert recalled == {"text": lines, "isError": False}
    assert refused["isError"]
