"""Memories that were made without a language's table, and those that are read without it."""

import subprocess
import sys

import pytest

WITHOUT = """if True:
    import sys
    from killick.cli.main import main
    from killick.code import languages
    for table in sys.argv.pop(1).split():
        languages.OPTIONAL[table] = "dart"
        object.__setattr__(languages.load(table), "grammar", "not_installed:language")
    sys.exit(main())
"""
FEED = "class Feed {\n  int page(int all) {\n    return min(all, 25);\n  }\n}\n"


def without(tables, repo, *arguments):
    """The real command, where some grammars are not installed."""
    command = [sys.executable, "-P", "-c", WITHOUT, tables, *arguments]
    done = subprocess.run(command, cwd=repo.project.root, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_a_teammate_without_the_grammar_leaves_a_memory_unchecked(repo):
    repo.write("feed.dart", FEED)
    memory = repo.remember("A page has 25 items", "symbol:feed.dart::Feed.page")
    shown = without("dart:DART", repo, "get", memory.id)
    assert "killick[dart]" in shown
    assert "[ok]" not in shown
    without("dart:DART", repo, "verify", "--reseal", "--unsealed")
    repo.edit("feed.dart", "25", "40")
    assert repo.check(memory).state == "stale"


def test_a_block_that_was_sealed_without_the_grammar_holds_with_it(repo):
    repo.write("feed.dart", FEED)
    without("dart:DART", repo, "remember", "Pages are short", "--anchor", "symbol:feed.dart::page")
    [memory] = repo.project.verify().memories
    assert memory.is_verified
    repo.edit("feed.dart", "25", "40")
    assert repo.check(memory).edited


@pytest.mark.parametrize(
    ("path", "text", "anchor"),
    [
        ("a.ex", 'defmodule A do\n  @moduledoc """\n  Retries twice.\n  """\nend\n', "Retries"),
        ("a.sql", "/*\nKept for 7 days\n*/\nSELECT 1;\n", "7 days"),
        ("a.lua", "x = 1 --[[ in seconds ]]\n", "in seconds"),
    ],
)
def test_a_pattern_matches_what_it_did_without_the_table(repo, path, text, anchor):
    repo.write(path, text)
    tables = "elixir:ELIXIR sql:SQL lua:LUA"
    without(tables, repo, "remember", "It is so", "--anchor", f"contains:{path}::{anchor}")
    assert repo.project.verify().memories[0].is_verified


@pytest.mark.parametrize(
    ("path", "text", "name"),
    [
        ("a.lua", "function f()\n  local cap = 3\nend\n", "cap"),
        ("a.ex", "defmodule Shop.Cart do\n  def total, do: 1\nend\n", "total"),
        ("a.scala", "package shop\nobject A { def f = {\n  val cap = 3 } }\n", "shop"),
        ("a.sql", "CREATE TABLE public.carts (id int);\n", "public.carts"),
    ],
)
def test_an_unsealed_anchor_holds_for_all_that_a_keyword_finds(repo, path, text, name):
    repo.write(path, text)
    assert repo.project.root
    repo.write(
        ".killick/memories/0badcafe.md", f"---\nclaim: So\nanchors:\n- symbol:{path}::{name}\n---\n"
    )
    [memory] = repo.project.verify().memories
    assert (memory.state, memory.sealed) == ("ok", False)


def test_an_anchor_may_give_the_schema(repo):
    repo.write("a.sql", "CREATE TABLE shop.carts (size int DEFAULT 4);\n")
    memory = repo.remember("A cart has 4 slots", "symbol:a.sql::shop.carts")
    assert memory.memory.anchors == ("symbol:a.sql::carts",)
    assert memory.is_verified
