"""The answers to `shared` questions, which each view passes on to the next.

A change costs nothing until an answer is needed. That answer is then worked out again if the change
touched its files, or if one that it built on came out differently.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from killick.code.footprint import Changes, Grounds, Question


@dataclass(slots=True)
class Answer:
    question: Question
    value: Any
    grounds: Grounds
    confirmed_in: int
    """The last version of the files in which it is known to hold."""
    changed_in: int


class Answers:
    def __init__(self) -> None:
        self.known: dict[Question, Answer] = {}
        self.news: set[Question] = set()
        """The questions that have a new answer, for whoever asked them to take."""
        self._version = 0
        self._edited_in: dict[str, int] = {}
        self._relisted_in = 0
        self._changes_since: dict[int, Changes] = {}

    def note_changes(self, paths: set[str], has_other_files: bool) -> None:
        self._version += 1
        self._edited_in.update(dict.fromkeys(paths, self._version))
        self._relisted_in = self._version if has_other_files else self._relisted_in
        self._changes_since.clear()

    def get(
        self,
        question: Question,
        work_out: Callable[[Question], tuple[Any, Grounds]],
        read: Callable[[set[str]], list[bytes]],
    ) -> Answer:
        """`read` gives what some files hold now."""
        known = self.known.get(question)
        if known is None:
            known = Answer(question, *work_out(question), self._version, self._version)
            self.known[question] = known
        elif (since := known.confirmed_in) < self._version:
            parts = (self.get(each, work_out, read) for each in known.grounds.questions)
            is_touched = self._changes(since, read).touch(known.grounds)
            if is_touched or any(each.changed_in > since for each in parts):
                value, known.grounds = work_out(question)
                if value != known.value:
                    known.value, known.changed_in = value, self._version
                    self.news.add(question)
            known.confirmed_in = self._version
        return known

    def _changes(self, since: int, read: Callable[[set[str]], list[bytes]]) -> Changes:
        if since not in self._changes_since:
            paths = {path for path, version in self._edited_in.items() if version > since}
            self._changes_since[since] = Changes(paths, self._relisted_in > since, read)
        return self._changes_since[since]
