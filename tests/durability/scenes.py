"""Commands that change several files, and two pictures by which to tell whether they did."""

import json
import shutil
from collections import Counter

from tests.durability.faults import at_each_write, run_here
from tests.support.hooks import context_for
from tests.support.repo import CART, CLAIM, TOTAL

from killick import Project
from killick.memory.format.memory_file import parse_memory
from killick.userdata.folders import data_folder
from killick.userdata.inbox import Inbox

SECRET = "zanzibar"


def lines(*values):
    return "".join(json.dumps(each) + "\n" for each in values)


def remember(_shop):
    return ["remember", CLAIM, "--anchor", TOTAL], ""


def batch(shop):
    old = shop.remember("Orders ship on Mondays")
    notes = [{"claim": "Orders ship daily", "supersedes": [old.id]}, {"claim": "Tax is added last"}]
    return ["remember", "-"], lines(*notes, {"claim": CLAIM, "anchors": [TOTAL]})


def keyed(shop):
    """The successor has better evidence, and takes over both witnesses."""
    for source in ("ann", "bob"):
        shop.project.remember(subject="cart", key="cap", value=30, source=source)
    key = ["--subject", "cart", "--key", "cap", "--value", "30"]
    return ["remember", CLAIM, "--anchor", TOTAL, *key], ""


def supersede(shop):
    old = [shop.remember(claim).id for claim in ("Carts expire", "Baskets are kept for a week")]
    return ["remember", "Carts last a day", "--supersedes", old[0], "--supersedes", old[1]], ""


def reseal(shop):
    shop.remember(CLAIM, TOTAL)
    shop.remember("A `Cart` holds the items", f"symbol:{CART}::Cart")
    shop.move(CART, "shop/basket.py")
    return ["verify", "--reseal"], ""


def restore(shop):
    old = shop.remember("Orders ship on Mondays")
    shop.project.supersede(old.id, "Orders ship daily")
    return ["restore", old.id], ""


def import_(shop):
    shop.write("NOTES.md", "- Invoices are numbered by year.\n- Refunds always need a reason.\n")
    return ["import", str(shop.root / "NOTES.md")], ""


def outcome(shop):
    for claim in ("Orders ship on Mondays", "Orders need an address"):
        shop.remember(claim)
    return ["outcome", shop.project.recall("orders").id, "held"], ""


def correction(shop):
    shop.remember("Orders ship on Mondays")
    shop.remember("I want orders listed by date", personal=True)
    recall = shop.project.recall("orders").id
    return ["outcome", recall, "corrected", "--note", "No, they go out on Fridays"], ""


def promote(shop):
    event = {"session_id": "one", "cwd": str(shop.root)}
    edit = {"tool_name": "Write", "tool_input": {"file_path": CART}}
    context_for({**event, "prompt": "Round the coupons to cents"})
    context_for({**event, "hook_event_name": "PostToolUse", **edit})
    context_for({**event, "hook_event_name": "Stop"})
    return ["promote", shop.project.recall("coupons").memories[0].id], ""


def consolidate(shop):
    old = [shop.remember(claim).id for claim in ("Carts expire", "Orders ship on Mondays")]
    proposal = {"action": "remember", "claim": "Money is never a float"}
    return ["consolidate", "-"], lines(
        {"action": "retract", "id": old[0]},
        {"action": "supersede", "id": old[1], "claim": "Orders ship daily"},
        {"action": "accept", "id": Inbox(shop.root).add("a rule", proposal)},
        {"action": "dismiss", "id": Inbox(shop.root).add("a whim", {})},
    )


def purge(shop):
    for source in ("ann", "bob"):
        shop.project.remember(subject="debtors", key="worst", value=SECRET, source=source)
    shop.remember(f"The {SECRET} account is overdue")
    shop.remember("Orders ship on Mondays")
    shop.project.outcome(shop.project.recall(f"{SECRET} account").id, "held")
    Inbox(shop.root).add(f"never write to {SECRET}", {})
    return ["purge", "--grep", SECRET, "--apply"], ""


SCENES = [remember, batch, keyed, supersede, reseal, restore, import_, outcome, consolidate, purge]
SCENES += [correction, promote]


class Stage:
    """One scene, which can be played again and again from the same start."""

    def __init__(self, shop, home, scene):
        self.shop, self.home = shop, home
        self._arguments, self._stdin = scene(shop)
        self._start = {each: _contents(each) for each in (shop.root / ".killick", home)}
        self.before = self.as_read(), self.as_stored()
        self.reset()
        self.writes = []
        with at_each_write(lambda *write: self.writes.append(write)):
            assert self.play() == (0, "")
        self.after = self.as_read(), self.as_stored()
        assert self.before[0] != self.after[0]
        self.reset()

    def play(self):
        return run_here(self.shop.root, *self._arguments, stdin=self._stdin)

    def write_again(self):
        """A change that takes its turn at the store and adds nothing."""
        assert run_here(self.shop.root, "consolidate", "-", stdin="[]") == (0, "")

    def reset(self):
        for top, files in self._start.items():
            shutil.rmtree(top)
            top.mkdir()
            for file, data in files.items():
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(data)

    def as_read(self):
        """What a new command is told. Ids are left out, since new ones are random."""
        project = Project(self.shop.root)
        verdicts = [project.get(each.id) for each in project.memories()]
        versions = {(v.claim, v.memory.status, v.state, v.standing.held) for v in verdicts}
        writers = [project.history(v.id).writers for v in verdicts if v.memory.key]
        found = (*project.recall().memories, *project.recall("orders coupons").memories)
        recalled = {(each.claim, each.memory.file[:5], each.standing.corrected) for each in found}
        letters = {each.text for each in project.worklist() if each.kind == "inbox"}
        return versions, recalled, letters, sorted(map(repr, writers))

    def as_stored(self):
        """What git would be given, and the inbox. It fails on a file that is torn or stray."""
        found = Counter(each.text for each in Inbox(self.shop.root).items())
        for file, data in _contents(store := self.shop.root / ".killick").items():
            folder = file.relative_to(store).parts[0]
            if folder == "memories":
                memory = parse_memory(data.decode(), file.name)
                found[memory.claim, memory.status, memory.anchors, len(memory.supersedes)] += 1
            elif folder in ("journal", "witnesses"):
                assert file.suffix == ".json"
                found[folder, *sorted(json.loads(data))] += 1
            elif folder == "purged":
                found[folder] += 1
        return found

    def leftovers(self):
        state = self.shop.root / ".killick" / ".state"
        kept = {".gitignore", "lock", "intent"}
        strays = [each for each in state.glob("*") if each.name not in kept]
        return [*strays, *data_folder(self.shop.root).glob("errands/*"), *self.home.rglob("*.tmp")]

    def holders_of(self, text):
        files = _contents(self.home) | _contents(self.shop.root)
        return [file for file, data in files.items() if text.encode() in data.lower()]


def _contents(top):
    return {file: file.read_bytes() for file in top.rglob("*") if file.is_file()}
