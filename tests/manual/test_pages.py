"""What the manual shows is so."""

import re
import shlex
import subprocess
import sys
from contextlib import chdir
from itertools import takewhile

import pytest
from tests.support.manual import CHECKOUT, PAGES, fences, follow_the_start, tokens

from killick.cli.commands import COMMANDS
from killick.cli.parsers import parse

_COMMAND = re.compile(r"(?:^\s*(?:\$ |- run: )?|\| |\$\()killick (?![=:])(.*)", re.MULTILINE)
_EXAMPLES = {"N": "1", "TOKENS": "1", "S": "edited", "K": "rule", "HOST": "claude"}
_EXAMPLES |= {"$host": "claude", "COMMAND": "verify"}


def commands_in(page):
    """The words after each `killick` in its code, and in the reference's table of commands."""
    for token in tokens(page):
        if token.type in ("fence", "code_inline"):
            yield from _COMMAND.findall(token.content.replace("\\\n", ""))
        is_usage = (
            token.type == "code_inline" and page.name == "reference.md" and " " in token.content
        )
        if is_usage and token.content.split()[0] in COMMANDS:
            yield token.content


def arguments_of(line):
    """With everything that is optional, and up to where the shell takes over."""
    words = shlex.shlex(re.sub(r"[][]|\.\.\.|\|-", "", line.removesuffix(')"')), None, True, True)
    words.whitespace_split = True
    return [_EXAMPLES.get(it, it) for it in takewhile(lambda it: it[:1] not in "|<>;&", words)]


def headings_of(page):
    found = tokens(page)
    titles = (found[n + 1].content for n, each in enumerate(found) if each.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def test_the_five_minute_start_goes_as_shown(repo):
    follow_the_start(repo)

    assert [each.claim for each in repo.project.memories() if each.status == "active"] == [
        "`total` never takes off more than 50 percent"
    ]


def test_the_demo_plays_both_stories_to_their_end():
    command = [sys.executable, "-m", "tests.demo"]
    stories = subprocess.check_output(command, cwd=CHECKOUT, encoding="utf-8").split("\n━━ ")[1:]

    assert ["[ok]" in each.rpartition("• Reseal.")[2] for each in stories] == [True, True]


def test_the_python_example_mends_a_stale_claim(repo):
    (example,) = (text for language, text in fences("docs/reference.md") if language == "python")
    saving, mending = example.split("\nfor ")
    repo.write("shop/shop/cart.py", "class Cart:\n    def total(self, off): return min(off, 30)\n")
    names = {}

    with chdir(repo.root):
        exec(saving, names)
        repo.edit("shop/shop/cart.py", "30", "50")
        exec(f"for {mending}", names)

    (verdict,) = names["project"].verify().memories
    assert (verdict.state, "50 percent" in verdict.memory.claim) == ("ok", True)


def test_every_command_that_is_shown_is_accepted(capsys):
    shown, refused = set(), []
    for page in PAGES:
        for line in commands_in(page):
            arguments = arguments_of(line)
            shown.update(arguments[:1])
            # A command's bare name is a mention, which need not have its arguments.
            if len(arguments) == 1 and arguments[0] in COMMANDS:
                continue
            try:
                parse(arguments)
            except SystemExit as end:
                if end.code:
                    refused.append((page.name, line, capsys.readouterr().err.splitlines()[-1]))

    assert not refused, "\n".join(map(str, refused))
    assert {"remember", "verify", "completion", "keys", "why"} <= shown


def test_the_reference_names_every_command():
    named = {
        it.content.split()[0] for it in tokens("docs/reference.md") if it.type == "code_inline"
    }

    assert set(COMMANDS) - named == set()


@pytest.mark.parametrize(
    "page",
    sorted({*PAGES, *CHECKOUT.glob("*.md"), CHECKOUT / "tests/benchmarks/README.md"}),
    ids=lambda page: page.relative_to(CHECKOUT).as_posix(),
)
def test_its_links_lead_somewhere(page):
    for token in tokens(page):
        link = token.attrGet("href") or token.attrGet("src")
        if link and "://" not in link:
            path, _, heading = link.partition("#")
            target = page.parent / path if path else page
            assert target.exists(), link
            assert not heading or heading in headings_of(target), link
