"""JSON, TOML and YAML, in which a name is the path to a key. A list adds nothing to the path."""

import re
from collections.abc import Iterator
from dataclasses import replace

import yaml
from tree_sitter import Node

from killick.code.languages.picks import pick, text_of
from killick.code.languages.repairs import code_only, overwrite
from killick.code.languages.scoping import Scoping
from killick.code.languages.table import (
    Declares,
    Language,
    Marks,
    Role,
    StringBody,
    for_types,
    types,
)
from killick.code.syntax import literals


def _without_trailing_commas(data: bytes) -> bytes:
    commas = re.finditer(rb"(?<=[^\s,\[{])\s*+(,)(?=\s*[]}])", code_only(data))
    return overwrite(data, ((comma.start(1), b" ") for comma in commas))


def _toml_string(node: Node, data: bytes) -> StringBody:
    """Single quotes are raw, and a long string drops a line break that opens it."""
    start, end = node.byte_range
    quotes = 3 if data.startswith((b'"""', b"'''"), start) else 1
    skipped = quotes + data.startswith(b"\n", start + quotes)
    return StringBody(start + skipped, end - quotes, is_raw=data.startswith(b"'", start))


def _as_string(node: Node) -> str:
    return literals.quote(text_of(node))


def _without_deep_nesting(data: bytes) -> bytes:
    """The YAML grammar's scanner overruns its buffer at about 250 levels."""
    return re.sub(rb"(?m)^[ ?:-](?=[ ?:-]{240})", b"#", data)


def _yaml_string(scalar: Node) -> str:
    text = text_of(scalar)
    is_quoted = scalar.type.endswith("quote_scalar")
    if "\n" not in text and scalar.type != "block_scalar" and not pick(scalar, "*"):
        return literals.quote(text[1:-1] if is_quoted else text)
    try:
        return literals.quote(str(yaml.load(f"- {text}\n", yaml.BaseLoader)[0]))
    except yaml.YAMLError:
        return literals.quote(text)


def _yaml_aliases(root: Node) -> Iterator[tuple[Node, Node, bool]]:
    """`*name` repeats the last value that its document has marked `&name`."""
    for document in pick(root, "*"):
        marked: dict[str, list[Node]] = {}
        for sign in re.finditer(rb"[&*]", document.text or b""):
            start = document.start_byte + sign.start()
            node = document.named_descendant_for_byte_range(start, start + 1)
            if node and node.type in ("anchor", "alias"):
                values = marked.setdefault(text_of(node)[1:], [])
                if node.type == "anchor":
                    values += pick(node, "..")
                elif values:
                    yield node, values[-1], len(values) > 1


_LISTS = Scoping(lists=types("array block_sequence flow_sequence"))

JSON = Language(
    name="json",
    grammar="tree_sitter_json:language",
    repair=_without_trailing_commas,
    parses_in_pieces=False,
    declarations={"pair": Declares("key", "key", "value", "value")},
    containers=types("object array"),
    numbers=types("number"),
    roles={"pair": [Marks(Role.KEY, "key", "value")]},
    scoping=_LISTS,
)
TOML = Language(
    name="toml",
    grammar="tree_sitter_toml:language",
    parses_in_pieces=False,
    declarations={
        **for_types("table table_array_element", Declares("key", "0", ".")),
        "pair": Declares("key", "0", "1", "1"),
    },
    containers=types("inline_table array"),
    implies_owners=True,
    strings=types("string quoted_key"),
    string_bodies=for_types("string quoted_key", _toml_string),
    numbers=types("integer float"),
    constants=types("boolean"),
    readers=for_types("offset_date_time local_date_time local_date local_time", _as_string),
    roles={"pair": [Marks(Role.KEY, "0", "1")]},
    names=types("bare_key"),
    paths=types("dotted_key"),
    scoping=_LISTS,
)
YAML = Language(
    name="yaml",
    grammar="tree_sitter_yaml:language",
    repair=_without_deep_nesting,
    parses_in_pieces=False,
    declarations=for_types(
        "block_mapping_pair flow_pair", Declares("key", "key", "value", "value")
    ),
    containers=types(
        "document block_node block_mapping block_sequence block_sequence_item "
        "flow_node flow_mapping flow_sequence"
    ),
    strings=frozenset(),
    numbers=types("integer_scalar float_scalar"),
    readers={
        **for_types(
            "string_scalar single_quote_scalar double_quote_scalar block_scalar timestamp_scalar",
            _yaml_string,
        ),
        "boolean_scalar": lambda scalar: text_of(scalar).lower(),
        "null_scalar": lambda _: "null",
    },
    transparent=types("block_node flow_node plain_scalar"),
    punctuation=types(", [ ] { } - ?"),
    synonyms={
        "flow_mapping": "block_mapping",
        "flow_sequence": "block_sequence",
        "flow_pair": "block_mapping_pair",
    },
    respellings={"block_sequence_item": lambda item: pick(item, "*") or ["null"]},
    roles=for_types("block_mapping_pair flow_pair", [Marks(Role.KEY, "key", "value")]),
    casts=for_types("block_node flow_node", "-1"),
    scoping=replace(_LISTS, aliases=_yaml_aliases),
)
