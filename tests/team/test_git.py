"""Git is the replication: clones and work trees write on their own, and merge."""

import subprocess

import pytest
from tests.support.repo import CART, CLAIM, Repo

KEY = {"subject": "project/api", "key": "deploy-target"}


def clone(origin, name):
    origin.git("clone", "--quiet", ".", f"../{name}")
    repo = Repo(origin.root.parent / name)
    repo.git("config", "user.name", name)
    repo.git("config", "user.email", f"{name}@example.com")
    return repo


def pull(repo, other):
    repo.git("pull", "--quiet", "--no-rebase", "--no-edit", str(other.root), "HEAD")


def test_two_clones_and_a_work_tree_merge_without_conflict_or_loss(shop, cap):
    names = ("one", "two", "tree")
    own = {}
    for name in names:
        shop.write(f"{name}.py", f"def {name}_wait():\n    return 5\n\n{name}_size = 10\n")
        own[name] = (
            shop.remember(f"`{name}_wait` returns 5", f"symbol:{name}.py::{name}_wait"),
            shop.remember(f"`{name}_size` is 10", f"symbol:{name}.py::{name}_size"),
        )
    target = shop.project.remember(**KEY, value="fly")
    shop.commit()
    shop.git("worktree", "add", "--quiet", "../tree")
    repos = [clone(shop, "one"), clone(shop, "two"), Repo(shop.root.parent / "tree")]

    written = []
    for name, repo in zip(names, repos, strict=True):
        wait, size = own[name]
        repo.edit(f"{name}.py", "return 5", "print()\n    return 5")
        repo.edit(f"{name}.py", "10", "20")
        assert (repo.check(size).state, shop.check(size).state) == ("stale", "ok")
        written += [
            repo.project.reseal(wait.id),
            repo.project.supersede(size.id, f"`{name}_size` is 20"),
            repo.remember(f"Checkout {name} has a note of its own"),
        ]
        repo.project.remember(**KEY, value="fly")
        recall = repo.project.recall("Cart.total", session=name)
        repo.project.outcome(recall.id, "held", memories=[cap.id])
        repo.commit()
    for repo in repos:
        pull(shop, repo)

    report = shop.project.verify()
    assert {each.id for each in report.memories} == {m.id for m in (cap, target, *written)}
    assert not report.problems
    assert all(each.is_verified for each in report.memories if each.anchors)
    assert (shop.check(cap).standing.held, shop.check(target).witnesses) == (3, 4)

    pull(repos[0], shop)
    repos[0].edit(CART, "30", "50")
    assert [each.check(cap).state for each in (shop, *repos)] == ["ok", "stale", "ok", "ok"]


@pytest.mark.parametrize("had_a_value", [False, True])
def test_two_branches_that_set_one_key_merge_into_a_tension(shop, cap, had_a_value):
    if had_a_value:
        shop.project.remember(**KEY, value="heroku", source="codex")
    shop.commit()
    other = clone(shop, "other")
    ours, theirs = (
        shop.project.remember(**KEY, value="fly"),
        other.project.remember(**KEY, value="aws"),
    )
    shop.commit(), other.commit()
    pull(shop, other)
    assert {v.id: v.tensions for v in shop.project.lookup(**KEY)} == {
        ours.id: (theirs.id,),
        theirs.id: (ours.id,),
    }
    assert len(shop.project.recall("deploy target", limit=5).memories) == 2
    shop.project.retract(theirs.id)
    assert [(v.id, v.tensions) for v in shop.project.lookup(**KEY)] == [(ours.id, ())]


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_a_conflicted_memory_is_a_problem_with_a_quick_fix(shop, cap, start_editor, style):
    shop.commit()
    shop.git("config", "merge.conflictStyle", style)
    other, file = clone(shop, "other"), cap.memory.file
    shop.project.set_ttl(cap.id, "30d")
    other.project.set_ttl(cap.id, "1y")
    shop.commit(), other.commit()
    with pytest.raises(subprocess.CalledProcessError):
        pull(shop, other)

    assert "merge conflict" in shop.project.verify().problems[0].message
    assert "1 unreadable memory file" in shop.run("brief").stdout
    assert CLAIM not in shop.run("recall", "Cart.total", "--stale").stdout

    editor = start_editor()
    editor.open(file)
    editor.expect(file, "invalid")
    assert len(editor.titles(file, "<<<<<<<", triggerKind=2)) == 2
    editor.choose(file, "<<<<<<<", "Resolve the conflict with ours")
    assert (shop.check(cap).memory.ttl, shop.check(cap).state) == ("30d", "ok")


def test_two_successors_of_one_memory_are_in_tension_whichever_side_is_kept(shop):
    old = shop.remember("Releases go out on Monday")
    shop.commit()
    other = clone(shop, "other")
    ours = shop.project.supersede(old.id, "Releases go out on Friday")
    theirs = other.project.supersede(old.id, "We release whenever main is green")
    shop.commit(), other.commit()
    shop.git("pull", "--no-rebase", "--no-edit", "--strategy-option=ours", str(other.root), "HEAD")
    assert shop.check(ours).tensions == (theirs.id,)


def test_two_branches_that_settle_a_tension_each_their_way_are_in_one_again(shop):
    fly = shop.project.remember(**KEY, value="fly", source="codex")
    aws = shop.project.remember(**KEY, value="aws", source="claude")
    shop.commit()
    other = clone(shop, "other")
    shop.project.remember(**KEY, value="fly", supersedes=[aws.id])
    other.project.remember(**KEY, value="aws", supersedes=[fly.id])
    shop.commit(), other.commit()
    pull(shop, other)
    assert sorted((v.memory.value, len(v.tensions)) for v in shop.project.lookup(**KEY)) == [
        ('"aws"', 1),
        ('"fly"', 1),
    ]


@pytest.mark.parametrize("key", [KEY, {}])
def test_a_lock_that_a_merge_keeps_stands_against_the_other_sides_successor(shop, key):
    old = shop.remember("We deploy to Fly", **key)
    shop.commit()
    other = clone(shop, "other")
    new = other.remember("Everything runs on AWS", supersedes=[old.id])
    locked = shop.read(shop.project.lock(old.id).memory.file)
    shop.write(new.memory.file, other.read(new.memory.file))
    shop.write(old.memory.file, locked)
    (rule,) = shop.project.brief().rules
    assert (rule.id, rule.tensions) == (old.id, (new.id,))


def test_an_agent_takes_up_two_merged_checkpoints_and_closes_a_deleted_branchs(shop, cap):
    shop.commit()
    other = clone(shop, "other")
    for repo in (shop, other):
        repo.project.checkpoint("Coupons", step=repo.root.name)
        repo.commit()
    pull(shop, other)
    shop.project.as_agent().checkpoint("Coupons", step="both", source="codex")
    assert [each.step for each in shop.project.brief().checkpoints] == ["both"]
    shop.git("branch", "--move", "trunk")
    assert not shop.project.checkpoint("Coupons", done=True).verdict.memory.is_active
