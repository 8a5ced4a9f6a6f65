"""A file that builds on its earlier versions must say just what a fresh reading of it says."""

import gc
import random
import weakref

import pytest
from tests.code.samples import FIXTURES, fixture, read
from tests.code.slips import slipped
from tests.support.counting import calls

from killick.code.languages import python
from killick.code.syntax import facts, outline, parsing, revised, tokens, trees
from killick.code.text import Point

EDITS = 40
JOBS = "import os\n\nclass Jobs:\n" + "".join(
    f"    def run{n}(self, limit={n}):\n        return start({n})\n\n" for n in range(40)
)


def edited(source, content):
    successor = read(source.path, content)
    revised.build_on(source, successor)
    return successor


def all_about(source):
    symbols = [
        (name, s.kind, s.spans, s.name_spans, s.shape, s.facts, s.references, s.bases)
        for name, s in source.symbols.items()
    ]
    lines = [source.text.offset(Point(n, 9)) for n in range(source.text.line_count)]
    places = [(source.is_comment(at, at + 1), _leaf(source.node_at(at))) for at in lines]
    return source.errors, source.imports, symbols, places


def _leaf(node):
    return (node.type, node.byte_range) if node and not node.child_count else None


def type_at_random(start, chance, edits):
    """As the server does, go on from the last version that had no errors."""
    good = start
    for _ in range(edits):
        content = slipped(str(good.text), chance)
        now, fresh = edited(good, content), read(start.path, content)
        assert now.errors == fresh.errors, (str(good.text), content)
        if not now.errors or chance.random() < 0.1:
            assert all_about(now) == all_about(fresh), (str(good.text), content)
            good = good if now.errors else now


@pytest.fixture
def no_limits(monkeypatch):
    """Small files then take the ways of large ones."""
    monkeypatch.setattr(revised, "_MOST_NARROW_WALKS", 10**6)
    monkeypatch.setattr(revised, "_LARGEST_SHARE", 0.99)


@pytest.mark.parametrize("name", FIXTURES)
def test_after_any_edits_a_file_reads_as_it_does_afresh(name, no_limits):
    type_at_random(fixture(name), random.Random(name), EDITS)


@pytest.mark.parametrize(
    ("path", "content", "old", "new"),
    [
        ("a.py", "class A:\n    def f(self): pass\n", "class A", "class B"),
        ("a.py", "class A:\n  def __init__(self):\n    self.x = 1\n  y = 2\n", "y = 2", "x = 2"),
        ("a.py", "def f():\n    # why\n\n    pass\nx = 1\n", "    pass\n", ""),
        ("a.py", "def f():\n    a()\n    b()\n\ndef g(): pass\n", "    b", "      b"),
        ("a.py", "x = 1\ndef f(): pass\ny = '''\n'''\n", "x = 1", "x = '''"),
        ("A.java", "class A {\n  A() { go(); }\n  int x = 1;\n}\n", "x = 1", "x = 2"),
        ("a.js", "const a = 1\nfunction f() {}\n", "a = 1", "a = 1, b = 2"),
        ("a.js", "class o { '\\x6f'() {} }\n", "{} }", "{}  }"),
        ("a.rs", "#[test]\nfn f() {}\n", "#[test]", "#[inline]"),
        ("a.c", "int a;\nEXPORT\nint f(void) { return 1; }\n", "EXPORT", ""),
    ],
)
def test_an_edit_can_change_a_declaration_that_it_does_not_touch(path, content, old, new):
    earlier = edited(read(path, ""), content)
    all_about(earlier)
    after = content.replace(old, new)
    assert all_about(edited(earlier, after)) == all_about(read(path, after))


@pytest.fixture
def typed_in():
    source = edited(read("jobs.py", ""), JOBS)
    all_about(source)
    return source


def test_only_the_edited_method_and_its_class_are_looked_at_again(typed_in):
    now = edited(typed_in, JOBS.replace("limit=7", "limit=77"))
    with calls(outline.Walk, "_declaration") as walked, calls(python, "_indent") as indents:
        assert (len(now.symbols), now.errors) == (41, [])
    assert [parts for _, parts, *_ in walked] == [("Jobs", "run7"), ("Jobs",)]
    assert sum(statement.type == "return_statement" for statement, _ in indents) == 1


@pytest.mark.parametrize(
    ("constructor", "outlined"), [("", []), ("Jobs() {}", [("Jobs", "Jobs"), ("Jobs",)])]
)
def test_the_shape_of_an_edited_class_takes_no_outline_of_its_members(constructor, outlined):
    methods = "".join(f"  int run{n}() {{ return {n}; }}\n" for n in range(9))
    earlier = edited(read("Jobs.java", ""), f"class Jobs {{\n  {constructor}\n{methods}}}\n")
    all_about(earlier)
    content = str(earlier.text).replace("return 7", "return 77")
    jobs = edited(earlier, content).symbols["Jobs"]
    with calls(outline.Walk, "_declaration") as walked:
        shape = jobs.shape
    assert [parts for _, parts, *_ in walked] == outlined
    assert shape == read("Jobs.java", content).symbols["Jobs"].shape


def test_a_method_that_only_moved_down_is_not_read_again(typed_in):
    method = edited(typed_in, f"\n\n{JOBS}").symbols["Jobs.run9"]
    with calls(facts.FactReader, "read") as readings, calls(tokens.Speller, "spell") as spellings:
        assert method.shape == typed_in.symbols["Jobs.run9"].shape
        (default,) = (each for each in method.facts if each.role == "default")
    assert method.source.text.slice(default.start, default.end) == "9"
    assert readings == spellings == []


def test_that_code_is_broken_is_known_without_parsing_its_pieces(typed_in):
    with calls(parsing, "_pieces") as cuts:
        assert edited(typed_in, JOBS.replace("start(7)", "start(7")).has_errors
    assert cuts == []


def test_a_version_does_not_keep_the_one_before_alive(typed_in):
    tree = weakref.ref(trees.parsed(typed_in.text, typed_in.language))
    now = edited(typed_in, f"{JOBS}x = 1\n")
    typed_in.forget_tree()
    gc.collect()
    assert tree() is None
    assert "x" in now.symbols
