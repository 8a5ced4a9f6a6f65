"""A guess at the declarations of a file that has no grammar: a keyword, then a name."""

import re

from killick.code.languages.table import Declaration
from killick.code.text import Text

_KEYWORDS = (
    "class|const|data|def|defmacro|defmodule|defn|defp|defun|enum|fn|fun|func|function|interface|"
    "let|local|macro|message|module|object|package|proc|procedure|record|rpc|service|struct|sub|"
    "subroutine|table|trait|type|val|var|view"
)
_DECLARATION = re.compile(
    (
        rf"^[ \t(]*(?:\w+[ \t]+)*?(?:(?i:{_KEYWORDS})[ \t]+)+(?i:if not exists )?"
        r"(?P<name>[A-Za-z_][\w.:-]*[\w?!]|\w)"
        r"|^(?:export[ \t]+)?(?P<bare>[A-Za-z_][\w.-]*)[ \t]*(?:[:?+]?=|<-|:|\(\))"
    ).encode(),
    re.MULTILINE,
)
_LONGEST_LINE = 400


def guess_outline(text: Text) -> list[Declaration]:
    found, offset = [], 0
    for line in text.data.split(b"\n"):
        if match := _DECLARATION.match(line[:_LONGEST_LINE]):
            start, end = match.span("name" if match["name"] else "bare")
            parts = tuple(filter(None, re.split(r"[.:]+", line[start:end].decode())))
            extent = offset, offset + len(line), offset + start, offset + end
            found.append(Declaration(parts, "function", *extent))
        offset += len(line) + 1
    return found
