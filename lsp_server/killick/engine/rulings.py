"""The rules that a prompt, a file or a command calls up, and those that stand in a tool's way."""

import posixpath
from collections.abc import Collection, Iterator
from typing import NamedTuple

from killick.base import deadline, globs
from killick.code.shell import CommandLine
from killick.engine.snapshot import Snapshot
from killick.memory.format.salvage import hard_rule_in
from killick.memory.record import Memory
from killick.memory.store.folder import read_text
from killick.recall.keys import TRIGGERED, evidence_key, scope_key
from killick.recall.memory_index import MemoryIndex
from killick.render import text
from killick.trust.rules import binds, fired
from killick.userdata.sessions import Session


class Ruling(NamedTuple):
    """Why a tool must not run as it is."""

    lines: list[str]
    is_for_a_person: bool
    """The agent has been told before, or the rule cannot be read."""

    @classmethod
    def joined(cls, stops: Collection["Ruling"]) -> "Ruling":
        lines = [line for each in stops for line in each.lines]
        return cls(lines, all(each.is_for_a_person for each in stops))


def on_files(index: MemoryIndex, paths: Collection[str]) -> list[Memory]:
    """Those that apply to any of these files, or are anchored on a folder that holds one."""
    folders = {folder for path in paths for folder in _folders_above(path)}
    return list(index.holding([*scope_keys(index, paths), *map(evidence_key, folders)]))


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
        rules += (m for m in on_files(index, edited) if m.applies_to and m not in rules)
        called = [each for each in map(snapshot.verdict, rules) if binds(each)]
        lost = fired(unreadable_hard_rules(snapshot), line.text, calls) if line else []
    hard = [each for each in called if each.memory.enforce == "hard"]
    if not (hard or lost):
        return None
    # A host may deliver one call twice, and that is no second try.
    firsts = [each.id for each in hard if session.tell(f"{each.id} stopped a call")]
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


def _folders_above(path: str) -> Iterator[str]:
    while path := posixpath.dirname(path):
        yield path
