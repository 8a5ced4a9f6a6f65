import hashlib
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from tests.support.repo import CART, Repo

from killick import KillickError, NoStoreError, NotFoundError, Project

needs_posix = pytest.mark.skipif(os.name == "nt", reason="needs symbolic links and pipes")


def test_the_root_is_the_nearest_store_upward_unless_one_is_named(shop, monkeypatch):
    inner = Repo(shop.root / "shop" / "inner").project
    monkeypatch.chdir(shop.root / "shop")
    assert Project().root == shop.root
    assert Project.find(inner.root / "deep" / "file.py").root == inner.root
    monkeypatch.setenv("ALETHEIA_DIR", str(inner.root))
    assert Project().root == inner.root
    assert Project(shop.root).root == shop.root
    with pytest.raises(NoStoreError, match="killick init"):
        Project(shop.root / "shop")


def test_a_unique_prefix_of_four_characters_names_a_memory(shop):
    for name in ("abcd1111", "abcd2222"):
        shop.write(f".killick/memories/{name}.md", f"---\nclaim: About {name}\n---\n")
    assert shop.project.get("ABCD2").claim == "About abcd2222"
    for reference, cause in [("abcd", "ambiguous"), ("abc", "too short"), ("../x", "no memory")]:
        with pytest.raises(NotFoundError, match=cause):
            shop.project.get(reference)


def test_an_aletheia_store_opens_in_place(repo):
    repo.add_shop().write("go.mod", "go 1.23\r\n")
    digest = hashlib.sha256(b"go 1.23\n").hexdigest()
    repo.write(
        ".aletheia/memories/3f9a1c.md",
        f"""
        ---
        id: "3f9a1c"
        claim: "The cart is totalled in one place"
        created: "0001-01-01T00:00:00Z"
        anchors:
          - "symbol:{CART}::total@0123456789abcdef"
          - "file:go.mod@{digest}"
        ---
        """,
    )
    repo.write(".aletheia/archive/77aa00.md", '---\nclaim: "Long ago"\n---\n')
    project = repo.project
    verdict = project.get("3f9a")
    assert (verdict.state, verdict.sealed, verdict.anchors[0].symbol) == ("ok", False, "Cart.total")
    assert project.get("77aa").memory.status == "archived"
    assert project.restore("77aa").memory.file == ".aletheia/memories/77aa00.md"
    assert project.remember("Something new").memory.file.startswith(".aletheia/memories/")
    assert not (repo.root / ".killick").exists()

    repo.write("go.mod", "go 1.24\n")
    assert project.get("3f9a").reason_code == "file-changed"
    assert project.reseal("3f9a").is_verified


def test_reading_changes_nothing_in_the_tree(shop, cap):
    shop.move(CART, "shop/basket.py")
    before = shop.snapshot()
    shop.project.verify()
    shop.project.recall("total", session="one")
    shop.project.fragile_anchors()
    assert shop.snapshot() == before


def test_the_lock_and_scratch_files_stay_out_of_git(shop, cap):
    shop.commit()
    assert sorted(shop.git("ls-files", ".killick").split()) == [
        ".killick/.gitignore",
        cap.memory.file,
        ".killick/seals/.gitattributes",
        *shop.seal_files(cap),
    ]


def test_every_acknowledged_write_of_parallel_processes_is_there(shop):
    def write(writer):
        lines = "".join(f'{{"claim": "Writer {writer} wrote line {n}"}}\n' for n in range(10))
        return shop.run("remember", "-", "--force", stdin=lines).returncode

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(write, range(4))) == [0] * 4
    assert shop.project.stats().active == 40


def test_of_two_that_supersede_one_memory_the_second_is_told_of_the_first(shop, cap):
    def supersede(claim):
        return shop.run("remember", claim, "--supersedes", cap.id)

    with ThreadPoolExecutor(2) as pool:
        results = sorted(pool.map(supersede, ["One view", "Another"]), key=lambda r: r.returncode)
    assert [each.returncode for each in results] == [0, 3]
    assert shop.check(cap).memory.superseded_by in results[1].stderr


def test_a_failed_write_leaves_the_old_file_whole(shop, cap, monkeypatch):
    def full_disk(_descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(KillickError, match="No space left"):
        shop.project.retract(cap.id)
    assert shop.check(cap) == cap


def test_an_edit_of_the_same_size_and_time_is_still_seen(shop, cap):
    before = (shop.root / CART).stat()
    shop.edit(CART, "30", "50")
    os.utime(shop.root / CART, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert shop.check(cap).state == "stale"


@needs_posix
def test_no_link_leads_a_read_or_a_write_out_of_the_project(shop, tmp_path):
    outside = Repo(tmp_path / "outside")
    outside.write("note.md", "---\nclaim: From outside\n---\n")
    (shop.root / "door").symlink_to(outside.root)
    for anchor in ("exists:door/note.md", "contains:door/note.md::claim"):
        with pytest.raises(KillickError, match="leads out of the project"):
            shop.remember("There is a note", anchor)

    (shop.root / ".killick/memories/note.md").symlink_to(outside.root / "note.md")
    assert "regular file" in shop.project.verify().problems[0].message

    linked = Repo(tmp_path / "linked")
    (linked.root / ".killick").symlink_to(outside.root)
    with pytest.raises(KillickError, match="leads out of the project"):
        Project(linked.root).remember("Planted")
    assert list(outside.snapshot()) == [outside.root / "note.md"]


@needs_posix
def test_an_anchor_through_a_link_is_stored_by_its_real_path(shop):
    (shop.root / "lib").symlink_to("shop")
    assert shop.remember("A cart", "symbol:lib/cart.py::Cart").anchors[0].path == CART


@needs_posix
def test_a_pipe_hangs_nothing(shop):
    os.mkfifo(shop.root / "pipe.py")
    os.mkfifo(shop.root / ".killick/memories/pipe.md")
    with pytest.raises(KillickError, match="not a regular file"):
        shop.remember("It flows", "contains:pipe.py::x")
    assert len(shop.project.verify().problems) == 1
