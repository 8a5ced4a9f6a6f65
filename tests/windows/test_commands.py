"""The command line, with Windows' paths, line ends, code pages and open files."""

import subprocess
import sys

import filelock
import pytest
from tests.support.repo import CART, CLAIM

from killick.base import atomic
from killick.base.errors import KillickError
from killick.base.processes import is_running
from killick.memory.store import lock
from killick.monorepo import open_project, with_stores_below


def cmd(repo, line, stdin=b""):
    result = subprocess.run(line, shell=True, cwd=repo.root, input=stdin, capture_output=True)
    assert b"Traceback" not in result.stderr, result.stderr.decode()
    return result.stdout.decode()


def memory_file(repo):
    (file,) = (repo.root / ".killick/memories").glob("*.md")
    return file


def test_a_claim_in_any_script_is_saved_and_goes_stale(shop):
    claim = f"{CLAIM} (折扣, скидка)"
    saved = cmd(shop, rf'killick remember "{claim}" --anchor symbol:shop\cart.py::Cart.total')
    assert f"[ok] {claim} ({CART}:15-19)" in saved
    assert not set(b"\r\\") & set(memory_file(shop).read_bytes())
    shop.edit(CART, "30", "50")
    assert f"[stale] {claim} ({CART}:15-19) — was 30, now 50" in cmd(shop, "killick verify")


@pytest.mark.parametrize("spelled", [str, str.lower, str.upper, lambda p: p.replace("\\", "/")])
def test_a_whole_path_is_stored_as_the_project_spells_it(shop, spelled):
    shop.remember(CLAIM, f"symbol:{spelled(str(shop.root / CART))}::Cart.total")
    assert f"symbol:{CART}::Cart.total" in memory_file(shop).read_text("utf-8")


def test_a_path_in_the_wrong_case_is_stored_so_that_linux_finds_it(shop):
    shop.remember(CLAIM, r"symbol:Shop\Cart.py::Cart.total")
    assert f"symbol:{CART}::Cart.total" in memory_file(shop).read_text("utf-8")


def test_a_path_on_another_drive_is_refused(shop):
    with pytest.raises(KillickError):
        shop.remember("Prices are listed elsewhere", r"file:Q:\prices.txt")


def test_line_ends_change_no_verdict_in_the_code_or_in_the_store(shop, cap):
    pattern = shop.remember("Quantities are checked", f"contains:{CART}::quantity < 1:$")
    shop.write(CART, shop.read(CART).replace("\r\n", "\n").encode())
    for file in [*shop.root.glob(".killick/memories/*"), *shop.root.glob(".killick/seals/*/*")]:
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    for verdict in map(shop.check, (cap, pattern)):
        assert (verdict.is_verified, verdict.edited) == (True, False)


def test_edit_runs_an_editor_whose_path_has_spaces(shop, cap, monkeypatch):
    script = "import pathlib, sys; file = pathlib.Path(sys.argv[1])\n"
    script += (
        "text = file.read_text('utf-8').replace('anchors:', 'tags: prix-à-payer\\nanchors:')\n"
    )
    shop.write("my editor.py", script + "file.write_text(text, 'utf-8-sig')")
    monkeypatch.setenv("KILLICK_HOME", str(shop.root.with_name("R&D home")))
    monkeypatch.setenv("VISUAL", f'"{sys.executable}" "{shop.root / "my editor.py"}"')
    cmd(shop, f"killick edit {cap.id}")
    assert shop.check(cap).memory.tags == ("prix-à-payer",)


def test_a_store_in_a_folder_below_is_found(shop, cap):
    (verdict,) = with_stores_below(open_project(shop.root.parent)).verify().memories
    assert (verdict.id, verdict.is_verified) == (cap.id, True)


def test_doctor_shakes_hands_through_the_launcher(shop, cap):
    cmd(shop, "killick setup claude")
    report = cmd(shop, "killick doctor")
    assert report.endswith("no faults\r\n"), report
    assert "`killick serve` offers" in report


def test_a_file_is_replaced_once_its_reader_lets_go(tmp_path, monkeypatch):
    (file := tmp_path / "memory.md").write_bytes(b"old")
    with file.open("rb") as reader:
        monkeypatch.setattr(atomic.time, "sleep", lambda seconds: reader.close())
        atomic.replace_file(file, b"new")
        assert reader.closed
    assert file.read_bytes() == b"new"


def test_a_memory_is_retracted_while_something_reads_it(shop, cap):
    reader = memory_file(shop).open("rb")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(atomic.time, "sleep", lambda seconds: reader.close())
        shop.project.retract(cap.id)
    assert not shop.check(cap).memory.is_active


def test_a_lock_and_a_process_id_end_with_their_process(tmp_path):
    script = "import sys, pathlib; from killick.memory.store.lock import write_lock\n"
    script += "with write_lock(pathlib.Path(sys.argv[1])): print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, tmp_path], **pipes) as holder:
        holder.stdout.readline()
        assert is_running(holder.pid)
        with pytest.raises(filelock.Timeout):
            filelock.FileLock(tmp_path / "lock").acquire(timeout=0)
        holder.kill()
    with lock.write_lock(tmp_path):
        assert not is_running(holder.pid)
    assert not is_running(2**40)
