"""A person's list and search. Unlike a recall they leave no trace, and hold nothing back."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, get_args

from killick.base import globs
from killick.code.view import View
from killick.engine.memories import Memories
from killick.engine.snapshot import Snapshot
from killick.evidence.verdicts import Condition, Verdict
from killick.memory.memory_set import Problem
from killick.memory.record import PERSONAL, Memory, Status, anchor_kind, anchor_target, fold_name
from killick.recall.keys import paths_in
from killick.trust.rules import has_followed_to, has_in_scope

STATES = (*get_args(Condition), *(each for each in get_args(Status) if each != "active"))


class Filters(NamedTuple):
    """An empty one lets all through."""

    state: str = ""
    """A condition, or the status of memories that are no longer active."""
    kind: str = ""
    tag: str = ""
    author: str = ""
    path: str = ""
    """A file, a folder or a glob, from where the caller stands. That may be above the store."""
    personal: bool = False
    """The user's own memories, in place of the project's."""


def listing(snapshot: Snapshot, filters: Filters) -> list[Verdict]:
    status = filters.state if filters.state in get_args(Status) else "active"
    stored = (m for each in _listed(snapshot, filters.personal) for m in each.oldest_first())
    verdicts = (snapshot.appraise(m) for m in stored if m.status == status and _fits(m, filters))
    in_the_state = (each for each in verdicts if filters.state in ("", status, each.condition))
    return [v for v in in_the_state if not filters.path or _lies_in(snapshot, v, filters.path)]


def unreadable(snapshot: Snapshot, personal: bool) -> list[Problem]:
    """What a listing lacks. Any of these might fit its filters."""
    return snapshot.shown([p for each in _listed(snapshot, personal) for p in each.all.problems])


def _listed(snapshot: Snapshot, personal: bool) -> list[Memories]:
    own = [each for each in snapshot.every_store() if each.store.name == PERSONAL]
    return own if personal else [snapshot.memories]


def search(snapshot: Snapshot, query: str) -> list[Memory]:
    """Those with all of its words, however unfinished, then those that a recall would find.

    A file's name admits only what is about that file. Retracted memories come last.
    """
    paths = list(paths_in(query))
    rest = " ".join(word for word in query.split() if not any(paths_in(word)))
    scores = snapshot.index.search(rest) if rest else {}
    ranks = {file: rank for rank, (_, file) in enumerate(scores)}
    has_words = _holding(rest.split())
    tests = [_about(snapshot, each) for each in paths]

    stored = snapshot.memories.all.by_id.values()
    browsable = (each for each in stored if each.status in ("active", "retracted"))
    fitting = [each for each in browsable if all(test(each) for test in tests)]
    exact = {each.id for each in fitting if has_words(each)}
    found = (each for each in fitting if each.id in exact or each.file in ranks)
    return sorted(
        found,
        key=lambda m: (
            not m.is_active,
            m.id not in exact,
            ranks.get(m.file, len(ranks)),
            -m.age_order,
        ),
    )


def _lies_in(snapshot: Snapshot, verdict: Verdict, path: str) -> bool:
    places = filter(None, (each.path for each in snapshot.shown(verdict).anchors))
    if any(_is_within(each, path) for each in places):
        return True
    memory, folder = verdict.memory, snapshot.caller.folder
    bans = (anchor_target(each) for each in memory.anchors if anchor_kind(each) == "absent")
    scopes = (*memory.applies_to, *(each.partition("::")[0] for each in bans))
    if scopes and folder and _is_within(folder, path):
        return True
    scoped = replace(memory, applies_to=scopes)
    prefix = folder and f"{folder}/"
    # The path itself counts, since a rule also binds a file that is yet to be written.
    own = [path.removeprefix(prefix) + end for end in ("", "/")] if path.startswith(prefix) else []
    files = snapshot.view.once(_files_within, prefix, path) if scopes else []
    is_in_scope = any(has_in_scope(scoped, each) for each in (*own, *files))
    return is_in_scope or any(has_followed_to(verdict, each) for each in own)


def _files_within(view: View, prefix: str, path: str) -> list[str]:
    return [each for each in view.paths() if _is_within(prefix + each, path)]


def _is_within(place: str, path: str) -> bool:
    return f"{place}/".startswith(f"{path}/") or globs.matches(path, place)


def _fits(memory: Memory, filters: Filters) -> bool:
    return (
        filters.kind in ("", memory.kind)
        and filters.tag.casefold() in ("", *map(str.casefold, memory.tags))
        and filters.author.casefold() in memory.author.casefold()
    )


def _about(snapshot: Snapshot, path: str) -> Callable[[Memory], bool]:
    names_it = _holding([path])
    files = snapshot.view.listing().files_ending(path) or [path] * ("/" in path)
    return lambda memory: names_it(memory) or any(has_in_scope(memory, each) for each in files)


def _holding(words: list[str]) -> Callable[[Memory], bool]:
    """Each must begin a word of the memory, so that `wait.py` is not in `await.py`."""
    patterns = [re.compile(_beginning(fold_name(each))) for each in words]

    def holds(memory: Memory) -> bool:
        parts = [memory.id, memory.claim, memory.body, memory.subject, memory.key, memory.group]
        parts += [*memory.tags, *memory.aliases, *memory.triggers, *memory.applies_to]
        parts += map(anchor_target, memory.anchors)
        text = fold_name(" ".join(parts))
        return all(each.search(text) for each in patterns)

    return holds


def _beginning(word: str) -> str:
    return r"(?<![a-z\d])" * bool(re.match(r"[a-z\d]", word)) + re.escape(word)
