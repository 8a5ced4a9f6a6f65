"""Findings in the formats that CI systems show beside the code."""

import json
from collections.abc import Callable, Sequence
from typing import Literal
from urllib.parse import quote

from killick.frozen import Frozen
from killick.render.text import one_line, printable
from killick.version import VERSION

_SARIF_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_GITHUB_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
_GITHUB_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_GITHUB_PROPERTY = _GITHUB_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})
# A message in SARIF is a format string, in which brackets make links.
_SARIF_MESSAGE = str.maketrans({"{": "{{", "}": "}}", "[": "\\[", "]": "\\]"})


class Annotation(Frozen):
    path: str
    """From the top of the repository, with `/`."""
    line: int
    """Counted from 1."""
    rule: str
    level: Literal["error", "warning", "note"]
    message: str


def github(annotations: Sequence[Annotation]) -> str:
    """Workflow commands for GitHub Actions, one to a line."""
    return "\n".join(
        f"::{_GITHUB_LEVELS[each.level]} file={printable(each.path).translate(_GITHUB_PROPERTY)},"
        f"line={each.line},title={f'killick {each.rule}'.translate(_GITHUB_PROPERTY)}"
        f"::{one_line(each.message).translate(_GITHUB_MESSAGE)}"
        for each in annotations
    )


def sarif(annotations: Sequence[Annotation]) -> str:
    """A SARIF 2.1.0 log."""
    rules = [{"id": rule} for rule in sorted({each.rule for each in annotations})]
    run = {
        "tool": {"driver": {"name": "killick", "version": VERSION, "rules": rules}},
        "results": [_sarif_result(each) for each in annotations],
    }
    return json.dumps({"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _sarif_result(annotation: Annotation) -> dict[str, object]:
    uri = quote(annotation.path, errors="surrogateescape")
    place = {
        "artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": max(annotation.line, 1)},
    }
    return {
        "ruleId": annotation.rule,
        "level": annotation.level,
        "message": {"text": one_line(annotation.message).translate(_SARIF_MESSAGE)},
        "locations": [{"physicalLocation": place}],
    }


FORMATS: dict[str, Callable[[Sequence[Annotation]], str]] = {"github": github, "sarif": sarif}
