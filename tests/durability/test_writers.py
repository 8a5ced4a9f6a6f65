"""Several processes write at once."""

import json
import re
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tests.support.agent import StdioAgent
from tests.support.editor import Editor, RefusedError
from tests.support.repo import CART

from killick import Project
from killick.code.disk import Disk
from killick.code.view import View
from killick.importing.importer import Importer


class AtTheCommandLine:
    """Like the others, it gives whether a write was acknowledged, and the answer."""

    def __init__(self, shop):
        self._shop = shop

    def remember(self, **note):
        result = self._shop.run("remember", "-", stdin=json.dumps(note))
        return result.returncode == 0, result.stdout + result.stderr

    def checkpoint(self, step):
        result = self._shop.run("checkpoint", "--task", "Coupons", "--step", step)
        return result.returncode == 0, result.stdout

    def quit(self):
        return 0


class OverMcp(StdioAgent):
    def remember(self, **note):
        return self._answer("remember", note)

    def checkpoint(self, step):
        return self._answer("checkpoint", {"task": "Coupons", "step": step})

    def _answer(self, tool, arguments):
        result = self.request("tools/call", {"name": tool, "arguments": arguments})
        return not result.get("isError"), result["content"][0]["text"]


class InTheEditor(Editor):
    def remember(self, claim, supersedes=()):
        place = {"uri": self.uri(CART), "range": self.range_of(CART, "total")}
        name, about = ("supersede", {"id": supersedes[0]}) if supersedes else ("remember", place)
        try:
            return True, self.command(f"killick.{name}", about | {"claim": claim})["id"]
        except RefusedError as refusal:
            return False, str(refusal)


def at_once(writers, write):
    gate = threading.Barrier(len(writers))

    def start(number):
        gate.wait()
        return write(writers[number], number)

    with ThreadPoolExecutor(len(writers)) as pool:
        return list(pool.map(start, range(len(writers))))


def acknowledged(answers):
    return [re.search("[0-9a-f]{8}", text)[0] for is_saved, text in answers if is_saved]


def test_eight_processes_of_three_kinds_write_at_once(shop, cap, request, monkeypatch, tmp_path):
    def started(kind, count):
        clients = at_once([kind] * count, lambda kind, _: kind(shop.root))
        for client in clients:
            request.addfinalizer(client.quit)
        return clients

    editors = started(InTheEditor, 2)
    # With a home of their own they do not find the editors, and so write for themselves.
    monkeypatch.setenv("KILLICK_HOME", str(tmp_path / "another home"))
    keyers = [*started(OverMcp, 2), *(AtTheCommandLine(shop) for _ in range(4))]
    writers = [*editors, *keyers]

    def several(writer, number):
        """A server has no start-up to go through, so it writes on while the commands start."""
        turns = range(1 if isinstance(writer, AtTheCommandLine) else 12)
        names = (f"{'abcdefgh'[number]}{'abcdefghijkl'[turn]}ville" for turn in turns)
        return [(each, writer.remember(claim=f"We deliver to {each}")) for each in names]

    written = [each for answers in at_once(writers, several) for each in answers]
    stored = {each.id: each.claim for each in shop.project.memories()}
    saved = [stored[each] for each in acknowledged(answer for _, answer in written)]
    assert saved == [f"We deliver to {name}" for name, _ in written]

    answers = at_once(writers, lambda w, n: w.remember(claim=f"View {n}", supersedes=[cap.id]))
    (winner,) = acknowledged(answers)
    assert shop.check(cap).memory.superseded_by == winner
    assert all(f"already superseded by {winner}" in text for ok, text in answers if not ok)

    answers = at_once(keyers, lambda w, _: w.remember(subject="api", key="host", value="fly"))
    assert list(Counter(acknowledged(answers)).values()) == [len(keyers)]
    assert len(list(shop.root.glob(".killick/witnesses/*/*.json"))) == len(keyers) - 1

    answers = at_once(keyers, lambda w, n: w.remember(subject="api", key="replicas", value=n))
    versions = shop.project.history(subject="api", key="replicas").versions
    assert sorted(each.verdict.id for each in versions) == sorted(acknowledged(answers))
    assert len(versions) == len(keyers)
    # One value stands for each source: the command line's last, and the agents' last.
    assert 1 <= len(shop.project.lookup("api", "replicas")) <= 2

    steps = acknowledged(at_once(keyers, lambda w, n: w.checkpoint(f"step {n}")))
    (last,) = shop.project.brief().checkpoints
    versions = shop.project.history(last.verdict.id).versions
    assert sorted(each.verdict.id for each in versions) == sorted(steps)
    assert len(steps) == len(keyers)
    assert shop.project.verify().problems == ()


def test_two_imports_of_one_file_save_each_note_once(shop):
    shop.write("NOTES.md", "- Invoices are numbered by year.\n")
    source, rivals = [str(shop.root / "NOTES.md")], [Importer(View(Disk(shop.root)))]

    def let_the_other_in(*_):
        while rivals:
            rivals.pop().run(source)

    (outcome,) = Importer(View(Disk(shop.root)), progress=let_the_other_in).run(source)
    assert outcome.fate == "known"
    assert len(Project(shop.root).memories()) == 1


def test_a_line_that_is_refused_leaves_nothing_in_a_batch(shop):
    start = "---\nclaim: Carts expire\n---\n"
    shop.write(".killick/memories/old1.md", start.ljust(256 * 2**10, "x"))
    notes = [{"claim": "Carts stay", "supersedes": ["old1"]}, {"claim": "Tax is added last"}]
    refusal, _ = shop.project.remember_many(notes)
    assert "larger than" in str(refusal)
    claims = {each.claim for each in shop.project.verify().memories}
    assert claims == {"Carts expire", "Tax is added last"}
