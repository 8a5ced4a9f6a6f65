"""What the project has under nearly the name that a missing path was given."""

import posixpath
import re
from difflib import get_close_matches

from killick.lint.context.paths import fold, full_paths, is_plain
from killick.lint.context.resolver import Resolver
from killick.lint.extract.references import Reference
from killick.lint.extract.spellings import is_program_name

_RELATED_SUFFIXES = (
    (".ts", ".tsx", ".mts", ".cts"),
    (".js", ".jsx", ".mjs", ".cjs"),
    (".yml", ".yaml"),
)
_SCRIPTS = (*_RELATED_SUFFIXES[0], *_RELATED_SUFFIXES[1])
"""Alike only in a tool's settings, since TypeScript imports `a.ts` as `a.js`."""
_LIKENESS = 0.9
_WORD_BREAK = re.compile(r"[a-z][A-Z]|[A-Za-z][-_][A-Za-z]|\.config\.")


def near_misses(resolver: Resolver, path: Reference) -> list[str]:
    """Those that differ in case, `-` and `_`, in a related suffix, or by a typo."""
    if not is_plain(path) or not ("/" in path.meaning or has_several_words(path.meaning)):
        return []
    stem, suffix = posixpath.splitext(posixpath.normpath(path.meaning))
    suffixes = _SCRIPTS if stem.endswith(".config") and suffix in _SCRIPTS else _related_to(suffix)
    ends = [stem + each for each in suffixes]
    if "/" in stem and is_program_name(path.text):  # A module that is a package.
        ends.append(stem)
    found = [
        each
        for end in ends
        for each in resolver.index.folded_like(posixpath.basename(end))
        if fold(f"/{each}").endswith(fold(f"/{end}"))
    ]
    return list(filter(resolver.exists, found or _typos(resolver, path)))


def _related_to(suffix: str) -> tuple[str, ...]:
    return next((suffixes for suffixes in _RELATED_SUFFIXES if suffix in suffixes), (suffix,))


def has_several_words(path: str) -> bool:
    """Many projects have some `config.yml` or `Utils/`, but a longer name is no coincidence."""
    return _WORD_BREAK.search(posixpath.basename(path.rstrip("/"))) is not None


def _typos(resolver: Resolver, path: Reference) -> list[str]:
    stem, suffix = posixpath.splitext(posixpath.basename(path.meaning))
    # Numbered files, such as migrations, are all much alike.
    if not (suffix and fold(stem).isalpha() and has_several_words(stem)):
        return []
    is_lone, folders = "/" not in path.meaning, set(map(posixpath.dirname, full_paths(path)))
    alike = {
        posixpath.basename(each).removesuffix(suffix): each
        for each in resolver.view.paths()
        if each.endswith(suffix) and (is_lone or posixpath.dirname(each) in folders)
    }
    return [alike[each] for each in get_close_matches(stem, alike, cutoff=_LIKENESS)]
