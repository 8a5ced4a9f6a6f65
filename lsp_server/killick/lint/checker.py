"""The findings of an instruction file."""

from killick.code.view import View
from killick.lint.findings import Finding
from killick.lint.inquiry import Inquiry
from killick.lint.markdown import references_in
from killick.lint.name_check import NameCheck
from killick.lint.past import Past
from killick.lint.path_check import PathCheck
from killick.lint.references import Reference


class Checker:
    def __init__(self, view: View, past: Past | None = None) -> None:
        """Pass the same `past` to several checkers to spare git the same questions."""
        self.view, self.past = view, past or Past(view.root)
        self.inquiry = Inquiry(view, self.past)
        paths, names = PathCheck(self.inquiry), NameCheck(self.inquiry)
        self._checks = {"path": paths.check, "name": names.check_name, "task": names.check_task}

    def judge(self, reference: Reference) -> Finding | None:
        return self._checks[reference.kind](reference)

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
