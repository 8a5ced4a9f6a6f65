"""What the checks of one run share: the files now, their past, and the words around a reference."""

import re
from bisect import bisect_left
from functools import cache, cached_property

from killick.code import git
from killick.code.view import View
from killick.lint.context.exemptions import is_logged, is_work_record
from killick.lint.context.past import Past, Writing
from killick.lint.context.resolver import Resolver
from killick.lint.context.wording import Wording, may_be_planned, may_stand_in
from killick.lint.extract.markdown import mentions_in
from killick.lint.extract.references import Kind, Reference
from killick.lint.files import instruction_files
from killick.lint.findings import Finding

_OPENS_ITEM = re.compile(r"\s*(?:[-*+|]|\d+\.) [*`]+")


class Inquiry:
    def __init__(self, view: View, past: Past) -> None:
        self.view, self.past, self.resolver = view, past, Resolver(view)
        self.named_in = cache(self._named_in)

    @cached_property
    def uncommitted(self) -> list[str]:
        """The files that may differ from the last commit."""
        changed = git.uncommitted(self.view.root) if self.past.head else []
        return sorted({*changed, *self.view.buffers})

    def writing(self, reference: Reference) -> Writing:
        files = self._files if reference.file in self._files else (*self._files, reference.file)
        return self.past.writing(files, self.line_of(reference), reference.text)

    def commits_to_consult(self, reference: Reference) -> list[str]:
        """The commits in which to look for what a reference meant when it was written."""
        if self.past.head is None:
            return []
        line, first, _ = self.writing(reference)
        # Whoever writes "`x` was removed" knows, so only what went after those words counts.
        others = [] if self.may_know_absence(reference) else [first, self.past.head]
        return list(dict.fromkeys(filter(None, [line, *others])))

    def is_partly_mended(self, reference: Reference) -> bool:
        """Whether its line once named it more often, and so has the successor only by a fix."""
        original = self.writing(reference).original if self.past.head else ""
        return original.count(reference.text) > self.line_of(reference).count(reference.text)

    def wording(self, reference: Reference) -> Wording:
        rest = self.line_of(reference).encode()[reference.span.end.column :].decode()
        above, below = reference.leads.around(reference.line - reference.block)
        return Wording(f"{above} {self.lead_of(reference)}", f"{rest} {below}", reference.leads)

    def may_know_absence(self, reference: Reference) -> bool:
        """Whether its sentence says that it is absent, or could in a language that is not read."""
        wording = self.wording(reference)
        is_entry = reference.setting in ("tree", "link") or self.is_subject(reference)
        return wording.knows_absence or (wording.is_opaque and not is_entry)

    def is_subject(self, reference: Reference) -> bool:
        """Whether it heads a list item or a table row."""
        return _OPENS_ITEM.fullmatch(self.lead_of(reference)) is not None

    def is_exempt(self, reference: Reference) -> bool:
        """Silenced, or in a log of finished work."""
        # In a diagram, a check mark or "Updated" describes an entry that is still meant to exist.
        line = "" if reference.setting == "tree" else self.line_of(reference)
        is_log = is_work_record(reference.file) or is_logged(reference.leads, line)
        return reference.is_silenced or is_log

    def beside(
        self, reference: Reference, reach: int | None, kind: Kind | None = None
    ) -> list[Reference]:
        """Those of a kind, or of its own, within some lines of it or, with None, in its file."""
        alike = self.named_in(reference.file, kind or reference.kind)
        if reach is None:
            return alike
        lines = reference.line - reach, reference.line + reach + 1
        start, end = (bisect_left(alike, line, key=lambda each: each.line) for line in lines)
        return alike[start:end]

    def neighbours(self, reference: Reference) -> list[Reference]:
        in_line = self.beside(reference, 0)
        return in_line if len(in_line) > 2 else self.beside(reference, 4)

    def may_stand_in(self, reference: Reference) -> bool:
        """A real folder such as `[id]/`, or a suffix such as `.module.ts`, stands for no other."""
        if reference.kind != "path":
            return may_stand_in(reference.text)
        parts = (e for e in reference.text.split("/") if not self.resolver.index.ending_in(e))
        return any(may_stand_in(each.partition(".")[0]) for each in parts)

    def is_stated(self, reference: Reference) -> bool:
        """Whether it is stated as a fact, so that it should be there even if git never saw it."""
        is_doubtful = self.may_stand_in(reference) or may_be_planned(reference)
        if is_doubtful or self.past.head is None or self.may_know_absence(reference):
            return False
        return not self.wording(reference).allows_absence

    def relies_on(self, name: Reference) -> bool:
        """Whether its line needs the name to exist, which "Never call `x`" does not."""
        return not (name.is_bare_word or self.is_exempt(name) or self.wording(name).rejects)

    def unresolved(self, reference: Reference) -> Finding:
        doubt = f", and {gap}" if (gap := self.past.gap) else ""
        return Finding(reference, "unresolved", f"was not found in the project{doubt}")

    def lead_of(self, reference: Reference) -> str:
        """What stands before a reference in its line."""
        return self.line_of(reference).encode()[: reference.span.start.column].decode()

    def line_of(self, reference: Reference) -> str:
        source = self.view.source(reference.file)
        return source.text.line(reference.line) if source else ""

    def lines_up_to(self, reference: Reference, first: int) -> list[str]:
        """From the line `first` through its own."""
        source = self.view.source(reference.file)
        return list(map(source.text.line, range(first, reference.line + 1))) if source else []

    def _named_in(self, file: str, kind: Kind) -> list[Reference]:
        source = self.view.source(file)
        return [each for each in mentions_in(source) if each.kind == kind] if source else []

    @cached_property
    def _files(self) -> tuple[str, ...]:
        return tuple(instruction_files(self.view))
