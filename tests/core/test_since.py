"""`verify(since=...)` blames a change only for what it did."""

import sys

import pytest
from tests.support.repo import CART, CLAIM, TOTAL, Repo

from killick import KillickError

CAP, RAISED = "min(discount, 30)", "min(discount, 50)"


def news(repo, since="HEAD"):
    return {each.id: each.reason_code for each in repo.project.verify(since=since).memories}


def test_an_uncommitted_edit_is_blamed_and_nothing_is_written(shop, cap):
    shop.commit()
    shop.edit(CART, CAP, RAISED)
    before = shop.snapshot()

    assert news(shop) == {cap.id: "pin-lost"}
    assert shop.snapshot() == before


def test_what_was_stale_already_is_only_counted(shop, cap):
    shop.edit(CART, CAP, RAISED)
    shop.commit()
    shop.edit(CART, RAISED, "min(discount, 60)")
    shop.edit(cap.memory.file, "status:", "tags: pricing\nstatus:")

    report = shop.project.verify(since="HEAD")
    assert (report.memories, report.inherited, report.is_sound) == ((), 1, True)


def test_a_branch_is_compared_with_where_it_forked(shop, cap):
    shop.edit(CART, CAP, RAISED)
    shop.commit()
    shop.git("branch", "feature")
    shop.edit(CART, RAISED, CAP)
    shop.commit()
    assert news(shop, "feature") == {}

    shop.git("switch", "feature")
    assert news(shop, "main") == {}


def test_a_new_or_reworded_memory_must_hold(shop):
    shop.write(".killick/memories/old.md", "---\nclaim: Old\nanchors: exists:gone.py\n---\n")
    shop.commit()
    assert news(shop) == {}

    shop.write(".killick/memories/new.md", "---\nclaim: New\nanchors: exists:gone.py\n---\n")
    shop.edit(".killick/memories/old.md", "Old", "Reworded")
    assert news(shop) == {"old": "path-missing", "new": "path-missing"}


def test_deleting_a_folder_or_a_supporting_memory_is_blamed(shop, cap):
    shop.write("assets/logo.txt", "an anchor")
    folder = shop.remember("Artwork is kept apart", "exists:assets")
    resting = shop.remember("Coupons cannot make an order free", f"memory:{cap.id}")
    shop.commit()
    shop.git("rm", "-r", "assets", cap.memory.file)

    assert news(shop) == {folder.id: "path-missing", resting.id: "support-lost"}


def test_only_a_newly_unreadable_file_is_a_problem(shop):
    shop.write(".killick/memories/old.md", "---\ntags: x\n---\n")
    shop.commit()
    shop.write(".killick/memories/new.md", "---\ntags: x\n---\n")

    report = shop.project.verify(since="HEAD")
    assert [each.path for each in report.problems] == [".killick/memories/new.md"]
    assert report.inherited == 1


def test_strict_fails_on_each_further_edit_but_not_on_an_old_one(repo):
    repo.write("tax.py", "def tax(price):\n    return price * 19 + fee\n")
    repo.remember("`tax` multiplies by 19", "symbol:tax.py::tax")
    repo.edit("tax.py", "fee", "toll")
    repo.commit()
    assert not repo.project.verify(strict=True).is_sound
    assert repo.project.verify(since="HEAD", strict=True).is_sound

    repo.edit("tax.py", "toll", "duty")
    assert repo.project.verify(since="HEAD").is_sound
    assert not repo.project.verify(since="HEAD", strict=True).is_sound


def test_a_move_is_news_once(shop, cap):
    shop.commit()
    shop.move(CART, "shop/basket.py")
    assert news(shop) == {cap.id: "moved"}

    shop.commit()
    assert news(shop) == {}
    shop.edit("shop/basket.py", CAP, RAISED)
    assert news(shop) == {cap.id: "pin-lost"}


def test_a_project_below_the_top_of_its_repository(repo):
    inner = Repo(repo.root / "services" / "shop").add_shop()
    cap = inner.remember(CLAIM, TOTAL)
    repo.commit()
    inner.edit(CART, CAP, RAISED)
    assert news(inner) == {cap.id: "pin-lost"}

    repo.commit()
    assert news(inner) == {}
    assert news(inner, "HEAD~1") == {cap.id: "pin-lost"}


def test_before_the_first_commit_everything_is_new(shop, cap):
    shop.git("init")
    shop.edit(CART, CAP, RAISED)

    assert news(shop) == {cap.id: "pin-lost"}


@pytest.mark.parametrize("reference", ["nowhere", "", "--all", "HEAD:shop", "HEAD..HEAD"])
def test_a_bad_reference_is_refused(shop, reference):
    shop.commit()

    with pytest.raises(KillickError, match="is no commit"):
        news(shop, reference)


def test_without_git_or_history_it_says_what_is_missing(shop, cap, tmp_path):
    with pytest.raises(KillickError, match="no repository"):
        news(shop)

    shop.commit()
    shop.edit(CART, CAP, RAISED)
    shop.commit()
    shop.git("clone", "--depth=1", shop.root.as_uri(), str(tmp_path / "clone"))
    with pytest.raises(KillickError, match="shallow clone; fetch the history"):
        news(Repo(tmp_path / "clone"), "HEAD~1")


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_an_edit_behind_a_link_is_blamed(shop):
    (shop.root / "current").symlink_to("shop")
    anchor = r"contains:current/cart.py::min\(discount, 30\)"
    shop.write(".killick/memories/cap.md", f"---\nclaim: Capped\nanchors: {anchor}\n---\n")
    shop.commit()
    shop.edit(CART, CAP, RAISED)

    assert news(shop) == {"cap": "pattern-missing"}


def test_an_edit_in_a_submodule_is_blamed(repo):
    library = Repo(repo.root / "library").add_shop()
    library.commit()
    cap = repo.remember(CLAIM, f"symbol:library/{CART}::Cart.total")
    repo.commit()
    library.edit(CART, CAP, RAISED)

    assert news(repo) == {cap.id: "pin-lost"}
