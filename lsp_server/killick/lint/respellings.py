"""What the project has under nearly the name that a missing path was given."""

import posixpath
import re
from difflib import get_close_matches

from killick.lint.paths import fold, is_plain, readings
from killick.lint.references import Reference
from killick.lint.resolver import Resolver
from killick.lint.spellings import is_program_name

_KIN = ((".ts", ".tsx", ".mts", ".cts"), (".js", ".jsx", ".mjs", ".cjs"), (".yml", ".yaml"))
_SCRIPTS = (*_KIN[0], *_KIN[1])
"""Alike only in a tool's settings, since TypeScript imports `a.ts` as `a.js`."""
_LIKENESS = 0.9
_WORD_BREAK = re.compile(r"[a-z][A-Z]|[A-Za-z][-_][A-Za-z]|\.config\.")


def respellings(resolver: Resolver, path: Reference) -> list[str]:
    """Those that differ in case, `-` and `_`, in a kindred suffix, or by a slip of the pen."""
    if not is_plain(path) or not ("/" in path.meaning or has_several_words(path.meaning)):
        return []
    stem, suffix = posixpath.splitext(posixpath.normpath(path.meaning))
    kin = _SCRIPTS if stem.endswith(".config") and suffix in _SCRIPTS else _kin_of(suffix)
    ends = [stem + each for each in kin]
    if "/" in stem and is_program_name(path.text):  # A module that is a package.
        ends.append(stem)
    found = [
        each
        for end in ends
        for each in resolver.index.folded_like(posixpath.basename(end))
        if fold(f"/{each}").endswith(fold(f"/{end}"))
    ]
    return list(filter(resolver.exists, found or _slips(resolver, path)))


def _kin_of(suffix: str) -> tuple[str, ...]:
    return next((kin for kin in _KIN if suffix in kin), (suffix,))


def has_several_words(path: str) -> bool:
    """Many projects have some `config.yml` or `Utils/`, but a longer name is no coincidence."""
    return _WORD_BREAK.search(posixpath.basename(path.rstrip("/"))) is not None


def _slips(resolver: Resolver, path: Reference) -> list[str]:
    stem, suffix = posixpath.splitext(posixpath.basename(path.meaning))
    # Numbered files, such as migrations, are all much alike.
    if not (suffix and fold(stem).isalpha() and has_several_words(stem)):
        return []
    is_lone, folders = "/" not in path.meaning, set(map(posixpath.dirname, readings(path)))
    alike = {
        posixpath.basename(each).removesuffix(suffix): each
        for each in resolver.view.paths()
        if each.endswith(suffix) and (is_lone or posixpath.dirname(each) in folders)
    }
    return [alike[each] for each in get_close_matches(stem, alike, cutoff=_LIKENESS)]
