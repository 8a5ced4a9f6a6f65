"""A card has what it takes to settle a doubt, and little else."""

import json
import shutil

from killick.base.tokens import tokens
from killick.render import cards

RETRY = "symbol:net.py::retry"
NET = """
from limits import TRIES

def _pause(attempt):
    delay = min(2 ** attempt, 60)
    log("waiting", delay)
    sleep(delay)

def retry(send, request):
    for attempt in range(TRIES):
        if reply := send(request):
            return reply
        _pause(attempt)
    return None
"""


def remembered(repo, claim="`retry` waits longer after each attempt", source=NET, anchor=RETRY):
    repo.write("limits.py", "TRIES = 3\n")
    repo.write("net.py", source)
    memory = repo.remember(claim, anchor)
    repo.commit()
    return memory


def card(repo, memory, **options):
    return cards.card(repo.project.get(memory.id, **options))


def changed(text):
    return [line[4:] for line in text.split("\n") if line.startswith(("  | -", "  | +"))]


def test_it_says_that_only_a_helper_changed_and_shows_the_code_that_uses_it(repo):
    memory = remembered(repo)
    repo.edit("net.py", "2 ** attempt", "2")
    assert card(repo, memory).split("\n")[1:] == [
        "  Its own code is unchanged; code that it uses is not.",
        "  changed: _pause (net.py:3)",
        "  |  def _pause(attempt):",
        "  | -    delay = min(2 ** attempt, 60)",
        "  | +    delay = min(2, 60)",
        '  |      log("waiting", delay)',
        "  |      sleep(delay)",
        "  unchanged: retry (net.py:8)",
        "  |  def retry(send, request):",
        "  |      for attempt in range(TRIES):",
        "  |          if reply := send(request):",
        "  |              return reply",
        "  |          _pause(attempt)",
        "  |      return None",
        "  unchanged: TRIES (limits.py:1)",
        "  |  TRIES = 3",
    ]


def test_a_helper_beside_a_narrowed_function_is_not_its_own_code(repo):
    memory = remembered(repo, anchor=r"contains:net.py::^ _pause\(attempt\)")
    repo.edit("net.py", "2 ** attempt", "2")
    assert card(repo, memory).split("\n")[1:3] == [
        "  Its own code is unchanged; code that it uses is not.",
        "  changed: _pause (net.py:3)",
    ]


def test_what_was_in_use_beyond_the_cut_is_not_called_new(repo):
    names = [f"step{number}" for number in range(70)]
    steps = "".join(f"def {each}(): pass\n" for each in names)
    source = f"{steps}def retry():\n" + "".join(f"    {each}()\n" for each in names)
    memory = remembered(repo, "`retry` ends with `step69`", source)
    repo.edit("net.py", "step0(): pass", "step0(): halt()")
    assert "changed: step0" in card(repo, memory)
    assert "newly used" not in card(repo, memory)


def test_a_changed_line_that_a_pattern_matches_is_not_quoted_again_as_unchanged(repo):
    repo.write("a.py", "def load(page):\n    log(page)\n    cache(page, ttl)\n")
    memory = repo.remember("Pages are cached", "symbol:a.py::load", r"contains:a.py::cache\(page")
    repo.edit("a.py", "ttl", "ttl * 2")
    assert card(repo, memory).count("ttl * 2") == 1


def test_code_that_reads_as_it_did_is_not_said_to_have_lost_its_earlier_text(repo):
    repo.write("page.ts", "export class Page {\n  isOpen = true;\n  read() { return 1 }\n}\n")
    memory = repo.remember("Pages can be looked at", "symbol:page.ts::Page")
    repo.edit("page.ts", "  read() { return 1 }\n", "")
    assert "Page (page.ts:1); its lines are as they were" in card(repo, memory)


def test_it_says_how_the_change_is_reached(invoices, rounding):
    invoices.edit("cents.py", "round(", "math.floor(")
    assert "code that it uses through to_money is not." in card(invoices, rounding)


def test_layout_comments_and_types_are_no_change(repo):
    memory = remembered(repo)
    repo.edit("net.py", "def _pause(attempt):", 'def _pause(attempt: int) -> None:\n    """Doc."""')
    repo.edit(
        "net.py", 'log("waiting", delay)', "log(\n        'waiting',  # why\n        delay,\n    )"
    )
    repo.edit("net.py", "sleep(delay)", "# Halved.\n    sleep(delay / 2)")
    assert changed(card(repo, memory)) == ["-    sleep(delay)", "+    sleep(delay / 2)"]


def test_a_line_that_leaves_its_block_is_a_change_beside_any_other(repo):
    memory = remembered(repo)
    repo.edit("net.py", "range(TRIES)", "range(1, TRIES)")
    repo.edit("net.py", "        _pause(attempt)", "    _pause(attempt)")
    assert changed(card(repo, memory))[2:] == ["-        _pause(attempt)", "+    _pause(attempt)"]


def test_what_has_gone_is_shown_with_its_successor(repo):
    memory = remembered(repo)
    repo.write("net.py", NET.replace("_pause", "back_off").replace("60", "90"))
    text = card(repo, memory)
    assert "gone: _pause (net.py); its likely successor is back_off (net.py)" in text
    assert "+    delay = min(2 ** attempt, 90)" in changed(text)


def test_a_constant_that_the_change_brings_in_is_given_with_its_value(repo):
    memory = remembered(repo)
    repo.edit("limits.py", "3\n", "3\nBASE = 1\n")
    repo.write(
        "net.py", NET.replace("import TRIES", "import BASE, TRIES").replace("2 **", "BASE **")
    )
    assert "  newly used: BASE (limits.py:2)\n  |  BASE = 1" in card(repo, memory)


def test_a_large_change_fits_with_the_nearest_first_and_the_rest_named(repo):
    names = [f"step_{letter}" for letter in "abcdefghijklmnopqrst"]

    def source(version):
        body = "".join(f"    emit({number}, state, {version})\n" for number in range(12))
        steps = "".join(f"def {name}(state):\n{body}\n" for name in names)
        calls = "".join(f"    {name}(state)\n" for name in [*names, "finish"])
        return f"{steps}def finish(state):\n    flush(cache, {version})\n\ndef run(state):\n{calls}"

    memory = remembered(repo, "The cache is flushed in the end", source(1), "symbol:net.py::run")
    repo.write("net.py", source(2))
    text = card(repo, memory)
    assert tokens(text) <= 1000
    assert changed(text)[:2] == ["-    flush(cache, 1)", "+    flush(cache, 2)"]
    assert all(name in text for name in names)
    assert text.endswith(f"`get {memory.id} --full` has them.")
    assert len(changed(card(repo, memory, full=True))) == 2 * (12 * len(names) + 1)


def test_without_the_earlier_text_the_changed_code_is_shown_as_it_is(repo, home):
    repo.write("limits.py", "TRIES = 3\n")
    repo.write("net.py", NET)
    memory = repo.remember("Nobody is hammered", RETRY)
    shutil.rmtree(home / "cache")
    repo.edit("net.py", "60", "90")
    text = card(repo, memory)
    assert "changed: _pause (net.py:3); as it is now" in text
    assert "|      delay = min(2 ** attempt, 90)" in text


def three_doubts(repo):
    claims = ["A reply ends the attempts", "Nothing is raised when every attempt fails"]
    first = remembered(repo)
    found = [first, *(repo.remember(each, RETRY, force=True) for each in claims)]
    repo.edit("net.py", "60", "90")
    return [each.id for each in found]


def test_memories_in_doubt_for_one_change_share_its_diff(repo, start_agent):
    ids, agent = three_doubts(repo), start_agent()
    deck = agent.call("verify", cards=True)
    assert changed(deck) == [
        "-    delay = min(2 ** attempt, 60)",
        "+    delay = min(2 ** attempt, 90)",
    ]
    assert deck.count("as shown for ") == 4  # The helper, and the code that uses it.
    assert all(each in agent.call("consolidate") for each in ids)
    assert agent.call("verify", id=ids[:2], reseal=True).count("resealed ") == 2
    agent.call("remember", supersedes=ids[2:], claim="When every attempt fails, it gives nothing")
    assert agent.call("verify") == "3 memories: 3 verified"


def test_a_backlog_goes_out_as_cards_and_comes_back_as_decisions(repo):
    ids = three_doubts(repo)
    backlog = {each["id"]: each for each in repo.json("review")["memories"]}
    assert backlog.keys() == set(ids)
    for each in backlog.values():
        assert "+    delay = min(2 ** attempt, 90)" in each["changes"][0]["diff"]
        assert each["card"]["ways_out"] == ["reseal", "supersede", "retract"]
        assert (each["card"]["own_change"], each["card"]["left_out"]) == (False, [])
    decisions = [
        {"action": "reseal", "id": ids[0]},
        {"action": "supersede", "id": ids[1], "claim": "The first reply is the answer"},
        {"action": "retract", "id": ids[2]},
    ]
    repo.run("consolidate", "-", stdin="\n".join(map(json.dumps, decisions)))
    assert repo.json("review") == {"memories": []}
    assert [each.is_verified for each in repo.project.verify().memories] == [True, True]


def test_several_are_resealed_together_or_not_at_all(repo):
    ids = three_doubts(repo)
    assert repo.run("verify", *ids, "ffff", "--reseal").returncode == 1
    assert len(repo.project.cards()) == 3
    assert repo.run("verify", *ids, "--reseal").returncode == 0
    assert repo.project.cards() == []
