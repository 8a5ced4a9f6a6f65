"""A diagnosis as text and as JSON."""

from dataclasses import asdict
from typing import Any

from killick.hosts.doctor.diagnosis import Diagnosis
from killick.render import reports
from killick.render.text import counted


def payload(diagnosis: Diagnosis) -> dict[str, Any]:
    return {
        "checks": [asdict(each) for each in diagnosis.findings],
        "anchors": [asdict(each) for each in diagnosis.anchors],
    }


def text(diagnosis: Diagnosis) -> str:
    lines = [line for each in diagnosis.findings for line in each.lines()]
    # A fault may have kept the anchors from being looked at.
    if diagnosis.anchors or not diagnosis.faults:
        lines += ["", reports.fragile(diagnosis.anchors)]
    total = counted(len(diagnosis.faults), "fault") if diagnosis.faults else "no faults"
    return "\n".join([*lines, "", total])
