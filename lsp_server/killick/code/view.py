"""One consistent look at the files: what it has read once, it gives the same again."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial, wraps
from itertools import filterfalse
from typing import Any, TypeVar, cast

from killick.base import deadline
from killick.base.paths import is_outside
from killick.code.answers import Answers
from killick.code.disk import Disk, Listing, UnreadableError
from killick.code.footprint import Changes, Footprint, Grounds, Question
from killick.code.kept_answers import KeptAnswers
from killick.code.languages import family_of
from killick.code.source import Source
from killick.code.surroundings import Surroundings
from killick.code.text import Text
from killick.code.word_index import WordIndex, is_word

_Work = TypeVar("_Work", bound=Callable[..., object])
_Value = TypeVar("_Value")
_ALL = "*"
_SCANS_WORTH_AN_INDEX = 4


def shared(work: _Work) -> _Work:
    """For what many memories ask alike. A view works it out once, and passes it on to the next.

    It takes positional arguments only, and they and its result must be plain values.
    """
    return cast(_Work, wraps(work)(lambda view, *arguments: view.answer((work, *arguments))))


class View:
    knows_components = True
    """False in one that shows the code as it looked to a seal that was blind to them."""

    def __init__(
        self,
        disk: Disk,
        buffers: Mapping[str, Source] | None = None,
        half_typed: frozenset[str] = frozenset(),
        kept: KeptAnswers | None = None,
    ) -> None:
        self._kept = kept
        self._changes_since: dict[int, Changes] = {}
        self._results: dict[Question, Any] = {}
        self.disk, self.root = disk, disk.root
        self.buffers = dict(buffers or {})
        self.half_typed = half_typed
        """Files of which this view has an earlier version than the user has."""
        self._sources: dict[str, Source | None] = {}
        self._obstacles: dict[str, str] = {}
        self._listing: Listing | None = None
        self._found: dict[tuple[str, bytes | str], list[str]] = {}
        """Paths, by language family and what was sought: some text, or a digest."""
        self._leads: dict[tuple[str, bytes | str], set[str]] = {}
        """The only files in which a search can find anything, where an earlier view made it."""
        self._scans: Counter[str] = Counter()
        self._word_indexes: dict[str, WordIndex] = {}
        self._digests: dict[str, dict[str, list[str]]] = {}
        """Paths, by how they end and by their content."""
        self._footprints: list[Footprint] = []
        self.answers = Answers()
        self._contents: dict[str, int | None] = {}
        """A hash of each file that this view, or one that it carries on, has read."""

    def carry_on(self, earlier: "View", changed: set[str], may_list_others: bool) -> None:
        """Build on what another view has worked out, given which files have changed since."""
        self._listing = None if may_list_others else earlier._listing
        arrivals = set(earlier._listing.paths if earlier._listing and may_list_others else ())
        arrivals.symmetric_difference_update(self._listed().paths if arrivals else ())
        changed = changed | arrivals
        self._contents = {
            p: each for p, each in earlier._contents.items() if p not in changed
        } | self._contents
        found = {key: set(paths) for key, paths in earlier._found.items()}
        for (family, sought), paths in (earlier._leads | found).items():
            suspects = (each for each in changed if family in (_ALL, family_of(each)))
            self._leads[family, sought] = set(filter(self._listed().has, paths.union(suspects)))
        self.answers, earlier.answers = earlier.answers, Answers()
        self.answers.note_changes(changed, has_other_files=bool(arrivals))

    def differing_files(self, later: "View") -> list[str]:
        """Of all that were read so far: those that are not the same, or are no readable file."""
        now = {path: _content(later.source(path)) for path in self._contents}
        return [path for path, each in now.items() if each is None or each != self._contents[path]]

    def answer(self, question: Question) -> Any:
        known = self.answers.get(question, self._work_out, self._contents_of)
        for footprint in self._footprints:
            footprint.questions.add(known.question)
        return known.value

    def _work_out(self, question: Question) -> tuple[Any, Grounds]:
        deadline.check()
        function, *arguments = question
        work = partial(function, self, *arguments)
        if self._kept and function in self._kept.functions:
            work = partial(self.kept, f"{function.__name__}{arguments}", "", work)
        return self._traced_apart(work)

    def _contents_of(self, paths: set[str]) -> list[bytes]:
        return [text.data for _, text in self.skim(paths)]

    def kept(
        self,
        key: str,
        inputs: str,
        work: Callable[[], _Value],
        is_final: Callable[[_Value], bool] = lambda _: True,
    ) -> _Value:
        """What an earlier command worked out from these inputs, unless its files have changed."""
        if self._kept is None:
            return work()
        found = self._kept.get(key, inputs, self._listed().paths)
        if found and found.since not in self._changes_since:
            paths, has_other_files = self._kept.changed_since(found.since)
            has_other_files |= not all(map(self._kept.knows, self.buffers))
            self._changes_since[found.since] = Changes(
                {*paths, *self.buffers}, has_other_files, self._contents_of
            )
        if found and not self._changes_since[found.since].touch(found.grounds):
            value, grounds = found.value, found.grounds
        else:
            value, grounds = self._traced_apart(work)
            grounds = self._flattened(grounds)
            has_gone = any(self._sources.get(p) and self._kept.lacks(p) for p in grounds.paths)
            if is_final(value) and not (self.buffers or has_gone):
                self._kept.put(key, inputs, value, grounds)
        for footprint in self._footprints:
            footprint.add(grounds)
        return cast(_Value, value)

    def once(self, work: Callable[..., _Value], *arguments: object) -> _Value:
        """`work(self, *arguments)`, for what only this view will ask again."""
        if (key := (work, *arguments)) not in self._results:
            self._results[key] = work(self, *arguments)
        return cast(_Value, self._results[key])

    def _traced_apart(self, work: Callable[[], _Value]) -> tuple[_Value, Grounds]:
        outer, self._footprints = self._footprints, [own := Footprint()]
        try:
            return work(), own.grounds()
        finally:
            self._footprints = outer

    def _flattened(self, grounds: Grounds) -> Grounds:
        """With those of all the answers that it built on."""
        whole = Footprint()
        for each in (pending := [grounds]):
            pending += (
                self.answers.known[q].grounds for q in each.questions if q not in whole.questions
            )
            whole.add(each)
        return whole.grounds()._replace(questions=())

    @contextmanager
    def tracing(self) -> Iterator[Footprint]:
        self._footprints.append(footprint := Footprint())
        try:
            yield footprint
        finally:
            self._footprints.pop()

    @property
    def is_traced(self) -> bool:
        return bool(self._footprints)

    def source(self, path: str) -> Source | None:
        for footprint in self._footprints:
            footprint.paths.add(path)
        return self._load(path)

    def obstacle(self, path: str) -> str | None:
        """Why `source` gives nothing for a path, completing "PATH ...". None when it is absent."""
        self.source(path)
        return self._obstacles.get(path)

    def exists(self, path: str) -> bool:
        try:
            return self.source(path) is not None or self.disk.locate(path) is not None
        except UnreadableError:
            return False

    def listing(self) -> Listing:
        """The project's files, without ignored ones. A file that git knows may be gone."""
        return self.reachable().inside

    def reachable(self) -> Listing:
        """The project's files and those around it, for finding what a name leads to."""
        for footprint in self._footprints:
            footprint.has_listed = True
        return self._listed()

    @property
    def around(self) -> Surroundings:
        return self.disk.around

    def paths(self) -> list[str]:
        return self.listing().paths

    def folder(self, path: str) -> list[str]:
        """The files directly inside a folder."""
        return self.listing().by_folder.get(path, [])

    def folders(self) -> list[str]:
        return list(self.listing().by_folder)

    def holding(self, needle: str, like: str | None = None) -> list[Source]:
        """The files that hold some text: those in the language family of `like`, or all."""
        return self._load_all(self.holders([needle], like)[needle])

    def holders(self, needles: Sequence[str], like: str | None = None) -> dict[str, list[str]]:
        """The paths that `holding` would give for each, found in one pass that keeps no file."""
        found = self.reachable_holders(needles, like)
        return {needle: list(filterfalse(is_outside, paths)) for needle, paths in found.items()}

    def reachable_holders(self, needles: Sequence[str], like: str | None) -> dict[str, list[str]]:
        """With the files of that language family around the project."""
        family = _ALL if like is None else family_of(like)
        found = self.search(family, [each.encode() for each in needles])
        return {needle: found[needle.encode()] for needle in needles}

    def search(self, family: str, needles: Sequence[bytes]) -> dict[bytes, list[str]]:
        if new := [each for each in needles if (family, each) not in self._found]:
            for text, paths in self._search(family, new).items():
                self._found[family, text] = paths
        return {needle: self._traced(family, needle) for needle in needles}

    def copies(self, digest: str, suffix: str) -> list[Source]:
        """The files with this content, of those whose path ends in this way."""
        if (key := (_ALL, f"{digest} {suffix}")) not in self._found:
            if key in self._leads:
                inside = filterfalse(is_outside, self._leads[key])
                leads = self._load_all(each for each in inside if each.endswith(suffix))
                self._found[key] = sorted(each.path for each in leads if each.digest == digest)
            else:
                self._found[key] = self._by_digest(suffix).get(digest, [])
        return self._load_all(self._traced(*key))

    def skim(self, paths: Iterable[str]) -> Iterator[tuple[str, Text]]:
        """The text of each readable file, for a search. It is neither kept nor traced."""
        glance = self.disk.skimmer()
        for path in paths:
            if path in self._sources or path in self.buffers:
                text = source.text if (source := self._load(path)) else None
            else:
                text = glance(path)
            if text:
                yield path, text

    def _search(self, family: str, needles: list[bytes]) -> dict[bytes, list[str]]:
        if all((family, each) in self._leads for each in needles):
            return {each: self._among_leads(family, each) for each in needles}
        listing = self._listed()
        paths = listing.inside.paths if family == _ALL else listing.by_family.get(family, [])
        self._scans[family] += 1
        if self._scans[family] == _SCANS_WORTH_AN_INDEX:
            self._word_indexes[family] = WordIndex(self.skim(paths))
        if (word_index := self._word_indexes.get(family)) is None:
            return self._scan(paths, needles)
        found = {each: word_index.candidates(each) for each in needles}
        for phrase in filterfalse(is_word, needles):
            found |= self._scan(found[phrase], [phrase])
        return found

    def _among_leads(self, family: str, needle: bytes) -> list[str]:
        sources = self._load_all(sorted(self._leads[family, needle]))
        return [each.path for each in sources if needle in each.text.data]

    def _scan(self, paths: list[str], needles: list[bytes]) -> dict[bytes, list[str]]:
        found: dict[bytes, list[str]] = {needle: [] for needle in needles}
        for path, text in self.skim(paths):
            for needle, holders in found.items():
                if needle in text.data:
                    holders.append(path)
        return found

    def _by_digest(self, suffix: str) -> dict[str, list[str]]:
        if suffix not in self._digests:
            groups: dict[str, list[str]] = {}
            for path, text in self.skim(
                p for p in self._listed().inside.paths if p.endswith(suffix)
            ):
                groups.setdefault(Source(path, text).digest, []).append(path)
            self._digests[suffix] = groups
        return self._digests[suffix]

    def _traced(self, family: str, sought: bytes | str) -> list[str]:
        for footprint in self._footprints:
            footprint.searches.add((family, sought if isinstance(sought, bytes) else b""))
            footprint.paths.update(self._found[family, sought])
        return self._found[family, sought]

    def _load_all(self, paths: Iterable[str]) -> list[Source]:
        return list(filter(None, map(self._load, paths)))

    def _load(self, path: str) -> Source | None:
        if path not in self._sources:
            try:
                self._sources[path] = self.buffers.get(path) or self.disk.read(path)
            except UnreadableError as error:
                self._sources[path], self._obstacles[path] = None, str(error)
            self._contents[path] = _content(self._sources[path])
        return self._sources[path]

    def _listed(self) -> Listing:
        if self._listing is None:
            never_saved = (path for path in self.buffers if not os.path.lexists(self.root / path))
            self._listing = Listing([*self.disk.list_files(), *self.around.files, *never_saved])
        return self._listing


def _content(source: Source | None) -> int | None:
    return hash(source.text.data) if source else None
