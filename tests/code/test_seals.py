"""Pairs of spellings that must share a shape, and pairs that must not."""

import pytest
from tests.code.samples import read, shapes

# Each snippet takes the place of `…` in the declaration `f`.
FRAMES = {
    "py": "def f():\n    …",
    "js": "function f() { … }",
    "ts": "function f() { … }",
    "tsx": "const f = …",
    "go": "package p\nfunc f() { … }",
    "rs": "fn f() { … }",
    "java": "class f { … }",
    "c": "…",
    "cpp": "…",
    "cs": "class f { … }",
    "rb": "def f\n…\nend",
    "php": "<?php function f() { … }",
    "kt": "…",
    "swift": "func f() { … }",
    "sh": "f() {\n…\n}",
    "toml": "f = …",
    "yaml": "f: …",
    "json": '{"f": …}',
    "md": "# f\n\n…",
}

ALIKE = [
    ("py", "return 'a\"'", 'return "a\\""'),
    ("py", "return u'a' 'b'", 'return "ab"'),
    ("py", "return f'{a}' '{'", 'return f"{a}{{"'),
    ("py", "return 0XFF, 1E3, 1.", "return (0xFF, 1e3, 1.0)"),
    ("py", "'Says so.'; g(a,)", "g(a)  # So."),
    ("py", "g(),", "(g(),)"),
    ("py", "x[(a, b)]", "x[a, b,]"),
    ("py", "for (a) in b: g((c for c in a))", "for a in b: g(c for c in a)"),
    ("py", "class A(): pass", "class A: pass"),
    ("py", "x: A[B, C] | D | E = 1", "x: (A[B, C] | D | E) = 1"),
    ("py", "with a as b, c: pass", "with (a as b, c,): pass"),
    ("js", "g(x => x, new A);", "g((x) => x, new A())"),
    ("js", "g({ 'a': 1, '2': 2 })", "g({ a: 1, 2: 2, })"),
    ("js", ";[a] = b;;", "[a] = b"),
    ("js", "a && (b && c)", "a && b && c"),
    ("js", "g(5., .5, 1E3, /a/ig)", "g(5, 0.5, 1e3, /a/gi)"),
    ("js", "css`a { b: ${c}; }`", "css`\n  a {\n    b: ${c};\n  }\n`"),
    ("js", "(a?.b)?.c", "a?.b?.c"),
    ("ts", "type A = {\n  out: B\n  in: C\n}", "type A = { out: B; in: C }"),
    ("ts", "type A = | B | C", "type A = (B | C)"),
    ("ts", "type A = { a: 1, b: 2 }", "type A = { a: 1; b: 2; }"),
    ("ts", "type A = {\n  a(): B\n  <T>(b: T): T\n}", "type A = { a(): B; <T>(b: T): T }"),
    ("ts", "g<<T>(a: T) => T>(1)", "g<\n  <T,>(a: T) => T\n>(1)"),
    ("ts", "g(() => <T>(a: T): T => a)", "g(() =>\n  <T>(a: T): T => a)"),
    ("tsx", "<a>one <b /> two three</a>", '(<a>\n  one{" "}\n  <b /> two\n  three\n</a>)'),
    ("tsx", "<a b='\"' />", '<a b="&quot;" />'),
    ("go", "x = []T{T{1}}", "x = []T{{1}}"),
    ("go", "x = map[K][]*T{K{1}: []*T{&T{}}}", "x = map[K][]*T{{1}: {{}}}"),
    ("go", "x = s[a:len(s)]", "x = s[a:]"),
    ("go", "for i, _ = range a {}; for _ = range a {}", "for i = range a {}\nfor range a {}"),
    ("go", "var g func() (int)", "var g func() int"),
    ("rs", "g!(a, b,); g(|a| { a })", "g!(a, b); g(|a| a)"),
    ("rs", "match a { 1 => { return; } _ => { b } }", "match a { 1 => return, _ => b, }"),
    ("java", 'String a = """\n  x\n   y\n  """;', 'String a = """\n\tx\n\t y\n\t""";'),
    ("c", "#define f(a) (a + 1) // So.", "# define f(a) \\\n  (a /* so */ + 1)"),
    ("c", "#if A || \\\n  B\nint f;\n#endif", "int f;"),
    ("cs", "int[] a = { 1, 2, };", "#region A\nint[] a = {1,2};\n#endregion\n"),
    ("rb", "g 'a', [1,]", 'g("a", [1])'),
    ("rb", "if a then b end", "if a\n  b\nend"),
    ("rb", "<<~A\n  x\nA", "<<~A\n      x\n    A"),
    ("php", "g(array('a',),);", 'g(["a"]);'),
    ("kt", "class f @A constructor(a: B,)", "class f\n// So.\n@A\nconstructor(a: B)"),
    ("swift", "let a /* so */ = [1,]", "let a = [1]"),
    ("swift", "func g<S>() where S: A,\n  B == S {}", "func g<S>() where S: A, B == S {}"),
    ("sh", "a b; c", "a \\\n  b\nc # So."),
    ("toml", "['a', 1_000,]", '[\n  "a", # So.\n  1000\n]'),
    ("yaml", "{a: [b, 'c'], d: ~}", '\n  a:\n    - "b"\n    - c\n  d: null'),
    ("yaml", ">-\n  a b\n  c", "a\n  b c"),
    ("json", '["\\u0061\\/",] /* So. */', '["a/"]'),
    ("md", "> one *two*\n> `a b`", "> one\n> _two_ `a\n> b`"),
    ("md", "* a\n* b\n\n1. c\n1. d", "- a\n\n- b\n\n1) c\n2) d"),
    ("md", "|a|\n|-|\n|b|", "| a   |\n| --- |\n| b   |"),
]

DIFFERENT = [
    ("py", "if a:\n        b\n        c", "if a:\n        b\n    c"),
    ("py", 'return "foo\\n"', 'return "bar\\n"'),
    ("py", 'return "\\n"', 'return r"\\n"'),
    ("py", 'return "a"', 'return b"a"'),
    ("py", 'return f"{a:.2f}"', 'return f"{a:.3f}"'),
    ("py", 'return f"{a: >3}"', 'return f"{a:>3}"'),
    ("py", 'return f"{a=}"', 'return f"{a = }"'),
    ("py", 'return f"{a=}"', 'return f"{a}"'),
    ("py", 'return f"{a}"', 'return "{a}"'),
    ("py", 'g("a", "b")', 'g("a" "b")'),
    ("py", "return (1,)", "return (1)"),
    ("py", "return x[1,]", "return x[1]"),
    ("py", "x: A[B,] = 1", "x: A[B] = 1"),
    ("py", "(a,) = b", "(a) = b"),
    ("py", "return 1", "return 1.0"),
    ("py", "return (a + b) * c", "return a + b * c"),
    ("py", "return a - (b - c)", "return a - b - c"),
    ("py", "async with a: pass", "with a: pass"),
    ("js", "return\nx", "return x"),
    ("js", "return\n`x`", "return `x`"),
    ("js", "return\n(x)", "return (\nx)"),
    ("js", "g([a, , b])", "g([a, b])"),
    ("js", "g([,])", "g([])"),
    ("js", "(a?.b).c", "a?.b.c"),
    ("js", "(a?.b)()", "a?.b()"),
    ("js", "for (a; ; ) {}", "for (; ; a) {}"),
    ("js", "if (a); b", "if (a) b"),
    ("js", 'g("\\d")', 'g("\\\\d")'),
    ("js", "text`a b`", "text`a  b`"),
    ("js", "css`a :b {}`", "css`a:b {}`"),
    ("js", "g(/ a/)", "g(/a/)"),
    ("js", "a && (b || c)", "a && b || c"),
    ("js", "new (a())", "new a()"),
    ("js", "let a = 1", "const a = 1"),
    ("ts", "type A<in T> = T", "type A<out T> = T"),
    ("ts", "g<<T>(a: T) => T>(1)", "g<<T extends U>(a: T) => T>(1)"),
    ("ts", "type A = (B | C)[]", "type A = B | C[]"),
    ("ts", "class A { private a }", "class A { a }"),
    ("tsx", "<a>one <b /></a>", "<a>one\n<b /></a>"),
    ("go", "g('a')", 'g("a")'),
    ("go", "g(`\\n`)", 'g("\\n")'),
    ("go", "x = []I{T{}}", "x = []I{U{}}"),
    ("go", "x = s[a:len(t)]", "x = s[a:]"),
    ("go", "for i := range a {}", "for i = range a {}"),
    ("rs", "vec![0; 5]", "vec![0, 5]"),
    ("rs", "[0; 5]", "[0, 5]"),
    ("rs", "g();", "g()"),
    ("rs", "g(|| { a; })", "g(|| a)"),
    ("rs", "let (a,) = b;", "let (a) = b;"),
    ("java", "void g() { for (a(); ; ) {} }", "void g() { for (; ; a()) {} }"),
    ("java", "long a = 1L;", "long a = 1;"),
    ("c", "int a, f;", "long a, f;"),
    ("c", "API int f(void);", "HIDDEN int f(void);"),
    ("c", "int f(void) {\n#if A\ng();\n#endif\n}", "int f(void) {\n#if B\ng();\n#endif\n}"),
    ("c", "#define f (a + b) * c", "#define f a + (b * c)"),
    ("c", "int f = 010;", "int f = 10;"),
    ("cpp", "int f GUARDED_BY(a);", "int f GUARDED_BY(b);"),
    ("cpp", 'auto f = L"a";', 'auto f = "a";'),
    ("cs", "int[,] a;", "int[] a;"),
    ("cs", 'string a = @"\\n";', 'string a = "\\n";'),
    ("cs", 'string a = $"{b:N 2}";', 'string a = $"{b:N2}";'),
    ("rb", "g(:a)", 'g("a")'),
    ("rb", "g('\\n')", 'g("\\n")'),
    ("rb", "g { |a,| a }", "g { |a| a }"),
    ("rb", "super()", "super"),
    ("rb", "<<-A\n  x\nA", "<<-A\n    x\nA"),
    ("php", "[, $a] = $b;", "[$a] = $b;"),
    ("php", "g('$a');", 'g("$a");'),
    ("php", 'g("\\$a");', 'g("$a");'),
    ("kt", '@A("x")\nfun f() {}', '@A("y")\nfun f() {}'),
    ("kt", 'val f = "$a"', 'val f = "\\$a"'),
    ("swift", 'g("\\(a)")', 'g("a")'),
    ("sh", "a *", 'a "*"'),
    ("sh", "a $b", 'a "$b"'),
    ("sh", "a & b", "a; b"),
    ("sh", "(a)", "a"),
    ("toml", "'\\n'", '"\\n"'),
    ("yaml", "1", '"1"'),
    ("yaml", "\n  - 1", "-1"),
    ("yaml", "|\n  a\n  b", ">\n  a\n  b"),
    ("yaml", "\n  a:\n    b: 1", "\n  a:\n  b: 1"),
    ("md", "Needs 3.10", "Needs 3.1"),
    ("md", "- a\n  - b", "- a\n- b"),
    ("md", "```\nif a:\n  b\n```", "```\nif a:\nb\n```"),
]


def shape(suffix, snippet):
    source = read(f"a.{suffix}", FRAMES[suffix].replace("…", snippet))
    assert source.errors == []
    return source.symbols["f"].shape


@pytest.mark.parametrize(("suffix", "one", "other"), ALIKE)
def test_spellings_of_one_meaning_share_a_shape(suffix, one, other):
    assert shape(suffix, one) == shape(suffix, other)


@pytest.mark.parametrize(("suffix", "one", "other"), DIFFERENT)
def test_a_change_of_meaning_changes_the_shape(suffix, one, other):
    assert shape(suffix, one) != shape(suffix, other)


def test_quotes_around_its_own_name_leave_a_shape_alone():
    code = "class A { 'constructor'() { this.c = 1 } 'b' = 2 }"
    assert shapes(read("a.js", code)) == shapes(read("a.js", code.replace("'", "")))


@pytest.mark.parametrize(
    ("path", "code", "name", "old", "new"),
    [
        ("a.js", "export const a = 1, b = 2", "b", "const", "let"),
        ("a.java", "class A { final int a = 1, b = 2; }", "A.b", "final", "static"),
        ("a.rs", "#[inline]\n// So.\nfn f() {}", "f", "inline", "cold"),
        ("a.rb", "NOTE = <<~A\n  one\nA", "NOTE", "one", "two"),
        ("a.sh", "f() { a; } >one", "f", "one", "two"),
    ],
)
def test_a_shape_takes_in_what_stands_beside_the_declaration(path, code, name, old, new):
    before, after = read(path, code), read(path, code.replace(old, new))
    assert before.symbols[name].shape != after.symbols[name].shape
