"""Whether a path is dead, and where it went."""

import posixpath
import re
from fnmatch import translate
from urllib.parse import quote

from killick.code.disk import is_project_code
from killick.lint.checks.expected_paths import ExpectedPaths
from killick.lint.checks.near_misses import near_misses
from killick.lint.checks.outside import is_outside, is_script_to_run
from killick.lint.context.exemptions import is_sample_title
from killick.lint.context.inquiry import Inquiry
from killick.lint.context.paths import fold, full_paths, is_plain, lies_in
from killick.lint.context.wording import Wording
from killick.lint.extract.references import Reference
from killick.lint.extract.spellings import is_file_name
from killick.lint.files import home_of
from killick.lint.findings import Finding, in_commit
from killick.lint.history.paths import PathHistory

_PERSONAL = re.compile(r"\.(?:local|override)\.")
_FEWEST_OF_PATTERN = 3
"""A path that fits this many places says how each part of the project is laid out."""
_MOST_PATTERN_FILES = 5


class PathCheck:
    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry, self.past, self.resolver = inquiry, inquiry.past, inquiry.resolver
        self.history, self.expected = PathHistory(inquiry), ExpectedPaths(inquiry)

    def check(self, reference: Reference) -> Finding | None:
        if self.resolver.exact(reference) or self.resolver.as_stated(reference):
            return None
        if left := self._left_stated_folder(reference):
            return self._gone(reference, left[:1])
        if namesakes := self.resolver.loose(reference):
            # `src/a.ts` now also fits `web/src/a.ts`, but it was written for the one that went.
            is_full = "/" in reference.meaning.strip("./") and len(namesakes) < _FEWEST_OF_PATTERN
            is_one = is_full or reference.setting == "link"
            moved = self._meant(reference, full_paths(reference)) if is_one else []
            return self._gone(reference, moved[:1]) if moved else None
        if self._is_beyond_git(reference):
            return None
        wording = self.inquiry.wording(reference)
        is_lone = "/" not in reference.meaning and reference.setting != "link"
        # "Create `a.py`" and "with an `a.py`" mean no file that the project once had.
        is_supposed = is_lone and (wording.proposes or wording.means_any)
        if is_supposed or is_outside(self.inquiry, reference):
            return self.inquiry.unresolved(reference)
        if reference.setting == "link" and (was := self.history.once_there(full_paths(reference))):
            return self._gone(reference, was[:1])
        ends = [
            *self.history.just_removed.loosely(reference),
            *self.past.removed.loosely(reference),
        ]
        if reference.meaning.count("/") == reference.meaning.endswith("/"):
            ends = [each for each in ends if _is_near(reference, each)]
        known = self.history.once_there([*full_paths(reference), *ends])
        is_ours = "/" in reference.meaning.strip("./") or self._has_true_neighbours(reference)
        if is_ours and (meant := self._meant(reference, known)):
            return self._gone(reference, meant)
        if self.past.head is None or wording.knows_absence:
            return self.inquiry.unresolved(reference)
        is_told = not (self.inquiry.may_know_absence(reference) or wording.means_any)
        is_meant = known and is_told and self._is_specific(reference)
        if is_meant and self._has_true_neighbours(reference):
            return self._gone(reference, known)
        return self._never_removed(reference, wording) or self.inquiry.unresolved(reference)

    def _never_removed(self, reference: Reference, wording: Wording) -> Finding | None:
        """A finding for a path of which git's log has no removal."""
        path = full_paths(reference)[0]
        # The log leaves out what a merge removed.
        if "/" in path and is_plain(reference):
            for commit in self.inquiry.commits_to_consult(reference)[:1]:
                if self.past.has_path(commit, path):
                    return self._with_guess(reference, path, f"is gone: it was in {commit[:7]}")
        if is_sample_title(reference, self.inquiry.lead_of(reference)):
            return None
        if not wording.allows_absence and self.expected.must_exist(reference):
            return self._with_guess(reference, path, "does not exist")
        is_told = not (
            wording.means_any or wording.is_opaque or self.inquiry.may_stand_in(reference)
        )
        if is_told and near_misses(self.resolver, reference) and self._is_specific(reference):
            return self._with_guess(reference, path, "does not exist")
        return None

    def _left_stated_folder(self, reference: Reference) -> list[str]:
        """A namesake elsewhere is not what "`a.ts`" under "## In `web/`" meant."""
        folders = self.resolver.folders_above(reference)
        paths = [posixpath.normpath(f"{each}/{reference.meaning}") for each in folders]
        return self._meant(reference, paths) if self.resolver.loose(reference) else []

    def _meant(self, reference: Reference, paths: list[str]) -> list[str]:
        """Those of the paths that were there when the reference was written, and are gone."""
        gone = self.history.once_there(paths)[:5]
        commits = self.inquiry.commits_to_consult(reference) if gone else []
        return [path for path in gone if any(self.past.has_path(each, path) for each in commits)]

    def _is_beyond_git(self, reference: Reference) -> bool:
        """Ignored, personal, outside the project or in a submodule: fine though absent here."""
        paths = full_paths(reference)
        if not paths or not all(map(is_project_code, paths)) or _PERSONAL.search(reference.text):
            return True
        above = (path[:i] for path in paths for i, each in enumerate(path) if each == "/")
        if not self.history.listed.isdisjoint(above):
            return True
        # A folder is asked for by a file in it: to git, a blank CRLF line matches any `name/`.
        spellings = [each + end for each in paths for end in ("", "/a")]
        return self.past.is_ignored(spellings)

    def _is_specific(self, reference: Reference) -> bool:
        """Whether it is unlikely to share its path with some old file by chance."""
        if reference.setting == "link" or "/" in reference.meaning.strip("./"):
            return True
        if is_script_to_run(self.inquiry, reference):
            return True
        # A name that the code spells out may be of a file that the program makes.
        return is_file_name(reference.text) and not self.resolver.is_used(reference.text)

    def _has_true_neighbours(self, reference: Reference) -> bool:
        """False in a passage about another project, where most paths were never ours."""
        indexes = self.resolver.index, self.past.removed
        is_ours = [
            any(
                index.loosely(each) or any(p in index for p in full_paths(each))
                for index in indexes
            )
            for each in self.inquiry.neighbours(reference)
            if is_plain(each) or each == reference
        ]
        return sum(is_ours) * 2 >= len(is_ours)

    def _with_guess(self, reference: Reference, path: str, reason: str) -> Finding:
        namesakes = self.resolver.deeper(reference) or near_misses(self.resolver, reference)
        namesakes = namesakes or self.resolver.namesakes(reference)
        if len(namesakes) != 1:
            return Finding(reference, "dead", reason)
        suggestion = _respelled(reference, path, namesakes[0])
        return Finding(reference, "dead", f"{reason}; is it `{namesakes[0]}`?", suggestion)

    def _gone(self, reference: Reference, paths: list[str]) -> Finding | None:
        commit, successor, is_certain = self.history.of(paths[0])
        # Whatever its line says, a link is there to be followed.
        is_told = reference.setting != "link" and self._names_successor(
            reference, paths[0], successor
        )
        if is_told and not self.inquiry.is_partly_mended(reference):
            return None
        if successor is None:
            return self._with_guess(reference, paths[0], f"was removed {in_commit(commit)}")
        suggestion = _respelled(reference, paths[0], successor)
        is_only = len(paths) == 1 or paths[0] in full_paths(reference)
        reason = f"was renamed to `{successor}` {in_commit(commit)}"
        return Finding(
            reference, "dead", reason, suggestion, is_certain and is_only and bool(suggestion)
        )

    def _names_successor(self, reference: Reference, old: str, new: str | None) -> bool:
        """If git saw no rename, the same name with another suffix or folder is the successor."""
        # The label of `[a.py](src/a.py)` fits the new path too, but speaks of the old one.
        others = [e for e in self.inquiry.beside(reference, 0) if not f"/{old}".endswith(_end(e))]
        named = [target.path for each in others for target in self.resolver.candidates(each)]
        if new and fold(_stem(new)) == fold(_stem(old)) and _stem(new) != _stem(old):
            return posixpath.basename(new) in self.inquiry.line_of(reference)
        return new in named if new else _stem(old) in map(_stem, named)


def _is_near(reference: Reference, path: str) -> bool:
    """A bare `assets/` in `web/AGENTS.md` is not the one that some other folder lost."""
    home = home_of(reference.file)
    return not home or lies_in(path, home) or is_file_name(path)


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


def _end(reference: Reference) -> str:
    return "/" + reference.meaning.lstrip("./").rstrip("/")


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def check_pattern(inquiry: Inquiry, pattern: Reference) -> Finding | None:
    """A finding, if a pattern like `rules/*.py` has lost all the files that it matched."""
    glob = pattern.meaning.lstrip("./").replace("**/", "*")
    fits = re.compile(f"(?:.*/)?\\.?{translate(glob.replace('[', '[[]'))}").match
    if any(map(fits, inquiry.view.paths())) or inquiry.wording(pattern).knows_absence:
        return None
    gone = list(filter(fits, inquiry.past.removals))[:_MOST_PATTERN_FILES]
    # A folder that went is reported as a path.
    folders = (e for e in inquiry.beside(pattern, 0, "path") if e.span.start == pattern.span.start)
    if not gone or not all(map(inquiry.resolver.candidates, folders)):
        return None
    if is_outside(inquiry, pattern) or inquiry.past.is_ignored(gone):
        return None
    for commit in inquiry.commits_to_consult(pattern):
        for path in gone:
            if inquiry.past.has_path(commit, path):
                return Finding(pattern, "dead", f"matches nothing; `{path}` was in {commit[:7]}")
    return None
