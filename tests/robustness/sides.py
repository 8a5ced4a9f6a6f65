"""The live side of a project, told what an editor would tell it: in process, or a real server."""

import time
from contextlib import suppress

from tests.support.editor import PATIENCE_SECONDS, WARNING, Editor, RefusedError

from killick import KillickError
from killick.code.text import Text
from killick.live.board import Board
from killick.live.project import LiveProject
from killick.render import payloads


def by_id(memories):
    return {each["id"]: each for each in memories}


def differences(found, expected):
    assert found.keys() == expected.keys()
    return [
        (memory["claim"], key, found[memory_id][key], value)
        for memory_id, memory in expected.items()
        for key, value in memory.items()
        if found[memory_id][key] != value
    ]


class InProcess:
    def __init__(self, root):
        self._board = Board(LiveProject(root))

    def show(self, path, text):
        self._board.edit(path, Text.of(text))

    def saved(self, path):
        self._board.save(path)

    def close(self, path):
        self._board.close(path)

    def disk_changed(self, paths, has_listing_changed):
        self._board.disk_changed(paths, has_listing_changed)

    def reseal(self, memory_id, force):
        with suppress(KillickError):
            self._board.project.reseal(memory_id, force=force)
        self._board.store_changed()

    def memories(self):
        return by_id(map(payloads.memory, self._board.verdicts()))

    def comes_to(self, expected):
        assert not (found := differences(self.memories(), expected)), str(found)

    def quit(self):
        self._board.project._workspace._drop_caches()


class RealServer:
    def __init__(self, root):
        self._editor = Editor(root)

    def show(self, path, text):
        if path in self._editor.texts:
            self._editor.splice(path, 0, len(self._editor.texts[path]), text)
        else:
            self._editor.open(path, text)

    def saved(self, path):
        self._editor.notify("textDocument/didSave", self._editor.document(path))

    def close(self, path):
        self._editor.close(path)

    def disk_changed(self, paths, has_listing_changed):
        """It has a watcher of its own."""

    def reseal(self, memory_id, force):
        with suppress(RefusedError):
            self._editor.command("killick.reseal", {"id": memory_id, "force": force})

    def memories(self):
        memories = self._editor.memories()
        for anchor in (each for memory in memories for each in memory["anchors"]):
            anchor.pop("location", None)
        return by_id(memories)

    def comes_to(self, expected):
        """Nothing says when the watcher has caught up, so this asks until the answer fits."""
        stale = {key for key, each in expected.items() if each["state"] == "stale"}
        for _ in range(PATIENCE_SECONDS * 10):
            if not differences(self.memories(), expected) and self._warned_of() == stale:
                return
            time.sleep(0.1)
        assert not (found := differences(self.memories(), expected)), str(found)
        assert self._warned_of() == stale

    def quit(self):
        self._editor.quit()
        assert "Traceback" not in self._editor.log, self._editor.log

    def _warned_of(self):
        sent = self._editor.sent("textDocument/publishDiagnostics")
        shown = {each["uri"]: each["diagnostics"] for each in sent}.values()
        return {
            each["data"]["id"] for file in shown for each in file if each["severity"] == WARNING
        }
