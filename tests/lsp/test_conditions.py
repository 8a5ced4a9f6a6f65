"""The editor, the graph and `verify` count by one classification."""

from collections import Counter
from datetime import UTC, datetime, timedelta

from tests.support.repo import CART, TOTAL, Repo

NEWS = "killick/didChangeMemories"


def conditions(editor):
    return {each["id"]: each["condition"] for each in editor.memories()}


def test_all_count_alike(shop, cap, start_editor):
    def about(name, claim, **options):
        shop.write(f"{name}.py", f"def {name}(x):\n    return min(x, 30) + len('{name}')\n")
        return shop.remember(claim, f"symbol:{name}.py::{name}", **options).id

    guess = shop.remember("Marketing chose it", TOTAL, voice="inferred", falsifier="It did not")
    expected = {
        cap.id: "verified",
        guess.id: "inferred",
        about("fee", "`fee` is at most 30"): "stale",
        about("tip", "A `tip` must stop at 30", kind="rule"): "violated",
        about("tax", "Duties are rounded"): "edited",
        about("vat", "Levies are whole"): "moved",
        about("due", "Debts are small"): "unchecked",
        about("pay", "Wages are weekly"): "tension",
    }
    link = f"links: contradicts:{[*expected][-1]}"
    for name, matter in {
        "monthly": f"claim: Salaries come each month\n{link}",
        "hand": f"claim: Carts have lines\nanchors: {TOTAL}",
        "loose": "claim: Prices are in euros",
        "torn": "claim: [",
    }.items():
        shop.write(f".killick/memories/{name}.md", f"---\n{matter}\n---\n")
    expected |= {"monthly": "tension", "hand": "unsealed", "loose": "unanchored"}
    shop.edit("fee.py", "30", "50")
    shop.edit("tip.py", "30", "50")
    shop.edit("tax.py", "+", "-")
    shop.move("vat.py", "levies.py")
    shop.write("due.py", "def (:\n")

    answer = start_editor().request("killick/memories", {})
    graph = shop.run("graph", "--format", "json").stdout
    for memories in (answer["memories"], shop.json("verify")["memories"]):
        assert {each["id"]: each["condition"] for each in memories} == expected
    counts = Counter(expected.values())
    assert all(graph.count(f'"condition": "{name}"') == n for name, n in counts.items())
    assert {each["name"]: each["count"] for each in answer["conditions"]} == {
        **counts,
        "unreadable": 1,
    }
    assert shop.json("stats")["conditions"] == counts
    totals = shop.run("verify").stdout.splitlines()[-1].removeprefix("11 memories: ")
    assert set(totals.split(", ")) == {each["text"] for each in answer["conditions"]}
    (problem,) = answer["problems"]
    assert problem["location"]["uri"] == (shop.root / ".killick/memories/torn.md").as_uri()


def test_a_client_hears_of_a_file_that_cannot_be_read(shop, cap, start_editor):
    editor = start_editor()
    editor.wait(lambda: editor.sent(NEWS))
    shop.write(".killick/memories/torn.md", "no front matter")
    editor.wait(lambda: editor.sent(NEWS)[1:])
    assert editor.request("killick/memories", {})["conditions"][0]["text"] == "1 unreadable"


def test_a_memory_expires_while_nothing_happens_and_takes_its_dependant_along(shop, start_editor):
    editor = start_editor()
    editor.memories()
    soon = f"{datetime.now(UTC) + timedelta(seconds=4):%Y-%m-%dT%H:%M:%SZ}"
    sale, sign = ".killick/memories/sale.md", ".killick/memories/sign.md"
    shop.write(sale, f"---\nclaim: A sale is on\nanchors: exists:{CART}\nexpires: {soon}\n---\n")
    shop.write(sign, "---\nclaim: The banner is up\nanchors: memory:sale\n---\n")
    editor.expect(sale, "expired")
    editor.expect(sign, "support-lost")
    assert conditions(editor) == {"sale": "stale", "sign": "stale"}


def test_a_tension_is_one_problem_and_neither_side_looks_verified(shop, cap, start_editor):
    rival = shop.remember("Vouchers are unlimited", TOTAL, links=[f"contradicts:{cap.id}"])
    editor = start_editor()
    editor.expect(CART, "tension")
    assert conditions(editor) == {cap.id: "tension", rival.id: "tension"}
    assert editor.hover(CART, "total(").count("**? in tension:**") == 2
    assert [each["uri"] for each in editor.sent("textDocument/publishDiagnostics")] == [
        editor.uri(CART)
    ]


def test_the_counts_of_several_stores_add_up(shop, cap):
    inner = Repo(shop.root / "api")
    inner.write("rates.py", "VAT = 20\n")
    inner.remember("`VAT` is 20", "symbol:rates.py::VAT")
    inner.remember("Prices are in euros")
    shop.commit()
    assert shop.json("stats")["conditions"] == {"verified": 2, "unanchored": 1}
