"""What one conversation is told without asking, and what is learned from it. Hosts aside."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from pathlib import Path

from killick.base import times
from killick.base.errors import KillickError
from killick.code.source import Source
from killick.code.text import Text
from killick.code.view import View
from killick.codemap import automatic_budget, build_map
from killick.engine.access import Access
from killick.engine.transaction import Transaction
from killick.engine.workspace import Workspace, find_store
from killick.evidence.judge import Judge
from killick.evidence.verdicts import Verdict
from killick.memory.note import Note
from killick.memory.record import Memory
from killick.recall import nudges
from killick.recall.keys import LOCKED, TRIGGERED, evidence_key, keys_in, reach_key
from killick.recall.ranking import is_chatter
from killick.recall.selection import RecallOptions
from killick.recall.sessions import Session, news_of
from killick.recall.task import Task
from killick.render import recalled, teamwork, text
from killick.results.recall import Recall
from killick.trust.corrections import feedback
from killick.trust.inbox import Inbox
from killick.trust.recalls import RecallLog
from killick.trust.rules import fired
from killick.userdata import activity

DEFAULT_BUDGET = 400
_MOST_BREAKS = 6
_MOST_FILES = 12
_MAP_TAG = "map"


class Conversation(Access):
    """It runs on every prompt, so it imports the rest of the core only when it needs that."""

    def __init__(
        self,
        root: Path,
        session: str | None,
        agent: str = "",
        is_rehearsal: bool = False,
        is_hurried: bool = False,
    ) -> None:
        """A subagent has a context of its own, but works on its parent's task."""
        self._workspace = Workspace(
            find_store(root), times.now, is_resident=False, is_hurried=is_hurried
        )
        self._name = session and session + agent
        self._session = Session(self.root, self._name, is_rehearsal)
        self._current = Task(None if is_rehearsal else Session(self.root, session).folder)

    @property
    def turn(self) -> AbstractContextManager[None]:
        return self._workspace.turn

    def is_repeat(self, event: str) -> bool:
        return self._session.is_repeat(event)

    def start(self) -> list[str]:
        """The context is new or was compacted, so whatever it was told is gone."""
        self._session.forget()
        brief = self._brief()
        for verdict in brief.verdicts:
            self._session.tell(news_of(verdict))
        return teamwork.brief(brief)

    def reminders(self) -> list[str]:
        """The locked rules, in short."""
        library = self._workspace.library
        rules = [memory for memory, _ in library.read(library.with_keys([LOCKED]))]
        verdicts = list(map(self._judge(library.find).verdict, rules))
        for verdict in verdicts:
            self._session.tell(news_of(verdict))
        return [text.locked_rule(each, is_brief=True) for each in verdicts]

    def note_prompt(self, prompt: str) -> None:
        if not is_chatter(prompt):
            self._current.begin(activity.shortened(prompt))
        if self._session.is_rehearsal or not (inbox := Inbox(self.root)).is_capturing:
            return
        inbox.capture_prompt(prompt)
        result, turn = (
            feedback(prompt),
            self._current.next_turn(self._workspace.clock().timestamp()),
        )
        last = RecallLog(self.root).last(self._name) if result and self._name else None
        # It goes into the user's own journal, since a hook leaves the working tree alone.
        if result and last and last.time >= turn:
            # In passing, so a home that cannot be written must not cost the answer.
            with suppress(KillickError):
                self._journal_outcomes(last.claims, last, result, is_own=True)

    def for_prompt(self, prompt: str, budget: int, map_budget: int | None) -> list[str]:
        # A rehearsal with no prompt shows the newest memories and an overview.
        is_idle = is_chatter(prompt) and bool(prompt or not self._session.is_rehearsal)
        library = self._workspace.library
        # Even "commit it" may call up a rule.
        scores = library.with_keys([]) if is_idle else library.search(prompt, tag=None)
        result = self._select(
            scores, prompt, RecallOptions(budget), self._session, walks=not is_idle
        )
        lines = self._lines(result, prompt)
        if is_idle:
            return lines
        lines += nudges.for_drift(prompt, self._checkpoints(), self._current, self._session)
        if map_budget != 0 and self._session.tell("the map"):
            lines += self._map_lines(prompt, map_budget)
        return lines

    def for_tool(
        self, paths: Collection[str], search: str, command: str, call: str, budget: int
    ) -> list[str]:
        """The memories on a file or a name that a tool is given, and the rules on a command."""
        keys = [*map(evidence_key, paths), *(each[0] for each in keys_in(search))]
        if not (keys or command):
            return []
        library = self._workspace.library
        # What is broken before an edit must not be laid at its door.
        for verdict in self._broken_in(paths):
            self._session.tell(_break_of(verdict))
        scores = library.with_keys(keys)
        # A hard rule is said each time that it is about to be broken.
        hard = [
            each for each in fired(library.holding([TRIGGERED]), command) if each.enforce == "hard"
        ]
        verdicts = [v for v in map(self._judge(library.find).verdict, hard) if v.state != "stale"]
        again = [text.line(each) for each in verdicts if self._session.knows(news_of(each))]
        again = again if not (verdicts and call) or self._session.tell(f"the call {call}") else []
        result = self._select(scores, command, RecallOptions(budget), self._session, with_own=False)
        return again + self._lines(result, " ".join(paths))

    def text_of(self, path: str) -> str:
        return str(source.text) if (source := self._view().source(path)) else ""

    def note_changes(self, paths: Collection[str]) -> None:
        self._current.add_files(paths)

    def note_work(self, paths: Collection[str], can_answer: bool) -> list[str]:
        self._current.add_work(paths, self._workspace.clock().timestamp())
        if not can_answer:
            return []
        return nudges.for_work(self._workspace.library.last_saved(), self._current, self._session)

    def for_edit(self, paths: Collection[str], before: Mapping[str, str]) -> list[str]:
        """What an edit broke. `before` has the earlier text of the files, where that is known."""
        broken = self._broken_in(paths)
        if broken and before:
            sources = {path: Source(path, Text.of(content)) for path, content in before.items()}
            library, disk = self._workspace.library, self._workspace.disk
            earlier = Judge(View(disk, sources), library.find, self._workspace.clock())
            broken = [v for v in broken if earlier.verdict(v.memory).reason != v.reason]
        news = [each for each in broken if self._session.tell(_break_of(each))]
        lines = [text.breakage(each) for each in news[:_MOST_BREAKS]]
        more = len(news) - _MOST_BREAKS
        return lines + [f"and {more} more; verify lists them"] * (more > 0)

    def finish(self, source: str) -> None:
        """Keep which files the task changed, as a map memory of the user's own."""
        prompt, paths = self._current.end()
        paths = list(filter(self._view().source, paths))
        if prompt and paths:
            self._revise(
                lambda revision: _save_map(revision, prompt, paths, source), self._workspace.tasks
            )

    def _broken_in(self, paths: Collection[str]) -> list[Verdict]:
        library = self._workspace.library
        scores = library.with_keys(map(reach_key, paths)) if paths else []
        judge = self._judge(library.find)
        verdicts = (judge.verdict(memory) for memory, _ in library.read(scores, with_own=False))
        return [each for each in verdicts if each.is_broken and each.reason_code != "unparsed"]

    def _lines(self, result: Recall, query: str) -> list[str]:
        withheld = tuple(
            each for each in result.withheld if self._session.tell(f"{each} is hidden")
        )
        if not (result.memories or withheld):
            return []
        given = Recall(result.memories, withheld)
        if not self._session.is_rehearsal:
            now = self._workspace.clock()
            given = replace(given, id=RecallLog(self.root).add(given, query, self._name, "", now))
        return recalled.as_text(given, with_id=True).split("\n")

    def _map_lines(self, prompt: str, budget: int | None) -> list[str]:
        view = self._view()
        budget = budget or automatic_budget(view)
        found = build_map(view, prompt, budget, self._workspace.store.memo).text if budget else ""
        return ["Code map:", *found.splitlines()] if found else []


def _break_of(verdict: Verdict) -> str:
    return f"{verdict.id} is broken: {verdict.reason}"


def _save_map(revision: Transaction, prompt: str, paths: Sequence[str], source: str) -> Memory:
    # Without backticks, nothing in the prompt is taken for an anchor.
    opening = f"The task “{prompt.replace('`', '')}” changed "
    earlier = [each for each in revision.memory_set.active() if each.claim.startswith(opening)]
    known = (anchor.partition(":")[2] for each in earlier for anchor in each.anchors)
    files = list(dict.fromkeys([*paths, *filter(revision.judge.view.source, known)]))
    rest = f" and {len(files) - _MOST_FILES} more" if len(files) > _MOST_FILES else ""
    claim = opening + ", ".join(files[:_MOST_FILES]) + rest
    ids = [each.id for each in earlier]
    return revision.remember(
        Note(claim, tags=[_MAP_TAG], supersedes=ids, source=source, force=True)
    )
