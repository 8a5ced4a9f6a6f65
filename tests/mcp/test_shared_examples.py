"""The clients in docs/examples, against a real server."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from tests.support.repo import CART, CLAIM, TOTAL

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
CLIENT = Path(__file__).parents[1] / "hosts" / "client"


def compiled(folder):
    """The TypeScript example, built with the flags that its header gives."""
    node, compiler = shutil.which("node"), CLIENT / "node_modules" / "typescript" / "bin" / "tsc"
    if not (node and compiler.is_file()):
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("needs Node.js and the client that .ci/install-mcp-client installs")
    shutil.copytree(CLIENT, folder, symlinks=True, ignore=shutil.ignore_patterns("typescript"))
    source = Path(shutil.copy(EXAMPLES / "client.ts", folder)).read_text("utf-8")
    flags = source.partition("npx tsc ")[2].partition("\n")[0].split()
    subprocess.run([node, compiler, *flags], cwd=folder, check=True, timeout=300)
    return [node, folder / "client.js"]


@pytest.fixture(params=["python", "typescript"])
def example(request, tmp_path):
    if request.param == "python":
        return [sys.executable, EXAMPLES / "client.py"]
    return compiled(tmp_path / "client")


def test_the_example_remembers_recalls_and_shows_each_refusal(example, shop, shared):
    def run(key, *arguments):
        settings = {"KILLICK_URL": shared.url, "KILLICK_KEY": key, "NO_PROXY": "127.0.0.1"}
        result = subprocess.run(
            [*example, *arguments],
            env=os.environ | settings,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
            check=False,
        )
        return result.returncode, result.stdout + result.stderr

    (_, writer), (_, reader) = shared.keys.create("ci", "write"), shared.keys.create("bot", "read")

    status, output = run(writer, "total", CLAIM, TOTAL)
    assert status == 0, output
    (memory,) = shop.project.memories()
    assert output.startswith(f"saved {memory.id}")
    assert f"\n{memory.id} [ok] {CLAIM} ({CART}:15-19)\n" in output

    status, output = run(reader, "total", "Deploys happen on Tuesdays")
    assert (status, "may only read" in output) == (1, True), output

    shared.keys.revoke("ci")
    status, output = run(writer, "total")
    assert (status, "was revoked" in output, output.count("\n")) == (1, True, 1), output
