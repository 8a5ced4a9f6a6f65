"""Which language a file is in. A table is imported when its first file is met.

To add a language:

1. Add its grammar's wheel to `pyproject.toml`, and its suffixes to `TABLES`.
2. Write its table beside this file. `table.py` and `scoping.py` describe each field, and `picks.py`
   the notation for paths; `java.py` is a short model. Where the grammar's tree does not nest as the
   code does, `reshape` mends it first, as in `hcl.py`.
3. Add `tests/fixtures/languages/cart.SUFFIX`, its rows in `tests/code/test_languages.py`, and its
   stories in `tests/reach/stories/`. The property tests pick it up by themselves.
4. Run `python -m tests.code.test_recorded`, and read what it adds under `tests/code/recorded/`. A
   change to the files of another language would alter the seals that users have stored.
"""

import importlib
import importlib.util
import posixpath
import re
from functools import cache

from killick.code.languages.table import Language

# By suffix, by whole name, or by the program that a `#!` line names.
TABLES = {
    "bash:BASH": "*.sh *.bash .bashrc .bash_profile .profile .envrc PKGBUILD #!bash "
    "#!sh #!dash #!ksh",
    "c:C": "*.c",
    "c:CPP": "*.h *.cc *.cpp *.cxx *.c++ *.hh *.hpp *.hxx *.h++ *.ipp *.inl",
    "csharp:CSHARP": "*.cs *.csx",
    "dart:DART": "*.dart",
    "dockerfile:DOCKERFILE": "Dockerfile Containerfile Dockerfile.* Containerfile.* "
    "*.dockerfile *.containerfile",
    "elixir:ELIXIR": "*.ex *.exs #!elixir",
    "go:GO": "*.go",
    "hcl:HCL": "*.tf *.tfvars *.tofu *.hcl *.nomad",
    "java:JAVA": "*.java",
    "javascript:JAVASCRIPT": "*.js *.jsx *.mjs *.cjs #!node",
    "javascript:TYPESCRIPT": "*.ts *.mts *.cts *.vue *.svelte *.astro #!deno #!bun #!tsx",
    "javascript:TSX": "*.tsx",
    "kotlin:KOTLIN": "*.kt *.kts",
    "lua:LUA": "*.lua *.rockspec #!lua #!luajit",
    "markdown:MARKDOWN": "*.md *.markdown *.mdx *.mdc",
    "php:PHP": "*.php #!php",
    "python:PYTHON": "*.py *.pyi *.pyw #!python #!pypy",
    "ruby:RUBY": "*.rb *.rake *.gemspec *.ru Gemfile Rakefile Guardfile Podfile "
    "Vagrantfile Brewfile #!ruby",
    "rust:RUST": "*.rs",
    "scala:SCALA": "*.scala *.sbt",
    "settings:JSON": "*.json *.jsonc .babelrc .swcrc composer.lock",
    "settings:TOML": "*.toml Pipfile Cargo.lock poetry.lock uv.lock",
    "settings:YAML": "*.yaml *.yml .clang-format CITATION.cff",
    "sql:SQL": "*.sql *.ddl *.pgsql *.psql",
    "swift:SWIFT": "*.swift",
}
OPTIONAL = {"dart:DART": "dart"}
"""The tables whose grammar comes with an extra, and its name."""
_BY_SIGN = {sign: table for table, signs in TABLES.items() for sign in signs.split()}
_SHEBANG = re.compile(rb"#![ \t]*\S*/(?:env(?:[ \t]+-\S+)*[ \t]+)?([a-z]+)[\d.]*(?!\S)")


def language_of(path: str, data: bytes = b"") -> Language | None:
    """By its name or, for a script without a suffix, by the `#!` line of its content."""
    table = _table_of(path, data)
    return load(table) if table and is_installed(table) else None


def missing_extra(path: str) -> str | None:
    """The extra without which this file has no table."""
    table = _table_of(path)
    return OPTIONAL[table] if table and not is_installed(table) else None


def _table_of(path: str, data: bytes = b"") -> str | None:
    name = posixpath.basename(path)
    stem, suffix = posixpath.splitext(name)
    if not suffix and (shebang := _SHEBANG.match(data)):
        return _BY_SIGN.get(f"#!{shebang[1].decode()}")
    variant = None if suffix == ".dockerignore" else _BY_SIGN.get(f"{stem}.*")
    return _BY_SIGN.get(name) or _BY_SIGN.get(f"*{suffix.lower()}") or variant


def family_of(path: str) -> str:
    """Equal for two files when code could move from one to the other."""
    language = language_of(path)
    return (language.family or language.name) if language else posixpath.splitext(path)[1]


@cache
def is_installed(table: str) -> bool:
    if table not in OPTIONAL:
        return True
    return importlib.util.find_spec(load(table).grammar.partition(":")[0]) is not None


@cache
def load(table: str) -> Language:
    module, _, name = table.partition(":")
    language: Language = getattr(importlib.import_module(f"{__name__}.{module}"), name)
    return language
