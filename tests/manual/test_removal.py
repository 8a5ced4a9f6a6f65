"""docs/removing.md, followed after a spell of use."""

import json
import os
import shlex
import subprocess
import sys

import pytest
from tests.support.manual import fences
from tests.support.processes import KILLICK
from tests.support.repo import CART, CLAIM, TOTAL

from killick.hosts.setup.catalog import HOSTS


def tree(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.skipif(sys.platform != "linux", reason="the page's commands are for Linux")
def test_nothing_is_left_in_the_project_or_the_home(repo, tmp_path):
    home, temporary = tmp_path / "home", tmp_path / "tmp"
    for folder in (home / ".cache", home / ".local/share", temporary):
        folder.mkdir(parents=True)
    repo.add_shop()
    repo.write("AGENTS.md", "Be brief.\n")
    repo.write(".claude/settings.json", '{\n  "hooks": {}\n}\n')
    repo.write(".vscode/mcp.json", '// Ours.\n{"servers": {"db": {"command": "db"}}}\n')
    repo.commit()
    before = tree(tmp_path)
    environment = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}

    def shell(script):
        subprocess.run(
            ["sh", "-ec", f'killick() {{ {shlex.join(KILLICK)} "$@"; }}\n{script}'],
            cwd=repo.root,
            env={**environment, "HOME": str(home), "TMPDIR": str(temporary)},
            stdin=subprocess.DEVNULL,
            check=True,
        )

    prompt = {"hook_event_name": "UserPromptSubmit", "prompt": f"fix total in {CART}"}
    event = json.dumps({**prompt, "session_id": "one", "cwd": str(repo.root)})
    shell(f"""
        killick init --agents
        for host in {" ".join(HOSTS)}; do killick setup $host; done
        killick remember '{CLAIM}' --anchor {TOTAL}
        killick remember 'I like short names' --personal
        killick keys create ci --scope read
        echo '{event}' | killick hook | grep percent
    """)
    assert all(any(home.glob(f"{each}/killick/*")) for each in (".cache", ".local/share"))

    for _, commands in fences("docs/removing.md"):
        shell(commands)

    assert tree(tmp_path) == before
