"""Odd things that must not cost the answer."""

import os
import sys
from pathlib import PureWindowsPath

import pytest
from tests.support.repo import CART

from killick import KillickError
from killick.code.source import LARGEST_PARSED_FILE
from killick.code.text import Text
from killick.evidence.anchors import AnchorError, parse_anchor
from killick.live.board import Board
from killick.live.project import LiveProject
from killick.lsp.uris import path_in


def test_a_slip_that_was_saved_and_then_mended_leaves_no_trace(shop):
    code = "def cap(n):\n    n = min(n, 30)\n    m = n * 2\n    k = m + 1\n    return k\n"
    shop.write("cap.py", code)
    memory = shop.remember("`cap` takes 30 at most", "symbol:cap.py::cap")
    board = Board(LiveProject(shop.root))
    for text in (code, code.replace("    m =", "const z =\n    m ="), code):
        board.edit("cap.py", Text.of(text))
        shop.write("cap.py", text)
        board.save("cap.py")
    assert board.verdict(memory.id).is_verified


def test_a_symbol_in_a_file_too_large_to_outline_is_not_called_undeclared(shop):
    shop.write("big.py", "def first():\n    pass\n" + "\n" * LARGEST_PARSED_FILE)
    with pytest.raises(KillickError, match="larger than 4 MiB"):
        shop.remember("It has a function", "symbol:big.py::first")


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_a_link_among_the_witnesses_stops_no_reading(shop, tmp_path):
    fact = shop.project.remember(subject="api", key="port", value=80)
    (shop.root / ".killick/witnesses").mkdir(exist_ok=True)
    (shop.root / ".killick/witnesses" / fact.id).symlink_to(tmp_path)
    assert [each.id for each in shop.project.verify().memories] == [fact.id]


@pytest.mark.parametrize(
    "spec",
    [
        "symbol:shop:/::a",
        "exists:a /",
        "exists:./ a",
        "exists:./C:a",
        'symbol:cart.rb::Cart."@facade"',
    ],
)
def test_an_anchor_is_read_back_as_it_is_stored(spec):
    try:
        anchor = parse_anchor(spec)
    except AnchorError:
        return
    assert parse_anchor(str(anchor)) == anchor


def test_the_server_passes_over_a_message_that_is_too_large_and_goes_on(shop, cap, start_editor):
    editor = start_editor()
    editor.open(CART, "\n" * (32 * 2**20))  # Twice that in JSON.
    assert [each["state"] for each in editor.memories()] == ["ok"]
    assert "larger than 64 MiB" in editor.log


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a file's name must be text")
def test_a_memory_file_named_in_latin_1_is_recalled_until_it_goes(shop):
    tries = shop.remember("The job gives up after 3 tries")
    shop.move(tries.memory.file, odd := os.fsdecode(b".killick/memories/caf\xe9.md"))
    assert [each.id for each in shop.project.recall("job tries").memories] == [tries.id]
    shop.delete(odd)
    assert not shop.project.recall("job tries").memories


def test_on_windows_a_file_that_is_renamed_to_another_case_goes_by_its_new_name():
    root = PureWindowsPath("C:/shop")
    assert [path_in(root, root / name) for name in ("cart.py", "Cart.py")] == ["cart.py", "Cart.py"]
