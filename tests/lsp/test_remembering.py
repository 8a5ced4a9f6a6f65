"""What a memory that is made in the editor rests on, and what its author is told."""

import pytest
from tests.support.editor import RefusedError
from tests.support.repo import CART, CLAIM, TOTAL

from killick.code.disk import Disk
from killick.code.text import Point, Span
from killick.code.view import View
from killick.live.targets import Targets, name_of, targets_at

WAIT = """\
import time

LIMIT = 60


class Wait:
    unit = "s"

    def __init__(self, initial):
        self.initial = initial

        time.sleep(0)
        # The last word of the function.

    # Doubles each time.
    @final
    def after(self, tries):
        return self.initial * 2**tries

"""
QUEUE = """\
export class Queue {
  constructor(private size = 3) {}
}

/** Adds one. */
export const push = (queue: Queue) => {
  const room = 4;
  return room;
};
"""


def targets(repo, path, first, last=None):
    """At the start of some text, or from there to the end of other text."""
    view = View(Disk(repo.root))
    source = view.source(path)
    start = source.text.data.index(first.encode())
    end = source.text.data.index(last.encode()) + len(last) if last else start
    found = targets_at(view, source, source.text.span(start, end))
    return Targets(*([name_of(view, each) for each in anchors] for anchors in found))


@pytest.mark.parametrize(
    ("path", "place", "meant"),
    [
        ("wait.py", ["self.initial = initial"], ["Wait.__init__"]),
        ("wait.py", ["initial = initial"], ["Wait.__init__"]),
        ("wait.py", ["\n        time.sleep"], ["Wait.__init__"]),
        ("wait.py", ["# The last word"], ["Wait.__init__"]),
        ("wait.py", ["\n    # Doubles"], ["Wait.after"]),
        ("wait.py", ["# Doubles"], ["Wait.after"]),
        ("wait.py", ["    @final"], ["Wait.after"]),
        ("wait.py", ["\nclass"], ["Wait"]),
        ("wait.py", ["unit"], ["Wait.unit"]),
        ("wait.py", ["60"], ["LIMIT"]),
        ("wait.py", ["import"], ["“import time”"]),
        ("wait.py", ["    # Doubles", "tries\n"], ["Wait.after"]),
        ("wait.py", ["    def __init__", "**tries"], ["Wait.__init__", "Wait.after"]),
        ("queue.ts", ["size"], ["Queue.constructor"]),
        ("queue.ts", ["\n/** Adds"], ["push"]),
        ("queue.ts", ["room = 4"], ["push"]),
        ("wait.zig", ["return"], ["wait"]),
        ("wait.zig", ["60"], ["“const limit = 60;”"]),
    ],
)
def test_a_place_means_the_function_that_it_is_in_or_above(repo, path, place, meant):
    repo.write("wait.py", WAIT)
    repo.write("queue.ts", QUEUE)
    repo.write("wait.zig", "const limit = 60;\n\nfn wait() u8 {\n    return limit;\n}\n")
    assert targets(repo, path, *place).meant == meant


def test_the_choices_run_from_the_statement_to_the_file(repo):
    repo.write("wait.py", WAIT)
    wider = ["Wait.__init__", "Wait", "all of wait.py", "wait.py"]
    for place, narrowest in {
        "initial = initial": "Wait.initial",
        "sleep": "“time.sleep(0)”",
    }.items():
        assert targets(repo, "wait.py", place).around == [narrowest, *wider]

    view, end = View(Disk(repo.root)), Point(WAIT.count("\n"), 0)
    assert [*map(str, targets_at(view, view.source("wait.py"), Span(end, end)).meant)] == [
        "exists:wait.py"
    ]


def test_the_target_stays_while_lines_are_added_and_a_weak_one_is_named(repo, start_editor):
    repo.add_shop()
    editor = start_editor()
    editor.open(CART)
    place = {"uri": editor.uri(CART), "range": editor.range_of(CART, "subtotal")}
    place["range"]["end"] = place["range"]["start"]
    found = editor.command("killick.targets", place)
    assert not (repo.root / ".killick").exists()

    editor.replace(CART, "class Cart", "\n" * 5 + "class Cart")
    anchors = [each["anchor"] for each in found["meant"]]
    saved = editor.command("killick.remember", place | {"claim": CLAIM, "anchors": anchors})
    assert [each["spec"] for each in saved["anchors"]] == [TOTAL]

    weak = {"claim": "Prices are in euros", "anchors": [f"exists:{CART}"], "quiet": True}
    assert "nothing checks the claim" in editor.command("killick.remember", place | weak)["message"]


def test_a_successor_never_loses_all_evidence_unasked(shop, cap, start_editor):
    source = shop.read(CART)
    shop.write(CART, source[: source.index("    def total")])
    editor = start_editor()
    reworded = {"id": cap.id, "claim": "Discounts are capped"}
    with pytest.raises(RefusedError, match=r"Nothing would check the new claim: .*total"):
        editor.command("killick.supersede", reworded)
    assert shop.check(cap).memory.is_active
    assert editor.command("killick.targets", {"id": cap.id})["meant"] == []

    editor.command("killick.supersede", reworded | {"anchors": [f"symbol:{CART}::Cart.add"]})
    (told,) = editor.wait(lambda: editor.sent("window/showMessage"))
    assert "nothing in the claim could be pinned in Cart.add" in told["message"]


def test_what_falls_with_a_support_is_named_by_its_words(shop, cap, start_editor):
    shop.remember("Nothing is ever free", f"memory:{cap.id}")
    editor = start_editor()
    editor.command("killick.retract", {"id": cap.id})
    (told,) = editor.wait(lambda: editor.sent("window/showMessage"))
    assert told["message"] == "What rested on it is now stale: “Nothing is ever free”."
    (found,) = editor.command("killick.find", {"status": "retracted"})["found"]
    assert (found["id"], found["claim"]) == (cap.id, CLAIM)
