"""Running every check on one project."""

from dataclasses import dataclass
from pathlib import Path

from killick.base.errors import KillickError, NoStoreError
from killick.base.roots import named_root
from killick.code.stores import stores_left_out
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
    left_out = stores_left_out(root)
    findings += (fault("store", each.cause, f"run {each.mend}") for each in left_out)
    try:
        project = Project(folder)
        root = project.root
        findings += checks.check_folders(project)
        if can_parse:
            findings += checks.check_memories(project)
            anchors = project.fragile_anchors()
    except KillickError as error:
        cause, _, advice = str(error).partition("; ")
        if not (left_out and isinstance(error, NoStoreError)):
            mend = advice or "mend that path, or name another by --dir"
            findings.append(fault("store", cause, mend))
    if root.is_dir():
        findings += checks.check_hosts(root)
        findings += programs.check(root)
    return Diagnosis(findings, anchors)
