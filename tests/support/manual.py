"""Reading the manual's pages, and doing as they say."""

import doctest
import re
import shlex
import subprocess
from pathlib import Path

from markdown_it import MarkdownIt
from tests.support.processes import KILLICK

CHECKOUT = Path(__file__).parents[2]
PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]

_ID = re.compile(r"\b[0-9a-f]{8}\b")


def tokens(page):
    blocks = MarkdownIt().enable("table").parse((CHECKOUT / page).read_text("utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def fences(page):
    return [(each.info, each.content) for each in tokens(page) if each.type == "fence"]


def follow_the_start(repo, command=KILLICK):
    """Saves each file of docs/start.md, makes each edit, and compares each command's output."""
    answers = ["r\n", "s\n\n"]
    for language, text in fences("docs/start.md"):
        if language == "python":
            repo.write("cart.py", text)
        elif language == "diff":
            repo.edit("cart.py", *(line[1:] for line in text.splitlines()))
        elif language == "sh":
            for line in text.splitlines():
                done = _run(repo, command, line)
                assert done.returncode == 0, done.stdout
        else:
            for step in text.split("$ ")[1:]:
                line, shown = step.split("\n", 1)
                done = _run(repo, command, line, answers.pop(0) if line == "killick review" else "")
                want, got = _ID.sub("ID", shown), _ID.sub("ID", done.stdout)
                assert doctest.OutputChecker().check_output(want, got, doctest.ELLIPSIS), got
                assert done.returncode == (1 if "[stale]" in shown else 0)
    assert not answers


def _run(repo, command, line, keys=""):
    return subprocess.run(
        [*command, *shlex.split(line, comments=True)[1:]],
        cwd=repo.root,
        input=keys,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        check=False,
    )
