"""In every language, a memory follows its declaration and goes stale with its value."""

import pytest

# The name of `limit`, the file with `…` in its place, and the declaration itself.
STORIES = {
    "py": ("limit", "import os\n\n…", "def limit(total):\n    return min(total, 30)"),
    "js": ("limit", "// Shop\n…", "export function limit(total) { return Math.min(total, 30) }"),
    "ts": ("limit", "// Shop\n…", "export const limit = (total: number) => Math.min(total, 30)"),
    "tsx": ("limit", "// Shop\n…", "export const limit = () => <Rows most={30} />"),
    "go": ("limit", "package shop\n\n…", "func limit(total int) int { return min(total, 30) }"),
    "rs": ("limit", "// Shop\n…", "pub fn limit(total: u32) -> u32 { total.min(30) }"),
    "java": ("Cart.limit", "class Cart {\n…\n}", "int limit(int n) { return Math.min(n, 30); }"),
    "c": ("limit", "// Shop\n…", "int limit(int total) { return total > 30 ? -1 : total; }"),
    "cpp": ("Cart.limit", "// Shop\n…", "int Cart::limit(int n) { return std::min(n, 30); }"),
    "cs": ("Cart.limit", "partial class Cart {\n…\n}", "int limit(int n) => Math.Min(n, 30);"),
    "rb": ("Cart.limit", "class Cart\n…\nend", "def limit(total)\n  [total, 30].min\nend"),
    "php": ("limit", "<?php\n…", "function limit($total) { return min($total, 30); }"),
    "kt": ("limit", "package shop\n\n…", "fun limit(total: Int) = minOf(total, 30)"),
    "swift": ("limit", "// Shop\n…", "func limit(_ total: Int) -> Int { min(total, 30) }"),
    "sh": ("limit", "set -e\n…", 'limit() { head -n 30 "$1"; }'),
    "toml": ("cart.limit", "[cart]\n…", "limit = 30"),
    "yaml": ("cart.limit", "cart:\n  open: true\n  …", "limit: 30"),
    "json": ("cart.limit", '{"cart": {…}}', '"limit": 30'),
    "md": ("Cart.limit", "# Cart\n\n…", "## limit\n\nA cart holds 30 items at most."),
}

# A file in which `limit` uses a constant, and the file that sets it to 30.
HOPS = {
    "a/cart.py": ("from .caps import MOST\ndef limit(): return MOST", "a/caps.py", "MOST = 30"),
    "cart.ts": (
        "import { MOST } from './caps.js'\nconst limit = () => MOST",
        "caps.ts",
        "export const MOST = 30",
    ),
    "cart.go": ("package a\nfunc limit() int { return most }", "caps.go", "const most = 30"),
    "src/cart.rs": (
        "use crate::caps::MOST;\nfn limit() -> u8 { MOST }",
        "src/caps.rs",
        "pub const MOST: u8 = 30;",
    ),
    "src/shop/Cart.java": (
        "import static rules.Caps.MOST;\nclass limit { int f() { return MOST; } }",
        "src/rules/Caps.java",
        "class Caps { static final int MOST = 30; }",
    ),
    "src/cart.c": (
        '#include "caps.h"\nint limit(void) { return MOST; }',
        "src/caps.h",
        "#define MOST (30)",
    ),
    "Shop/Cart.cs": (
        "using Rules;\nclass limit { int F() => Caps.Most; }",
        "Rules/Caps.cs",
        "class Caps { const int Most = 30; }",
    ),
    "lib/cart.rb": ("require_relative 'caps'\ndef limit = MOST", "lib/caps.rb", "MOST = 30"),
    "src/Cart.php": (
        "<?php use App\\Rules\\Caps;\nfunction limit() { return Caps::MOST; }",
        "src/Rules/Caps.php",
        "<?php class Caps { const MOST = 30; }",
    ),
    "src/shop/Cart.kt": (
        "import rules.MOST\n\nfun limit() = MOST",
        "src/rules/Caps.kt",
        "const val MOST = 30",
    ),
    "Cart.swift": ("func limit() -> Int { most }", "Caps.swift", "let most = 30"),
    "bin/cart.sh": ('. "$HERE/caps.sh"\nlimit() { head -n "$MOST"; }', "bin/caps.sh", "MOST=30"),
}


@pytest.mark.parametrize("suffix", STORIES)
def test_a_memory_follows_a_move_and_breaks_with_its_value(repo, suffix):
    name, frame, declaration = STORIES[suffix]
    old, new = f"cart.{suffix}", f"rules/limits.{suffix}"
    repo.write(old, frame.replace("…", declaration))
    memory = repo.remember("`limit` allows at most 30 items", f"symbol:{old}::{name}")
    assert repo.check(memory).state == "ok"

    repo.write(new, repo.read(old))
    repo.write(old, frame.replace("…", ""))
    assert repo.check(memory).state == "moved"

    repo.edit(new, "30", "50")
    assert repo.check(memory).state == "stale"


@pytest.mark.parametrize("path", HOPS)
def test_a_memory_breaks_with_a_constant_in_another_file(repo, path):
    code, other, constant = HOPS[path]
    repo.write(path, code)
    repo.write(other, constant)
    memory = repo.remember("`limit` allows at most 30 items", f"symbol:{path}::limit")
    assert repo.check(memory).state == "ok"

    repo.edit(other, "30", "50")
    assert repo.check(memory).state == "stale"
