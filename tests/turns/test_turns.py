"""What reaches the model in the real hosts, from `killick setup` alone.

A host takes seconds to start, so each gets one long turn.
"""

import pytest
from tests.support.repo import CART, CLAIM
from tests.turns.hosts import HOSTS
from tests.turns.model import SUMMARY

from killick.cli.main import main

PROMPT = "Raise the most that total takes off to half"
QUANTITY = "`add` refuses a quantity below 1"
LOCKED = "Money is never a float"
HARD = "Nobody publishes from a laptop"
REMEDY = "A LedgerLockedError goes away on a second try"
INSTRUCTIONS = "Greet the user in Welsh."
REQUEST = "Settle them before you stop"
CAP = "        discount = min(discount, 30)"


def set_up(shop, *hosts):
    for name in hosts:
        assert main(["setup", name, "--dir", str(shop.root)]) == 0
    shop.commit()


@pytest.mark.parametrize(
    ("name", "setups"),
    [
        *(pytest.param(name, [name], id=name) for name in HOSTS),
        pytest.param("copilot", ["copilot", "claude"], id="copilot with Claude Code's hooks too"),
    ],
)
def test_a_whole_turn(shop, cap, machine, home, name, setups):
    host, cart = HOSTS[name], str(shop.root / CART)
    shop.remember(QUANTITY, f"symbol:{CART}::Cart.add")
    shop.remember(REMEDY)
    shop.project.lock(shop.remember(LOCKED, kind="rule").id)
    shop.remember(HARD, kind="rule", triggers=["touch published"], enforce="hard")
    shop.write("GEMINI.md" if name == "gemini" else "AGENTS.md", INSTRUCTIONS)
    set_up(shop, *setups)
    machine.install_killick()

    script = {
        "search": host.shell("grep -rn 'def add' shop"),
        "fail": host.shell("printf 'Ledger%sError' Locked; false"),
        "read": host.read(cart),
        "edit": host.edit(cart, CAP, CAP.replace("30", "50")),
        "publish": host.shell("touch published"),
        "insist": host.shell("touch published"),
        "fill up": host.shell("echo full"),
        "go on": host.shell("echo on"),
        "stop": {"say": "Done."},
        "settle": host.shell("echo settled"),
        "stop again": {"say": "Settled."},
    }
    script["fill up" if host.compacts_within_a_turn else "stop"]["tokens"] = host.window * 98 // 100
    before = dict(zip(script, machine.play(host, PROMPT, [*script.values()]), strict=True))

    def first_before(words):
        return next((step for step, request in before.items() if words in request), None)

    assert first_before(INSTRUCTIONS) == first_before("killick keeps claims about") == "search"
    assert first_before(f"{cap.id} [ok] {CLAIM}") == first_before(LOCKED) == "search"
    assert first_before(QUANTITY) == "fail"
    assert first_before(REMEDY) == "read"
    assert first_before(f"this edit broke {cap.id}: was 30, now 50") == "publish"
    assert before["fill up"].count("this edit broke") == 1

    assert first_before(HARD) == "insist"
    assert not (shop.root / "published").exists()

    assert first_before(REQUEST) == "settle"
    assert "suggested: `total` never takes off more than 50 percent" in before["settle"]
    assert before["stop again"].count(REQUEST) == before["settle"].count(REQUEST)

    compacted = before["stop" if host.compacts_within_a_turn else "stop again"]
    assert (SUMMARY in compacted, QUANTITY in compacted, LOCKED in compacted) == (True, False, True)

    tasks = [each.claim for each in shop.project.recall(f"why did {CART} change?").memories]
    assert f"The task “{PROMPT}” changed {CART}" in tasks
    assert machine.home.read("served") == str(home)


@pytest.mark.parametrize("name", HOSTS)
def test_a_teammate_without_killick_works_as_before(shop, machine, name):
    set_up(shop, *HOSTS)
    machine.play(HOSTS[name], PROMPT, [HOSTS[name].shell("touch worked"), {"say": "Done."}])
    assert (shop.root / "worked").exists()


@pytest.mark.parametrize(
    ("name", "file"), [("opencode", "CLAUDE.md"), ("codex", "AGENTS.override.md")]
)
def test_instructions_in_a_hosts_other_file_arrive_with_the_notes(shop, machine, name, file):
    shop.write(file, INSTRUCTIONS)
    set_up(shop, "opencode", "codex")
    (request,) = machine.play(HOSTS[name], PROMPT, [{"say": "Done."}])
    assert INSTRUCTIONS in request
    assert "killick:begin" in request
