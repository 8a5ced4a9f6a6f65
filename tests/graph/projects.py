"""Projects worth drawing."""

from random import Random
from types import SimpleNamespace

from tests.support.repo import CART, CLAIM, TOTAL

from killick.evidence.verdicts import Evidence, Link, Verdict
from killick.memory.record import Memory
from killick.results.relations import Graph, Subject

GAP = "how are refunds issued"
MARKUP = '</script><!-- <img src=x onerror="document.title=1"> <b>&amp;</b> "\\N" ${x} \\'


def fill_the_shop(shop):
    """One of everything: a stale claim, a support, a tension, a subject with a link, and a gap."""
    remember = shop.remember
    cap = remember(CLAIM, TOTAL)
    guard = remember("`add` raises `ValueError` for a quantity below 1", f"symbol:{CART}::Cart.add")
    coupon = remember(
        "`checkout` hands the coupon's percent to `total`",
        "symbol:shop/checkout.py::checkout",
        subject="ordering",
        subject_kind="feature",
        aliases=["till"],
        links=["has:Cart"],
    )
    lines = remember("An order never has an empty line", f"memory:{guard.id}", kind="rule")
    euros = remember("Prices are in euros", subject="pricing", links=["part_of:ordering"])
    dollars = remember(
        "We charge in dollars since March", subject="pricing", links=[f"contradicts:{euros.id}"]
    )
    shop.edit(CART, "discount, 30", "discount, 50")
    for session in ("one", "two"):
        shop.run("recall", GAP, "--session", session)
    return SimpleNamespace(
        cap=cap, guard=guard, coupon=coupon, lines=lines, euros=euros, dollars=dollars
    )


def crowd(count, seed=0):
    """A large project's graph, made without its files."""
    random = Random(seed)
    folders = ["src"]
    for number in range(count // 50):
        folders.append(f"{random.choice(['src', *folders[:8]])}/part{number}")
    files = [f"{random.choice(folders)}/file{number}.py" for number in range(count // 6 + 1)]
    subjects = [Subject(f"topic {number}", "feature") for number in range(count // 80 + 2)]
    verdicts, links = [], []
    for number in range(count):
        path, symbol = random.choice(files), f"Class{number % 3}.method{random.randrange(4)}"
        state = random.choices(["ok", "stale", "moved", "unanchored"], [85, 4, 3, 8])[0]
        anchors = [Evidence(f"symbol:{path}::{symbol}", state, path=path, symbol=symbol)]
        subject = random.choice(subjects).name if random.random() < 0.1 else ""
        memory = Memory(
            f"{number:08x}",
            f"Claim number {number} holds",
            subject=subject,
            anchors=(f"memory:{random.randrange(number):08x}",) if number % 20 == 19 else (),
        )
        evidence = () if state == "unanchored" else tuple(anchors)
        verdicts.append(Verdict(memory, state, evidence, sealed=True))
        if subject and random.random() < 0.2:
            links.append(Link(subject, "has", random.choice(files), memory.id))
    return Graph("crowd", tuple(verdicts), tuple(subjects), tuple(links), (GAP,))
