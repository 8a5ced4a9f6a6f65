"""Vue, Svelte and Astro. All but their scripts is blanked, so every offset stays as it is."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from tree_sitter import Node

from killick.code.embedded.script import Run, Script
from killick.code.languages import language_of
from killick.code.languages.picks import pick, when
from killick.code.languages.repairs import blank, overwrite
from killick.code.languages.table import Declares, Language, for_types
from killick.code.text import Text

_FRONT_MATTER = re.compile(
    rb"(?:\s|<!--.*?-->)*+---(.*?)(?:^[ \t]*---[ \t]*(?=$|<)|---[ \t]*$(?!.*^---)|\Z)", re.S | re.M
)
_ATTRIBUTES = rb"""(?:[^>"'{/]++|"[^"]*+"|'[^']*+'|\{(?:[^{}]|\{[^{}]*+\})*+\}|/(?!>))*+"""
# Besides scripts, whatever may hold a `<script>` that is not the component's own.
_ELEMENT = re.compile(
    rb"<!--.*?(?:-->|\Z)|\{\s*(?:@html\s+)?`[^`]*+`|\{\s*/\*.*?(?:\*/|\Z)"
    rb"""|(?<!["'`])<(?P<tag>script|style|template|svelte:head)(?=[\s>/])(?P<attributes>%b)"""
    rb"(?:/>|>(?P<content>.*?)(?:</(?P=tag)\s*>|\Z))" % _ATTRIBUTES,
    re.S,
)
# Those of HTML, and of styles and expressions. An attribute's value has none.
_COMMENT = re.compile(
    rb"""=(?:"[^"\n]*+"|'[^'\n]*+')|(?P<comment>(?<!["'`])<!--.*?(?:-->|\Z)"""
    rb"|(?<![^\s;{}>])/\*(?:(?!\s/\*).)*?\*/|(?:^|(?<=[;{,]))[ \t]*+//[^\n]*+)",
    re.S | re.M,
)
_ATTRIBUTE = re.compile(rb"""(?<!\S)(lang|type)\s*=\s*["']?(?:text/|application/)?([\w+-]*)""")
_SUFFIXES = {
    **for_types("js jsx javascript babel module", ".js"),
    **for_types("ts typescript", ".ts"),
    "tsx": ".tsx",
}
_RICHEST_FIRST = (".tsx", ".ts", ".js")


class _Part(NamedTuple):
    start: int
    end: int
    suffix: str


def script_of_component(text: Text, kind: str) -> Script:
    """`kind` is the file's suffix."""
    data = text.data
    parts = list(_parts(data, kind))
    suffixes = {each.suffix for each in parts} or {".js"}
    suffix = next((each for each in _RICHEST_FIRST if each in suffixes), min(suffixes))
    language = language_of(f"_{suffix}")
    markup = overwrite(data, ((start, blank(data[start:end])) for start, end, _ in parts))
    return Script(
        Text(overwrite(blank(data), ((start, data[start:end]) for start, end, _ in parts))),
        suffix,
        _for_svelte(language) if language and kind == ".svelte" else language,
        [Run(start, end, start, end) for start, end, _ in parts],
        [(start, end) for start, end, _ in parts],
        comments=[each.span() for each in _COMMENT.finditer(markup) if each["comment"]],
    )


def _parts(data: bytes, kind: str) -> Iterator[_Part]:
    is_astro = kind == ".astro"
    if front := _FRONT_MATTER.match(data) if is_astro else None:
        yield _Part(*front.span(1), ".ts")
    for element in _ELEMENT.finditer(data, front.end() if front else 0):
        if element["tag"] == b"script" and element["content"]:
            said = {k: v.decode().lower() for k, v in _ATTRIBUTE.findall(element["attributes"])}
            lang = said.get(b"lang") or said.get(b"type") or ("ts" if is_astro else "js")
            # Any other type is data, such as `application/ld+json`.
            if lang in _SUFFIXES or b"lang" in said:
                yield _Part(*element.span("content"), _SUFFIXES.get(lang, f".{lang}"))


@cache
def _for_svelte(language: Language) -> Language:
    """`$: total = ...` declares `total`, and `$cart` uses the store `cart`."""
    reactive = Declares("constant", when("label", _assigned_variable, reads="$"))
    stores = for_types("identifier member_expression call_expression", r"^\$(\w+)")
    return replace(
        language,
        declarations={**language.declarations, "labeled_statement": reactive},
        scoping=replace(language.scoping, templates={**language.scoping.templates, **stores}),
    )


def _assigned_variable(statement: Node) -> list[Node]:
    targets = pick(statement, "body/:assignment_expression/left")
    return [each for each in targets if each.type == "identifier"]
