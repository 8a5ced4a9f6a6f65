"""Two claims conflict only when both cannot hold."""

import pytest
from tests.support.repo import CART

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


@pytest.mark.parametrize(
    "claim",
    [
        "Releases are cut from `{}`",
        "The default branch is `{}`.",
        "Hotfixes are merged into `{}`",
        "`deploy` accepts only `{}`",
    ],
)
def test_two_names_for_one_place_are_in_tension(repo, claim):
    first = repo.remember(claim.format("trunk"))
    with pytest.raises(ConflictError, match="contradicts"):
        repo.remember(claim.format("stable"))
    second = repo.remember(claim.format("stable"), force=True)
    assert (repo.check(first).tensions, second.tensions) == ((second.id,), (first.id,))


@pytest.mark.parametrize(
    "claim",
    [
        "`{}` is protected",
        "Releases are never cut from `{}`",
        "Releases can be cut from `{}`",
        "The checks are called from `{}`",
        "Linting is enabled in `{}`",
        "The build is slow when the branch is `{}`",
        "Always fetch `{}`",
    ],
)
def test_names_that_leave_room_for_others_are_not(repo, claim):
    repo.remember(claim.format("trunk"))
    assert not repo.remember(claim.format("stable")).tensions


def test_map_memories_are_never_in_tension(shop, hook):
    for session, retries in enumerate((3, 5)):
        event = {"session_id": str(session)}
        hook("UserPromptSubmit", prompt=f"make the cart retry {retries} times", **event)
        hook("PostToolUse", tool_name="Edit", tool_input={"file_path": CART}, **event)
        hook("Stop", **event)

    found = shop.project.recall("cart retry").memories
    assert [each.tensions for each in found] == [(), ()]
    assert [shop.project.promote(each.id).tensions for each in found] == [(), ()]
