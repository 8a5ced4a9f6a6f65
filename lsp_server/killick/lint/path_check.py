"""Whether a path is dead, and where it went."""

import posixpath
from collections import Counter
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote

from killick.code import git
from killick.code.files import is_project_code
from killick.lint.files import is_markdown
from killick.lint.findings import Finding, in_commit
from killick.lint.inquiry import Inquiry
from killick.lint.markdown import references_in
from killick.lint.paths import PathIndex, readings
from killick.lint.references import Reference
from killick.lint.spellings import is_file_name
from killick.lint.wording import may_stand_in

_CERTAIN_LIKENESS = 70


class _Fate(NamedTuple):
    commit: str | None
    """None while it is not committed."""
    successor: str | None = None
    is_certain: bool = False


class PathCheck:
    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry, self.past, self.resolver = inquiry, inquiry.past, inquiry.resolver

    def check(self, reference: Reference) -> Finding | None:
        if self.resolver.exact(reference):
            return None
        if self.resolver.loose(reference):
            # `src/a.ts` now also fits `web/src/a.ts`, but it was written for the one that went.
            is_full = "/" in reference.meaning.strip("./") or reference.setting == "link"
            moved = self._meant(reference, readings(reference)) if is_full else []
            return self._gone(reference, moved[:1]) if moved else None
        if self._is_beyond_git(reference):
            return None
        wording = self.inquiry.wording(reference)
        if wording.supposes and "/" not in reference.meaning and reference.setting != "link":
            return self.inquiry.unresolved(reference)
        ends = [*self._just_removed.loosely(reference), *self.past.removed.loosely(reference)]
        known = self._once_there([*readings(reference), *ends])
        if meant := self._meant(reference, known):
            return self._gone(reference, meant)
        if self.past.head and not wording.allows_absence:
            if known and self._is_specific(reference) and self._has_true_neighbours(reference):
                return self._gone(reference, known)
            if self._must_exist(reference):
                return self._with_guess(reference, readings(reference)[0], "does not exist")
        return self.inquiry.unresolved(reference)

    def _once_there(self, paths: list[str]) -> list[str]:
        gone = (each for each in dict.fromkeys(paths) if not self.resolver.exists(each))
        return [each for each in gone if each in self._just_removed or each in self.past.removed]

    def _meant(self, reference: Reference, paths: list[str]) -> list[str]:
        """Those of the paths that were there when the reference was written, and are gone."""
        gone = self._once_there(paths)[:5]
        commits = self.inquiry.witnesses(reference) if gone else []
        return [path for path in gone if any(self.past.has_path(each, path) for each in commits)]

    def _is_beyond_git(self, reference: Reference) -> bool:
        """Ignored, outside the project, or inside a submodule: absent here, and fine elsewhere."""
        paths = readings(reference)
        if not paths or not all(map(is_project_code, paths)):
            return True
        above = (path[:i] for path in paths for i, each in enumerate(path) if each == "/")
        if not self._listed.isdisjoint(above):
            return True
        spellings = [each + end for each in paths for end in ("", "/")]
        return self.past.head is not None and git.is_ignored(self.past.root, spellings)

    def _is_specific(self, reference: Reference) -> bool:
        """Whether it is unlikely to share its path with some old file by chance."""
        if reference.setting == "link" or "/" in reference.meaning.strip("./"):
            return True
        # A name that the code spells out may be of a file that the program makes.
        return is_file_name(reference.text) and not self.resolver.is_used(reference.text)

    def _must_exist(self, reference: Reference) -> bool:
        """Whether it is stated as a fact about this project, though git never saw it."""
        parents = [posixpath.dirname(path) for path in readings(reference)]
        has_folder = any(parent and self.resolver.exists(parent) for parent in parents)
        if reference.setting == "link":
            return is_file_name(reference.meaning) or has_folder
        if reference.setting == "tree":
            is_top = reference.meaning == reference.text and reference.text.endswith("/")
            return not is_top and (has_folder or "" in parents) and self._is_drawn_true(reference)
        if self._is_import(reference):
            return True
        if not (has_folder and "/" in reference.meaning.strip("./")):
            return False
        is_misplaced = is_file_name(reference.text) and len(self._namesakes(reference)) == 1
        return is_misplaced or self._is_told_as_fact(reference)

    def _is_import(self, reference: Reference) -> bool:
        """As in `@docs/style.md`, which an agent loads along with the file."""
        is_marked = self.inquiry.lead_of(reference).endswith(("@", "@/"))
        return is_marked and is_markdown(reference.meaning) and not may_stand_in(reference)

    def _is_told_as_fact(self, reference: Reference) -> bool:
        """Whether it is no example, and the paths around it, or its own folders, are ours."""
        is_whole = is_file_name(reference.text) or reference.text.endswith("/")
        if reference.setting == "command" or not is_whole or may_stand_in(reference):
            return False
        # A path that the code spells out may be of something that the program makes.
        path = reference.meaning.strip("./")
        if self.resolver.is_used(path) or not self.inquiry.wording(reference).may_be_english:
            return False
        others = [each for each in self._neighbours(reference) if each.text != reference.text]
        present = sum(bool(self.resolver.candidates(each)) for each in others)
        return present > len(others) / 2 if others else path.count("/") > 1

    def _is_drawn_true(self, entry: Reference) -> bool:
        """Whether most of a diagram fits the project, so that it is no mere example."""
        drawn = [each for each in self._paths_in(entry.file) if each.block == entry.block]
        return sum(bool(self.resolver.candidates(each)) for each in drawn) > len(drawn) * 2 / 3

    def _has_true_neighbours(self, reference: Reference) -> bool:
        """False in a passage about another project, where most paths were never ours."""
        indexes = self.resolver.index, self.past.removed
        is_ours = [
            any(index.loosely(each) or any(p in index for p in readings(each)) for index in indexes)
            for each in self._neighbours(reference)
        ]
        return sum(is_ours) * 2 >= len(is_ours)

    def _neighbours(self, reference: Reference) -> list[Reference]:
        return [e for e in self._paths_in(reference.file) if abs(e.line - reference.line) <= 4]

    def _paths_in(self, file: str) -> list[Reference]:
        source = self.inquiry.view.source(file)
        return [each for each in references_in(source) if each.kind == "path"] if source else []

    def _namesakes(self, reference: Reference) -> list[str]:
        name = posixpath.basename(reference.meaning.rstrip("/"))
        return list(filter(self.resolver.exists, self.resolver.index.ending_in(name)))

    def _with_guess(self, reference: Reference, path: str, reason: str) -> Finding:
        if len(namesakes := self._namesakes(reference)) != 1:
            return Finding(reference, "dead", reason)
        suggestion = _respelled(reference, path, namesakes[0])
        return Finding(reference, "dead", f"{reason}; is it `{namesakes[0]}`?", suggestion)

    def _gone(self, reference: Reference, paths: list[str]) -> Finding:
        commit, successor, is_certain = self._fate(paths[0])
        if successor is None:
            return self._with_guess(reference, paths[0], f"was removed {in_commit(commit)}")
        suggestion = _respelled(reference, paths[0], successor)
        is_only = len(paths) == 1 or paths[0] in readings(reference)
        reason = f"was renamed to `{successor}` {in_commit(commit)}"
        return Finding(
            reference, "dead", reason, suggestion, is_certain and is_only and bool(suggestion)
        )

    def _fate(self, path: str) -> _Fate:
        files = [each for each in self._removals if f"{each}/".startswith(f"{path}/")]
        if path in files:
            return self._file_fate(path)
        # A folder went with its last files, to wherever most of them went.
        commit = self._removals[files[0]]
        last = [each for each in files if self._removals[each] == commit]
        homes = Counter(
            successor.removesuffix(file[len(path) :])
            for file in last
            if (successor := self._file_fate(file).successor)
            and successor.endswith(file[len(path) :])
        )
        for home, count in homes.most_common(1):
            if count * 2 > len(last):
                return _Fate(commit, home, len(homes) == 1 and count > 1)
        return _Fate(commit)

    def _file_fate(self, path: str) -> _Fate:
        commit, likeness = self._removals[path], 100
        for _, later, alike in self.past.later_paths(path) if commit else ():
            if not self.resolver.exists(path):
                path, likeness = later, min(likeness, alike)
        if path in self._just_removed and (renamed := self._just_renamed(path)):
            path, likeness = renamed[0], min(likeness, renamed[1])
        if not self.resolver.exists(path):
            return _Fate(self._removals.get(path, commit))
        return _Fate(commit, path, likeness >= _CERTAIN_LIKENESS)

    def _just_renamed(self, path: str) -> tuple[str, int] | None:
        """Git sees a rename once it is staged. Before that, a new file with the same text is it."""
        if staged := self._staged_renames.get(path):
            return staged
        head, view = self.past.head or "", self.inquiry.view
        if not (old := self.past.source(head, path)) or not old.text.data.strip():
            return None
        alike = (each for each in self._listed if each.endswith(posixpath.splitext(path)[1]))
        same = (each for each in alike if (s := view.source(each)) and s.digest == old.digest)
        new = [each for each in same if not self.past.has_path(head, each)]
        return (new[0], 100) if len(new) == 1 else None

    @cached_property
    def _staged_renames(self) -> dict[str, tuple[str, int]]:
        return git.renames(self.past.root, None)

    @cached_property
    def _deleted(self) -> list[str]:
        return [path for path in self.inquiry.uncommitted if not self.resolver.exists(path)]

    @cached_property
    def _just_removed(self) -> PathIndex:
        return PathIndex(self._deleted)

    @cached_property
    def _removals(self) -> dict[str, str | None]:
        """The newest first."""
        deleted: dict[str, str | None] = dict.fromkeys(self._deleted)
        return deleted | self.past.removals | deleted

    @cached_property
    def _listed(self) -> set[str]:
        return set(self.inquiry.view.paths())


def _respelled(reference: Reference, old: str, new: str) -> str | None:
    """The new path, written from the same folder and in the same manner as the old one."""
    text = reference.text.replace("\\", "/")
    ending = "/" if text.endswith("/") else ""
    if reference.setting == "link":
        if text.startswith("/") or old == posixpath.normpath(reference.meaning):
            return quote(_opening(text) + new + ending)
        relative = posixpath.relpath(f"/{new}", f"/{posixpath.dirname(reference.file)}")
        return quote(_opening(text) * (relative[:2] != "..") + relative + ending)
    written = text.removeprefix("./").rstrip("/")
    base = old.removesuffix(written) if f"/{old}".endswith(f"/{written}") else None
    if any(each in new for each in " `|"):
        return None
    if base is not None and new.startswith(base):
        rest = new.removeprefix(base)
        # An entry of a diagram cannot change its folder without moving to another line.
        if reference.setting != "tree" or rest.count("/") == written.count("/"):
            spelled = _opening(text) + rest + ending
            return spelled.replace("/", "\\") if "\\" in reference.text else spelled
    return None if reference.setting == "tree" else new + ending


def _opening(text: str) -> str:
    return next((each for each in ("./", "/") if text.startswith(each)), "")
