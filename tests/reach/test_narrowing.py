"""A `contains:` anchor inside a function seals those statements and what bears on them."""

import re
from pathlib import Path

import pytest
from tests.support import stories

from killick.code.disk import Disk
from killick.code.text import Point, Span
from killick.code.view import View
from killick.evidence.selecting import anchor_for_selection

STORIES = stories.read(Path(__file__).parent / "narrowed.txt")
EDIT = re.compile(r"([⟦⟪])(.*?)→(.*?)[⟧⟫]", re.DOTALL)


@pytest.mark.parametrize("title", STORIES)
def test_only_what_bears_on_the_match_raises_a_doubt(repo, title):
    """Each edit is made alone. One in ⟦⟧ bears on the match, and one in ⟪⟫ does not."""
    story, pattern = STORIES[title]
    path, text = re.match(r"── (\S+)\n(.*)", story, re.DOTALL).groups()
    repo.write(path, EDIT.sub(r"\2", text))
    memory = repo.remember("It does its job", f"contains:{path}::{pattern}")
    assert memory.is_verified
    wrong = []
    for edit in EDIT.finditer(text):
        repo.write(path, EDIT.sub(r"\2", text[: edit.start()] + edit[3] + text[edit.end() :]))
        verdict = repo.check(memory)
        is_told = verdict.edited and all(each.is_complete for each in verdict.changes)
        wrong += [] if (is_told if edit[1] == "⟦" else verdict.is_verified) else [edit[0]]
    assert wrong == []


PAY = """
def pay(order, user):
    greeting = "Hello " + user.name
    pause(3)
    if user.is_blocked:
        return None
    attempts = 3
    # Once more would lock the card.
    for attempt in range(attempts):
        charge(order)
    receipt = render(order, greeting)
    return receipt
"""
CLAIM = "A card is charged at most 3 times"


def select(repo, first, last, path="pay.py"):
    view = View(Disk(repo.root))
    lines = Span(Point(first - 1, 0), Point(last, 0))
    anchor = anchor_for_selection(view, view.source(path), lines)
    return anchor and str(anchor)


@pytest.fixture
def memory(repo):
    repo.write("pay.py", PAY)
    return repo.remember(CLAIM, select(repo, 6, 9))


def test_the_diff_shows_the_narrowed_lines_alone(repo, memory):
    repo.edit("pay.py", "user.is_blocked", "user.is_new")
    repo.edit("pay.py", "Hello", "Dear")
    [change] = repo.check(memory).changes
    assert (change.path, change.symbol, change.is_complete) == ("pay.py", "pay", True)
    assert "+    if user.is_new:" in change.diff
    assert "Dear" not in change.diff
    assert [each.symbol for each in repo.check(memory).card.sections] == ["pay"]
    assert repo.project.reseal(memory.id).is_verified
    repo.edit("pay.py", "Dear", "Hi")
    assert repo.check(memory).is_verified


def test_comments_and_layout_inside_a_selection_are_no_edit(repo, memory):
    repo.edit("pay.py", "Once more would", "A fourth would")
    repo.edit("pay.py", "charge(order)", "charge(\n            order,\n        )")
    assert repo.check(memory).is_verified


def test_a_statement_put_between_selected_ones_is_an_edit(repo, memory):
    repo.edit("pay.py", "    for attempt", "    warm_up()\n    for attempt")
    assert repo.check(memory).edited


def test_the_value_that_is_pinned_is_the_selected_one(repo, memory):
    repo.edit("pay.py", "pause(3)", "pause(4)")
    assert repo.check(memory).is_verified
    repo.edit("pay.py", "attempts = 3", "attempts = 5")
    verdict = repo.check(memory)
    assert (verdict.reason_code, verdict.suggestion) == ("pin-lost", CLAIM.replace("3", "5"))


def test_what_the_claim_names_is_pinned_outside_the_selection_too(repo):
    repo.write("pay.py", PAY)
    memory = repo.remember("After the charge it calls `render`", select(repo, 8, 9))
    repo.edit("pay.py", "render(", "draw(")
    verdict = repo.check(memory)
    assert verdict.reason_code == "pin-lost"
    assert "+    receipt = draw(order, greeting)" in verdict.changes[0].diff


def test_a_match_that_has_gone_comes_with_the_diff_of_its_function(repo, memory):
    repo.edit("pay.py", "charge(order)", "order.settle()")
    verdict = repo.check(memory)
    changed = [line for line in verdict.changes[0].diff.split("\n")[2:] if line[0] in "+-"]
    assert verdict.reason_code == "pattern-missing"
    assert changed == ["-        charge(order)", "+        order.settle()"]


def test_it_stays_narrow_when_its_function_moves(repo, memory):
    repo.move("pay.py", "billing/cards.py")
    repo.edit("billing/cards.py", "Hello", "Dear")
    verdict = repo.check(memory)
    assert (verdict.state, verdict.edited) == ("moved", False)
    repo.project.reseal(memory.id)
    repo.edit("billing/cards.py", "Dear", "Hi")
    assert repo.check(memory).is_verified


@pytest.mark.parametrize(
    "anchors",
    [["contains:pay.py::attempts =", "symbol:pay.py::pay"], [r"contains:pay.py::def pay\(order"]],
)
def test_a_function_that_is_given_or_matched_by_its_head_is_sealed_whole(repo, anchors):
    repo.write("pay.py", PAY)
    memory = repo.remember("It does its job", *anchors)
    repo.edit("pay.py", "Hello", "Dear")
    assert repo.check(memory).edited


def test_a_selection_spells_no_more_than_it_takes(repo):
    repo.write("pay.py", PAY)
    assert select(repo, 6, 6) == "contains:pay.py::attempts ="
    assert select(repo, 6, 9) == r"contains:pay.py::attempts =(?s:.*?)charge\("
    assert select(repo, 1, 3) is None
    assert select(repo, 7, 7) is None


def test_a_line_that_stands_twice_is_told_by_the_one_above(repo):
    repo.write("pay.py", "def pay(a, b):\n    if a:\n        stop()\n    if b:\n        stop()\n")
    assert select(repo, 5, 5) == r"contains:pay.py::if b:(?s:.*?)stop\("


def test_a_selection_never_spells_a_secret(repo):
    key = "ghp_" + "a1B2c3D4e5" * 4
    repo.write("pay.py", f'def pay():\n    use("a")\n    wait()\n    use("{key}")\n')
    assert "ghp" not in select(repo, 4, 4)


def test_a_statement_that_comes_to_bear_brings_no_old_line_as_new(repo, memory):
    repo.write("pay.py", PAY.replace("pause(3)", "if user.is_new:\n        pause(3)"))
    repo.commit()
    repo.project.reseal(memory.id)
    repo.edit("pay.py", "pause(3)", "order.clear()")
    (change,) = repo.project.get(memory.id).changes
    assert "\n     if user.is_new:\n-        pause(3)\n+        order.clear()\n" in change.diff


ROUTE = """
app.delete("/users/:id", isSignedIn, async (request, reply) => {
  if (!request.user.isAdmin) return reply.deny();
  await users.remove(request.id);
});
app.get("/users", (request, reply) => reply.send(users));
"""


@pytest.mark.parametrize(
    "guard", ["isSignedIn, ", "if (!request.user.isAdmin) return reply.deny();"]
)
def test_a_match_in_a_callback_seals_the_statement_around_it(repo, guard):
    repo.write("routes.ts", ROUTE)
    memory = repo.remember("Only admins delete users", r"contains:routes.ts::users\.remove\(")
    repo.edit("routes.ts", "send(users)", "send([])")
    repo.edit("routes.ts", "  await", "  // For good.\n  await")
    assert repo.check(memory).is_verified

    repo.edit("routes.ts", guard, "")
    (change,) = repo.project.get(memory.id).changes
    assert any(line.startswith("-") and guard in line for line in change.diff.split("\n"))
    assert repo.project.reseal(memory.id).is_verified


def test_a_match_in_two_functions_seals_both_though_they_read_alike(repo):
    guarded = "def {}(user):\n    check_admin(user)\n    wipe(user)\n"
    repo.write("a.py", guarded.format("close") + guarded.format("ban"))
    memory = repo.remember("Wiping is for admins alone", r"contains:a.py::wipe\(user")
    repo.write("a.py", "".join(map(guarded.format, ("close", "ban", "expel"))))
    assert repo.check(memory).is_verified
    repo.write("a.py", guarded.format("close") + "def ban(user):\n    wipe(user)\n")
    assert repo.check(memory).edited
