"""The tasks that a project defines: package.json's scripts, and make's and just's targets."""

import posixpath
import re

from killick.code.names import join_name
from killick.code.source import Source
from killick.code.text import Span

_RUNNERS = {
    "package.json": "npm",
    **dict.fromkeys(("makefile", "gnumakefile", ".mk"), "make"),
    **dict.fromkeys(("justfile", ".justfile", ".just"), "just"),
}
_MAKE_PART = re.compile(
    r"makefile\.[\w.-]+|make\.(?![cm]?[jt]s$|py$|sh$|bat$|go$|rs$)\w+|.+\.make?"
)
_OPEN_ENDED = re.compile(
    rb"(?m)^(?:-?include|import\??|mod) (?!\S*\.env\b)|^[\w-]*(?:%|\$[({]\w+[)}])[\w-]*:(?!=)"
)
_RULES = {
    "make": r"(?m)^(?:[\w%./-]+[ \t]+)*({})(?:[ \t]+[\w%./-]+)*[ \t]*:(?!=)",
    "just": r"(?m)^(?:@|alias |mod\?? )?({})(?![\w-])",
}


def runner_of(path: str) -> str | None:
    name = posixpath.basename(path).lower()
    if _MAKE_PART.fullmatch(name):
        return "make"
    return _RUNNERS.get(name) or _RUNNERS.get(posixpath.splitext(name)[1])


def may_define_unseen(source: Source, task: str) -> bool:
    """Whether a file spells a task in some other way, makes up targets or brings in others'."""
    if runner_of(source.path) == "npm":
        return False
    # Recipes and comments have all sorts of words.
    spelled = rb"(?m)^(?!\t).*(?<![\w-])%b(?![\w-])" % re.escape(task.encode())
    outside_comments = re.sub(rb"#.*", b"", source.text.data)
    return bool(re.search(spelled, outside_comments) or _OPEN_ENDED.search(source.text.data))


def find_task(source: Source, meaning: str) -> Span | None:
    """Where a file defines a task such as `make test`."""
    runner, _, task = meaning.partition(" ")
    if runner_of(source.path) != runner or task.encode() not in source.text.data:
        return None
    if runner == "npm":
        script = source.symbols.get(join_name(("scripts", task)))
        return script.name_spans[0] if script else None
    rule = re.search(_RULES[runner].format(re.escape(task)).encode(), source.text.data)
    return source.text.span(*rule.span(1)) if rule else None
