"""Whatever was done on the way, the server, a warm command and a cold one agree on valid code."""

import itertools
import os
import shutil
from collections import Counter
from contextlib import suppress
from unittest import mock

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)
from tests.robustness.edits import CLAIMS, PATHS, START, Code, changes_to, is_alike
from tests.robustness.runs import runs
from tests.robustness.sides import InProcess, RealServer, by_id
from tests.support.repo import Repo

from killick import KillickError, Project
from killick.base import stamps
from killick.code.source import Source
from killick.code.text import Text
from killick.render import payloads
from killick.userdata.cache import Cache

SUPPORTED = "Coupons cannot make an order free"
NAMES = (*CLAIMS, "supported")
watched = st.booleans()


class Work(RuleBasedStateMachine):
    """A person in an editor, and an agent on the disk. A `watched` step is seen by both sides."""

    def __init__(self, folder, start, ids, side):
        super().__init__()
        shutil.copytree(start.root, folder / "project")
        self.repo, self.ids, self.side = Repo(folder / "project"), ids, side
        self.disk, self.buffers = {path: Code(each) for path, each in START.items()}, {}
        self.seconds = itertools.count(10**9)
        self.live = side(self.repo.root)

    @initialize(watched=watched)
    def begin(self, watched):
        self.look(watched)

    @rule(data=st.data(), path=st.sampled_from(PATHS), watched=watched)
    def type(self, data, path, watched):
        self.show(path, data.draw(changes_to(path, self.shown(path))))
        self.look(watched)

    @rule(data=st.data(), path=st.sampled_from(list(START)), autosaves=st.booleans())
    def try_something_and_take_it_back(self, data, path, autosaves):
        before = self.shown(path)
        self.type(data, path, watched=True)
        if autosaves:
            self.save_buffer(path)
            self.show(path, before)
        else:
            self.close_buffer(path)
        self.finish_and_compare()

    @rule(data=st.data(), path=st.sampled_from(PATHS), watched=watched)
    def edit_on_disk(self, data, path, watched):
        self.write_behind(path, data.draw(changes_to(path, self.disk.get(path, Code()))))
        self.look(watched)

    @rule(data=st.data(), path=st.sampled_from(PATHS), on_disk=st.booleans(), watched=watched)
    def move_declaration(self, data, path, on_disk, watched):
        if not self.shown(path).blocks:
            return
        block = data.draw(st.sampled_from(self.shown(path).blocks))
        target = data.draw(st.sampled_from([p for p in PATHS if p != path and is_alike(p, path)]))
        put = self.write_behind if on_disk else self.show
        put(path, self.shown(path).without(block))
        self.look(watched)
        put(target, self.shown(target).with_block(block))

    @precondition(lambda self: self.disk)
    @rule(data=st.data(), watched=watched)
    def rename_or_delete_file(self, data, watched):
        path = data.draw(st.sampled_from(sorted(self.disk)))
        free = [p for p in PATHS if is_alike(p, path) and p not in {*self.disk, *self.buffers}]
        target, code = data.draw(st.sampled_from([*free, None])), self.disk.pop(path)
        if target:
            self.repo.move(path, target)
            self.disk[target] = code
        else:
            self.repo.delete(path)
        self.live.disk_changed([path, target or path], has_listing_changed=True)
        if target and path in self.buffers:
            self.show(target, self.close_buffer(path))
        self.look(watched)

    @precondition(lambda self: self.buffers)
    @rule(data=st.data(), watched=watched)
    def save(self, data, watched):
        self.save_buffer(data.draw(st.sampled_from(sorted(self.buffers))))
        self.look(watched)

    @precondition(lambda self: self.buffers)
    @rule(data=st.data(), watched=watched)
    def close(self, data, watched):
        self.close_buffer(data.draw(st.sampled_from(sorted(self.buffers))))
        self.look(watched)

    @rule(name=st.sampled_from(NAMES), force=st.booleans(), watched=watched)
    def reseal_in_editor(self, name, force, watched):
        self.live.reseal(self.ids[name], force)
        self.look(watched)

    @rule(name=st.sampled_from([None, *NAMES]), force=st.booleans(), watched=watched)
    def reseal_by_command(self, name, force, watched):
        project = Project(self.repo.root)
        with suppress(KillickError):
            project.reseal(self.ids[name], force=force) if name else project.reseal_moves()
        files = [each.file for each in project.memories()]
        self.live.disk_changed(files, has_listing_changed=False)
        self.look(watched)

    @precondition(lambda self: self.has_news)
    @rule()
    def finish_and_compare(self):
        for path, code in list(self.buffers.items()):
            self.show(path, code.mended())
            self.save_buffer(path)
        for path, code in list(self.disk.items()):
            if code.slip:
                self.write_behind(path, code.mended())
        assert not any(Source(p, Text.of(str(code))).errors for p, code in self.disk.items())
        cold, self.has_news = self.cold(), False
        assert self.command() == cold
        self.live.comes_to(cold)

    def teardown(self):
        try:
            self.finish_and_compare()
        finally:
            self.live.quit()

    def look(self, watched):
        self.has_news = True
        if watched:
            self.live.memories()
            self.command()

    def command(self):
        return by_id(payloads.report(Project(self.repo.root).verify())["memories"])

    def cold(self):
        home = self.repo.root.with_name(f"home-{next(self.seconds)}")
        with mock.patch.dict(os.environ, KILLICK_HOME=str(home)):
            is_real = self.side is RealServer
            return by_id(self.repo.json("verify")["memories"]) if is_real else self.command()

    def shown(self, path):
        return self.buffers.get(path) or self.disk.get(path) or Code()

    def show(self, path, code):
        if path in self.disk and path not in self.buffers:
            self.live.show(path, str(self.disk[path]))
        if self.buffers.get(path) != code:
            self.live.show(path, str(code))
        self.buffers[path] = code

    def save_buffer(self, path):
        if self.disk.get(path) != self.buffers[path]:
            self.write(path, self.buffers[path])
            self.live.saved(path)

    def close_buffer(self, path):
        self.live.close(path)
        return self.buffers.pop(path)

    def write_behind(self, path, code):
        """The editor reloads a buffer that had no unsaved edits."""
        was_clean = path in self.buffers and self.buffers[path] == self.disk.get(path)
        self.write(path, code)
        if was_clean:
            self.show(path, code)

    def write(self, path, code):
        is_new, self.disk[path] = path not in self.disk, code
        self.repo.write(path, str(code).encode())
        # No file is too young for a stamp here, so each version must have a time of its own.
        os.utime(self.repo.root / path, (second := next(self.seconds), second))
        self.live.disk_changed([path], has_listing_changed=is_new)


@pytest.fixture
def work(repo, tmp_path_factory, monkeypatch):
    """Runs the machine, and returns how often the cache gave a result of each kind."""
    for path, blocks in START.items():
        repo.write(path, str(Code(blocks)))
    ids = {name: repo.remember(*each).id for name, each in CLAIMS.items()}
    ids["supported"] = repo.remember(SUPPORTED, f"memory:{ids['total']}").id
    hits, get = Counter(), Cache.get

    def counted(cache, kind, *keys):
        hits[kind] += (kept := get(cache, kind, *keys)) is not None
        return kept

    monkeypatch.setattr(Cache, "get", counted)
    monkeypatch.setattr(stamps, "_COARSEST_TICK_NS", 0)

    def run(side, settings):
        run_state_machine_as_test(
            lambda: Work(tmp_path_factory.mktemp("run"), repo, ids, side), settings=settings
        )
        return hits

    return run


def test_the_board_and_a_warm_and_a_cold_command_agree(work):
    hits = work(InProcess, runs(12, steps=20))
    assert hits["answer"]


def test_a_real_server_and_its_warnings_agree_with_them(work):
    hits = work(RealServer, runs(2, steps=20))
    assert hits["answer"]
