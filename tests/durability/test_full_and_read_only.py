"""The disk is full, or nothing can be written. Permissions would not stop root, so none is used."""

import errno
import json
import os
import subprocess

import pytest
from tests.durability import scenes
from tests.durability.faults import at_each_write, nth, run_here
from tests.durability.scenes import SECRET, Stage
from tests.support.processes import KILLICK
from tests.support.repo import CART, CLAIM

from killick import KillickError
from killick.userdata.inbox import Inbox
from killick.userdata.json_log import JsonLines

TAKING_SPACE = ("open", "write", "fsync", "mkdir", "link")


def failing(code, where, is_time=lambda: True, operations=None):
    """From some write on, each one under `where` fails."""
    has_begun = False

    def fail(operation, path):
        nonlocal has_begun
        has_begun = has_begun or is_time()
        is_hit = path.startswith(str(where)) or (operation == "fsync" and code == errno.ENOSPC)
        if has_begun and is_hit and operation in (operations or [operation]):
            raise OSError(code, os.strerror(code))

    return at_each_write(fail)


@pytest.mark.parametrize("scene", [scenes.keyed, scenes.consolidate])
@pytest.mark.parametrize(
    ("code", "operations"), [(errno.ENOSPC, TAKING_SPACE), (errno.EROFS, None)], ids=["full", "ro"]
)
def test_a_store_that_stops_taking_writes_gives_an_error_and_loses_nothing(
    shop, home, scene, code, operations
):
    stage, refusals = Stage(shop, home, scene), 0
    for point in range(0, len(stage.writes), 2):
        with failing(code, shop.root, nth(point), operations):
            exit_code, errors = stage.play()
        expected = stage.before if exit_code else stage.after
        if exit_code:
            refusals += 1
            assert errors == f"killick: cannot write to {shop.project.store}: {os.strerror(code)}\n"
        assert stage.as_read() == expected[0]
        if code == errno.EROFS:  # Not even the undoing could be written.
            stage.write_again()
        assert (stage.as_stored(), stage.leftovers()) == (expected[1], [])
        stage.reset()
    assert refusals > 5


def test_a_file_that_is_cut_short_by_the_system_never_takes_anothers_place(shop, cap):
    resource = pytest.importorskip("resource")
    before = shop.snapshot()
    notes = [{"claim": "No cap", "supersedes": [cap.id]}, {"claim": "Long", "body": "x" * 9_000}]
    result = subprocess.run(
        [*KILLICK, "remember", "-"],
        cwd=shop.root,
        input=scenes.lines(*notes),
        capture_output=True,
        encoding="utf-8",
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4_096, 4_096)),
    )
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr == f"killick: cannot write to {shop.project.store}: File too large\n"
    after = shop.snapshot()
    assert {file.name for file in after | before if after.get(file) != before.get(file)} <= {
        "intent"
    }


def test_a_purge_that_cannot_finish_says_so_and_the_next_write_finishes_it(shop, home):
    stage = Stage(shop, home, scenes.purge)
    with failing(errno.EROFS, home / "cache"):
        exit_code, errors = stage.play()
        shop.remember("Meanwhile, life goes on")
    assert (exit_code, "the next one will finish" in errors) == (1, True)
    stage.write_again()
    assert stage.holders_of(SECRET) == []


@pytest.fixture
def no_home(shop, cap, monkeypatch):
    """It lies under a file, where not even root can make a folder."""
    (blocker := shop.root.parent / "blocker").touch()
    monkeypatch.setenv("KILLICK_HOME", str(blocker / "home"))


def test_reading_needs_neither_a_writable_checkout_nor_a_home(shop, cap, no_home, hook):
    commands = [["recall", "total"], ["verify"], ["get", cap.id], ["history", cap.id], ["brief"]]
    with failing(errno.EROFS, shop.root):
        assert [run_here(shop.root, *each) for each in commands] == [(0, "")] * len(commands)
        assert CLAIM in hook("UserPromptSubmit", prompt="what can the cart total take off?")[0]
        assert run_here(shop.root, "retract", cap.id)[1].endswith(f"{os.strerror(errno.EROFS)}\n")


def test_the_servers_read_and_write_with_no_home(shop, cap, no_home, start_editor, start_agent):
    before, editor, agent = shop.snapshot(), start_editor(), start_agent()
    assert CLAIM in editor.hover(CART, "total(")
    assert CLAIM in agent.call("recall", query="total")
    assert shop.snapshot() == before
    assert "saved" in agent.call("remember", claim="Orders ship daily")


def test_a_log_entry_that_was_cut_short_costs_no_other(tmp_path):
    log = JsonLines(tmp_path / "log.jsonl", largest=1_000)
    log.file.write_text(json.dumps({"number": 1}) + '\n{"numb')
    log.append({"number": 3})
    assert log.read(dict) == [{"number": 1}, {"number": 3}]


def test_a_letter_that_could_not_be_written_is_not_taken_for_one_that_was_dealt_with(shop, home):
    inbox = Inbox(shop.root)
    with failing(errno.ENOSPC, home, operations=["write"]), pytest.raises(KillickError):
        inbox.add("a rule", {})
    letter = inbox.add("a rule", {})
    assert [each.id for each in inbox.items()] == [letter]
    inbox.close(letter)
    inbox.add("a rule", {})
    assert inbox.items() == []
