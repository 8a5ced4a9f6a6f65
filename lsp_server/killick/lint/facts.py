"""Whether something that git never saw is told as a part of this project, and so must exist."""

import posixpath
import re

from killick.lint.files import is_markdown
from killick.lint.inquiry import Inquiry
from killick.lint.paths import readings
from killick.lint.references import Reference, is_spelled_as_code
from killick.lint.spellings import is_file_name
from killick.lint.wording import Wording, may_be_planned, may_stand_in

_OPENS_ITEM = re.compile(r"\s*(?:[-*+|]|\d+\.) [*`]+")


class StatedFacts:
    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry, self.resolver = inquiry, inquiry.resolver

    def tells_of_path(self, path: Reference) -> bool:
        parents = [posixpath.dirname(each) for each in readings(path)]
        has_folder = any(parent and self.resolver.exists(parent) for parent in parents)
        if path.setting == "link":
            return is_file_name(path.meaning) or path.meaning.endswith("/") or has_folder
        if may_stand_in(path) or may_be_planned(path):
            return False
        if path.setting == "tree":
            is_top = path.meaning == path.text and path.text.endswith("/")
            return not is_top and (has_folder or "" in parents) and self._is_drawn_true(path)
        if self._is_import(path) or self._is_listed_among_ours(path):
            return True
        return "/" in path.meaning.strip("./") and (
            self._is_misplaced(path, has_folder) or (has_folder and self._is_among_ours(path))
        )

    def tells_of_name(self, name: Reference) -> bool:
        """Whether it is a call, a type or the subject of a list item, among declared names."""
        if not self.inquiry.past.head or name.parts[1:] or not is_spelled_as_code(name.text):
            return False
        if may_stand_in(name) or may_be_planned(name) or self.inquiry.wording(name).allows_absence:
            return False
        is_subject = self._is_subject(name)
        is_type = name.text[0].isupper() and "_" not in name.text
        if not (is_subject or is_type or name.is_call) or self.resolver.is_mentioned(name.text):
            return False
        near = self.inquiry.beside(name, 2)
        others = {each.parts for each in near if each.parts != name.parts and not each.is_bare_word}
        declared = sum(self.resolver.is_declared(each) for each in others)
        fewest = max(1, len(others) / 2) if is_subject else max(2, len(others) * 0.8)
        return declared >= fewest

    def _is_subject(self, reference: Reference) -> bool:
        return _OPENS_ITEM.fullmatch(self.inquiry.lead_of(reference)) is not None

    def _is_listed_among_ours(self, path: Reference) -> bool:
        """Whether it heads an item in a list of files, most of which the project has or had."""
        if not self._is_subject(path) or not self.inquiry.wording(path).may_be_english:
            return False
        if Wording(path.leads.titles[-1], "").allows_absence:
            return False
        items = filter(self._is_subject, self.inquiry.beside(path, 4))
        others = [each for each in items if each != path and each.leads.are_beside(path.leads)]
        removed = self.inquiry.past.removed
        ours = [each for each in others if self.resolver.candidates(each) or removed.loosely(each)]
        is_listed = len(ours) >= max(3, len(others) * 2 / 3)
        return is_listed and not self.resolver.is_used(path.meaning.strip("./"))

    def _is_import(self, path: Reference) -> bool:
        """As in `@docs/style.md`, which an agent loads along with the file."""
        return self.inquiry.lead_of(path).endswith(("@", "@/")) and is_markdown(path.meaning)

    def _is_misplaced(self, path: Reference, has_folder: bool) -> bool:
        """Whether the project has just one thing that it could mean, and not far off."""
        is_marked = is_file_name(path.text) or path.text.endswith("/")
        if is_marked and len(self.resolver.deeper(path)) == 1:
            return True
        if len(namesakes := self.resolver.namesakes(path)) != 1:
            return False
        if has_folder and is_file_name(path.text):
            return True
        tops = {each.partition("/")[0] for each in readings(path)}
        return namesakes[0].partition("/")[0] in tops and not self.resolver.is_used(path.text)

    def _is_among_ours(self, path: Reference) -> bool:
        """Whether the paths around it, or else its own folders, are the project's."""
        if path.setting == "command" or not (is_file_name(path.text) or path.text.endswith("/")):
            return False
        # A path that the code spells out may be of something that the program makes.
        spelled = path.meaning.strip("./")
        if self.resolver.is_used(spelled) or not self.inquiry.wording(path).may_be_english:
            return False
        others = [each for each in self.inquiry.neighbours(path) if each.text != path.text]
        return self._share_present(others) > 1 / 2 if others else spelled.count("/") > 1

    def _is_drawn_true(self, entry: Reference) -> bool:
        """Whether most of a diagram fits the project, so that it is no mere example."""
        drawn = [each for each in self.inquiry.beside(entry, None) if each.block == entry.block]
        return self._share_present(drawn) > 2 / 3

    def _share_present(self, paths: list[Reference]) -> float:
        return sum(bool(self.resolver.candidates(each)) for each in paths) / len(paths)
