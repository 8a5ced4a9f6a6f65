"""The completion scripts, in the shells that are installed."""

import shutil
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="its `bash` may be WSL's")

CASES = {
    "killick rev": ["review"],
    "killick verify --si": ["--since"],
    "killick verify --format s": ["sarif"],
    "killick completion z": ["zsh"],
    "killick lint AG": ["AGENTS.md"],
    "killick remember --tag AG": [],
}


def in_shell(repo, shell, commands):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    repo.write("AGENTS.md", "")
    script = "\n".join([repo.run("completion", shell).stdout, *commands])
    output = subprocess.check_output([shell], input=script, cwd=repo.root, encoding="utf-8")
    return [line.split() for line in output.splitlines()]


def test_bash(repo):
    typed = "COMP_WORDS=({}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))"
    ask = typed + '; _shtab_killick; echo "${{COMPREPLY[*]}}"'

    assert in_shell(repo, "bash", map(ask.format, CASES)) == list(CASES.values())


def test_fish(repo):
    ask = "echo (complete --do-complete '{}' | cut -f1 | head -1)"

    assert in_shell(repo, "fish", map(ask.format, CASES)) == list(CASES.values())
