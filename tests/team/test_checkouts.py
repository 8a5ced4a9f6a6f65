"""What git has and the disk lacks is unchecked, and what git spells is stored."""

import io
import json
import os
from pathlib import Path

import pytest
from tests.support.repo import CART, CLAIM, TOTAL, Repo

from killick import KillickError

DUE = "from shop.cart import Cart\n\ndef due():\n    return Cart.total(None) + 1\n"


@pytest.fixture
def sparse(shop):
    """A clone without `shop/`, and memories on it, on code that uses it, and about its folder."""
    shop.write("till/due.py", DUE)
    found = [
        shop.remember(CLAIM, TOTAL),
        shop.remember("What is due has a fee on top", "symbol:till/due.py::due"),
        shop.remember("The domain has a folder of its own", "exists:shop"),
        shop.remember("The domain never prints", r"absent:shop/**::print\(", kind="rule"),
    ]
    shop.commit()
    shop.git("sparse-checkout", "set", "till", ".killick")
    return found


def test_what_a_sparse_checkout_leaves_out_is_unchecked_and_fails_nothing(shop, sparse):
    verdicts = [shop.check(each) for each in sparse]
    assert {(v.state, v.reason_code, v.is_verified) for v in verdicts} == {
        ("ok", "unchecked", False)
    }
    told = shop.run("recall", "Cart.total").stdout
    assert f"[unchecked] {CLAIM} ({CART}) — {CART} is not checked out" in told
    assert shop.run("verify", "--strict").returncode == 0
    assert shop.project.cards() == []
    shop.git("sparse-checkout", "disable")
    assert all(shop.check(each).is_verified for each in sparse)


def test_nothing_can_be_vouched_for_unseen(shop, sparse):
    before = shop.snapshot()
    shop.run("verify", "--reseal", "--unsealed")
    with pytest.raises(KillickError, match="is not checked out"):
        shop.project.reseal(sparse[1].id)
    with pytest.raises(KillickError, match="is not checked out"):
        shop.remember("`add` refuses nothing", f"symbol:{CART}::Cart.add")
    assert {f: data for f, data in shop.snapshot().items() if f in before} == before
    assert all(len(shop.seal_files(each)) == 1 for each in sparse)


def test_an_edit_of_what_is_there_still_counts(shop, sparse):
    shop.edit("till/due.py", "+ 1", "- 1")
    assert [each.symbol for each in shop.check(sparse[1]).changes] == ["due"]
    shop.delete("till/due.py")
    assert shop.check(sparse[1]).state == "stale"


@pytest.fixture
def noted(shop):
    shop.write("till/due.py", DUE + "\ndef old_fee():\n    return 2\n")
    shop.write("shop/Makefile", "restock:\n\ttrue\n")
    notes = f"See `{CART}`, [it]({CART}), `shop/`, `cart.py`, `Cart.add()` and `shop.cart`.\n"
    shop.write("AGENTS.md", notes + "\nRun `make restock`.\n\nThe fee is `old_fee()`.\n")
    shop.commit()
    return shop


def test_lint_calls_nothing_dead_that_a_sparse_checkout_leaves_out(noted):
    noted.git("sparse-checkout", "set", "till")
    assert noted.run("lint").stdout == "no dead references in 1 file\n"
    noted.write("till/due.py", DUE)
    assert [each["reference"] for each in noted.json("lint")["findings"]] == ["old_fee"]


def test_nor_does_it_in_a_clone_that_lacks_their_text(noted, tmp_path):
    noted.git("config", "uploadpack.allowFilter", "true")
    noted.git(
        "clone", "--sparse", "--filter=blob:none", noted.root.as_uri(), str(tmp_path / "thin")
    )
    assert Repo(tmp_path / "thin").run("lint").returncode == 0


@pytest.mark.parametrize("has_one_below", [False, True])
def test_a_store_that_is_left_out_is_named_with_the_command_that_adds_it(shop, has_one_below):
    memory = shop.remember(CLAIM, TOTAL)
    if has_one_below:
        shop.run("init", "shop")
    shop.commit()
    shop.git("sparse-checkout", "set", "shop")

    for command, fails in [(["verify"], True), (["init"], True), (["doctor"], True), ([], False)]:
        result = shop.run(*command)
        assert "`git sparse-checkout add .killick`" in result.stdout + result.stderr
        assert "killick init" not in result.stdout + result.stderr
        assert bool(result.returncode) == fails
    assert "sparse-checkout add .killick" in shop.run("recall", "total", cwd="shop").stderr
    assert not (shop.root / ".killick/memories").exists()

    shop.git("sparse-checkout", "add", ".killick")
    assert (shop.run("verify").stderr, shop.check(memory).is_verified) == ("", True)


def test_a_store_below_is_missed_only_where_its_code_is_checked_out(shop):
    shop.remember(CLAIM, TOTAL)
    shop.write("api/src/app.py", "PORT = 1\n")
    shop.run("init", "api")
    shop.commit()
    shop.git("sparse-checkout", "set", "shop", ".killick")
    assert shop.run("verify").stderr == ""
    shop.git("sparse-checkout", "add", "api/src")
    verified = shop.run("verify")
    assert (verified.returncode, "add api/.killick" in verified.stderr) == (0, True)
    start = json.dumps({"hook_event_name": "SessionStart", "session_id": "1"})
    assert "add api/.killick" in shop.run("hook", stdin=start).stdout
    assert shop.run("init", "api").returncode != 0


def test_a_submodule_that_was_not_fetched_is_unchecked(repo, tmp_path):
    library = Repo(tmp_path / "library").add_shop()
    library.commit()
    assert repo.project
    repo.commit()
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.root), "lib")
    memory = repo.remember(CLAIM, f"symbol:lib/{CART}::Cart.total")
    repo.commit()
    repo.git("clone", ".", str(tmp_path / "clone"))
    clone = Repo(tmp_path / "clone")
    assert (clone.check(memory).reason_code, clone.run("verify").returncode) == ("unchecked", 0)


@pytest.fixture
def nested(repo, tmp_path):
    """A project with a file of its own, and the shop as a submodule."""
    library = Repo(tmp_path / "library").add_shop()
    library.commit()
    repo.write("till/due.py", DUE)
    repo.commit()
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.root), "ext/lib")
    return repo


@pytest.mark.parametrize(
    "glob", ["ext/lib/**/*.py", "ext/lib", "**/lib/**", "{till,ext/lib}/**/*.py", "ext/**/*.py"]
)
def test_a_ban_that_is_aimed_at_a_submodule_is_unchecked(nested, tmp_path, glob):
    rule = nested.remember("Nothing is a class", f"absent:{glob}::class ")
    assert (rule.condition, rule.warnings) == ("unchecked", ())
    assert rule.reason == "ext/lib is a submodule, whose files `absent:` does not cover"
    nested.commit()
    nested.git("clone", ".", str(tmp_path / "clone"))
    assert Repo(tmp_path / "clone").check(rule).condition == "unchecked"


@pytest.mark.parametrize("glob", ["**/*.py", "*.py, !ext/lib", "lib/**", "ext/**/*.orig"])
def test_any_other_ban_leaves_submodules_out(nested, glob):
    assert nested.remember("Nothing is a class", f"absent:{glob}::class ").is_verified


@pytest.mark.parametrize(
    ("typed", "stored"),
    [("symbol:Shop/Cart.py::Cart.total", TOTAL), ("exists:SHOP", "exists:shop")],
)
def test_a_path_is_stored_as_the_repository_spells_it(shop, monkeypatch, typed, stored):
    def as_on_a_mac(path):
        return os.fspath(shop.root) + os.fspath(path).removeprefix(os.fspath(shop.root)).lower()

    shop.commit()
    # Such a disk finds the file, and gives its name back as it was asked for.
    for name in ("stat", "lstat", "open"):
        real = getattr(io if name == "open" else os, name)

        def lenient(path, *arguments, real=real, **options):
            is_ours = isinstance(path, str | Path) and "/shop" in os.fspath(path).lower()
            return real(as_on_a_mac(path) if is_ours else path, *arguments, **options)

        monkeypatch.setattr(io if name == "open" else os, name, lenient)
    assert shop.remember("The cart is the heart of it", typed).memory.anchors == (stored,)
