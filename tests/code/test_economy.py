"""Work is counted, never timed: it must not grow faster than the job."""

import gc
import weakref

import pytest
from tests.code.samples import read
from tests.support.counting import calls

from killick.base.lru import LruCache
from killick.code.disk import Disk, Listing
from killick.code.resolving import resolve
from killick.code.syntax import facts, parsing, trees
from killick.code.view import View
from killick.code.word_index import WordIndex
from killick.evidence.moves.sketch import Sketch


def module(methods, prefix="run"):
    lines = (
        f"    def {prefix}{n}(self):\n        return {prefix}({n}) + 1\n" for n in range(methods)
    )
    return "class Job(Base):\n" + "".join(lines)


@pytest.fixture
def few_trees(monkeypatch):
    monkeypatch.setattr(trees, "TREES", LruCache(budget=0))


@pytest.fixture
def view(repo):
    for number in range(60):
        repo.write(f"jobs/job{number}.py", f"def task_{number}_done():\n    return 'a b{number}'\n")
    return View(Disk(repo.root))


def test_a_cache_forgets_what_was_used_longest_ago():
    cache = LruCache(budget=40)
    for key in "abcd":
        cache.put(key, key.upper(), 10)
    cache.get("a")
    cache.put("e", "E", 10)
    assert [cache.get(key) for key in "abcde"] == ["A", None, "C", "D", "E"]


def test_symbols_outlive_their_tree_and_find_it_again(few_trees):
    source = read("job.py", module(3))
    symbol, tree = (
        source.symbols["Job.run1"],
        weakref.ref(trees.parsed(source.text, source.language)),
    )
    assert all(read("other.py", module(size)).symbols for size in range(5))
    gc.collect()
    assert tree() is None
    assert symbol.facts == read("job.py", module(3)).symbols["Job.run1"].facts


def test_that_code_is_broken_is_known_without_parsing_its_pieces():
    with calls(parsing, "_pieces") as cuts:
        assert read("job.py", module(9).replace("run(7)", "run(7")).has_errors
    assert cuts == []


def test_the_symbol_around_each_place_of_a_long_file_is_the_innermost():
    source = read("job.py", module(200))
    job, *methods = source.symbols.values()
    for each in methods:
        assert source.symbol_around(each.start, each.start) is each
        assert source.symbol_around(each.end, each.end) is each
        assert source.symbol_around(each.start - 1, each.end) is job
    assert source.symbol_around(job.end + 1, job.end + 1) is None


def test_the_bases_of_a_class_are_read_without_its_members():
    symbol = read("job.py", module(50)).symbols["Job"]
    with calls(facts.FactReader, "_apply") as readings:
        assert symbol.bases == ["Base"]
    assert len(readings) == 1


def test_many_searches_do_not_each_go_through_every_file(view):
    for number in range(30):
        view.holding(f"task_{number}_")
    with calls(View, "_load") as loads:
        found = [view.holding(f"task_{number}_") for number in range(30, 60)]
    assert [[each.path for each in hits] for hits in found] == [
        [f"jobs/job{number}.py"] for number in range(30, 60)
    ]
    assert len(loads) == 30


@pytest.mark.parametrize("needle", ["k_1", "a b5", "done():", "é", "e", "task_7_done", "nowhere"])
def test_a_concordance_overlooks_no_file(view, needle):
    sources = [*map(view.source, view.paths()), read("café.py", "café = 1")]
    holders = {each.path for each in sources if needle in str(each.text)}
    word_index = WordIndex((each.path, each.text) for each in sources)
    assert holders <= set(word_index.candidates(needle.encode()))


def test_the_next_view_searches_only_where_something_was_found_or_has_changed(view, repo):
    assert len(view.holding("task_3_", like="a.py")) == 1
    repo.write("jobs/job9.py", "task_3_done()")
    later = View(view.disk)
    later.carry_on(view, {"jobs/job9.py", "ignored.py"}, may_list_others=False)
    with calls(Disk, "read") as reads:
        found = [each.path for each in later.holding("task_3_", like="a.py")]
    assert found == [path for _, path in reads] == ["jobs/job3.py", "jobs/job9.py"]


def test_a_listing_knows_paths_by_their_whole_parts():
    listing = Listing(["a/b/c.py", "a/bb/c.py", "a/b.py", "xa/b/c.py", "a/b/d/e.py"])
    assert listing.files_ending("a/b/c.py") == ["a/b/c.py"]
    assert listing.folders_ending("b") == ["a/b", "xa/b"]
    assert listing.below("a/b") == ["a/b/c.py", "a/b/d/e.py"]


def test_a_batch_sketches_each_look_alike_once(repo):
    for number in range(20):
        repo.write(f"job{number}.py", f"def run():\n    return start({number})\n")
    notes = [
        {"claim": f"job{number} starts by itself", "anchors": [f"{kind}:job{number}.py{name}"]}
        for number in range(20)
        for kind, name in (("symbol", "::run"), ("file", ""))
    ]
    with calls(Sketch, "of") as sketches:
        assert all(each.sealed for each in repo.project.remember_many(notes, force=True))
    assert len(sketches) == 40


def test_resolving_the_names_of_a_class_does_not_go_through_its_facts_for_each(view, repo):
    repo.write("job.py", module(50))
    source = view.source("job.py")
    with calls(trees.TREES, "get") as looks:
        found = [resolve.resolve(view, source, f"run{n}", source.symbols["Job"]) for n in range(50)]
    assert [each.name for each in found] == [f"Job.run{n}" for n in range(50)]
    assert len(looks) < 10


def test_a_search_for_look_alikes_parses_each_file_once_however_few_trees_are_kept(repo, few_trees):
    for number in range(20):
        repo.write(f"job{number}.py", f"def run():\n    return start({number})\n")
    with calls(trees, "parse") as parses:
        assert repo.remember("It starts by itself", "symbol:job0.py::run").sealed
    assert len([data for data, _ in parses if b"start(0)" not in data]) == 19
