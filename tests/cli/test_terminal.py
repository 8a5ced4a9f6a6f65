"""What a terminal gets and a pipe does not: colour, a progress bar and single keys."""

import os
import re
import select
import subprocess
import sys
from contextlib import suppress

import pytest
from tests.support.processes import KILLICK
from tests.support.repo import CART, CLAIM, TOTAL

pty = pytest.importorskip("pty", reason="Windows has no pseudo-terminals")

CODES = re.compile(r"\x1b\[[\d;?]*[a-zA-Z]")
LONG_WORK = """
from killick.cli import progress
progress._PATIENCE_SECONDS = 0
with progress.progress_bar("checking") as advance:
    advance and advance(3, 7)
"""


@pytest.fixture(autouse=True)
def colour_terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)


def on_terminal(repo, command, dialogue=()):
    """All that a command shows. `dialogue` has the text to wait for, and what to type then."""
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    process = subprocess.Popen(command, cwd=repo.root, **streams)
    os.close(theirs)
    shown, replies = b"", list(dialogue)
    # Linux ends the output with an error, and macOS with nothing to read.
    with suppress(OSError):
        while select.select([ours], [], [], 60)[0] and (chunk := os.read(ours, 4096)):
            shown += chunk
            if replies and replies[0][0].encode() in shown:
                os.write(ours, replies.pop(0)[1].encode())
    os.close(ours)
    process.wait(60)
    return shown.decode().replace("\r\n", "\n")


def test_colour_changes_no_word_and_a_claim_is_no_markup(shop, monkeypatch):
    shop.remember(f"{CLAIM} [ok] [blink]:smile:[/] \x1b[2J {'and so on ' * 20}", TOTAL)
    shop.edit(CART, "min(discount, 30)", "min(discount, 50)")
    piped = shop.run("verify").stdout
    coloured = on_terminal(shop, [*KILLICK, "verify"])

    assert "\x1b" not in piped
    assert "\x1b[1;31m[stale]" in coloured
    assert " [ok] [blink]:smile:[/] " in coloured
    assert CODES.sub("", coloured) == piped

    monkeypatch.setenv("NO_COLOR", "1")
    assert on_terminal(shop, [*KILLICK, "verify"]) == piped


def test_a_piped_command_does_not_load_rich(shop, cap, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    imports = shop.run("verify").stderr

    assert "killick.project" in imports
    assert " rich" not in imports


def test_long_work_gets_a_bar_on_a_terminal_only(repo):
    command = [sys.executable, "-c", LONG_WORK]

    assert "3/7" in on_terminal(repo, command)
    assert subprocess.check_output(command, stderr=subprocess.STDOUT) == b""


def test_review_takes_a_key_without_enter_and_offers_the_suggestion(shop, cap):
    shop.edit(CART, "min(discount, 30)", "min(discount, 50)")
    on_terminal(shop, [*KILLICK, "review"], [("quit", "s"), ("new claim: ", "\n")])

    (successor,) = shop.project.verify().memories
    assert successor.claim == CLAIM.replace("30", "50")
