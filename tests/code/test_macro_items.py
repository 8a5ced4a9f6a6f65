"""Items that are declared inside a Rust macro call."""

import pytest
from tests.code.samples import read, shapes
from tests.support.stories import changed, tell


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("lazy_static! { pub static ref POOL: Pool = Pool::new(8); }", "POOL"),
        ("thread_local!(static DEPTH: Cell<u8> = Cell::new(0));", "DEPTH"),
        ("bitflags! { pub struct Mode: u8 { const READ = 1; } }", "Mode Mode.READ"),
        ("cfg_if! { if #[cfg(unix)] { fn a() {} } else { fn a() {} fn b() {} } }", "a b"),
        ("impl Cart { cfg_rt! { cfg_net! { fn send(&self) {} } } }", "Cart.send"),
        ("mod m { pin_project! { struct S { #[pin] inner: T } } }", "m m.S m.S.inner"),
        ("proptest! { #[test] fn adds(a in 0..9u8) { check(a); } }", "adds"),
        ("macro_rules! m { () => { fn a() {} } } fn b() { quote! { fn c() {} }; }", "m b"),
        ('route!(a, "fn b() {}"); empty!{}', ""),
    ],
)
def test_names(code, names):
    source = read("a.rs", code)
    assert (" ".join(source.symbols), source.errors) == (names, [])


def test_a_namesake_outside_keeps_its_shape():
    plain = "fn a() { 1 }"
    assert shapes(read("a.rs", plain + " m! { fn a() { 2 } }")) == shapes(read("a.rs", plain))


def test_a_value_inside_is_pinned_and_reached(repo):
    story = """
        ── src/lib.rs
        use crate::pool::POOL;
        cfg_rt! { pub fn run() -> Job { POOL.take() } }
        ── src/pool.rs
        lazy_static! { pub static ref POOL: Pool = Pool::new(⟦64→32⟧); }
        """
    verdict = tell(repo, story, "`run` takes from a pool of 64")
    assert (verdict.state, changed(verdict)) == ("stale", ["src/pool.rs::POOL"])


@pytest.mark.parametrize(
    ("code", "is_edited"),
    [
        ("cfg_if! { if #[cfg(⟦unix→linux⟧)] { fn a() {} } else { fn run() { go() } } }", True),
        ("⟦cfg_rt→cfg_net⟧! { fn run() { go() } }", True),
        ("⟦→#[cfg(test)]⟧ m! { fn run() { go() } }", True),
        ("m! { fn run(⟦a→b⟧: u8) { go(⟦a→ b,⟧) } fn other() { ⟦1→2⟧ } }", False),
        ("bitflags! { struct run: ⟦u8→u16⟧ { const READ = 1; } }", True),
        ("bitflags! { struct run: u8 { const READ = ⟦1→2⟧; } }", True),
    ],
)
def test_what_counts_as_an_edit(repo, code, is_edited):
    assert tell(repo, f"── lib.rs\n{code}\n").edited is is_edited
