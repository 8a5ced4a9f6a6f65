"""The items inside a macro call, as in `cfg_if!`, `lazy_static!` and `bitflags!`."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile

from tree_sitter import Node

from killick.code.languages.picks import chain, pick, pick_text
from killick.code.languages.repairs import blank, code_only
from killick.code.languages.table import Unparsed

_ITEM = re.compile(rb"\b(?:fn|struct|enum|union|trait|type|const|static|mod|macro_rules!)\s+\w")
_FLAGS = re.compile(rb"\b(struct)\s+\w+\s*(:[^{;]+)\{([^{}]*)\}")
_FLAG = re.compile(rb"\b(const)\b[^;]*(;)")


def bodies(call: Node) -> Iterator[Unparsed]:
    """The macro's name and attributes bear on its items, as do the conditions of a `cfg_if!`."""
    heads = [*_attributes(call), *pick(call, "macro")]
    for body in pick(call, ":token_tree"):
        has_branches = pick_text(body, lambda node: node.children[1:]) == "if"
        for each in pick(body, ":token_tree") if has_branches else [body]:
            text = each.text or b""
            if has_branches and not text.startswith(b"{"):
                heads.append(each)
            elif _ITEM.search(text):
                yield Unparsed(each, tuple(heads), tuple(_flags_as_enums(text, each.start_byte)))


def _attributes(call: Node) -> list[Node]:
    parent = call.parent
    statement = parent if parent and parent.type == "expression_statement" else call
    before = chain(statement, lambda node: [each] if (each := node.prev_named_sibling) else [])
    code = (each for each in islice(before, 1, None) if not each.is_extra)
    return list(takewhile(lambda node: node.type == "attribute_item", code))[::-1]


def _flags_as_enums(text: bytes, offset: int) -> Iterator[tuple[int, bytes]]:
    """`struct Mode: u8 { const READ = 1; }` is parsed as `enum Mode { READ = 1, }`."""
    code = code_only(text)
    for flags in _FLAGS.finditer(code):
        yield offset + flags.start(1), b"enum  "
        yield offset + flags.start(2), blank(flags[2])
        for flag in _FLAG.finditer(code, *flags.span(3)):
            yield offset + flag.start(1), blank(flag[1])
            yield offset + flag.start(2), b","
