"""Two claims conflict only when both cannot hold."""

import pytest

from killick.base.errors import ConflictError


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("POST /users can return 404", "POST /users can return 409"),
        ("POST /users may return 404", "POST /users may return 409"),
        ("POST /users returns 201", "POST /users can return 409"),
        ("POST /users never returns 404", "POST /users never returns 409"),
        ("POST /users can return 404", "POST /users cannot return 409"),
        ("The exporter supports 'csv'", "The exporter supports 'json'"),
        ("The parser accepts 'yes' as input", "The parser accepts 'on' as input"),
        ("The retry list includes 502", "The retry list includes 503"),
        ("The mode 'fast' is supported", "The mode 'safe' is supported"),
        ("We retry when the status is 502", "We retry when the status is 503"),
    ],
)
def test_claims_that_can_both_hold_are_both_saved(repo, first, second):
    memory = repo.remember(first)
    assert repo.remember(second).id != memory.id
    assert not repo.check(memory).tensions


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("POST /users returns 201", "POST /users returns 200"),
        ("POST /users can return 404", "POST /users cannot return 404"),
        ("POST /users may return 404", "POST /users never returns 404"),
        ("POST /users always returns 201", "POST /users can return 409"),
        ("The exporter supports 'csv'", "The exporter does not support 'csv'"),
        ("The exporter only supports 'csv'", "The exporter only supports 'json'"),
        ("A cart can hold at most 30 items", "A cart can hold at most 50 items"),
        ("The client allows 3 retries", "The client allows 5 retries"),
        ("The lookup returns None", "The lookup returns False"),
    ],
)
def test_claims_that_cannot_both_hold_conflict(repo, first, second):
    repo.remember(first)
    with pytest.raises(ConflictError, match="contradicts"):
        repo.remember(second)
