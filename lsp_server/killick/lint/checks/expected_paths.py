"""Whether the text presents a path that git never saw as a part of this project."""

import posixpath
from functools import cache

from killick.lint.checks.near_misses import has_several_words
from killick.lint.checks.outside import is_script_to_run
from killick.lint.context.inquiry import Inquiry
from killick.lint.context.paths import full_paths, is_plain
from killick.lint.context.wording import Wording, may_be_planned
from killick.lint.extract.references import Reference
from killick.lint.extract.spellings import is_file_name
from killick.lint.files import is_markdown


class ExpectedPaths:
    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry, self.resolver = inquiry, inquiry.resolver
        self._is_ours = cache(self._was_ever_ours)
        self._share_in = cache(self._share_of_ours)

    def must_exist(self, path: Reference) -> bool:
        parents = [posixpath.dirname(each) for each in full_paths(path)]
        has_folder = any(parent and self.resolver.exists(parent) for parent in parents)
        if self._is_import(path):
            return True
        if self._share_in(path.file, None) < 1 / 3:  # Copied from, or meant for, another project.
            return False
        if path.setting == "link":
            return is_file_name(path.meaning) or path.meaning.endswith("/") or has_folder
        if self.inquiry.may_stand_in(path) or may_be_planned(path):
            return False
        if path.setting == "tree":  # A diagram counts only if it mostly fits the project.
            is_top = path.meaning == path.text and path.text.endswith("/")
            is_true = self._share_in(path.file, path.block) > (2 / 5 if has_folder else 2 / 3)
            return not is_top and (has_folder or "" in parents) and is_true
        if self.inquiry.lead_of(path).rstrip("`").endswith(" or "):  # One of several choices.
            return False
        if self._may_be_made(path):
            return False
        if self._is_listed_among_ours(path):
            return True
        if is_script_to_run(self.inquiry, path):
            is_lone = "/" not in path.meaning.removeprefix("./")
            return has_folder or (is_lone and has_several_words(path.meaning))
        if "/" not in path.meaning.strip("./"):
            return False
        return self._is_misplaced(path, has_folder) or self._is_among_ours(path, has_folder)

    def _may_be_made(self, path: Reference) -> bool:
        """Whether the program spells it out, as it does what it writes or looks for."""
        spelled = path.meaning.removeprefix("./").rstrip("/")
        name = posixpath.basename(spelled) if is_markdown(spelled) else spelled
        return self.resolver.is_quoted(name)

    def _is_listed_among_ours(self, path: Reference) -> bool:
        """Whether it heads an item in a list of files, most of which the project has or had."""
        if not self.inquiry.is_subject(path) or self.inquiry.wording(path).is_opaque:
            return False
        if not is_plain(path) or Wording(path.leads.titles[-1], "").allows_absence:
            return False
        items = filter(self.inquiry.is_subject, self.inquiry.beside(path, 4))
        others = [each for each in items if each != path and each.leads.are_beside(path.leads)]
        ours = list(filter(self._is_ours, others))
        is_listed = len(ours) >= max(3, len(others) * 2 / 3)
        return is_listed and not self.resolver.is_used(path.meaning.strip("./"))

    def _is_import(self, path: Reference) -> bool:
        """As in `@docs/style.md`, which an agent loads along with the file."""
        is_marked = self.inquiry.lead_of(path).endswith(("@", "@/"))
        return is_marked and path.setting != "command" and is_markdown(path.meaning)

    def _is_misplaced(self, path: Reference, has_folder: bool) -> bool:
        """Whether the project has just one thing that it could mean, and not far off."""
        is_marked = is_file_name(path.text) or path.text.endswith("/")
        if is_marked and len(self.resolver.deeper(path)) == 1:
            return True
        if len(namesakes := self.resolver.namesakes(path)) != 1:
            return False
        # TypeScript imports `a.ts` as `a.js`.
        if path.text.endswith(".js") and namesakes[0].endswith((".ts", ".tsx")):
            return path.setting == "command" or self.inquiry.is_subject(path)
        # A command often shows its use on a made-up path, though not with a made-up suffix.
        if path.setting == "command":
            return has_folder and not namesakes[0].endswith(posixpath.basename(path.meaning))
        if has_folder and is_file_name(path.text):
            return True
        if path.meaning.partition("/")[2] == namesakes[0]:  # From the folder above the project.
            return False
        tops = {each.partition("/")[0] for each in full_paths(path)}
        return namesakes[0].partition("/")[0] in tops and not self.resolver.is_used(path.text)

    def _is_among_ours(self, path: Reference, has_folder: bool) -> bool:
        """Whether its own folders, and the paths around it or in its file, are the project's."""
        # A folder is as often where something is to go, and git keeps no empty ones.
        is_located = path.text.endswith("/") and self.inquiry.wording(path).locates
        if path.setting == "command" or not (is_file_name(path.text) or is_located):
            return False
        # A path that the code spells out may be of something that the program makes.
        spelled = path.meaning.strip("./")
        if self.resolver.is_used(spelled) or self.inquiry.wording(path).is_opaque:
            return False
        top = spelled.partition("/")[0]
        has_top = any(self.resolver.exists(e.removesuffix(spelled) + top) for e in full_paths(path))
        if has_top and self._share_in(path.file, None) > 3 / 4:
            return True
        others = [each for each in self.inquiry.neighbours(path) if each.text != path.text]
        is_among = sum(map(self._is_ours, others)) * 2 > len(others)
        return has_folder and (is_among if others else spelled.count("/") > 1)

    def _was_ever_ours(self, path: Reference) -> bool:
        removed = self.inquiry.past.removed
        was_there = removed.loosely(path) or any(each in removed for each in full_paths(path))
        return bool(was_there or self.resolver.candidates(path))

    def _share_of_ours(self, file: str, block: int | None) -> float:
        """Of the plain paths in a file or a diagram. A few say nothing against it."""
        named = self.inquiry.named_in(file, "path")
        paths = [each for each in named if is_plain(each) and block in (None, each.block)]
        is_telling = len(paths) > (4 if block is None else 0)
        return sum(map(self._is_ours, paths)) / len(paths) if is_telling else 1 / 2
