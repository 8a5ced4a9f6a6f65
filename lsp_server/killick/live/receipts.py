"""What an editor tells somebody who has saved, retracted or restored a memory."""

from killick.evidence.verdicts import Verdict
from killick.memory.record import anchor_kind
from killick.project import Project
from killick.render import text

_MOST_CLAIMS_QUOTED = 3


def announcement(project: Project, verdict: Verdict) -> str:
    pins = ", ".join(pin for each in verdict.anchors for pin in each.pins)
    notes = [f"Saved memory {verdict.id}", *warnings_on(verdict), *[f"pinned: {pins}"] * bool(pins)]
    fallen = what_fell(project, verdict, support="the old claim")
    return text.one_line(f"{'; '.join(notes)}. {fallen}")


def warnings_on(verdict: Verdict) -> tuple[str, ...]:
    """Whoever saves a claim from the code expects the code to check it."""
    if verdict.warnings or any(anchor_kind(each.spec) != "exists" for each in verdict.anchors):
        return verdict.warnings
    paths = " and ".join(str(each.path) for each in verdict.anchors)
    return ("nothing checks the claim" + f", only the existence of {paths}" * bool(paths),)


def restore(project: Project, reference: str) -> tuple[Verdict, list[str]]:
    """The restored memory, and a line for each that it retired."""
    before = project.history(reference).in_use
    verdict = project.restore(reference)
    retired = (project.get(each.id) for each in before if each.id in verdict.memory.supersedes)
    return verdict, [f"retired {text.line(each)}" for each in retired]


def what_fell(project: Project, verdict: Verdict, support: str = "it") -> str:
    if not verdict.falls:
        return ""
    claims = [f"“{project.get(each).claim}”" for each in verdict.falls[:_MOST_CLAIMS_QUOTED]]
    rest = len(verdict.falls) - len(claims)
    named = ", ".join(claims) + f" and {rest} more" * bool(rest)
    return f"What rested on {support} is now stale: {named}."
