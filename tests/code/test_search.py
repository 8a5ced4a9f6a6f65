"""Searching a project: it finds what reading every file would, and keeps and parses little."""

import os

import pytest
from tests.code.samples import FIXTURES, fixture
from tests.support.counting import calls

from killick.code.disk import Disk
from killick.code.prefilter import may_use, namesakes
from killick.code.syntax import trees
from killick.code.view import View
from killick.evidence.moves import following

RETRY = """def retry(request):
    for each in range(most_attempts + 1):
        dispatch(request, backoff_seconds * 2**each)
"""


@pytest.fixture(params=["first", "after many others"])
def search(request, repo):
    """Many searches lead to a word_index, which must give the same answers."""

    def paths_holding(needle):
        view = View(Disk(repo.root))
        for number in range(0 if request.param == "first" else 40):
            view.holding(f"word{number}")
        return [source.path for source in view.holding(needle)]

    return paths_holding


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("needle", ["café", "afé", "1\nthé", " = "])
def test_text_is_found_however_its_file_was_saved(repo, search, encoding, needle):
    repo.write("menu.py", "café = 1\r\nthé = 2\r\n".encode(encoding))
    assert search(needle) == ["menu.py"]


def test_a_phrase_is_not_found_in_a_file_that_merely_has_its_words(repo, search):
    repo.write("a.py", "total = price")
    repo.write("b.py", "price = total")
    assert search("total = price") == ["a.py"]


def test_a_binary_file_is_searched_too(repo, search):
    repo.write("logo.png", b"\0\1Software: easel\0")
    assert search("easel") == ["logo.png"]


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_a_search_follows_links_but_not_out_of_the_project(repo, search, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    (outside / "a.py").write_text(RETRY)
    for path in ("net.py", "lib/a.py"):
        repo.write(path, RETRY)
    repo.commit()
    (repo.root / "lib").rename(outside / "lib")
    links = {"lib": outside, "leak.py": outside / "a.py", "alias.py": repo.root / "net.py"}
    for link, target in links.items():
        (repo.root / link).symlink_to(target)
    assert search("backoff_seconds") == ["alias.py", "net.py"]


def test_a_search_keeps_only_the_files_that_it_finds(repo):
    for number in range(10):
        repo.write(f"job{number}.py", f"task_{number} = 1")
    with calls(Disk, "read") as kept:
        View(Disk(repo.root)).holding("task_3", like="a.py")
    assert [path for _, path in kept] == [".gitignore", "job3.py"]


def test_a_search_sees_a_file_as_the_view_first_read_it(repo):
    repo.write("net.py", RETRY)
    view = View(Disk(repo.root))
    before = view.source("net.py")
    repo.write("net.py", "")
    assert view.holding("backoff_seconds") == [before]


def test_saving_a_memory_goes_through_the_files_once(repo):
    repo.write("net.py", RETRY)
    with calls(View, "skim") as passes:
        assert repo.remember("It calls `dispatch`", "symbol:net.py::retry").sealed
    assert len(passes) == 1


def test_a_batch_looks_for_the_look_alikes_of_a_declaration_once(repo):
    repo.write("net.py", RETRY)
    claims = ("It calls `dispatch`", "It takes a `request` parameter")
    notes = [{"claim": claim, "anchors": ["symbol:net.py::retry"]} for claim in claims]
    with calls(following, "record_lookalikes") as searches:
        first, second = repo.project.remember_many(notes)
    assert len(searches) == 1
    assert first.anchors[0].pins != second.anchors[0].pins


def test_sealing_parses_no_file_that_can_hold_neither_a_namesake_nor_a_copy(repo):
    repo.write("net.py", RETRY)
    repo.write("copy.py", copy := RETRY.replace("retry", "again"))
    repo.write("longer_name.py", "def retry_later():\n    pass\n")
    for name in ("backoff_seconds", "most_attempts", "dispatch", "request"):
        repo.write(f"uses_{name}.py", f"def other():\n    return {name}\n")
    with calls(trees, "parse") as parses:
        memory = repo.remember("It calls `dispatch`", "symbol:net.py::retry").memory
    assert [twin.place for twin in memory.seal.anchors[0].twins] == ["copy.py::again"]
    assert {data.decode() for data, *_ in parses} == {RETRY, copy}


def test_a_name_in_backticks_is_given_up_at_its_second_declaration(repo):
    for number in range(10):
        repo.write(f"job{number}.py", f"def start():\n    return {number}\n")
    with calls(trees, "parse") as parses:
        assert repo.remember("`start` is slow").state == "unanchored"
    assert len(parses) == 2


@pytest.mark.parametrize("name", FIXTURES)
def test_no_declaration_is_ruled_out_by_the_bytes_of_its_own_file(name):
    source = fixture(name)
    for symbol in source.symbols.values():
        assert symbol in namesakes(source, symbol.folded_leaf)
        assert may_use(source, filter(str.isidentifier, (*symbol.words, *symbol.parts[:-1])))
