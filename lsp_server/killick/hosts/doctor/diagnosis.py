"""Running every check on one project."""

from dataclasses import dataclass
from pathlib import Path

from killick.base.errors import KillickError
from killick.base.roots import named_root
from killick.evidence.advice import FragileAnchor
from killick.hosts.doctor import checks, libraries, programs
from killick.hosts.doctor.findings import Finding, fault
from killick.project import Project
from killick.recall import model


@dataclass(frozen=True)
class Diagnosis:
    findings: list[Finding]
    anchors: list[FragileAnchor]

    @property
    def faults(self) -> list[Finding]:
        return [each for each in self.findings if each.state == "fault"]


def diagnose(folder: str | None) -> Diagnosis:
    findings, anchors = list(checks.check_grammars()), []
    can_parse = all(each.state == "ok" for each in findings)
    findings += libraries.check(libraries.SEMANTIC if model.is_installed() else {})
    root = named_root(folder) or Path.cwd().resolve()
    try:
        project = Project(folder)
        root = project.root
        findings += checks.check_folders(project)
        if can_parse:
            findings += checks.check_memories(project)
            anchors = project.fragile_anchors()
    except KillickError as error:
        cause, _, advice = str(error).partition("; ")
        findings.append(fault("store", cause, advice or "mend that path, or name another by --dir"))
    if root.is_dir():
        findings += checks.check_hosts(root)
        findings += programs.check(root)
    return Diagnosis(findings, anchors)
