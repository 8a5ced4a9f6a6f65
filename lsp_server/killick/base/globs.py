"""Patterns for files, as in `.gitignore`, with `{a,b}` for alternatives."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

import bracex
from pathspec import GitIgnoreSpec

from killick.base.errors import KillickError
from killick.base.paths import is_outside

_MOST_ALTERNATIVES = 100


def matches(glob: str, path: str) -> bool:
    """A pattern that fits a folder fits all below it. A malformed one fits nothing."""
    try:
        return not is_outside(path) and compiled(glob).match_file(path)
    except KillickError:
        return False


@lru_cache(maxsize=1024)
def compiled(glob: str) -> GitIgnoreSpec:
    """Several may be listed, and one after a `!` takes files out again: `src/**, !*.test.ts`."""
    try:
        return from_lines(_lines_of(glob))
    except Exception as error:  # Each of the three libraries has errors of its own.
        raise KillickError(f"{glob!r} is no pattern for files, such as src/**/*.py") from error


def spells_out(glob: str, folder: str) -> bool:
    """Whether a pattern leads through a folder by its name, as `lib/*.py` does and `**` does not.

    The glob must be well formed.
    """
    name = folder.rpartition("/")[2]
    for line in (each for each in _lines_of(glob) if not each.startswith("!")):
        parts = line.rstrip("/").split("/")
        heads = ("/".join(parts[: at + 1]) for at, part in enumerate(parts) if part == name)
        top = "/" if parts[0] and parts[1:] else ""  # An inner slash ties a pattern to the root.
        if any(from_lines([top + head]).match_file(folder) for head in heads):
            return True
    return False


def _lines_of(glob: str) -> Iterable[str]:
    slashed = listed_in(re.sub(r"\\(?![\[\]{}])", "/", glob))
    plain = [re.sub(r"^(!?)\./", r"\1/", each) for each in slashed]
    lines = (bracex.expand(each, keep_escapes=True, limit=_MOST_ALTERNATIVES) for each in plain)
    return chain.from_iterable(lines)


def from_lines(lines: Iterable[str]) -> GitIgnoreSpec:
    # RE2, since a pattern comes from a repository and must not take long.
    return GitIgnoreSpec.from_lines(list(lines), backend="re2")


def from_above(glob: str, prefix: str) -> str:
    """With `svc/` as the prefix, `/api/**, !*.md` gives `svc/api/**, !svc/**/*.md`."""

    def rebased(pattern: str) -> str:
        sign, path = "!" * pattern.startswith("!"), pattern.removeprefix("!")
        any_depth = "**/" * ("/" not in path.rstrip("/"))
        return f"{sign}{prefix}{any_depth}{path.removeprefix('./').lstrip('/')}"

    return ", ".join(map(rebased, listed_in(glob)))


def listed_in(text: str) -> tuple[str, ...]:
    """The patterns in `*.{ts,tsx}, docs/**`."""
    found = re.findall(r"(?:\{[^{}]*\}|[^,])+", text)
    return tuple(dict.fromkeys(filter(None, (each.strip(" \t\"'") for each in found))))
