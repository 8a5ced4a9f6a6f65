"""A test can be cited beside the code. It adds doubts, and neither pins nor refusals."""

import pytest
from tests.support import stories

CLAIM = "`cap` limits a discount to 30, and raises `Negative` below zero"
CASES = {
    "pytest": (
        "symbol:cap.py::cap",
        "symbol:tests/test_cap.py::test_is_capped",
        """
        ── cap.py
        def cap(percent):
            if percent < 0:
                raise Negative()
            return min(percent, 30)
        ── tests/test_cap.py
        from cap import cap
        ⟦def test_is_capped():
            assert cap(99) == 30
        →⟧
        def test_is_kept():
            assert cap(7) == 7
        """,
    ),
    "go": (
        "symbol:cap.go::cap",
        "symbol:cap_test.go::TestIsCapped",
        """
        ── cap.go
        package shop
        func cap(percent int) int { if percent < 0 { panic(Negative) }; return min(percent, 30) }
        ── cap_test.go
        package shop
        ⟦func TestIsCapped(t *testing.T) { assert.Equal(t, cap(99), 30) }→⟧
        func TestIsKept(t *testing.T) { assert.Equal(t, cap(7), 7) }
        """,
    ),
    "rust": (
        "symbol:cap.rs::cap",
        "symbol:cap.rs::is_capped",
        """
        ── cap.rs
        fn cap(n: i32) -> Result<i32, E> { if n < 0 { return Err(Negative); } Ok(n.min(30)) }
        #[cfg(test)]
        mod tests {
            use super::*;
            ⟦#[test]
            fn is_capped() { assert_eq!(cap(99).unwrap(), 30); }→⟧
            #[test]
            fn is_kept() { assert_eq!(cap(7).unwrap(), 7); }
        }
        """,
    ),
    **{
        f"javascript: {name}": (
            "symbol:cap.ts::cap",
            f"symbol:cap.test.ts::{name}",
            f"""
            ── cap.ts
            export function cap(n) {{ if (n < 0) throw new Negative(); return Math.min(n, 30); }}
            ── cap.test.ts
            import {{ cap }} from "./cap";
            {before}
              ⟦{call}, () => {{ expect(cap(99)).toBe(30); }});→⟧
              it("keeps a small one", () => {{ expect(cap(7)).toBe(7); }});
            {before and "});"}
            """,
        )
        for name, before, call in [
            ("is capped", "", 'test("is capped"'),
            ('cap."is capped at 0.3"', 'describe("cap", () => {', "it.only('is capped at 0.3'"),
            ("cap", 'describe("limits", function () {', "it(`cap`"),
            ("caps %s", 'describe.each([1])("limits", () => {', 'it.each([1])("caps %s"'),
        ]
    },
}


@pytest.fixture(params=CASES)
def cited(request, repo):
    code, test, story = CASES[request.param]
    stories.write(repo, story)
    memory = repo.remember(CLAIM, code, test)
    assert memory.is_verified
    assert [bool(each.pins) for each in memory.anchors] == [True, False]
    return memory, memory.anchors[1], story


def test_an_edit_of_the_test_is_a_doubt(repo, cited):
    memory, test, _ = cited
    head, _, tail = repo.read(test.path).rpartition("30")
    repo.write(test.path, f"{head}31{tail}")
    verdict = repo.check(memory)
    assert (verdict.state, verdict.edited) == ("ok", True)
    assert [(each.symbol, "31" in each.diff) for each in verdict.changes] == [(test.symbol, True)]


def test_an_edit_of_another_test_is_none(repo, cited):
    memory, test, _ = cited
    repo.edit(test.path, "cap(7)", "cap(8)")
    assert repo.check(memory).is_verified


def test_a_deleted_test_is_noticed(repo, cited):
    memory, _, story = cited
    stories.write(repo, story, is_edited=True)
    assert repo.check(memory).reason_code == "symbol-missing"


def test_a_test_does_not_speak_against_a_claim(repo):
    repo.write("fetch.conf", "timeout = 60\n")
    repo.write("tests/test_fetch.py", "def test_fetch(timeout=1):\n    fetch(timeout=timeout)\n")
    anchors = "contains:fetch.conf::timeout", "symbol:tests/test_fetch.py::test_fetch"
    assert repo.remember("The fetch timeout defaults to 60", *anchors).is_verified


def test_a_test_brings_its_helpers_but_does_not_widen_a_narrow_seal(repo):
    repo.write("pay.py", "def pay():\n    greet('Hello')\n    charge()\n")
    test = "from pay import pay\ndef card():\n    return 1\ndef test_pay():\n    pay(card())\n"
    repo.write("tests/test_pay.py", test)
    anchors = r"contains:pay.py::charge\(", "symbol:tests/test_pay.py::test_pay"
    memory = repo.remember("Paying charges the card", *anchors)
    repo.edit("pay.py", "Hello", "Dear")
    assert repo.check(memory).is_verified
    repo.edit("tests/test_pay.py", "return 1", "return 2")
    assert stories.changed(repo.check(memory)) == ["tests/test_pay.py::card"]


def test_skipping_a_suite_or_changing_its_setup_is_a_doubt(repo):
    suite = """
        describe("Cart", () => {
          let cart;
          beforeEach(() => { cart = open(1); });
          it("is empty", () => { expect(cart.size).toBe(0); });
        });
    """
    for old, new in [("describe(", "describe.skip("), ("open(1)", "open(2)")]:
        repo.write("cart.test.js", suite)
        memory = repo.remember("A new cart is empty", "symbol:cart.test.js::is empty", force=True)
        repo.edit("cart.test.js", old, new)
        assert repo.check(memory).edited


def test_it_raises_no_doubt_for_following_the_code_to_another_file(repo):
    code, test, story = CASES["pytest"]
    stories.write(repo, story)
    memory = repo.remember(CLAIM, test, code)
    repo.move("cap.py", "limits.py")
    repo.edit("tests/test_cap.py", "from cap", "from limits")
    verdict = repo.check(memory)
    assert (verdict.state, verdict.edited) == ("moved", False)
