"""The language server, with addresses as VS Code writes them on Windows."""

import subprocess
import sys

from tests.editors.needs import eventually
from tests.support.agent import HttpAgent
from tests.support.repo import CART, CLAIM


def as_in_vscode(path):
    """`file:///c%3A/shop`, where Python writes `file:///C:/shop`."""
    drive, _, rest = path.as_uri().removeprefix("file:///").partition(":")
    return f"file:///{drive.lower()}%3A{rest}"


def test_an_edit_is_marked_under_the_editors_own_address(shop, cap, start_editor):
    root = as_in_vscode(shop.root)
    editor = start_editor(rootUri=root, workspaceFolders=[{"uri": root, "name": "shop"}])
    editor.uri = lambda path: as_in_vscode(shop.root / path)
    editor.open(CART)
    assert CLAIM in editor.hover(CART, "total(")
    editor.replace(CART, "discount, 30", "discount, 50")
    (mark,) = editor.expect(CART, "pin-lost")
    assert mark["range"] == editor.range_of(CART, "50")
    agent = HttpAgent(editor.request("killick/endpoint"))
    assert "was 30, now 50" in agent.call("get", id=cap.id)

    editor.replace(CART, "discount, 50", "discount, 30")
    editor.expect(CART)
    editor.close(CART)
    shop.edit(CART, "discount, 30", "discount, 40")
    editor.notify(
        "workspace/didChangeWatchedFiles", {"changes": [{"uri": editor.uri(CART), "type": 2}]}
    )
    eventually(lambda: "was 30, now 40" in str(editor.memories()))


def test_it_ends_with_its_editor(shop, start_editor):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as parent:
        editor = start_editor(processId=parent.pid)
        parent.kill()
    assert editor.process.wait(editor.patience) is not None
