"""What a key or a request costs must not depend on how many other memories there are."""

import asyncio
import weakref
from functools import partial
from itertools import groupby

import pytest
from tests.support.counting import calls

from killick.base.lru import LruCache
from killick.code.disk import Disk
from killick.code.syntax import trees
from killick.code.text import Point, Span, Text
from killick.code.view import View
from killick.evidence.history import earlier_text
from killick.live import lookup
from killick.live.board import Board
from killick.live.marks import marks_for
from killick.live.offers import offers_at
from killick.live.project import LiveProject
from killick.lsp.diagnostics import Diagnostics
from killick.lsp.editor import Editor
from killick.lsp.projects import Projects
from killick.lsp.worker import Worker
from killick.trust.conflicts import Conflicts

FILES = [f"jobs{number}.py" for number in range(6)]
PAGE = FILES[0]


def code(path):
    return "".join(
        f"def {path[:-3]}_{n}(limit={n + 10}):\n    return start_{n}(limit)\n\n" for n in range(10)
    )


@pytest.fixture
def store(repo):
    for path in FILES:
        repo.write(path, code(path))
    notes = [
        {
            "claim": f"`{name}` has `limit` defaulting to {n + 10}",
            "anchors": [f"symbol:{path}::{name}"],
        }
        for n in range(10)
        for path in FILES
        for name in [f"{path[:-3]}_{n}"]
    ]
    assert all(each.is_verified for each in repo.project.remember_many(notes))
    return repo


@pytest.fixture
def board(store):
    return opened(store, code(PAGE))


def opened(repo, content):
    board = Board(LiveProject(repo.root))
    type_in(board, content)
    return board


def type_in(board, content):
    board.edit(PAGE, Text.of(content))
    board.work(seconds=60)


def test_a_pattern_in_another_declaration_is_not_sought_again(store):
    store.remember("The eighth job is started", rf"contains:{PAGE}::start_7\(")
    board = opened(store, code(PAGE))
    with calls(Board, "_check") as checks:
        type_in(board, code(PAGE).replace("limit=13", "limit=130"))
    assert [board.verdict(key).state for _, key in checks] == ["stale"]


@pytest.mark.parametrize("ending", [r"\n\n", r"\s*\z"])
def test_a_pattern_that_looks_past_its_declaration_is_sought_again(store, ending):
    last = store.remember(
        "Nothing follows the last job",
        f"symbol:{PAGE}::jobs0_9",
        rf"contains:{PAGE}::start_9\(limit\){ending}",
    )
    board = opened(store, code(PAGE))
    type_in(board, code(PAGE).removesuffix("\n") + "x = 1\n")
    assert board.verdict(last.id).reason_code == "pattern-missing"


def test_a_pattern_that_crosses_lines_can_come_to_end_in_another_declaration(store):
    memory = store.remember("The second job is started", rf"contains:{PAGE}::(?s)jobs0_1.*start_1")
    board = opened(store, code(PAGE))
    type_in(board, code(PAGE).replace("start_3", "start_1"))
    (match,) = (each for each in board.verdict(memory.id).anchors if not each.symbol)
    assert (match.start_line, match.end_line) == (4, 11)


def test_an_edit_checks_only_the_memories_of_the_declaration_that_changed(board):
    with calls(Board, "_check") as checks:
        type_in(board, "import os\n" + code(PAGE).replace("limit=13", "limit=99"))
    assert [board.verdict(key).reason for _, key in checks] == [
        "the default of limit was 13, now 99"
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("def jobs0_4", "# One\n# Two\ndef jobs0_4"),
        ("def jobs0_4", "@cached\ndef jobs0_4"),
        ("start_4(limit)\n", "start_4(limit)\n    stop()\n"),
        ("def jobs0_9", "def jobs0_2(): pass\ndef jobs0_9"),
        ("def jobs0_4", "def other"),
        ("limit=14", "limit=140"),
        ("start_4(limit)\n\n", "start_4(limit)\njobs0_7 = 1\n"),
        ("start_7(limit)", "begin_7(limit)"),
        ("start_4(limit)", "start_7(limit)"),
        ("def jobs0_5", "def jobs0_7"),
        ("CAP = 5", "CAP = 6"),
        ("tries=4", "tries=3"),
    ],
)
def test_what_is_carried_over_equals_a_fresh_check(store, old, new):
    content = code(PAGE) + "CAP = 5\ndef cut(size=CAP): pass\ndef retry(tries=3): pass\n"
    store.write(PAGE, content)
    store.remember("`cut` keeps 5 by default, see jobs0.py", f"symbol:{PAGE}::cut")
    store.remember("The eighth job is started", rf"contains:{PAGE}::start_7\(")
    three = store.remember("The job gives up after 3 tries", f"symbol:{PAGE}::retry")
    store.remember(
        "The job gives up after 8 tries", f"symbol:{PAGE}::cut", links=[f"contradicts:{three.id}"]
    )
    content = content.replace("tries=3", "tries=4")
    board = opened(store, content)
    type_in(board, content.replace(old, new))

    def findings(verdicts):
        return [
            (v.id, v.state, v.edited, v.tensions, [e.span for e in v.anchors]) for v in verdicts
        ]

    fresh = opened(store, content.replace(old, new))
    assert findings(board.verdicts()) == findings(fresh.verdicts())


def test_typing_on_after_a_deletion_does_not_search_the_project_again(board):
    without = code(PAGE).replace("jobs0_3(limit=13):\n    return start_3(limit)", "other(): pass")
    type_in(board, without)
    with calls(Disk, "read") as reads:
        type_in(board, without + "x = 1\n")
    assert [each.reason_code for each in board.verdicts() if each.is_broken] == ["symbol-missing"]
    assert {path for _, path in reads} == {PAGE}


def test_a_request_looks_only_at_the_memories_on_its_lines(board):
    assert lookup.hovered(board, PAGE, Point(0, 5))
    with calls(Board, "verdict") as looks:
        (hovered,) = lookup.hovered(board, PAGE, Point(9, 5))
        assert offers_at(board, PAGE, Span(Point(9, 0), Point(9, 0)))
    assert {key for _, key in looks} == {hovered.id}
    type_in(board, "\n\n\n" + code(PAGE))
    assert [each.id for each in lookup.hovered(board, PAGE, Point(12, 5))] == [hovered.id]


def test_a_scan_parses_each_file_once_however_few_trees_are_kept(store, monkeypatch):
    monkeypatch.setattr(trees, "TREES", LruCache(budget=0))
    with calls(trees, "parse") as parses:
        Board(LiveProject(store.root)).work(seconds=60)
    assert len(parses) == len(FILES)


def test_typing_keeps_no_tree_of_an_earlier_version(board):
    type_in(board, code(PAGE) + "x = 1\n")
    earlier = board.project.shown(PAGE)
    type_in(board, code(PAGE) + "x = 12\n")
    assert trees.TREES.get((earlier.text, earlier.language)) is None


def test_a_sound_memory_has_no_marks_and_its_file_is_not_read_for_them(board):
    with calls(Disk, "read") as reads:
        assert not any(marks_for(board, key) for key in board.memory_set.by_id)
    assert reads == []


def test_the_warnings_of_an_edit_read_their_memory_file_once(board):
    type_in(board, code(PAGE).replace("limit=13", "limit=99"))
    (broken,) = (each for each in board.verdicts() if each.is_broken)
    with calls(Disk, "read") as reads:
        marks = marks_for(board, broken.id)
    assert [each.place.path for each in marks] == [PAGE, broken.memory.file]
    assert [path for _, path in reads] == [broken.memory.file]


def test_a_warning_lies_on_the_memory_file_as_a_command_has_left_it(board, store):
    type_in(board, code(PAGE).replace("limit=13", "limit=99"))
    (broken,) = (each for each in board.verdicts() if each.is_broken)
    before = marks_for(board, broken.id)[-1].place.span
    file = store.root / broken.memory.file
    file.write_text("\n\n" + file.read_text())
    board.store_changed()
    after = marks_for(board, broken.id)[-1].place.span
    assert after.end == Point(before.end.line + 2, before.end.column)


def test_a_new_memory_is_the_only_one_to_be_indexed_and_checked(board, store):
    new = store.remember("`jobs1_2` calls `start_2`", "symbol:jobs1.py::jobs1_2")
    board.store_changed()
    with calls(Conflicts, "update") as updates, calls(Board, "_check") as checks:
        board.work(seconds=60)
    assert [memory.id for _, memory in updates] == [key for _, key in checks] == [new.id]


def test_after_a_checkout_each_file_is_fetched_from_git_once_and_not_parsed_again(store):
    for path in FILES:
        store.write(path, code(path).replace("(limit)\n", "(limit) + 1\n"))
    store.commit()
    projects = Projects(on_change=lambda *_: None, on_roots=lambda _: None)
    board = projects.boards[store.root] = Board(LiveProject(store.root))
    assert all(each.edited for each in board.verdicts())
    changed = {(store.root, key) for key in board.take_changes()}
    with calls(earlier_text, "_version") as fetches, calls(trees, "parse") as parses:
        assert Diagnostics(Editor(projects)).update(changed) == []
    assert [path for path, _ in groupby(each[-1] for each in fetches)] == FILES
    assert parses == []


def test_typing_without_a_pause_queues_only_the_last_text():
    worker, taken = Worker(), []
    updates = [partial(taken.append, number) for number in range(100)]
    held = list(map(weakref.ref, updates))
    while updates:
        worker.tell(updates.pop(0), about=PAGE)
    assert sum(each() is not None for each in held) == 1
    assert asyncio.run(worker.run(lambda: taken)) == [99]


def test_a_key_in_a_helper_checks_nothing_until_a_verdict_is_needed(repo):
    helper = "def start():\n    return 1\n"
    repo.write(PAGE, helper)
    repo.write("main.py", "from jobs0 import start\n\ndef run():\n    return start()\n")
    memory = repo.remember("`run` gives the first job's number", "symbol:main.py::run")
    board = opened(repo, helper)
    with calls(View, "_work_out") as answers:
        board.edit(PAGE, Text.of(helper.replace("1", "2")))
        board.edit(PAGE, Text.of(helper.replace("1", "23")))
    assert (answers, board.is_busy) == ([], True)
    (hovered,) = board.verdicts_near("main.py", 2, 2)
    assert (hovered.id, hovered.edited) == (memory.id, True)
    type_in(board, helper)
    assert (board.verdict(memory.id).is_verified, board.is_busy) == (True, False)


def test_a_files_own_warning_does_not_wait_for_the_many_doubts_about_its_helper(repo):
    helper = "def start(job):\n    return 1\n\ndef stop(limit=3): pass\n"
    repo.write(PAGE, helper)
    callers = [f"run_{number}" for number in range(60)]
    main = "".join(f"def {each}():\n    return start('{each}')\n" for each in callers)
    repo.write("main.py", f"from jobs0 import start\n{main}")
    repo.project.remember_many(
        [
            {"claim": f"`{each}` is a job", "anchors": [f"symbol:main.py::{each}"]}
            for each in callers
        ]
    )
    own = repo.remember("`stop` has `limit` defaulting to 3", f"symbol:{PAGE}::stop")
    projects = Projects(on_change=lambda *_: None, on_roots=lambda _: None)
    board = projects.boards[repo.root] = opened(repo, doubted := helper.replace("1", "2"))
    diagnostics = Diagnostics(Editor(projects))

    def shown():
        diagnostics.update({(repo.root, key) for key in board.take_changes()})
        return [(each.range.start.line, each.code) for each in diagnostics.of(repo.root / PAGE)]

    assert shown() == [(0, "edited")]
    typed = Text.of("\n" + doubted.replace("3", "4"))
    diagnostics.typed(repo.root / PAGE, Text.of(doubted), typed, when=0)
    board.edit(PAGE, typed)
    with calls(Board, "_check") as checks:
        board.settle(PAGE)
        assert shown() == [(1, "edited"), (4, "pin-lost")]
    assert [key for _, key in checks] == [own.id]
    assert len(board.verdicts_in(PAGE)) == 61
    assert shown() == [(1, "edited"), (4, "pin-lost")]
