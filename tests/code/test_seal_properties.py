"""Both directions of the seal, on generated code and on random edits to the fixtures."""

import ast
import re
import subprocess
import sys

import black
import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st
from tests.code.relayout import relayout, with_crlf
from tests.code.samples import FIXTURES, fixture, read, shapes

from killick.code.languages.table import Role
from killick.code.source import Source
from killick.code.text import Text


def seeded(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


def filled(templates, parts):
    """One of the templates, with a part in the place of each `…`."""

    def fill(template, pieces):
        return re.sub("…", lambda _: pieces.pop(), template)

    return st.builds(fill, st.sampled_from(templates), st.lists(parts, min_size=3, max_size=3))


ATOMS = ["amount", "self.items", "None", "1_000", "0XFF", "1.", "1E3", "'a'", '"it\'s"', "'\\n'"]
ATOMS += ["r'\\d'", "b'a'", "u'a' 'b'", "f'{amount:.2f}'", "f'{amount = }' '{'", "()", "[]"]
FORMS = ["(…)", "(…,)", "[…, …]", "{…: …,}", "compute(…, key=…)", "table[…]", "table[…,]"]
FORMS += ["table[…:…]", "table[(…, …)]", "… + …", "… * …", "… and …", "… < …", "(not …)", "(-…)"]
FORMS += ["(… if … else …)", "(lambda a=…: …)", "[a for a in (…)]", "(…).name", "compute(*(…))"]
STATEMENTS = ["return …", "a = b = …", "a, b = …, …", "assert …, …", "raise E(…) from (…)", "…,"]
STATEMENTS += ["if …: a = …; b = …", "for (a) in …: pass", "with (…) as a, g(…): pass", "del (a)"]

expressions = st.recursive(st.sampled_from(ATOMS), lambda inner: filled(FORMS, inner), max_leaves=9)
functions = st.lists(filled(STATEMENTS, expressions), min_size=1, max_size=3).map(
    lambda body: "def f(a, b = 1):\n" + "".join(f"  {line}\n" for line in body)
)


def shape(code):
    return read("a.py", code).symbols["f"].shape


def meaning(code):
    """By CPython, without what a seal ignores: a `u` prefix, and strings that stand alone."""
    tree = ast.parse(code)
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant):
            node.kind = None
        if isinstance(getattr(node, "body", None), list):
            node.body = [each for each in node.body if not is_documentation(each)]
    return ast.dump(tree)


def is_documentation(node):
    return isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)


@seeded(100)
@given(functions, st.integers(10, 120), st.booleans(), st.booleans())
def test_a_shape_survives_black(code, width, changes_quotes, keeps_commas):
    mode = black.Mode(
        line_length=width, string_normalization=changes_quotes, magic_trailing_comma=keeps_commas
    )
    assert shape(black.format_str(code, mode=mode)) == shape(code)


@seeded(10)
@given(
    st.lists(functions, min_size=8, max_size=8),
    st.integers(10, 120),
    st.sampled_from(["quote-style='single'", "indent-style='tab'", "line-ending='cr-lf'"]),
)
def test_a_shape_survives_ruff(codes, width, setting):
    module = "".join(codes)
    options = ["--isolated", f"--line-length={width}", f"--config=format.{setting}", "-"]
    command = [sys.executable, "-m", "ruff", "format", *options]
    assert shape(subprocess.check_output(command, input=module, text=True)) == shape(module)


@pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::DeprecationWarning")
@seeded(300)
@given(functions, st.data())
def test_a_shape_changes_whenever_the_meaning_does(code, data):
    position = data.draw(st.integers(len("def f("), len(code) - 2))
    typed = data.draw(st.sampled_from(["", *",-*rb1 =\\", "\n  ", "not "]))
    edited = code[:position] + typed + code[position + data.draw(st.booleans()) :]
    try:
        assume(meaning(edited) != meaning(code))
    except SyntaxError:
        assume(False)
    assert shape(edited) != shape(code)


@pytest.mark.parametrize("name", FIXTURES)
@seeded(10)
@given(st.randoms(use_true_random=True))
def test_shapes_are_blind_to_layout_comments_and_line_ends(name, chance):
    source = fixture(name)
    assert shapes(Source(name, Text.decode(with_crlf(relayout(source, chance))))) == shapes(source)


@pytest.mark.parametrize("name", FIXTURES)
@seeded(15)
@given(st.data())
def test_a_shape_depends_on_every_name_and_literal(name, data):
    source = fixture(name)
    symbol = data.draw(st.sampled_from(list(source.symbols.values())))
    held = [fact for fact in symbol.facts if fact.role in (Role.NAME, Role.LITERAL)]
    assume(held)
    fact, text = data.draw(st.sampled_from(held)), source.text
    position = fact.end - 1 if fact.role is Role.LITERAL else fact.end
    edited = read(name, f"{text.slice(0, position)}7{text.slice(position, len(text.data))}")
    assume(not edited.errors)
    assert shapes(edited).get(symbol.name) != symbol.shape


@pytest.mark.parametrize("name", FIXTURES)
@seeded(15)
@given(st.data())
def test_half_typed_code_can_always_be_read(name, data):
    text = str(fixture(name).text)
    start = data.draw(st.integers(0, len(text)))
    typed, dropped = data.draw(st.sampled_from("({[<\"'`@#\\é")), data.draw(st.integers(0, 400))
    source = read(name, text[:start] + typed + text[start + dropped :])
    assert isinstance(source.errors + source.imports, list)
    for symbol in source.symbols.values():
        assert symbol.shape
        assert all(fact.start <= fact.end for fact in symbol.facts + symbol.references)
