"""One run over a project's instruction files, and how it reads in a terminal, in JSON and in CI."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from killick.base.errors import KillickError
from killick.code.unread import why_unread
from killick.code.view import View
from killick.lint.checker import Checker
from killick.lint.findings import Finding
from killick.lint.fixes import apply_fixes
from killick.render.ci import Annotation
from killick.render.text import counted, one_line


@dataclass(frozen=True)
class Report:
    files: list[str] = field(default_factory=list)
    """Those that were read."""
    unread: dict[str, str] = field(default_factory=dict)
    """Those that should have been, each with the cause."""
    findings: list[Finding] = field(default_factory=list)
    fixed: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What could not be checked or fixed."""

    @property
    def dead(self) -> list[Finding]:
        return [each for each in self.findings if each.level == "dead"]


def lint(view: View, files: Sequence[str], *, fix: bool = False) -> Report:
    """Check the files. With `fix`, write the renames that are certain into them."""
    checker, report = Checker(view), Report()
    for path in files:
        if cause := why_unread(view, path):
            report.notes.append(f"not checked: {path} {cause}")
            # A link to somebody's own notes elsewhere is no fault of the project's.
            if not (view.root / path).is_symlink():
                report.unread[path] = cause
            continue
        report.files.append(path)
        findings = checker.check(path)
        if fix and (certain := [each for each in findings if each.is_certain]):
            try:
                apply_fixes(view, path, certain)
            except (KillickError, OSError) as error:
                report.notes.append(f"not fixed: {error}")
            else:
                report.fixed.extend(_distinct(certain))
                findings = [each for each in findings if not each.is_certain]
        report.findings.extend(_distinct(findings))
    if (doubts := len(report.findings) - len(report.dead)) and (gap := checker.past.gap):
        report.notes.append(
            f"{gap}, so {counted(doubts, 'unresolved reference')} may be dead; "
            "--unresolved lists them"
        )
    return report


def as_text(report: Report, shown: Sequence[Finding]) -> str:
    lines = [_line(each, "fixed") for each in report.fixed]
    lines += [_line(each, each.level) for each in shown]
    return "\n".join([*lines, "; ".join(_summary(report))])


def as_json(report: Report, shown: Sequence[Finding]) -> dict[str, object]:
    return {
        "findings": list(map(_payload, shown)),
        "fixed": list(map(_payload, report.fixed)),
        "notes": report.notes,
    }


def as_annotations(report: Report, shown: Sequence[Finding], prefix: str) -> list[Annotation]:
    """`prefix` leads from the top of the repository to the project."""
    unread = [
        Annotation(prefix + path, 1, "unread-file", "error", f"{path} {cause}")
        for path, cause in report.unread.items()
    ]
    return unread + [
        Annotation(
            prefix + each.reference.file,
            each.reference.line + 1,
            each.rule,
            "error" if each.level == "dead" else "note",
            each.message,
        )
        for each in shown
    ]


def _distinct(findings: list[Finding]) -> Iterable[Finding]:
    """`[a.md](a.md)` has two places to mend, but there is one thing to say."""
    return {(each.reference.line, each.message): each for each in findings}.values()


def _line(finding: Finding, label: str) -> str:
    reference = finding.reference
    return one_line(f"{reference.file}:{reference.line + 1}: {label}: {finding.message}")


def _summary(report: Report) -> Iterator[str]:
    if report.unread:
        yield f"{counted(len(report.unread), 'file')} could not be read"
    elif not report.files:
        yield "found no instruction files, such as AGENTS.md or CLAUDE.md"
    if not report.files:
        return
    dead = counted(len(report.dead), "dead reference") if report.dead else "no dead references"
    yield f"{dead} in {counted(len(report.files), 'file')}"
    if report.fixed:
        yield f"fixed {len(report.fixed)}"
    elif fixable := sum(each.is_certain for each in report.dead):
        yield f"--fix mends {fixable}"


def _payload(finding: Finding) -> dict[str, object]:
    return {
        "path": finding.reference.file,
        "line": finding.reference.line + 1,
        "reference": finding.reference.text,
        "level": finding.level,
        "message": finding.message,
        "suggestion": finding.suggestion,
        "fixable": finding.is_certain,
    }
