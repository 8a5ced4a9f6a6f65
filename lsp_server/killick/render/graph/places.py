"""Where a memory can be: the code that memories rest on, as a tree, and the subjects."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Literal

from killick.code.names import join_name, split_name
from killick.evidence.verdicts import Evidence
from killick.memory.record import fold_name
from killick.results.relations import Subject

_DEEPEST = 40


@dataclass(frozen=True)
class Place:
    node: str
    type: Literal["folder", "file", "declaration", "subject"]
    name: str
    parent: str | None = None
    kind: str = ""
    aliases: tuple[str, ...] = ()


class Places:
    def __init__(self, evidence: Iterable[Evidence], subjects: Iterable[Subject]) -> None:
        self.by_node: dict[str, Place] = {}
        self._answering_to: dict[str, set[str]] = defaultdict(set)
        self._subjects: dict[str, str] = {}
        self._spellings: dict[str, str] = {}
        for each in evidence:
            self._add_code(each)
        for subject in subjects:
            self._add_subject(subject)

    def of(self, evidence: Evidence) -> str | None:
        return _code_node(evidence.path, _parts(evidence.symbol)) if evidence.path else None

    def named(self, name: str, near: Collection[str] = ()) -> str:
        """The subject or code of this name. Among namesakes, the one that holds a place `near`."""
        if known := self._subjects.get(fold_name(name)) or self._code_named(name, near):
            return known
        return self._subject(Subject(self._spellings.setdefault(fold_name(name), name)))

    def _code_named(self, name: str, near: Collection[str] = ()) -> str | None:
        if (exact := f"code:{name.removesuffix('/')}") in self.by_node:
            return exact
        found = self._answering_to.get(fold_name(name), set())
        if len(found) > 1:
            found = {each for each in found if name.endswith(self.by_node[each].name)} or found
        if len(found) > 1:
            found = found & {each for place in near for each in self._lineage(place)}
        return next(iter(found)) if len(found) == 1 else None

    def _lineage(self, place: str | None) -> list[str]:
        return [place, *self._lineage(self.by_node[place].parent)] if place else []

    def _add_code(self, evidence: Evidence) -> None:
        if not evidence.path:
            return
        steps, parts, parent = evidence.path.split("/", _DEEPEST), _parts(evidence.symbol), None
        for depth, name in enumerate(steps, 1):
            here = _code_node("/".join(steps[:depth]))
            if depth < len(steps):
                self.by_node[here] = Place(here, "folder", name, parent)
            elif here not in self.by_node:
                self.by_node[here] = Place(here, "file", name, parent)
                self._answering_to[fold_name(name)].add(here)
            parent = here
        for depth, name in enumerate(parts, 1):
            here = _code_node(evidence.path, parts[:depth])
            self.by_node[here] = Place(here, "declaration", name, parent)
            for start in range(depth):
                self._answering_to[fold_name(join_name(parts[start:depth]))].add(here)
            parent = here

    def _add_subject(self, subject: Subject) -> None:
        """One with a kind of its own, such as a feature, is not the function of the same name."""
        if not subject.kind and (code := self._code_named(subject.name)):
            place = self.by_node[code]
            self.by_node[code] = replace(place, aliases=place.aliases + subject.aliases)
        elif subject.kind or subject.aliases or fold_name(subject.name) not in self._answering_to:
            self._subjects[fold_name(subject.name)] = self._subject(subject)

    def _subject(self, subject: Subject) -> str:
        here = f"subject:{subject.name}"
        self.by_node[here] = Place(
            here, "subject", subject.name, kind=subject.kind, aliases=subject.aliases
        )
        return here


def _code_node(path: str, parts: tuple[str, ...] = ()) -> str:
    return f"code:{path}::{join_name(parts)}" if parts else f"code:{path}"


def _parts(symbol: str | None) -> tuple[str, ...]:
    try:
        return split_name(symbol)[:_DEEPEST] if symbol else ()
    except ValueError:
        return (symbol or "",)
