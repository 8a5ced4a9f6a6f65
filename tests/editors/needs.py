"""What the editor tests need from the machine, and from the manual."""

import os
import re
import shutil
import sysconfig
import time
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]
SCRIPTS = sysconfig.get_path("scripts")
"""Where this environment's `killick` is."""
PATIENCE_SECONDS = 90


def missing(what):
    """A skip would let CI pass with no editor tested."""
    if os.environ.get("CI") == "true" or os.environ.get("KILLICK_REQUIRE_EDITORS") == "1":
        pytest.fail(f"{what} is missing; .ci/run installs it", pytrace=False)
    pytest.skip(f"{what} is missing; .ci/run installs it", allow_module_level=True)


def program(name):
    return shutil.which(name) or missing(name)


def documented(language):
    """The first block of code in this language in docs/editors.md."""
    manual = (CHECKOUT / "docs" / "editors.md").read_text("utf-8")
    return re.search(rf"^```{language}\n(.*?)^```", manual, re.MULTILINE | re.DOTALL)[1]


def scratch_environment(home, path):
    """An editor sees none of the user's own settings."""
    own = ("XDG_", "VSCODE_", "CODE_SERVER_", "NVIM", "VIM")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(own)}
    return {**kept, "HOME": str(home), "PATH": os.pathsep.join(map(str, path))}


def eventually(condition):
    """The first truthy value of `condition`."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)
    return value
