"""`killick doctor`: what keeps killick from working here, and how to mend it."""

from dataclasses import dataclass
from pathlib import Path

from killick.base.errors import KillickError
from killick.base.roots import named_root
from killick.evidence.advice import FragileAnchor
from killick.hosts.doctor import configuration, grammars, programs, store
from killick.hosts.doctor.findings import Finding, fault
from killick.project import Project


@dataclass(frozen=True)
class Diagnosis:
    findings: list[Finding]
    anchors: list[FragileAnchor]

    @property
    def faults(self) -> list[Finding]:
        return [each for each in self.findings if each.state == "fault"]


def diagnose(folder: str | None) -> Diagnosis:
    findings, anchors = list(grammars.check()), []
    can_parse = all(each.state == "ok" for each in findings)
    root = named_root(folder) or Path.cwd().resolve()
    try:
        project = Project(folder)
        root = project.root
        findings += store.check_folders(project)
        if can_parse:
            findings += store.check_memories(project)
            anchors = project.fragile_anchors()
    except KillickError as error:
        cause, _, advice = str(error).partition("; ")
        findings.append(fault("store", cause, advice or "mend that path, or name another by --dir"))
    if root.is_dir():
        findings += configuration.check(root)
        findings += programs.check(root)
    return Diagnosis(findings, anchors)
