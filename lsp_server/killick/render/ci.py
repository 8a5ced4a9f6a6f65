"""A report as notes beside the code, in the formats that CI systems show."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote

from killick.base.paths import with_prefix
from killick.base.version import VERSION
from killick.evidence.verdicts import Verdict
from killick.render import text
from killick.render.account import revision_line
from killick.render.ci_rules import RULES
from killick.render.text import one_line, printable
from killick.results.upkeep import Report

Level = Literal["error", "warning", "note"]

_SARIF_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_GITHUB_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
_GITHUB_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_GITHUB_PROPERTY = _GITHUB_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})
# A message in SARIF is a format string, in which brackets make links.
_SARIF_MESSAGE = str.maketrans({"{": "{{", "}": "}}", "[": "\\[", "]": "\\]"})


@dataclass(frozen=True)
class Annotation:
    path: str
    """From the top of the repository, with `/`."""
    line: int
    """Counted from 1."""
    rule: str
    level: Level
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
    rules = [_sarif_rule(rule) for rule in sorted({each.rule for each in annotations})]
    run = {
        "tool": {"driver": {"name": "killick", "version": VERSION, "rules": rules}},
        "results": [_sarif_result(each) for each in annotations],
    }
    return json.dumps({"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _sarif_rule(name: str) -> dict[str, object]:
    meaning, remedy = RULES[name]
    return {
        "id": name,
        "shortDescription": {"text": meaning},
        "fullDescription": {"text": f"{meaning} {remedy}"},
        "help": {"text": remedy},
    }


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


def annotations(report: Report, prefix: str) -> list[Annotation]:
    """`prefix` is the way from the top of the repository to the project."""
    found = [
        Annotation(
            with_prefix(prefix, path), line, _rule(verdict), _level(report, verdict), message
        )
        for verdict in report.memories
        if verdict.memory.is_active and verdict.reason_code
        for path, line, message in _notes(verdict)
    ]
    for each in report.overruled:
        level: Level = "error" if report.objects_to(each) else "warning"
        found.append(Annotation(prefix + each.was.file, 1, "overruled", level, revision_line(each)))
    return found + [
        Annotation(prefix + problem.path, problem.line, "invalid", "error", problem.message)
        for problem in report.problems
    ]


def _notes(verdict: Verdict) -> Iterator[tuple[str, int, str]]:
    """One for a memory, or one for each line that breaks it."""
    if verdict.reason_code != "forbidden":
        yield *_place(verdict), _message(verdict)
    for place, line in verdict.breaches:
        message = f"{verdict.id} [{text.flags(verdict)}] {verdict.claim} — `{line}` breaks it"
        yield place.path, place.span.start.line + 1, message


def _rule(verdict: Verdict) -> str:
    if verdict.violated:
        return "violated"
    return "edited" if verdict.edited else verdict.reason_code or ""


def _level(report: Report, verdict: Verdict) -> Level:
    return "error" if report.fails(verdict) else "warning" if verdict.is_doubted else "note"


def _message(verdict: Verdict) -> str:
    suggestion = f"; suggested: {verdict.suggestion}" if verdict.suggestion else ""
    return text.line(verdict) + suggestion


def _place(verdict: Verdict) -> tuple[str, int]:
    """The code that is to blame or, when that has gone, the anchor in the memory's file."""
    memory = verdict.memory
    for evidence in sorted(verdict.anchors, key=lambda each: each.reason != verdict.reason):
        if evidence.reason_code == verdict.reason_code:
            changed = (each.place for each in evidence.changes if evidence.edited)
            if place := next(filter(None, changed), evidence.blame):
                return place.path, place.span.start.line + 1
            if evidence.path and evidence.start_line:
                return evidence.path, evidence.start_line
            return memory.file, memory.lines.get(evidence.spec, 0) + 1
    return memory.file, memory.lines.get("claim", 0) + 1
