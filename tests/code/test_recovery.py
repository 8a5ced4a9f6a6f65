"""Valid code that a grammar misreads, half-typed code, and input that is out of all proportion."""

import pytest
from tests.code.samples import fixture, lines, read, shapes, written


def outline(source):
    return {name: lines(symbol)[0] for name, symbol in source.symbols.items()}


def test_typescript_call_signatures_without_semicolons():
    source = written(
        "a.ts",
        """
        export interface Factory<in out A, out B = A> {
            <T>(value: T): T
            // With a name.
            <T extends Function | null>(name: string, value: T): T
            bound: A
        }
        export const create = dual<<T>(value: T) => T, B>(2)
        export type * from "./types"
        """,
    )
    assert source.errors == []
    assert outline(source) == {"Factory": (1, 6), "Factory.bound": (5, 5), "create": (7, 7)}


def test_macros_around_c_declarations():
    source = written(
        "a.h",
        """
        #ifdef __cplusplus
        extern "C" {
        #endif
        SHOP_API const char *label(void);
        static DWORD WINAPI worker(void *argument);
        SHOP_API
        int MAX;
        #ifdef __cplusplus
        }
        #endif
        class SHOP_API Cart final : public Basket {
          Q_OBJECT
         public:
          long total() const LOCKS_EXCLUDED(lock);
          int size GUARDED_BY(lock) = 4;
        };
        enum { ONLY };
        namespace shop VISIBLE(default) { int open; }
        struct handle { HANDLE_FIELDS };
        END_DECLARATIONS
        """,
    )
    assert source.errors == []
    assert outline(source) == {
        "label": (4, 4),
        "worker": (5, 5),
        "MAX": (6, 7),
        "Cart": (11, 16),
        "Cart.total": (14, 14),
        "Cart.size": (15, 15),
        "ONLY": (17, 17),
        "shop": (18, 18),
        "shop.open": (18, 18),
        "handle": (19, 19),
    }


def test_c_branches_that_open_the_same_brace():
    source = written(
        "a.c",
        """
        int total(int a) {
        #if WIDE
          if (a > 64) {
        #else
          if (a > 32) {
        #endif
            return 0;
          }
        }
        int after;
        """,
    )
    assert (source.errors, outline(source)) == ([], {"total": (1, 9), "after": (10, 10)})
    assert shapes(read("a.c", str(source.text).replace("32", "16"))) != shapes(source)


def test_a_namespace_still_owns_what_follows_an_error():
    source = read("a.cpp", "namespace shop {\n\nint f() { a ?? ) b; }\n\nint after = 1;\n\n}\n")
    assert source.errors
    assert lines(source.symbols["shop.after"]) == [(5, 5)]


def test_code_in_a_string_is_not_declared_when_the_file_has_errors():
    source = read("a.py", 'A = """\n\ndef inner(): pass\n"""\n\nB = (\n')
    assert "A" in source.symbols
    assert "inner" not in source.symbols


@pytest.mark.parametrize(
    ("name", "old", "new", "damaged"),
    [
        ("cart.py", "def record(event): ...", "def record(event: (", "record"),
        ("cart.go", "limit := 30", "if limit {", "Cart.Total"),
        ("cart.ts", "return amount;", "return [amount, {", "round"),
        ("cart.rs", "Open = 1,", "Open(", "State"),
        ("Cart.kt", "log(level", "`log(level", "Cart"),
    ],
)
def test_half_typed_code_damages_only_its_own_declaration(name, old, new, damaged):
    source = fixture(name)
    edited = read(name, str(source.text).replace(old, new))
    others = {k: shape for k, shape in shapes(source).items() if not k.startswith(damaged)}
    assert edited.errors
    assert others.items() <= shapes(edited).items()


def test_error_marks_do_not_depend_on_the_rest_of_the_file():
    misread = "declare const hook: { inject: (any) => void }\n"
    errors = read("a.ts", f"const a = 1\n\n{misread}").errors
    assert errors
    assert read("a.ts", f"class B {{}}\n\n{misread}\nconst c = 2\n").errors == errors
    assert set(read("a.ts", f"const a = (\n\n{misread}").errors) > set(errors)


@pytest.mark.parametrize(
    "code",
    [
        "def f():\n",
        "def f():\n    if a:\n    return 1\n",
        "class A:\n    a = 1\n      b = 2\n",
        "  a = 1\n",
    ],
)
def test_python_indentation_errors_are_errors(code):
    assert read("a.py", code).errors


@pytest.mark.parametrize(
    "code",
    [
        "",
        "# Only a comment.\n",
        "if a: b; c\nelse: d\n",
        "a = (1,\n     2); b = 3\n",
        "a = 1; \\\n    b = 2\n",
        "def f():\n\treturn 1\n\f\n\fdef g(): ...\n",
        "class A:\n# At the margin.\n    a = 1\n        # Indented.\n    b = 2\n",
        "match a:\n    # So.\n    case 1: pass\n    case _:\n        pass\n",
        "try:\n  a\nexcept* E:\n        b\nfinally:\n c\n",
        "@a\n\nasync def f():\n    '''\nText.\n'''\n    é = 1; b = 2\n",
    ],
)
def test_valid_python_has_no_errors(code):
    compile(code, "a.py", "exec")
    assert read("a.py", code).errors == []


DEEP = 1500


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.py", "f = " + "(" * DEEP + "1" + ")" * DEEP),
        ("a.py", "f = a" + ".b" * DEEP),
        ("a.py", "f = " + "1 | " * DEEP + "1"),
        ("a.js", "const f = " + "{a:" * DEEP + "1" + "}" * DEEP),
        ("a.go", "var f = " + "T{" * DEEP + "}" * DEEP),
        ("a.rs", "mod f {" * DEEP + "}" * DEEP),
        ("a.c", "int " + "*" * DEEP + "f;"),
        ("a.json", '{"f":' * DEEP + "1" + "}" * DEEP),
        ("a.yaml", "f:\n" + "".join(" " * depth + "a:\n" for depth in range(1, 400))),
        ("a.yaml", "f:\n" + "- " * DEEP + "a"),
        ("a.md", "# f\n" + ">" * DEEP + " a"),
    ],
    ids=lambda value: value[:12],
)
def test_deep_nesting(path, code):
    symbol = read(path, code).symbols["f"]
    assert symbol.shape
    assert isinstance(symbol.facts, list)
