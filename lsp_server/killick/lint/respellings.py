"""What the project has under nearly the name that a missing path was given."""

import posixpath
from difflib import get_close_matches

from killick.lint.paths import fold, is_plain, readings
from killick.lint.references import Reference
from killick.lint.resolver import Resolver

_KIN = ((".ts", ".tsx", ".mts", ".cts"), (".js", ".jsx", ".mjs", ".cjs"), (".yml", ".yaml"))
_LIKENESS = 0.88


def respellings(resolver: Resolver, path: Reference) -> list[str]:
    """Those that differ in case, `-` and `_`, in a kindred suffix, or by a slip of the pen."""
    if not is_plain(path):
        return []
    stem, suffix = posixpath.splitext(posixpath.normpath(path.meaning))
    ends = [stem + each for each in next((kin for kin in _KIN if suffix in kin), (suffix,))]
    found = [
        each
        for end in ends
        for each in resolver.index.folded_like(posixpath.basename(end))
        if fold(f"/{each}").endswith(fold(f"/{end}")) and _is_telling(end, stem + suffix, each)
    ]
    return list(filter(resolver.exists, found or _slips(resolver, path)))


def _is_telling(end: str, written: str, found: str) -> bool:
    """Many projects have some `config.yml` or `Utils/`. A name of several words is no chance."""
    name = posixpath.basename(written if end != written else found)
    return "/" in written or name[1:] != name[1:].lower() or fold(name) != name.lower()


def _slips(resolver: Resolver, path: Reference) -> list[str]:
    folders = [*map(posixpath.dirname, readings(path)), *resolver.folders_above(path)]
    stem, suffix = posixpath.splitext(posixpath.basename(path.meaning))
    beside = {
        posixpath.splitext(posixpath.basename(each))[0]: each
        for each in resolver.view.paths()
        if suffix and each.endswith(suffix) and posixpath.dirname(each) in folders
    }
    # Numbered files, such as migrations, are all much alike.
    close = get_close_matches(stem, beside, cutoff=_LIKENESS) if fold(stem).isalpha() else []
    return [beside[each] for each in close]
