"""A person's search, as the editor makes it at each key."""

import pytest

from killick.userdata.recall_log import RecallLog

BACKOFF, AWAITED = "Backoff doubles each time", "Nothing blocks the loop"
RULE, OLD = "Never sleep in a test", "Backoff is linear"


@pytest.fixture
def found(repo):
    repo.write("retry/wait.py", "def pause():\n    return 2\n")
    repo.write("web/await.py", "def run():\n    return 1\n")
    repo.remember(BACKOFF, "symbol:retry/wait.py::pause")
    repo.remember(AWAITED, "symbol:web/await.py::run")
    repo.remember(RULE, triggers=["pytest"], tags=["flaky"], applies_to=["retry/**"])
    repo.project.retract(repo.remember(OLD).id)
    return lambda query: [each.claim for each in repo.project.search(query)]


def test_it_goes_by_unfinished_words_and_leaves_no_trace(repo, found):
    for _ in range(3):
        assert found("ba") == found("BACKOFF") == [BACKOFF, OLD]
        assert found("sig") == []
    assert RecallLog(repo.root).all() == []
    assert not repo.project.graph().gaps


def test_a_question_finds_what_a_recall_would(found):
    assert found("what blocks the event loop") == [AWAITED]


def test_a_rule_with_triggers_is_found_like_any_other(found):
    assert found("flaky") == found("pytest") == found("sleep") == [RULE]


def test_a_file_name_finds_only_what_is_about_that_file(found):
    assert sorted(found("wait.py")) == sorted(found("retry/wait.py")) == [BACKOFF, RULE]
    assert found("wait.py doubles") == [BACKOFF]
    assert found("other.py") == []
