"""A folder's own store and those below it as one project, with paths that start in that folder."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import fields, is_dataclass, replace
from functools import wraps
from itertools import chain, zip_longest
from typing import Any, Concatenate, ParamSpec, TypeVar

from killick.base.errors import KillickError, NoStoreError, NotFoundError
from killick.base.progress import Progress
from killick.base.roots import PathLike
from killick.code.git.timeline import fork_point
from killick.code.names import grouped
from killick.code.stores import covering_root, refuse_if_left_out
from killick.engine.accounting import of_deleted_store
from killick.engine.browsing import unreadable
from killick.engine.consolidation import consolidate
from killick.engine.resealing import reseal_each
from killick.engine.selection import DEFAULT_BUDGET, RecallOptions, within_budget
from killick.engine.snapshot import Snapshot
from killick.engine.transaction import Transaction, rehearse
from killick.engine.workspace import Workspace
from killick.evidence.anchors import made_relative
from killick.evidence.verdicts import Verdict
from killick.memory.memory_set import Problem
from killick.memory.note import Note
from killick.memory.record import LINK_TYPES, Memory, anchor_kind, anchor_target
from killick.memory.store.folder import Store
from killick.monorepo.earlier_stores import vacated
from killick.monorepo.placing import (
    anchor_from_below,
    deepest_holder,
    expect,
    glob_from_below,
    meeting_place,
)
from killick.project import SOURCE, Project
from killick.results.nesting import seen_from_above
from killick.results.recall import Recall
from killick.results.relations import Chronicle
from killick.results.upkeep import Chore, Purge, Report, Revisal, Stats, Sweep

_Result = TypeVar("_Result")
_Share = TypeVar("_Share")
_Arguments = ParamSpec("_Arguments")
_Method = Callable[Concatenate[Any, _Arguments], _Result]
_GRAVITY = ("allow", "ask", "block")


def open_project(named: PathLike | None, start: PathLike = ".", resident: bool = False) -> Project:
    """Its root may lack a store, if stores lie below it."""
    return Project.of(Workspace(covering_root(named, start), is_resident=resident))


def with_stores_below(project: Project, looks_back: bool = False) -> Project:
    """One who `looks_back` at an earlier commit may find stores there that have gone."""
    below = project.below()
    return Monorepo({"": project, **below}) if below or looks_back else project


def unreadable_in(project: Project, personal: bool = False) -> list[Problem]:
    """The files that `browse` could not take in."""
    problems = []
    for part in project.parts.values() if isinstance(project, Monorepo) else [project]:
        with part.snapshot() as snapshot:
            problems += unreadable(snapshot, personal)
    return problems


def _in_its_store(method: _Method[_Arguments, _Result]) -> _Method[_Arguments, _Result]:
    """For a method that takes a memory's id first."""

    @wraps(method)
    def routed(self: "Monorepo", /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        folder = self._home_of(str(args[0] if args else kwargs["id"]))
        return seen_from_above(method(self.parts[folder], *args, **kwargs), folder)

    return routed


def _in_every_store(method: _Method[_Arguments, _Result]) -> _Method[_Arguments, _Result]:
    @wraps(method)
    def asked(self: "Monorepo", /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        return _joined(self._ask_all(lambda part: method(part, *args, **kwargs)))

    return asked


class Monorepo(Project):
    """Whatever is not taken up here, such as a checkpoint or the graph, is the top store's."""

    def __init__(self, parts: Mapping[str, Project]) -> None:
        """`parts` are by their folders. The top one's is empty, and it may lack a store."""
        self.parts = parts
        self._workspace, self._caller = parts[""]._workspace, parts[""]._caller

    def as_agent(self) -> Project:
        return Monorepo({folder: each.as_agent() for folder, each in self.parts.items()})

    get, why = _in_its_store(Project.get), _in_its_store(Project.why)
    reseal, set_ttl = _in_its_store(Project.reseal), _in_its_store(Project.set_ttl)
    restore, draft = _in_its_store(Project.restore), _in_its_store(Project.draft)
    confirm, lock = _in_its_store(Project.confirm), _in_its_store(Project.lock)
    supersede, mute = _in_its_store(Project.supersede), _in_its_store(Project.mute)
    revise, browse = _in_its_store(Project.revise), _in_every_store(Project.browse)
    brief, reseal_moves = _in_every_store(Project.brief), _in_every_store(Project.reseal_moves)

    def remember_many(
        self, notes: Iterable[object], **options: Any
    ) -> list[Verdict | KillickError]:
        """Each goes to the store that is nearest to its anchors, unless it meets a memory above."""
        placed = list(enumerate(self._all_placed(notes)))
        outcomes: dict[int, Verdict | KillickError] = {}
        for folder, some in grouped(placed, lambda pair: pair[1][0]).items():
            try:
                saved = self.parts[folder].remember_many([note for _, (_, note) in some], **options)
            except NoStoreError:
                saved = [self._homeless()] * len(some)
            outcomes.update(zip(dict(some), seen_from_above(saved, folder), strict=True))
        return [outcomes[number] for number, _ in placed]

    def retract(self, id: str, *, reason: str = "", evidence: str = "") -> Verdict:
        folder = self._home_of(id)
        cited = evidence and anchor_from_below(made_relative(evidence, self.root), folder)
        return seen_from_above(
            self.parts[folder].retract(id, reason=reason, evidence=cited), folder
        )

    def recall(self, query: str = "", **options: Any) -> Recall:
        """The stores take turns, each with its best."""
        limit, full = options.get("limit"), options.get("full", False)
        budget = RecallOptions(options.get("budget"), limit).tokens
        if budget and options.get("session"):  # What a store gives counts as told.
            options["budget"] = max(budget // len(self.parts), min(budget, DEFAULT_BUDGET // 4))
        results = [
            seen_from_above(
                part.recall(query.replace(f"{folder}/", "") if folder else query, **options), folder
            )
            for folder, part in self.parts.items()
        ]
        found = list(filter(None, chain(*zip_longest(*(each.memories for each in results)))))
        given, whole = (
            within_budget(budget, found[:limit], full),
            _joined([replace(r, gate=None) for r in results]),
        )
        gates = [each.gate for each in results if each.gate]
        return replace(
            whole,
            memories=tuple(given),
            more=whole.more + len(found) - len(given),
            id="+".join(each.id for each in results if each.memories) or whole.id,
            gate=max(gates, key=lambda gate: _GRAVITY.index(gate.verdict), default=None),
        )

    def outcome(
        self, recall: str, result: str, *, memories: Sequence[str] = (), **options: Any
    ) -> list[Revisal]:
        revisals, named = list[Revisal](), self._by_store(memories)
        for folder, part in self.parts.items():
            for each in recall.split("+") if folder in named or not named else ():
                with suppress(NotFoundError, NoStoreError):
                    revisals += part.outcome(
                        each, result, memories=named.get(folder, ()), **options
                    )
        return revisals or self.parts[""].outcome(recall, result, memories=memories, **options)

    def verify(self, id: str | Sequence[str] | None = None, **options: Any) -> Report:
        ids = [id] if isinstance(id, str) else id or ()
        if not ids:  # The stores below would pass for the whole.
            refuse_if_left_out(self.root)
        since = options.get("since")
        commit = None if since is None else fork_point(self.root, since)
        stores = {folder: each._workspace.store for folder, each in self.parts.items()}
        heirs = vacated(stores, commit) if commit else {}
        formers = {heir: store for store, heir in heirs.items() if heir is not None}
        left = {(each.root, each.name) for each in heirs}
        # What git ignores may keep the folder of a store that has gone.
        present = [
            folder
            for folder, each in stores.items()
            if self.parts[folder].store.is_dir() and (each.root, each.name) not in left
        ]
        reports = [
            seen_from_above(self.parts[f]._verify(some, formers.get(f), **options), f)
            for f, some in (self._by_store(ids) or {each: [] for each in present}).items()
        ]
        if commit and not ids:
            deleted = (store for store, heir in heirs.items() if heir is None)
            reports += (self._deletion(each, commit) for each in deleted)
        return replace(_joined(reports), strict=options.get("strict", False))

    def _deletion(self, store: Store, commit: str) -> Report:
        with self.snapshot() as snapshot:
            folder = "/".join(store.root.relative_to(self.root).parts)
            return seen_from_above(of_deleted_store(snapshot, commit, store), folder)

    def cards(self, ids: Sequence[str] = (), **options: Any) -> list[Verdict]:
        return self._for_ids(ids, lambda part, some: part.cards(some, **options))

    def reseal_many(
        self, ids: Sequence[str], *, force: bool = False, ttl: str = "", source: str = SOURCE
    ) -> Report:
        self._rehearse(self._by_store(ids), lambda t, its: reseal_each(t, its, force, ttl, source))
        return self._for_ids(
            ids, lambda part, its: part.reseal_many(its, force=force, ttl=ttl, source=source)
        )

    def purge(self, id: str | None = None, **options: Any) -> Purge:
        return self._for_ids([id] if id else (), lambda part, _: part.purge(id, **options))

    def history(self, id: str | None = None, *, subject: str = "", key: str = "") -> Chronicle:
        folder = self._home_of(id) if id else next(iter(self._holders_of(subject, key)), "")
        return seen_from_above(self.parts[folder].history(id, subject=subject, key=key), folder)

    def lookup(self, subject: str, key: str, *, full: bool = False) -> list[Verdict]:
        """Each store's value, since two may keep the same key."""
        found, holders = list[Verdict](), self._holders_of(subject, key)
        for folder in holders:
            with suppress(NotFoundError):
                found += seen_from_above(self.parts[folder].lookup(subject, key, full=full), folder)
        return found or self.parts[next(iter(holders), "")].lookup(subject, key)

    def stats(self) -> Stats:
        top, *below = self._ask_all(Project.stats)
        return replace(_joined([top, *below]), recalls=top.recalls, weeks=top.weeks)

    def lethe(self, *, days: int = 30, apply: bool = False, progress: Progress = None) -> Sweep:
        sweeps = self._ask_all(lambda part: part.lethe(days=days, apply=apply, progress=progress))
        return replace(_joined(sweeps), days=days)

    def worklist(self) -> list[Chore]:
        """A question is a gap only if no store has answered it."""
        lists = self._ask_all(Project.worklist)
        gaps = set.intersection(*({c.text for c in each if c.kind == "gap"} for each in lists))
        chores = (each for each in chain(*lists) if each.kind != "gap" or each.text in gaps)
        return list(
            {
                (each.kind, each.text) if each.kind == "gap" else each: each for each in chores
            }.values()
        )

    def consolidate(self, revisions: Iterable[object], *, source: str = SOURCE) -> list[Memory]:
        shares = grouped(self._all_placed(revisions), lambda pair: pair[0])
        steps = {folder: [step for _, step in some] for folder, some in shares.items()}
        self._rehearse(steps, lambda transaction, its: consolidate(transaction, its, source))
        applied = (
            seen_from_above(self.parts[f].consolidate(s, source=source), f)
            for f, s in steps.items()
        )
        return list(chain.from_iterable(applied))

    def _rehearse(
        self, shares: Mapping[str, _Share], change: Callable[[Transaction, _Share], object]
    ) -> None:
        """Each store's share of a change is tried out before any is applied."""
        for folder, share in shares.items() if len(shares) > 1 else ():
            with self.parts[folder].snapshot() as snapshot:
                rehearse(snapshot, lambda transaction: change(transaction, share))  # noqa: B023

    def _ask_all(self, ask: Callable[[Project], _Result]) -> list[_Result]:
        parts = ((folder, each) for folder, each in self.parts.items() if each.store.is_dir())
        return [seen_from_above(ask(part), folder) for folder, part in parts]

    def _for_ids(self, ids: Sequence[str], ask: Callable[[Project, list[str]], _Result]) -> _Result:
        """Without any, every store is asked."""
        named = self._by_store(ids).items()
        answers = [seen_from_above(ask(self.parts[f], some), f) for f, some in named]
        return _joined(answers or self._ask_all(lambda part: ask(part, [])))

    def _by_store(self, ids: Sequence[str]) -> dict[str, list[str]]:
        return grouped(ids, self._home_of)

    def _home_of(self, reference: str) -> str:
        """The top, if no store has it, which then says so."""
        homes = [folder for folder, part in self.parts.items() if part.has(reference)]
        if len(homes) > 1:
            places = " and ".join(each or "." for each in homes)
            raise KillickError(
                f"{reference!r} names a memory in each of {places}; give more of the id, or --dir"
            )
        return next(iter(homes), "")

    def _holders_of(self, subject: str, key: str) -> list[str]:
        found = []
        for folder, part in self.parts.items():
            with suppress(NotFoundError):
                part.history(subject=subject, key=key)
                found.append(folder)
        return found

    def _home_of_named(self, note: Mapping[Any, object], anchors: Sequence[str]) -> str | None:
        """The store of the memories which it names, if it names any."""
        ids = [each for key in ("id", "ids", "supersedes") for each in _strings(note.get(key))]
        ids += (anchor_target(each) for each in anchors if anchor_kind(each) == "memory")
        links = (each.partition(":") for each in _strings(note.get("links")))
        ids += (to for kind, _, to in links if kind in LINK_TYPES)
        homes = self._by_store(ids)
        if len(homes) > 1 and all(map(self.has, homes.get("", ()))):
            places = " and ".join(f"{some[0]} is in {f or '.'}" for f, some in homes.items())
            raise KillickError(f"one note cannot name memories of several stores: {places}")
        return min(homes, default=None)  # The top, if an id is in no store, which then says so.

    def _nearest(
        self, note: Mapping[Any, object], anchors: Sequence[str], scopes: Sequence[str]
    ) -> str:
        """The store of its code, or else of its key."""
        subject, key = note.get("subject"), note.get("key")
        if not (anchors or scopes) and isinstance(subject, str) and isinstance(key, str) and key:
            holders = self._holders_of(subject, key)
            return holders[0] if len(holders) == 1 else ""
        return deepest_holder(self.parts, anchors, scopes)

    def _all_placed(self, notes: Iterable[object]) -> list[tuple[str, object]]:
        with ExitStack() as turns:
            present = ((f, each) for f, each in self.parts.items() if each.store.is_dir())
            stores = {folder: turns.enter_context(each.snapshot()) for folder, each in present}
            return [self._placed(each, stores) for each in notes]

    def _placed(self, note: object, stores: Mapping[str, Snapshot]) -> tuple[str, object]:
        """The store for a note or a revision, and the same with its paths as seen from there.

        One that cannot be placed goes to the top as a refusal, which is what comes of it.
        """
        if not isinstance(note, Mapping):
            return "", note
        anchors = [made_relative(each, self.root) for each in _strings(note.get("anchors"))]
        scopes, cited = _strings(note.get("applies_to")), _strings(note.get("evidence"))

        def seen_from(folder: str) -> dict[Any, object]:
            inside = {
                "anchors": [anchor_from_below(each, folder) for each in anchors],
                "applies_to": [glob_from_below(each, folder) for each in scopes],
                "evidence": "".join(anchor_from_below(each, folder) for each in cited if each),
            }
            return {**note, **{key: each for key, each in inside.items() if each and folder}}

        def note_in(folder: str) -> Note:
            said = {key: each for key, each in seen_from(folder).items() if key != "action"}
            return Note.from_json(said, SOURCE, force=False)

        try:
            if (folder := self._home_of_named(note, anchors)) is None:
                folder = meeting_place(stores, self._nearest(note, anchors, scopes), note_in)
                with suppress(KillickError):
                    if folder in stores:
                        expect(stores[folder], note_in(folder))
            return folder, seen_from(folder)
        except KillickError as refusal:
            return "", refusal

    def _homeless(self) -> KillickError:
        folders = ", ".join(filter(None, self.parts))
        return KillickError(
            f"there is no store in {self.root}; anchor the claim in one of {folders}"
        )


def _joined(results: Sequence[_Result]) -> _Result:
    """Lists follow one another, and counts add up. Of anything else, the first that is set."""
    given: list[Any] = [each for each in results if each is not None]
    first: Any = given[0] if given else None
    if is_dataclass(first) and not isinstance(first, type):
        parts = {f.name: _joined([getattr(each, f.name) for each in given]) for f in fields(first)}
        first = replace(first, **parts)
    elif isinstance(first, list | tuple):
        first = type(first)(chain.from_iterable(given))
    elif isinstance(first, dict):
        first = {key: _joined([each.get(key) for each in given]) for key in chain(*given)}
    elif type(first) is int:
        first = sum(given)
    return first  # type: ignore[no-any-return]


def _strings(value: object) -> list[str]:
    return [
        each
        for each in (value if isinstance(value, list | tuple) else [value])
        if isinstance(each, str)
    ]
