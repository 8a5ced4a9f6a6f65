"""What one conversation is told without asking, and what is learned from it. Hosts aside."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from killick.base import deadline
from killick.base.deadline import OutOfTimeError
from killick.base.errors import KillickError
from killick.base.paths import is_outside
from killick.code.disk import is_project_code
from killick.code.shell import read_command_line
from killick.code.surroundings import Surroundings
from killick.codemap import automatic_budget, build_map
from killick.engine import (
    checkpoints,
    feedback,
    nudges,
    place_scores,
    recalling,
    rulings,
    saving,
    settling,
)
from killick.engine.authorship import Authorship, watched_around
from killick.engine.recalling import Occasion
from killick.engine.rulings import Ruling
from killick.engine.selection import RecallOptions, news_of
from killick.engine.snapshot import Snapshot
from killick.engine.transaction import Transaction, transact
from killick.evidence.verdicts import Verdict
from killick.memory.note import Note
from killick.memory.record import Memory, anchor_target
from killick.recall.keys import LOCKED, evidence_key, keys_in
from killick.recall.memory_index import Scores, added
from killick.recall.ranking import is_chatter, near_the_best
from killick.render import handoffs, recalled, text
from killick.results.recall import Recall
from killick.trust import corrections
from killick.userdata import activity
from killick.userdata.inbox import Inbox
from killick.userdata.recall_log import RecallLog
from killick.userdata.sessions import UNNAMED, Session, Task

HOOK_BUDGET = 400
_MOST_FILES = 12
_MAP_TAG = "map"


class Conversation:
    """What it has no time to check is left for the next event, but for locked and hard rules."""

    def __init__(
        self, snapshot: Snapshot, session: str | None, agent: str = "", is_rehearsal: bool = False
    ) -> None:
        """A subagent has a context of its own, but works on its parent's task."""
        self._snapshot, self._index, self.root = snapshot, snapshot.index, snapshot.root
        self._is_below = bool(snapshot.caller.folder)
        """The map, the nudges and what is learned of a task are left to the top store."""
        self._name = session and session + agent
        self.session = Session(self.root, self._name, is_rehearsal)
        self._task = Task(None if is_rehearsal else Session(self.root, session).folder)
        folder = None if is_rehearsal else Session(self.root, session or UNNAMED).folder
        self._authorship = Authorship(snapshot, folder) if folder else None

    def paths_of(self, files: Collection[Path]) -> list[str]:
        """Its names for those that can matter to its store."""
        around = watched_around(self._snapshot) if files else Surroundings()
        paths = filter(None, (around.path_of(self.root, each) for each in files))
        return list(dict.fromkeys(filter(is_project_code, paths)))

    def is_repeat(self, event: str) -> bool:
        return self.session.is_repeat(event)

    def start(self) -> list[str]:
        """The context is new or was compacted, so whatever it was told is gone."""
        self.session.forget()
        self._index.unreadable()  # Brings the index up to date, for as long as there is time.
        self._index.prepare()
        with deadline.within(None):
            brief = recalling.brief(self._snapshot)
        for verdict in brief.verdicts:
            self.session.tell(news_of(verdict))
        return handoffs.brief(self._snapshot.shown(brief))

    def locked_rules(self, is_brief: bool) -> list[str]:
        verdicts = self._rules(self._index.holding([LOCKED]))
        for verdict in verdicts:
            self.session.tell(news_of(verdict))
        return [text.locked_rule(each, is_brief) for each in self._snapshot.shown(verdicts)]

    def note_prompt(self, prompt: str) -> None:
        if self._authorship and self._name:
            self._authorship.before_turn()
        if not is_chatter(prompt):
            self._task.begin(activity.shortened(prompt))
        if self.session.is_rehearsal or self._is_below or not Inbox(self.root).is_capturing:
            return
        feedback.capture_prompt(self.root, prompt)
        turn = self._task.next_turn(self._snapshot.now.timestamp())
        result = corrections.feedback(prompt)
        last = RecallLog(self.root).last(self._name) if result and self._name else None
        if result and last and last.time >= turn:

            def change(transaction: Transaction) -> None:
                for memory_id in last.claims:
                    feedback.note_outcome(transaction, last, memory_id, result)

            # Into the user's own journal, since a hook leaves the working tree alone. A home that
            # cannot be written must not cost the answer.
            with suppress(KillickError):
                transact(self._snapshot, change, self._snapshot.workspace.tasks)

    def for_prompt(
        self, prompt: str, budget: int, map_budget: int | None, limit: int | None = None
    ) -> list[str]:
        occasion = Occasion.of(prompt)
        # A rehearsal with no prompt shows the newest memories and an overview.
        if is_chatter(prompt) and (prompt or not self.session.is_rehearsal):
            return self._recall(dict, occasion, budget)  # Even "commit it" may call up a rule.

        def find() -> Scores:
            scores = recalling.search(self._snapshot, prompt)
            files = self._task.files_at_hand()
            return near_the_best(place_scores.with_files_at_hand(self._snapshot, scores, files))

        lines = self._recall(find, occasion, budget, is_a_prompt=True, limit=limit)
        if self._is_below:
            return lines
        with suppress(OutOfTimeError):
            open_ones = checkpoints.open_ones(self._snapshot)
            lines += nudges.for_drift(prompt, open_ones, self._task, self.session)
        if map_budget != 0 and not deadline.has_passed() and self.session.tell("the map"):
            lines += self._map_lines(prompt, map_budget)
        return lines

    def ruling(self, call: str, command: str, edited: Collection[str]) -> Ruling | None:
        line = read_command_line(command) if command else None
        return rulings.ruling(self._snapshot, self.session, call, line, edited)

    def for_tool(
        self, paths: Collection[str], search: str, command: str, replaced: str, budget: int
    ) -> list[str]:
        """The memories on a file or a name that a tool is given, and the rules on a command.

        `replaced` is the text that an edit is about to replace.
        """
        keys = [*map(evidence_key, paths), *(each[0] for each in keys_in(search))]
        if not (keys or command):
            return []
        self._task.visit(paths)

        def find() -> Scores:
            edited = (
                place_scores.around_edit(self._snapshot, p, replaced) for p in paths if replaced
            )
            return added(self._index.with_keys(keys), *edited)

        occasion = Occasion(command and read_command_line(command).text, paths)
        return self._recall(find, occasion, budget, about=" ".join(paths))

    def for_failure(self, output: str, budget: int) -> list[str]:
        """The memories that name an error which a failed command has printed."""
        find = partial(self._index.naming_errors_in, output)
        return self._recall(find, Occasion(""), budget, about="a failed command")

    def text_of(self, path: str) -> str:
        return str(source.text) if (source := self._snapshot.view.source(path)) else ""

    def note_changes(self, paths: Collection[str]) -> None:
        self._task.add_files(paths)

    def before_tool(self, call: str, paths: Collection[str], is_command: bool) -> None:
        """`paths` are those that an editing tool names."""
        if self._authorship and is_command:
            self._authorship.before_command(call)
        elif self._authorship:
            self._authorship.before_edit(call, paths)

    def after_edit(self, call: str, paths: Collection[str], undone: Mapping[str, str]) -> None:
        self._task.add_files(paths)
        self._task.visit(paths)
        self._task.add_work(paths, self._snapshot.now.timestamp())
        if self._authorship:
            self._authorship.after_edit(call, paths, undone)

    def after_command(self, call: str, command: str) -> list[str]:
        """Returns the files that it changed."""
        if self._authorship is None:
            return []
        return self._authorship.after_command(call, read_command_line(command))

    def for_edit(self, paths: Collection[str]) -> list[str]:
        """What the edits of these files have broken, or put in doubt."""
        if not (self._authorship and paths):
            return []
        lines = settling.after_edit(self._snapshot, self._authorship, self.session, paths)
        if self._is_below:
            return lines
        return lines + nudges.for_work(self._index.last_saved(), self._task, self.session)

    def open_doubts(self) -> list[str]:
        """The cards of those that it caused. Each is given once."""
        if self._authorship is None:
            return []
        return settling.at_stop(self._snapshot, self._authorship, self.session).splitlines()

    def finish(self, source: str) -> None:
        """Keep which files the task changed, as a map memory of the user's own."""
        prompt, paths = self._task.end()
        paths = [each for each in paths if not is_outside(each)]
        if (
            prompt
            and not self._is_below
            and (paths := list(filter(self._snapshot.view.source, paths)))
        ):
            save = partial(_save_map, prompt=prompt, paths=paths, source=source)
            with deadline.within(None):
                transact(self._snapshot, save, self._snapshot.workspace.tasks)

    def _rules(self, rules: Iterable[Memory]) -> list[Verdict]:
        with deadline.within(None):
            return list(map(self._snapshot.verdict, rules))

    def _recall(
        self,
        find: Callable[[], Scores],
        occasion: Occasion,
        budget: int,
        about: str | None = None,
        is_a_prompt: bool = False,
        limit: int | None = None,
    ) -> list[str]:
        snapshot, session, found = self._snapshot, self.session, Recall(())
        with suppress(OutOfTimeError):
            options, with_own = RecallOptions(budget, limit), about is None
            found = recalling.recall(
                snapshot, find, occasion, options, session, with_own, is_a_prompt
            )
        stale = tuple(each for each in found.stale if session.tell(f"{each.id} is hidden"))
        given = replace(found, stale=stale, more=0, repeated=0, unreadable=0)
        if not (given.memories or stale):
            return []
        if not session.is_rehearsal:
            given = recalling.record(snapshot, given, about or occasion.words, self._name, "")
        return recalled.as_text(snapshot.shown(given), with_id=True).split("\n")

    def _map_lines(self, prompt: str, budget: int | None) -> list[str]:
        view, cache = self._snapshot.view, self._snapshot.workspace.cache
        budget = budget or automatic_budget(view)
        found = build_map(view, prompt, budget, cache).text if budget else ""
        return ["Code map:", *found.splitlines()] if found else []


def _save_map(transaction: Transaction, prompt: str, paths: Sequence[str], source: str) -> Memory:
    # Without backticks, nothing in the prompt is taken for an anchor.
    opening = f"The task “{prompt.replace('`', '')}” changed "
    earlier = [each for each in transaction.memories.all.active() if each.claim.startswith(opening)]
    known = (anchor_target(anchor) for each in earlier for anchor in each.anchors)
    files = list(dict.fromkeys([*paths, *filter(transaction.judge.view.source, known)]))
    claim = opening + text.first_few(files, _MOST_FILES)
    ids = [each.id for each in earlier]
    note = Note(claim, tags=[_MAP_TAG], supersedes=ids, source=source, force=True)
    return saving.remember(transaction, note).memory
