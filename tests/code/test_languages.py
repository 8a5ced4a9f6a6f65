"""What each language's fixture declares, and what its declarations hold."""

import subprocess
import sys

import pytest
from tests.code.samples import FIXTURES, facts, fixture, read, written

from killick.code.languages import TABLES, family_of, language_of, load

OUTLINES = {
    "cart.py": {
        "constant": "MAX_ITEMS LOW HIGH first second CODES",
        "type": "Id",
        "function": "record Cart.Line.count.hidden",
        "class": "Cart Cart.Line",
        "field": "Cart.floor Cart.size Cart.strict",
        "method": "Cart.__init__ Cart.total Cart.owner Cart.Line.count",
    },
    "cart.js": {
        "constant": "MAX_ITEMS MIN_ITEMS settings low high timeout",
        "function": "Badge default Till cents close",
        "class": "Cart",
        "field": 'settings.retries settings."eu.west" settings."eu.west".strict '
        "Cart.floor Cart.#items Cart.size",
        "method": 'settings.load Cart.constructor Cart.total Cart.owner Cart."[Symbol.iterator]" '
        "Till.open",
    },
    "cart.ts": {
        "constant": "MAX_ITEMS",
        "type": "Id State Priced global.Window",
        "function": "round Audit.Trail.record till.open",
        "class": "Cart",
        "module": "Audit.Trail till global",
        "field": "State.Open State.Paid Priced.currency Cart.floor Cart.size global.Window.cart",
        "method": "Priced.price Cart.constructor Cart.total Cart.price",
    },
    "cart.tsx": {
        "type": "Props",
        "field": "Props.items Props.limit",
        "function": "List Cart",
    },
    "cart.go": {
        "constant": "MaxItems Open Paid low high greeting codes",
        "type": "Id Cart Priced",
        "function": "Map",
        "field": "Cart.Items Cart.Size Cart.Limit",
        "method": "Priced.Price Cart.Total",
    },
    "cart.rs": {
        "constant": "MAX_ITEMS GREETING",
        "type": "Id Cart State Priced Priced.Unit",
        "function": "audit.record checksum cents",
        "module": "audit",
        "field": "Cart.items State.Open State.Paid State.Paid.cents Priced.FLOOR",
        "method": "Priced.price Cart.total Cart.fmt",
    },
    "Cart.java": {
        "class": "Cart Cart.State Cart.Line",
        "type": "Cart.Priced Cart.Retry",
        "field": "Cart.MAX_ITEMS Cart.MIN_ITEMS Cart.note Cart.State.OPEN Cart.State.PAID "
        "Cart.Priced.FLOOR Cart.Line.sku Cart.Line.count",
        "method": "Cart.Cart Cart.total Cart.State.isFinal Cart.Priced.price Cart.Line.Line "
        "Cart.Retry.times",
    },
    "cart.c": {
        "constant": "MAX_ITEMS GREETING floor_price ceiling OPEN PAID",
        "function": "CENTS cart_total audit_line",
        "class": "cart",
        "type": "cart_t tax_t state",
        "field": "cart.count cart_t.count cart.notes cart_t.notes cart.on_change cart_t.on_change "
        "cart.cents cart_t.cents tax_t.rate",
    },
    "cart.cpp": {
        "module": "shop.retail",
        "constant": "shop.retail.kMaxItems",
        "type": "shop.retail.Id shop.retail.State",
        "class": "shop.retail.Cart shop.retail.Cart.Line",
        "function": "shop.retail.label checksum",
        "field": "shop.retail.State.Open shop.retail.State.Paid shop.retail.Cart.Line.count "
        "shop.retail.Cart.kFloor shop.retail.Cart.size_",
        "method": "shop.retail.Cart.Cart shop.retail.Cart.~Cart shop.retail.Cart.total "
        "shop.retail.Cart.operator== shop.retail.Cart.operator",
    },
    "Cart.cs": {
        "class": "Cart Cart.Line",
        "type": "Cart.State IPriced Notify",
        "field": "Cart.MaxItems Cart.MinItems Cart.path Cart.Changed Cart.Floor Cart.Limit "
        "Cart.State.Open Cart.State.Paid Cart.Line.Sku Cart.Line.Count",
        "method": "Cart.Cart Cart.Total Cart.this Cart.operator+ Cart.~Cart IPriced.Price",
    },
    "cart.rb": {
        "constant": "MAX_ITEMS",
        "module": "Shop",
        "class": "Shop.Cart Shop.Cart.Line",
        "field": "Shop.Cart.items Shop.Cart.owner Shop.Cart.CURRENCY Shop.Cart.NOTE "
        "Shop.Cart.@size",
        "method": "Shop.Cart.initialize Shop.Cart.total Shop.Cart.build Shop.Cart.== "
        "Shop.Cart.empty? Shop.Cart.audit Shop.Cart.Line.count",
    },
    "Cart.php": {
        "constant": "MAX_ITEMS GREETING",
        "function": "cents",
        "class": "Cart Logged State",
        "type": "Priced",
        "field": "Cart.CURRENCY Cart.FLOOR Cart.limit Cart.size State.Open",
        "method": "Cart.__construct Cart.total Priced.price Logged.note",
    },
    "Cart.kt": {
        "constant": "MAX_ITEMS",
        "type": "Id",
        "class": "Cart Cart.State Priced Till",
        "field": "Cart.size Cart.note Cart.isFull Cart.FLOOR Cart.State.code Cart.State.OPEN "
        "Cart.State.PAID",
        "method": "Cart.constructor Cart.total Cart.State.isFinal Priced.price "
        'Till."opens at nine" Cart.describe',
    },
    "Cart.swift": {
        "constant": "maxItems minItems",
        "type": "Id Priced Priced.Unit",
        "class": "Cart Cart.State Line",
        "field": "Cart.floor Cart.path Cart.isFull Cart.note Cart.State.open Cart.State.paid "
        "Priced.currency Line.count",
        "method": "Cart.init Cart.deinit Cart.total Cart.subscript Priced.price Cart.State.==",
    },
    "cart.sh": {
        "constant": "MAX_ITEMS CURRENCY REGION TIMEOUT CODES QUIET",
        "function": "total",
        "method": "cart.note",
    },
    "cart.dart": {
        "constant": "maxItems minItems greeting",
        "type": "Id",
        "class": "State Logged Cart",
        "field": "State.open State.paid Cart.floor Cart.size Cart._owner",
        "method": "Logged.note Cart.Cart Cart.empty Cart.of Cart.isFull Cart.owner Cart.total "
        "Cart.operator==",
        "function": "Cart.describe cents cents.hidden",
    },
    "cart.dockerfile": {
        "constant": "VERSION build.MAX_ITEMS build.NOTE build.HOME build.OLD",
        "module": "build test final",
        "field": "build.FROM build.WORKDIR build.RUN test.FROM test.CMD final.FROM final.LABEL "
        "final.COPY final.EXPOSE final.USER final.HEALTHCHECK final.ENTRYPOINT",
    },
    "cart.ex": {
        "module": "Shop.Cart Shop.Cart.Line Priced.Shop.Cart",
        "constant": "Shop.Cart.@max_items",
        "type": "Shop.Cart.id",
        "field": "Shop.Cart.owner Shop.Cart.size",
        "function": "Shop.Cart.total Shop.Cart.empty? Shop.Cart.note Shop.Cart.Line.count "
        "Priced.Shop.Cart.price",
    },
    "cart.lua": {
        "constant": "MAX_ITEMS LOW HIGH Cart",
        "field": 'Cart.floor Cart."eu.west" Cart."eu.west".strict Cart.__index Cart.note',
        "function": "record record.hidden",
        "method": "Cart.new Cart.total Cart.close",
    },
    "Cart.scala": {
        "constant": "MaxItems ordering",
        "type": "Id Priced",
        "method": "Priced.price Cart.total Cart.+",
        "class": "Cart State",
        "field": "Cart.size Cart.note Cart.floor Cart.Empty State.code State.Open State.Held "
        "State.Paid",
        "function": "describe",
    },
    "cart.sql": {
        "class": "state carts full_carts",
        "field": 'carts.id carts."owner name" carts.size carts.floor carts.till_id carts.paid',
        "type": "carts_by_till",
        "function": "total audit audited",
    },
    "cart.tf": {
        "key": "terraform terraform.required_version var.max_items.type "
        'var.max_items.default local.limits.items local.limits."eu.west" '
        "data.aws_region.here aws_sqs_queue.orders aws_sqs_queue.orders.name "
        "aws_sqs_queue.orders.delay_seconds aws_sqs_queue.orders.count "
        "aws_sqs_queue.orders.zones aws_sqs_queue.orders.policy "
        "aws_sqs_queue.orders.lifecycle "
        "aws_sqs_queue.orders.lifecycle.prevent_destroy module.till "
        "module.till.source output.queue output.queue.value",
        "constant": "var.max_items local.floor local.limits",
    },
    "cart.toml": {
        "key": "title owner owner.name project project.requires-python project.dependencies "
        "project.limits project.limits.items project.limits.strict tool tool.cart "
        'tool.cart."eu.west" tool.cart."eu.west".floor tool.cart."eu.west".opened '
        'tool.cart."eu.west".note tool.cart.coupons tool.cart.coupons.percent'
    },
    "cart.yaml": {
        "key": 'title defaults defaults.retries defaults."eu.west" jobs jobs.test jobs.test.<< '
        "jobs.test.strict jobs.test.versions jobs.test.limits jobs.test.limits.items "
        "jobs.test.limits.floor jobs.test.steps jobs.test.steps.uses jobs.test.steps.name "
        "jobs.test.steps.run jobs.test.note second"
    },
    "cart.json": {
        "key": 'title scripts scripts.test scripts."eu.west" limits limits.items limits.floor '
        "limits.strict coupons coupons.percent"
    },
    "cart.md": {
        "heading": 'Shop Shop."The total rule" Shop."The total rule".Rounding Shop.Returns'
    },
}

FACTS = {
    "cart.py::Cart": "decorator dataclass; base Basket; base audit.Logged",
    "cart.py::Cart.total": "decorator retry; default discount=10; default exact=False; "
    "parameter codes; key cap=30; raise EmptyCartError; call min",
    "cart.py::HIGH": "value 9",
    "cart.py::first": 'value "same"',
    "cart.js::Cart.total": "default exact=false; parameter codes; raise EmptyCartError",
    "cart.js::Badge": 'parameter count; key title="items"; literal " in the cart"',
    "cart.js::settings": "key retries=3",
    "cart.ts::MAX_ITEMS": "value 1000",
    "cart.ts::Cart": "decorator Entity; base Basket; base Priced",
    "cart.ts::Cart.total": "decorator retry; default discount=10; call Math.min",
    "cart.tsx::Cart": "default limit=20; key rows=3; call items.slice",
    "cart.go::Cart": "base Basket; base audit.Logged",
    "cart.go::Cart.Total": "parameter codes; key limit=30; key Places=2; call money.Round",
    "cart.rs::Cart": "decorator derive; decorator Clone",
    "cart.rs::Priced": "base fmt.Debug",
    "cart.rs::GREETING": r'value "say \"hi\""',
    "cart.rs::Cart.total": "decorator inline; parameter discount; key cap=30u32; key places=2; "
    "raise CartError.Empty; call pricing.round; call log.info",
    "Cart.java::Cart": "decorator Entity; base Basket; base java.io.Serializable",
    "Cart.java::Cart.note": r'value "first\n  second\n"',
    "Cart.java::Cart.total": "decorator Retry; key times=3; parameter codes; parameter fold; "
    "raise IOException; raise EmptyCartException; call Math.min",
    "cart.c::GREETING": 'value "hello, world"',
    "cart.c::floor_price": "value -5",
    "cart.c::cart_total": "parameter discount; key cap=30; key rate=0.2; call cart.on_change",
    "cart.cpp::shop.retail.Cart": "base Basket; base audit.Logged",
    "cart.cpp::shop.retail.Cart.kFloor": "value 0.5",
    "cart.cpp::shop.retail.Cart.total": "decorator nodiscard; default discount=10; "
    "raise std.runtime_error; call std.min",
    "Cart.cs::Cart": "decorator Serializable; base Basket; base IPriced",
    "Cart.cs::Cart.Limit": "value 20",
    "Cart.cs::Cart.Total": "decorator Retry; default discount=10; parameter codes; key level=2; "
    "raise EmptyCartException; call Log.Write",
    "cart.rb::Shop.Cart": "base Basket; base Comparable",
    "cart.rb::Shop.Cart.CURRENCY": 'value "eur"',
    "cart.rb::Shop.Cart.NOTE": r'literal "first\n  second\n"',
    "cart.rb::Shop.Cart.owner": "parameter person; raise Errors.Frozen",
    "cart.rb::Shop.Cart.total": 'default round=true; key level="info"; raise EmptyCartError',
    "Cart.php::GREETING": r'value "hello\\n"',
    "Cart.php::Cart": "decorator Entity; base Basket; base Countable; base Logged",
    "Cart.php::Cart.total": "default discount=10; key places=2; raise EmptyCartException; "
    "call Log.write",
    "Cart.kt::Cart": "decorator Entity; base Basket; base Priced; default size=4",
    "Cart.kt::Cart.total": "decorator Retry; default discount=10; default round=true; "
    "parameter codes; key level=2; raise EmptyCartException; call minOf",
    "Cart.swift::minItems": "value 1",
    "Cart.swift::Cart": "decorator MainActor; base Basket; base Priced",
    "Cart.swift::Cart.total": "default discount=10; default with=10; key places=4; "
    'raise CartError.empty; call min; literal " has none"',
    "cart.sh::REGION": 'value "west"',
    "cart.sh::total": 'key cap=30; call curl; literal "--retry"; literal 3',
    "cart.dart::Cart": "decorator immutable; base Basket; base Logged; base Priced",
    "cart.dart::Cart.total": "decorator Retry; default discount=10; key level=2; "
    "raise EmptyCartError; call pricing.sum",
    "cart.dart::greeting": 'value "hello world"',
    "cart.dockerfile::build": 'key MAX_ITEMS=1000; key OLD="style here"; literal 3',
    "cart.dockerfile::final.EXPOSE": "literal 8080; literal 9090",
    "cart.ex::Shop.Cart": "base Ecto.Schema",
    "cart.ex::Shop.Cart.@max_items": "value 1000",
    "cart.ex::Shop.Cart.total": "default discount=10; key places=2; raise EmptyCartError; "
    "call Pricing.sum; call tidy",
    "cart.lua::Cart.note": 'value "first"',
    "cart.lua::Cart.total": "parameter discount; key cap=30; key level=2; call math.min",
    "Cart.scala::Cart": "decorator Entity; base Basket; base Priced; default size=4",
    "Cart.scala::Cart.total": "decorator Retry; default discount=10; key level=2; "
    "raise EmptyCartException; call Log.write",
    "cart.sql::carts": "key size=4; key floor=-0.5; key paid=false; literal 1000",
    'cart.sql::carts."owner name"': 'value "it\'s"',
    "cart.sql::total": "parameter cart; default discount=10",
    "cart.tf::var.max_items": "value 1000",
    "cart.tf::aws_sqs_queue.orders": "key prevent_destroy=true; call max; literal 30",
    "cart.toml::project": 'key requires-python=">=3.11"; key items=1000; literal "rich"',
    "cart.toml::tool.cart.coupons.percent": "value 10; value 30",
    'cart.yaml::defaults."eu.west"': 'value "it\'s"',
    "cart.yaml::jobs.test": 'key strict=true; key floor=null; literal 3.11; literal "3.12"',
    "cart.yaml::jobs.test.note": 'value "wrapped text"',
    "cart.json::limits": "key items=1000; key floor=-0.5",
    "cart.md::Shop": 'literal 1000; literal "MAX_ITEMS"; literal 30; literal "pricing.round()"',
}

RENAMES = {
    "cart.py": ("Cart.total", "total"),
    "cart.js": ("Cart.owner", " owner"),
    "cart.ts": ("round", "round"),
    "cart.tsx": ("Cart", "Cart"),
    "cart.go": ("Cart.Total", "Total"),
    "cart.rs": ("Cart.total", "fn total"),
    "Cart.java": ("Cart", "class Cart", "public Cart"),
    "cart.c": ("cart_total", "cart_total"),
    "cart.cpp": ("shop.retail.Cart.Line", "struct Line"),
    "Cart.cs": ("Cart.Total", " Total"),
    "cart.rb": ("Shop.Cart.total", "total"),
    "Cart.php": ("Cart.total", "total"),
    "Cart.kt": ("Cart.total", "total"),
    "Cart.swift": ("Cart.total", "total"),
    "cart.sh": ("total", "total"),
    "cart.dart": ("Cart.total", " total"),
    "cart.dockerfile": ("test", "AS test"),
    "cart.ex": ("Shop.Cart.note", "defp note"),
    "cart.lua": ("Cart.total", ":total"),
    "Cart.scala": ("Cart.total", "def total"),
    "cart.sql": ("carts", "shop.carts"),
    "cart.tf": ("aws_sqs_queue.orders", '" "orders'),
    "cart.toml": ("project", "project"),
    "cart.yaml": ("jobs.test", "test"),
    "cart.json": ("limits", "limits"),
    "cart.md": ("Shop.Returns", "Returns"),
}


def test_every_language_has_a_fixture():
    assert {language_of(name) for name in FIXTURES} == set(map(load, TABLES))
    assert set(FIXTURES) == set(OUTLINES) == set(RENAMES)


@pytest.mark.parametrize("name", FIXTURES)
def test_outline(name):
    source, by_kind = fixture(name), {}
    for symbol in source.symbols.values():
        by_kind.setdefault(symbol.kind, []).append(symbol.name)
    assert source.errors == []
    assert {kind: " ".join(names) for kind, names in by_kind.items()} == OUTLINES[name]


@pytest.mark.parametrize("address", FACTS)
def test_facts(address):
    name, _, symbol = address.partition("::")
    assert set(FACTS[address].split("; ")) <= set(facts(fixture(name).symbols[symbol]))


@pytest.mark.parametrize("name", FIXTURES)
def test_a_declaration_keeps_its_shape_under_a_new_name_in_another_file(name):
    source, (symbol, *mentions) = fixture(name), RENAMES[name]
    text = str(source.text)
    for mention in mentions:
        text = text.replace(mention, f"{mention}Two")
    renamed = read(f"elsewhere/{name}", text).symbols[f"{symbol}Two"]
    assert renamed.shape == source.symbols[symbol].shape


@pytest.mark.parametrize(
    ("first", "second", "code"),
    [
        ("a.js", "a.ts", "function f(a, b = 1) { class A extends B { c = 2 } }"),
        ("a.ts", "a.tsx", "const f = (a: number): string => `${a}`"),
        ("a.c", "a.h", "int f(int *a) { if (a[0]) return 1; while (*a) a++; return 0; }"),
    ],
)
def test_a_shape_is_the_same_across_a_family(first, second, code):
    assert family_of(first) == family_of(second)
    assert read(first, code).symbols["f"].shape == read(second, code).symbols["f"].shape


@pytest.mark.parametrize(
    ("path", "code", "expected"),
    [
        ("a.py", "def f(): return g(False, None, 'Text', k=LIMIT) + a.B + h().C", ["LIMIT", "a.B"]),
        ("a.js", "function f() { return g(undefined, { LIMIT, k: a?.B }) }", ["LIMIT", "a.B"]),
        ("a.rs", "fn f() { g(None, limits::MAX); }", ["limits.MAX"]),
        ("a.rb", "def f = g(nil, Limits::MAX, local)", ["Limits.MAX"]),
        ("a.php", "<?php function f() { g($local, self::MAX); }", ["self.MAX"]),
        ("a.kt", "fun f() = g(true, Limits.MAX)", ["Limits.MAX"]),
        ("a.sh", 'f() { g "$LIMIT" word; }', ["LIMIT"]),
    ],
)
def test_references_are_the_names_that_may_be_constants(path, code, expected):
    assert [each.value for each in read(path, code).symbols["f"].references] == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("export default class { open() {} }", "default default.open"),
        ("export default { retries: 3 }", "default default.retries"),
        ("export default function total() {}", "total"),
        ("export default total", ""),
        ("module.exports = function total() {}", "total"),
        ("module.exports = class Cart { total() {} }", "Cart Cart.total"),
        ("exports.total = total; const fs = require('fs')", ""),
        ("const Cart = class { ['total']() {} }", "Cart Cart.total"),
    ],
)
def test_javascript_exports(code, expected):
    assert list(read("a.js", code).symbols) == expected.split()


@pytest.mark.parametrize(
    ("path", "first_line", "expected"),
    [
        ("bin/run", "#!/usr/bin/env python3.12", "python"),
        ("bin/run", "#!/usr/bin/env -S node --flag", "javascript"),
        ("bin/run", "#! /bin/sh -e", "bash"),
        ("bin/run", "#!/usr/bin/perl", None),
        ("notes.txt", "#!/bin/sh", None),
        ("site/Gemfile", "", "ruby"),
        ("CART.PY", "", "python"),
        ("api/Dockerfile.dev", "", "dockerfile"),
        ("api.Dockerfile", "", "dockerfile"),
        ("Dockerfile.md", "", "markdown"),
        ("Dockerfile.dockerignore", "", None),
    ],
)
def test_the_language_of_a_file(path, first_line, expected):
    language = language_of(path, f"{first_line}\n".encode())
    assert (language and language.name) == expected


@pytest.mark.parametrize(
    ("path", "code", "text", "expected"),
    [
        ("a.py", 'def f():\n    """Says so."""\n', "Says so", True),
        ("a.py", "# one\n# two\nx = 1", "one\n# two", True),
        ("a.py", "# one\nx = 1", "one\nx", False),
        ("a.py", "x = '# not one'", "not one", False),
        ("a.py", "class A():\n    pass", "()", False),
        ("a.rs", "/// Says so.\nfn f() {}", "Says so", True),
        ("a.c", "#define A /* says so */ 1", "says so", True),
        ("a.c", "#ifdef WIDE\n#endif", "WIDE", False),
        ("a.md", "<!-- says so -->\n", "says so", True),
        ("a.hs", "-- says so", "says so", True),
    ],
)
def test_what_is_a_comment(path, code, text, expected):
    start = code.index(text)
    assert read(path, code).is_comment(start, start + len(text)) is expected


def test_a_file_without_a_grammar_is_outlined_by_keywords():
    source = written(
        "cart.luau",
        """
        MAX_ITEMS = 1000
        -- function mentioned in a comment
        local function round(amount) end
        function Cart:total(discount)
          return round(discount)
        end
        """,
    )
    assert list(source.symbols) == ["MAX_ITEMS", "round", "Cart.total"]
    total = source.symbols["Cart.total"]
    assert total.is_guessed
    assert (total.span.start.line, total.facts, source.errors) == (3, [], [])


@pytest.mark.parametrize(
    ("path", "line", "expected"),
    [
        ("a.zig", "pub fn total(discount: u8) u8 {", "total"),
        ("a.cr", "  def empty?(cart)", "empty?"),
        ("a.clj", "(defn round-down [x]", "round-down"),
        ("a.cql", "CREATE TABLE carts (", "carts"),
        ("a.cql", "CREATE TABLE IF NOT EXISTS carts (", "carts"),
        ("a.proto", "message Cart {", "Cart"),
        ("a.R", "total <- function(x) {", "total"),
        ("Makefile", "test: build", "test"),
    ],
)
def test_keywords_of_other_languages(path, line, expected):
    assert list(read(path, line).symbols) == [expected]


def test_no_grammar_is_loaded_before_it_is_needed():
    script = """if True:
        import sys
        from killick.code.syntax import parsing
        from killick.code import source
        print([m for m in sys.modules if "sitter_" in m], parsing._grammar.cache_info().currsize)
    """
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[] 0"
