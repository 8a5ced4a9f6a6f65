"""The rules that a prompt, a file or a command calls up, and those that stand in a tool's way."""

import posixpath
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from itertools import filterfalse
from typing import NamedTuple

from killick.base import deadline, globs
from killick.base.deadline import OutOfTimeError
from killick.code.shell import CommandLine
from killick.engine.snapshot import Snapshot
from killick.evidence.verdicts import Verdict
from killick.memory.format.salvage import hard_rule_in
from killick.memory.record import Memory
from killick.memory.store.folder import read_text
from killick.recall.keys import TRIGGERED, evidence_key, folder_key, scope_key
from killick.recall.memory_index import MemoryIndex
from killick.render import text
from killick.trust.rules import binds, fired, guarded_folders, has_followed_to, needs_a_person
from killick.userdata.sessions import Session


class Ruling(NamedTuple):
    """Why a tool must not run as it is."""

    lines: list[str]
    is_for_a_person: bool
    """The agent has been told before, or the rule is stale or cannot be read."""

    @classmethod
    def joined(cls, stops: Collection["Ruling"]) -> "Ruling":
        lines = [line for each in stops for line in each.lines]
        return cls(lines, all(each.is_for_a_person for each in stops))


def on_files(
    snapshot: Snapshot, paths: Collection[str], is_wanted: Callable[[Memory], object]
) -> list[Memory]:
    """Those that apply to any of these files, or are anchored on a folder that holds one."""
    index, folders = snapshot.index, {folder for path in paths for folder in _folders_above(path)}
    keys = [*scope_keys(index, paths), *map(evidence_key, folders)]
    found = list(filter(is_wanted, index.holding(keys)))
    # Only a folder that has gone can have moved, so as a rule nothing is checked here.
    gone = filterfalse(snapshot.view.exists, index.folders() if folders else ())
    with suppress(OutOfTimeError):
        for memory in filter(is_wanted, index.holding(map(folder_key, gone))):
            verdict = snapshot.judge.verdict(memory)
            if memory not in found and any(has_followed_to(verdict, each) for each in paths):
                found.append(memory)
    return found


def scope_keys(index: MemoryIndex, paths: Collection[str]) -> list[str]:
    scopes = index.scopes() if paths else ()
    return [scope_key(each) for each in scopes if any(globs.matches(each, p) for p in paths)]


def ruling(
    snapshot: Snapshot,
    session: Session,
    call: str,
    line: CommandLine | None,
    edited: Collection[str],
) -> Ruling | None:
    """A hard rule stops a command that has its trigger, and an edit in its scope."""
    index, calls = snapshot.index, [each.words for each in line.commands] if line else []
    with deadline.within(None):
        rules = fired(index.holding([TRIGGERED]), line.text, calls) if line else []
        scoped = on_files(snapshot, edited, lambda m: m.applies_to or m.enforce == "hard")
        on_edit = (snapshot.verdict(each) for each in scoped if each not in rules)
        called = [*map(snapshot.verdict, rules), *(v for v in on_edit if _covers(v, edited))]
        called = [each for each in called if binds(each) or needs_a_person(each)]
        lost = fired(unreadable_hard_rules(snapshot), line.text, calls) if line else []
    hard = [each for each in called if each.memory.enforce == "hard"]
    if not (hard or lost):
        return None
    # A host may deliver one call twice, and that is no second try.
    firsts = [each.id for each in hard if binds(each) and session.tell(f"{each.id} stopped a call")]
    this_call = f"the call {call} was stopped"
    is_first = bool(firsts) or bool(call and session.knows(this_call))
    if firsts:
        session.tell(this_call)
    lines = [*map(text.line, snapshot.shown(called)), *map(unreadable_notice, snapshot.shown(lost))]
    return Ruling(lines, is_for_a_person=not is_first)


def unreadable_hard_rules(snapshot: Snapshot) -> Iterator[Memory]:
    """As much of each as can be made out."""
    for problem in snapshot.memories.all.problems if snapshot.index.unreadable() else ():
        content = read_text(snapshot.root, problem.path)
        yield from filter(None, [hard_rule_in(content, problem.path) if content else None])


def unreadable_notice(rule: Memory) -> str:
    return text.one_line(f"{rule.file} may hold a hard rule, but cannot be read")


def _covers(verdict: Verdict, edited: Collection[str]) -> bool:
    folders = tuple(f"{each}/" for each in guarded_folders(verdict))
    return bool(verdict.memory.applies_to) or any(each.startswith(folders) for each in edited)


def _folders_above(path: str) -> Iterator[str]:
    while path := posixpath.dirname(path):
        yield path
