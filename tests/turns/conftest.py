import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from tests.editors.needs import missing, program
from tests.support.repo import Repo

import killick

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
PROGRAMS = CACHE / "killick-ci" / "hosts" / "node_modules" / ".bin"
"""Where `.ci/run` installs the pinned hosts. One that the user has on PATH is never started."""
# With its own process ids too, so that nothing a host starts outlives the turn.
APART = ["--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
PATIENCE_SECONDS = 600

# The real command, which also notes how its server was started.
KILLICK = """
    #!{python} -P
    import os, sys
    sys.path.insert(0, {package!r})
    from killick.base import deadline
    from killick.cli.main import main

    deadline._MOST_SLOWDOWN = 1_000  # However busy the machine, only work counts.
    if sys.argv[1] == "serve":
        with open({note!r}, "w") as note:
            note.write(os.environ.get("KILLICK_HOME", ""))
    sys.exit(main())
"""


class Machine:
    """A user's home and PATH, and a network with nothing on it but the scripted model."""

    def __init__(self, project, home):
        self.project, self.home = project, home
        self.unshare = [program("unshare"), *APART]
        if subprocess.run([*self.unshare, "true"], capture_output=True, check=False).returncode:
            missing("the right to make a network namespace")
        self.bin, self.temporary = home.root / "bin", home.root / "tmp"
        self.bin.mkdir()
        self.temporary.mkdir()
        (self.bin / "node").symlink_to(program("node"))

    def install_killick(self):
        package, note = Path(killick.__file__).parents[1], self.home.root / "served"
        script = KILLICK.format(python=sys.executable, package=str(package), note=str(note))
        self.home.write("bin/killick", script)
        (self.bin / "killick").chmod(0o755)

    def play(self, host, prompt, script):
        """For each step of the script, the request that the model answered with it, as text."""
        if not shutil.which(host.name, path=PROGRAMS):
            missing(host.name)
        for path, content in host.settings(self.project.root).items():
            self.home.write(path, content)
        environment = {
            "HOME": str(self.home.root),
            "TMPDIR": str(self.temporary),
            "CLAUDE_CODE_TMPDIR": str(self.temporary),
            "PATH": f"{self.bin}:{PROGRAMS}:/usr/bin:/bin",
            "KILLICK_HOME": os.environ["KILLICK_HOME"],
        }
        result = subprocess.run(
            [*self.unshare, sys.executable, Path(__file__).with_name("stage.py")],
            input=json.dumps({"script": script, "command": host.command(prompt)}),
            cwd=self.project.root,
            env=environment | host.environment,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=PATIENCE_SECONDS,
            check=False,
        )
        print(result.stderr)
        assert result.returncode == 0
        requests = [json.dumps(each, ensure_ascii=False) for each in json.loads(result.stdout)]
        assert len(requests) == len(script)
        return requests


@pytest.fixture
def machine(shop, tmp_path):
    yield Machine(shop, Repo(tmp_path / "user"))
    # Copilot CLI unpacks itself there, which is hundreds of megabytes.
    shutil.rmtree(tmp_path / "user" / ".cache", ignore_errors=True)
