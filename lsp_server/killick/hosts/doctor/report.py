"""A diagnosis as text and as JSON."""

from dataclasses import asdict
from typing import Any

from killick.hosts.doctor import Diagnosis
from killick.render import reports
from killick.render.text import counted, one_line


def payload(diagnosis: Diagnosis) -> dict[str, Any]:
    return {
        "checks": [asdict(each) for each in diagnosis.findings],
        "anchors": [asdict(each) for each in diagnosis.anchors],
    }


def text(diagnosis: Diagnosis) -> str:
    lines = []
    for each in diagnosis.findings:
        lines.append(f"{each.state:<7} {each.check:<9} {one_line(each.message)}")
        lines += [f"{'':<17} → {one_line(each.mend)}"] if each.mend else []
    # A fault may have kept the anchors from being looked at.
    if diagnosis.anchors or not diagnosis.faults:
        lines += ["", reports.fragile(diagnosis.anchors)]
    total = counted(len(diagnosis.faults), "fault") if diagnosis.faults else "no faults"
    return "\n".join([*lines, "", total])
