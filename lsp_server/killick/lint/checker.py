"""The findings of an instruction file."""

from dataclasses import replace
from functools import cache

from killick.code.view import View
from killick.lint.findings import Finding
from killick.lint.inquiry import Inquiry
from killick.lint.markdown import references_in
from killick.lint.name_check import NameCheck
from killick.lint.past import Past
from killick.lint.path_check import PathCheck
from killick.lint.references import Reference
from killick.lint.wording import may_be_planned


class Checker:
    def __init__(self, view: View, past: Past | None = None) -> None:
        """Pass the same `past` to several checkers to spare git the same questions."""
        self.view, self.past = view, past or Past(view.root)
        self.inquiry = Inquiry(view, self.past)
        paths, names = PathCheck(self.inquiry), NameCheck(self.inquiry)
        self._checks = {"path": paths.check, "name": names.check_name, "task": names.check_task}
        self._judge_alone = cache(lambda reference: self._checks[reference.kind](reference))

    def judge(self, reference: Reference) -> Finding | None:
        found = self._judge_alone(reference)
        if found and found.level == "unresolved" and (twin := self._dead_twin(reference)):
            return replace(twin, reference=reference)
        return found

    def _dead_twin(self, reference: Reference) -> Finding | None:
        """What one line shows to be dead is dead wherever its file repeats it."""
        if self.inquiry.wording(reference).allows_absence or may_be_planned(reference):
            return None
        twins = (
            each
            for each in self.inquiry.beside(reference, None)
            if (each.text, each.meaning) == (reference.text, reference.meaning)
            and each.setting == reference.setting
            and not self.inquiry.is_exempt(each)
        )
        return next((e for e in map(self._judge_alone, twins) if e and e.level == "dead"), None)

    def check(self, path: str) -> list[Finding]:
        """Dead and unresolved references, in the order of the file."""
        source = self.view.source(path)
        findings: list[Finding] = []
        for reference in references_in(source) if source else ():
            is_told = findings and _lies_in(reference, findings[-1])
            if is_told or self.inquiry.is_exempt(reference):
                continue
            if finding := self.judge(reference):
                findings.append(finding)
        return findings


def _lies_in(entry: Reference, folder: Finding) -> bool:
    """Whether a diagram draws an entry inside a dead folder, which says it all."""
    above = folder.reference
    is_drawn = entry.setting == above.setting == "tree" and above.meaning.endswith("/")
    return is_drawn and folder.level == "dead" and entry.meaning.startswith(above.meaning)
