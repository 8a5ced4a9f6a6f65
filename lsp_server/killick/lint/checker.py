"""The findings of an instruction file."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial

from killick.code.names import grouped
from killick.code.view import View
from killick.lint.checks.names import NameCheck
from killick.lint.checks.outside import is_outside, runs_elsewhere
from killick.lint.checks.paths import PathCheck, check_pattern
from killick.lint.checks.tasks import check_task
from killick.lint.checks.unseen import Unseen
from killick.lint.context.exemptions import is_illustration
from killick.lint.context.inquiry import Inquiry
from killick.lint.context.past import Past
from killick.lint.context.wording import may_be_planned
from killick.lint.extract.markdown import mentions_in
from killick.lint.extract.references import Kind, Reference
from killick.lint.findings import Finding

_MOST_REPEATS = 20


class Checker:
    def __init__(self, view: View, past: Past | None = None) -> None:
        """Pass the same `past` to several checkers to spare git the same questions."""
        self.view, self.past = view, past or Past(view.root)
        self.inquiry = Inquiry(view, self.past)
        paths, names = PathCheck(self.inquiry), NameCheck(self.inquiry)
        self._checks: dict[Kind, Callable[[Reference], Finding | None]] = {
            "path": paths.check,
            "pattern": partial(check_pattern, self.inquiry),
            "name": names.check_name,
            "word": names.check_word,
            "task": partial(check_task, self.inquiry),
        }
        unseen = Unseen(self.inquiry)
        self._judge_alone = cache(lambda each: unseen.excused(self._checks[each.kind](each)))
        self._by_meaning = cache(self._grouped)

    def judge(self, reference: Reference) -> Finding | None:
        found = self._judge_alone(reference)
        if found and self._need_not_exist(reference):
            return self.inquiry.unresolved(reference)
        if found and found.level == "unresolved" and (repeat := self._dead_elsewhere(reference)):
            return replace(repeat, reference=reference)
        return found

    def _need_not_exist(self, reference: Reference) -> bool:
        lead = self.inquiry.lead_of(reference)
        return is_illustration(reference, lead) or runs_elsewhere(self.inquiry, reference)

    def _dead_elsewhere(self, reference: Reference) -> Finding | None:
        """Another line of its file may show that it, or a folder that it is in, is dead."""
        if self.inquiry.wording(reference).knows_absence or may_be_planned(reference):
            return None
        if reference.kind == "path" and is_outside(self.inquiry, reference):
            return None
        for repeat in self._dead_as(reference, reference.meaning):
            if (repeat.reference.text, repeat.reference.setting) == (
                reference.text,
                reference.setting,
            ):
                return repeat
            if "tree" not in (repeat.reference.setting, reference.setting):
                return replace(repeat, suggestion=None, is_certain=False)
        for at, letter in enumerate(reference.meaning[:-1]):
            folder = reference.meaning[: at + 1]
            spellings = (folder, folder[:-1]) if letter == "/" else ()
            found = (each for spelling in spellings for each in self._dead_as(reference, spelling))
            if dead := next(found, None):
                return Finding(reference, "dead", f"is in `{folder}`, which {dead.reason}")
        return None

    def _dead_as(self, reference: Reference, meaning: str) -> Iterator[Finding]:
        """The findings for the first few places where its file names `meaning`."""
        alike = self._by_meaning(reference.file, reference.kind).get(meaning, [])
        told = (each for each in alike[:_MOST_REPEATS] if not self.inquiry.is_exempt(each))
        dead = (e for e in map(self._judge_alone, told) if e and e.level == "dead")
        return (each for each in dead if not self._need_not_exist(each.reference))

    def _grouped(self, file: str, kind: Kind) -> dict[str, list[Reference]]:
        return grouped(self.inquiry.named_in(file, kind), lambda each: each.meaning)

    def check(self, path: str) -> list[Finding]:
        """Dead and unresolved references, in the order of the file."""
        source = self.view.source(path)
        findings: list[Finding] = []
        last_entry: Finding | None = None
        for reference in mentions_in(source) if source else ():
            is_told = last_entry and _lies_in(reference, last_entry)
            if is_told or self.inquiry.is_exempt(reference):
                continue
            if (finding := self.judge(reference)) and not _may_be_mere_word(finding):
                findings.append(finding)
                last_entry = finding if reference.kind == "path" else last_entry
        return findings


def _may_be_mere_word(finding: Finding) -> bool:
    """Diagrams are full of words like "GraphQL", which are not worth listing as unresolved."""
    is_drawn_name = (finding.reference.kind, finding.reference.setting) == ("name", "tree")
    is_hint = finding.reference.kind in ("word", "pattern")
    return (is_drawn_name or is_hint) and finding.level == "unresolved"


def _lies_in(entry: Reference, folder: Finding) -> bool:
    """Whether a diagram draws an entry inside a dead folder, which says it all."""
    above = folder.reference
    is_drawn = entry.setting == above.setting == "tree" and above.meaning.endswith("/")
    return is_drawn and folder.level == "dead" and entry.meaning.startswith(above.meaning)
