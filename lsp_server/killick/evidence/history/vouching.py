"""The commit in which somebody last vouched for a memory of scheme 1."""

import re
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from killick.base.encoding import decode
from killick.base.roots import STORE_NAMES
from killick.code import git
from killick.code.names import grouped
from killick.memory.record import Memory, Seal
from killick.memory.store.folder import read_entry

_SEAL_OR_TIME = r"^( *- \{(scheme|anchor|pin)|updated): "
_ID = re.compile(r"""^id: *["']?([^"'\s]+)""", re.MULTILINE)


class Vouching(NamedTuple):
    commit: str
    root: Path
    """Where the project was then."""
    seal: Seal
    updated: datetime | None


class _Version(NamedTuple):
    commit: str
    root: Path
    file: str
    text: str

    @property
    def id(self) -> str:
        return found[1] if (found := _ID.search(self.text)) else PurePosixPath(self.file).stem


def last_vouching(root: Path, head: str, memory: Memory, seal: Seal) -> Vouching | None:
    """Whoever vouches changes both the seal and the time.

    Recording a move changes only the seal, a lock only the time, and moving the file neither.
    """
    # A year's margin for wrong clocks still spares git most of a long history.
    since = max(memory.created.year - 1 if memory.created else 0, 1971)
    earlier = [
        Vouching(each.commit, each.root, entry.inline_seal, entry.updated)
        for each in _versions(root, head, since).get(memory.id, ())
        if isinstance(entry := read_entry(each.text, each.file), Memory)
        and entry.inline_seal
        and entry.inline_seal.claim == seal.claim
    ]
    found = Vouching("", root, seal, memory.updated)
    for each in reversed(earlier):
        if each.seal == found.seal or each.updated == found.updated:
            found = each
    return found if found.commit else None


@lru_cache(maxsize=4)
def _versions(root: Path, _head: str, since: int) -> dict[str, list[_Version]]:
    """By id, from every store that the repository has had."""
    top, found = git.top_level(root) or root, []
    globs = [f"**/{each}/memories/**" for each in STORE_NAMES]
    start = datetime(since, 1, 1, tzinfo=UTC)
    for commit, path, raw in git.versions_changing(top, _SEAL_OR_TIME, globs, start):
        home = next(p for p in PurePosixPath(path).parents if p.name in STORE_NAMES).parent
        file = PurePosixPath(path).relative_to(home).as_posix()
        found.append(_Version(commit, top / home, file, decode(raw)))
    return grouped(found, lambda each: each.id)
