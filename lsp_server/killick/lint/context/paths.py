"""What a written path can mean, among the files of today or of the past."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from killick.code.names import grouped
from killick.lint.extract.references import Reference
from killick.lint.extract.spellings import is_file_name
from killick.lint.files import home_of

_JOINT = re.compile(r"(?<=[^\W_])[-_](?=[^\W_])")
_SLASHED = re.compile(r"(?<![\w./@-])[\w.@-]+/[\w./@-]*")


class PathIndex:
    """Files and the folders above them, to be found by how their paths end."""

    def __init__(self, files: Iterable[str]) -> None:
        self._by_name: dict[str, list[str]] = defaultdict(list)
        self._paths: set[str] = set()
        for file in files:
            path = file
            while path and path not in self._paths:
                self._paths.add(path)
                self._by_name[posixpath.basename(path)].append(path)
                path = posixpath.dirname(path)
            self._by_name[posixpath.splitext(posixpath.basename(file))[0] + ".*"].append(file)

    def __contains__(self, path: str) -> bool:
        return path in self._paths

    def folded_like(self, name: str) -> list[str]:
        """What has this name but for its case, `-` and `_`."""
        return [path for each in self._by_fold.get(fold(name), ()) for path in self._by_name[each]]

    @cached_property
    def _by_fold(self) -> dict[str, list[str]]:
        return grouped(self._by_name, fold)

    def ending_in(self, end: str) -> list[str]:
        named = self._by_name.get(posixpath.basename(end), [])
        return [path for path in named if f"/{path}".endswith(f"/{end}")]

    def modules(self, end: str) -> list[str]:
        """The files that an import of `end` could mean, whatever their suffix."""
        named = self._by_name.get(posixpath.basename(end) + ".*", [])
        return [path for path in named if f"/{posixpath.splitext(path)[0]}".endswith(f"/{end}")]

    def loosely(self, reference: Reference) -> list[str]:
        """What a path means when it starts in some folder that goes without saying."""
        end = posixpath.normpath(reference.meaning)
        while end.startswith("../"):
            end = end.removeprefix("../")
        found = self.ending_in(end)
        if not (found or is_file_name(end) or reference.meaning.endswith("/")):
            found = self.modules(end)
        home = home_of(reference.file)
        return sorted(found, key=lambda path: not path.startswith(f"{home}/"))


def fold(text: str) -> str:
    """The same for `GiftWrap`, `gift_wrap` and `gift-wrap`."""
    return _JOINT.sub("", text).lower()


def full_paths(reference: Reference) -> list[str]:
    """The project paths that a reference spells out in full, the likeliest first."""
    folder, written = posixpath.dirname(reference.file), reference.meaning
    bases = [home_of(reference.file), ""]
    if reference.setting == "link" or written.startswith("../"):
        bases.insert(0, folder)
    spellings = [written]
    # The top of a diagram often stands for the project, under whatever name.
    if reference.setting == "tree" and written != reference.text:
        spellings.append(written.partition("/")[2])
    paths = (
        posixpath.normpath(posixpath.join(base, each).lstrip("/"))
        for each in spellings
        for base in bases
    )
    return [path for path in dict.fromkeys(paths) if path.split("/")[0] != ".."]


def stated_folders(reference: Reference) -> list[str]:
    """What may be a folder in the words that lead up to it, as in "## The server (`api/src/`)"."""
    if reference.setting == "link":
        return []
    leads = reversed((*reference.leads.titles, *reference.leads.items[:-1]))
    paths = (
        posixpath.normpath(posixpath.join(base, written))
        for lead in leads
        for written in _SLASHED.findall(lead)
        for base in (home_of(reference.file), "")
    )
    return [path for path in dict.fromkeys(paths) if path.split("/")[0] not in (".", "..")]


def is_plain(path: Reference) -> bool:
    """Whether it is surely a file or a folder, which `async/await` and `.card` are not."""
    is_suffix = path.text.startswith(".") and path.text.count(".") == 1 and "/" not in path.text
    return path.text.endswith("/") or (is_file_name(path.text) and not is_suffix)


def lies_in(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder}/")


def skips_folder(written: str, path: str) -> bool:
    """Whether it is that path but for one inner folder, as `src/api` is `src/shop/api`."""
    short, full = written.split("/"), path.split("/")
    return any(short == full[:at] + full[at + 1 :] for at in range(1, len(full) - 1))
