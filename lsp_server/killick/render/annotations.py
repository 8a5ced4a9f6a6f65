"""A report as notes beside the code, for the formats in `ci`."""

from typing import Literal

from killick.evidence.verdicts import Verdict
from killick.render import text
from killick.render.ci import Annotation
from killick.results.upkeep import Report


def annotations(report: Report, prefix: str) -> list[Annotation]:
    """`prefix` is the way from the top of the repository to the project."""
    found = []
    for verdict in report.memories:
        if verdict.memory.is_active and verdict.reason_code:
            path, line = _place(verdict)
            level = _level(report, verdict)
            rule = "edited" if verdict.edited else verdict.reason_code
            found.append(Annotation(prefix + path, line, rule, level, _message(verdict)))
    return found + [
        Annotation(prefix + problem.path, problem.line, "invalid", "error", problem.message)
        for problem in report.problems
    ]


def _level(report: Report, verdict: Verdict) -> Literal["error", "warning", "note"]:
    return "error" if report.fails(verdict) else "warning" if verdict.is_doubted else "note"


def _message(verdict: Verdict) -> str:
    suggestion = f"; suggested: {verdict.suggestion}" if verdict.suggestion else ""
    return text.line(verdict) + suggestion


def _place(verdict: Verdict) -> tuple[str, int]:
    """The code that is to blame or, when that has gone, the anchor in the memory's file."""
    memory = verdict.memory
    for evidence in verdict.anchors:
        if evidence.reason_code == verdict.reason_code:
            changed = (each.place for each in evidence.changes if evidence.edited)
            if place := next(filter(None, changed), evidence.blame):
                return place.path, place.span.start.line + 1
            if evidence.path and evidence.start_line:
                return evidence.path, evidence.start_line
            return memory.file, memory.lines.get(evidence.spec, 0) + 1
    return memory.file, memory.lines.get("claim", 0) + 1
