"""The right memory comes at the right moment, and little else does."""

import os
import subprocess
import threading

import pytest
from tests.support.processes import KILLICK
from tests.support.repo import CART, CLAIM

from killick import KillickError, Project
from killick.hosts.hook.handler import handle
from killick.hosts.hook.request import request_for
from killick.recall import model
from killick.recall.encoder import Encoder

PORT = "If the server stops with EADDRINUSE, the last one's worker still has the port"


def ids(lines):
    return [line.split()[0] for line in lines]


def claims(repo, query):
    return [each.claim for each in repo.project.recall(query).memories]


@pytest.mark.parametrize("name", ["C#", "C++", "F#", ".NET"])
def test_a_language_is_known_by_its_marks(shop, name):
    for each in ("C#", "C++", "F#", ".NET", "C", "shop.net"):
        shop.remember(f"Bindings for {each} are generated", force=True)
    assert claims(shop, name) == [f"Bindings for {name} are generated"]


def test_one_chinese_character_is_a_word(shop):
    shop.remember("写入之前必须先加锁")
    shop.remember("折扣上限是百分之三十")
    assert claims(shop, "锁") == ["写入之前必须先加锁"]


def test_a_hidden_memory_says_where_to_look_and_not_what_it_claimed(shop, cap):
    shop.edit(CART, "30", "50")
    told = shop.run("recall", "total").stdout
    assert told == f"(1 stale memory hidden: {cap.id} ({CART}:15-19): was 30, now 50)\n"
    (withheld,) = shop.json("recall", "total")["withheld"]
    assert (withheld["id"], withheld["anchors"][0]["path"]) == (cap.id, CART)
    assert CLAIM not in str(withheld)


def test_a_map_memory_comes_for_its_own_subject_only_and_after_any_claim(shop, hook):
    hook("UserPromptSubmit", prompt="fix the failing test for the invoice rounding")
    hook("PostToolUse", tool_name="Edit", tool_input={"file_path": CART})
    hook("Stop")
    for other in ("fix the failing test for the login page", "fix the failing test"):
        assert hook("UserPromptSubmit", prompt=other, session_id="two") == []
    shop.remember("An invoice goes to the nearest cent, by bankers' rounding of each line's sum")
    first, second = claims(shop, "invoice rounding")
    assert (first[:10], second[:8]) == ("An invoice", "The task")


def test_a_query_of_routine_words_alone_still_finds_their_memory(shop):
    shop.remember("Run the tests with `make check`")
    assert claims(shop, "how do I run the tests?") == ["Run the tests with `make check`"]


@pytest.mark.parametrize("path", ["east.py", "west.py"])
def test_a_file_that_the_agent_has_read_puts_its_memories_first(repo, shop, hook, path):
    found = {}
    for each, verb in (("east.py", "waits"), ("west.py", "stops")):
        shop.write(each, "def sync(): ...\n")
        found[each] = shop.remember(f"The ledger replica {verb} at night", f"symbol:{each}::sync")
    hook("PreToolUse", tool_name="Read", tool_input={"file_path": path})
    hook("SessionStart", source="compact")
    assert (
        ids(hook("UserPromptSubmit", prompt="why is the ledger replica late?"))[0] == found[path].id
    )


@pytest.mark.parametrize(
    "frame",
    [
        '  File "/srv/app/shop/cart.py", line 17, in <lambda>',
        "    at Object.<anonymous> (C:\\work\\shop\\cart.py:17:9)",
        "shop/cart.py:17: AssertionError",
    ],
)
def test_a_stack_frame_puts_its_functions_memories_first(shop, cap, frame):
    shop.remember("The cart checks each quantity, or it crashes", f"symbol:{CART}::Cart.add")
    assert claims(shop, f"the cart crashes with this quantity:\n{frame}")[0] == CLAIM


def test_before_an_edit_come_the_memories_on_that_code_and_on_its_users(shop, cap, hook):
    shop.write("till.py", "from shop.cart import Cart\n\ndef due():\n    return Cart.total(None)\n")
    user = shop.remember("What is due is in whole cents", "symbol:till.py::due")
    neighbour = shop.remember("Nothing is added twice", f"symbol:{CART}::Cart.add")
    edit = {"file_path": CART, "old_string": "/ 100, 2)", "new_string": "/ 100, 3)"}
    told = hook("PreToolUse", tool_name="Edit", tool_input=edit)
    assert ids(told) == [cap.id, user.id, neighbour.id]


def failed(hook, output):
    command = {"tool_name": "Bash", "tool_input": {"command": "npm start"}}
    return hook("PostToolUseFailure", error=f"Exit code 1\n{output}", **command)


def test_a_known_error_brings_its_memory_once(shop, hook):
    port = shop.remember(PORT)
    lock = shop.remember('"database is locked" means that the old migration still runs')
    output = "Error: listen EADDRINUSE: address already in use :::3000"
    command = {"tool_name": "Bash", "tool_input": {"command": "cat old.log"}}
    assert hook("PostToolUse", tool_response={"stdout": output}, **command) == []
    assert ids(failed(hook, output)) == [port.id]
    assert failed(hook, output) == []
    response = "Exit code: 1\nOutput:\nsqlite3.OperationalError: Database is locked"
    assert ids(hook("PostToolUse", tool_response=response, **command)) == [lock.id]


def test_where_the_host_does_not_say_what_failed_only_a_programs_output_counts(shop, hook):
    def in_codex(command):
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "turn_id": "t"}
        return ids(hook("PostToolUse", tool_response="listen EADDRINUSE", **call))

    port = shop.remember(PORT)
    assert (in_codex("cd logs && rg listen"), in_codex("npm start")) == ([], [port.id])


def test_an_ordinary_failure_brings_nothing(shop, hook):
    shop.remember(PORT)
    shop.remember("`Cart.add` raises ValueError for a quantity below 1", f"symbol:{CART}::Cart.add")
    assert failed(hook, "FAILED test_server - ValueError: the port of the worker\n1 failed") == []


@pytest.fixture
def semantic(shop):
    try:
        model.install()
    except KillickError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


def embedded():
    for each in threading.enumerate():
        if each.name == "embeddings":
            each.join()


def test_a_resident_hook_finds_by_meaning_and_never_waits_for_it(shop, semantic, monkeypatch):
    def told(project, prompt="how big can a rebate be?"):
        event = {"hook_event_name": "UserPromptSubmit", "prompt": prompt}
        return handle(project, request_for(event, shop.root), seconds=None).output

    discounts = shop.remember("Discounts are limited to thirty percent")
    shop.remember("Die Rechnungen werden für jedes Jahr neu nummeriert")
    assert told(Project(shop.root)) == ""

    go_on, encoded, encode = threading.Event(), [], Encoder.encode

    def held_up(self, text):
        if threading.current_thread().name == "embeddings":
            go_on.wait()
            encoded.append(text)
        return encode(self, text)

    monkeypatch.setattr(Encoder, "encode", held_up)
    resident = Project(shop.root, resident=True)
    assert told(resident) == ""
    go_on.set()
    embedded()
    assert "Discounts" in told(resident)
    assert told(resident, "who won the world cup?") == ""
    assert told(resident, "Kannst du bitte die Schaltfläche etwas größer machen?") == ""

    # Another process has the embeddings that were kept, and makes only the new one.
    shop.project.supersede(discounts.id, "Discounts are limited to forty percent")
    monkeypatch.setenv("KILLICK_SEMANTIC", "1")
    assert "forty" in told(Project(shop.root))
    assert len(encoded) == 3


def test_doctor_advises_the_model_for_a_large_store(shop):
    for number in range(200):
        shop.write(f".killick/memories/m{number}.md", f"---\nclaim: Note {number}x\n---\n")
    checks = {each["check"]: each for each in shop.json("doctor")["checks"]}
    assert checks["recall"]["mend"] == "run `killick setup semantic` (23 MB)"


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_setup_offers_the_model_once_and_only_in_a_terminal(shop):
    def in_a_terminal(host):
        ours, theirs = os.openpty()
        os.write(ours, b"n\n")
        run = [*KILLICK, "setup", host]
        subprocess.run(run, cwd=shop.root, stdin=theirs, stdout=theirs, stderr=theirs, check=True)
        os.close(theirs)
        with os.fdopen(ours, "rb", buffering=0) as screen:
            return screen.read(2**16).decode()

    assert "23 MB" not in shop.run("setup", "cursor").stdout
    assert "(23 MB)? [y/N]" in in_a_terminal("claude")
    assert "23 MB" not in in_a_terminal("codex")
    assert not model.is_installed()
