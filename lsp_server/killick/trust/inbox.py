"""What waits for somebody's yes: captured words, and agents' proposals. It is the user's own."""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from killick.errors import NotFoundError
from killick.home import data_folder
from killick.lines import parse
from killick.memory.credentials import scrub
from killick.trust import corrections

_MOST_COMMITS = 50


@dataclass(frozen=True)
class Letter:
    id: str
    text: str
    revision: dict[str, Any] = field(default_factory=dict)
    """What accepting it does, as `consolidate` takes it."""
    needs_person: bool = False


class Inbox:
    def __init__(self, root: Path) -> None:
        self._root, self._folder = root, data_folder(root) / "inbox"
        self._switch = data_folder(root) / "capture-is-on"

    @property
    def is_capturing(self) -> bool:
        return self._switch.exists()

    def set_capturing(self, is_on: bool) -> None:
        self._switch.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if is_on:
            self._switch.touch()
        else:
            self._switch.unlink(missing_ok=True)

    def capture_prompt(self, prompt: str) -> None:
        for kind, sentence in corrections.statements(prompt) if self.is_capturing else ():
            self._capture(kind, sentence, "a prompt")

    def capture_commits(self) -> None:
        from killick.code import git

        for commit, message in git.messages(self._root, _MOST_COMMITS) if self.is_capturing else ():
            for sentence in corrections.decisions(message):
                self._capture("decision", sentence, f"commit {commit}")

    def add(self, text: str, revision: dict[str, Any], needs_person: bool = False) -> str:
        """The same text is one letter, and stays away once it is dealt with."""
        letter = Letter(
            "in-" + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:6],
            text,
            revision,
            needs_person,
        )
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with (
            suppress(FileExistsError),
            (self._folder / letter.id).open("x", encoding="utf-8") as stream,
        ):
            json.dump(asdict(letter), stream)
        return letter.id

    def letters(self) -> list[Letter]:
        return list(
            parse((each.read_bytes() for each in sorted(self._folder.glob("in-*"))), Letter)
        )

    def find(self, letter_id: str) -> Letter:
        if found := [each for each in self.letters() if each.id == letter_id]:
            return found[0]
        raise NotFoundError(f"the inbox has no {letter_id!r}")

    def close(self, letter: Letter) -> None:
        (self._folder / letter.id).write_bytes(b"")

    def _capture(self, kind: str, sentence: str, origin: str) -> None:
        claim = scrub(sentence)
        note = {"claim": claim, "kind": kind, "voice": "said", "origin": origin}
        self.add(f"{kind} from {origin}: {claim}", {"action": "remember", **note})
