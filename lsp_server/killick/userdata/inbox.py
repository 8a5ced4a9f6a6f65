"""What waits for somebody's yes: captured words, and agents' proposals. It is the user's own."""

import json
import os
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from killick.base.credentials import scrub
from killick.base.digests import digest
from killick.base.errors import KillickError, NotFoundError, explained
from killick.userdata.folders import data_folder
from killick.userdata.json_log import parse
from killick.userdata.records import InboxItem

# What is left of a closed item. An empty file is one whose writer was killed.
_STUB_BYTES = 1


class Inbox:
    def __init__(self, root: Path) -> None:
        self._folder = data_folder(root) / "inbox"
        self._switch = data_folder(root) / "capture-is-on"

    @property
    def is_capturing(self) -> bool:
        return os.access(self._switch, os.F_OK)

    def set_capturing(self, is_on: bool) -> None:
        self._switch.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if is_on:
            self._switch.touch()
        else:
            self._switch.unlink(missing_ok=True)

    def add(self, text: str, revision: dict[str, Any], needs_person: bool = False) -> str:
        """The same text is one item, and stays away once it is dealt with."""
        item = InboxItem(
            "in-" + digest(text, 6),
            text,
            revision,
            needs_person,
        )
        file = self._folder / item.id
        with explained(f"cannot write to {self._folder}"):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not (file.exists() and file.stat().st_size):
                try:
                    file.write_text(json.dumps(asdict(item)), encoding="utf-8")
                except OSError:
                    file.unlink(missing_ok=True)
                    raise
        return item.id

    def is_open(self, item_id: str) -> bool:
        with suppress(OSError):
            return (self._folder / item_id).stat().st_size > _STUB_BYTES
        return False

    def items(self) -> list[InboxItem]:
        with suppress(OSError):
            files = sorted(self._folder.glob("in-*"))
            return list(parse((each.read_bytes() for each in files), InboxItem))
        return []

    def find(self, item_id: str) -> InboxItem:
        if found := [each for each in self.items() if each.id == item_id]:
            return found[0]
        raise NotFoundError(f"the inbox has no {item_id!r}")

    def close(self, item_id: str) -> None:
        with suppress(FileNotFoundError):
            os.truncate(self._folder / item_id, _STUB_BYTES)

    def capture(self, kind: str, sentence: str, origin: str) -> None:
        claim = scrub(sentence)
        note = {"claim": claim, "kind": kind, "voice": "said", "origin": origin}
        with suppress(KillickError):  # Capturing comes with reading, which needs no writable home.
            self.add(f"{kind} from {origin}: {claim}", {"action": "remember", **note})
