"""`make demo`: the main loop with a real server, showing what the editor and the agent receive."""

import ast
import os
import shutil
import sys
import sysconfig
import tempfile
from pathlib import Path
from textwrap import indent
from typing import NamedTuple

from tests.support.agent import HttpAgent
from tests.support.editor import Editor
from tests.support.repo import CART, CLAIM, Repo


class Plot(NamedTuple):
    title: str
    path: str
    symbol: str
    claim: str
    old: str
    new: str
    destination: str


PLOTS = (
    Plot("A shop", CART, "Cart.total", CLAIM, "discount, 30", "discount, 50", "shop/basket.py"),
    Plot(
        "A copy of this Python's own urllib",
        "urllib/request.py",
        "HTTPRedirectHandler.http_error_302",
        "`http_error_302` gives up after 10 redirects",
        "max_redirections = 10",
        "max_redirections = 20",
        "urllib/redirects.py",
    ),
)


def step(text):
    print(f"\n• {text}")


def show(who, text):
    print(indent(f"{who:>6} │ " + text.replace("\n", "\n       │ "), "  "))


def show_diagnostics(editor, path, *codes):
    for each in editor.expect(path, *codes):
        severity = ("error", "warning", "information", "hint")[each["severity"] - 1]
        show(
            "editor", f"{path}:{each['range']['start']['line'] + 1}: {severity}: {each['message']}"
        )
    if not codes:
        show("editor", f"{path}: no diagnostics")


def imports_for(moved, rest, path):
    """The moved code needs its old module's imports, and the classes that it leaves behind."""
    module, nodes = path.removesuffix(".py").replace("/", "."), ast.parse(rest).body
    lines = [ast.unparse(each) for each in nodes if isinstance(each, ast.Import | ast.ImportFrom)]
    classes = (each.name for each in nodes if isinstance(each, ast.ClassDef))
    return "\n".join([*lines, *(f"from {module} import {it}" for it in classes if it in moved)])


def move_class(repo, editor, plot):
    text, name = editor.texts[plot.path], plot.symbol.partition(".")[0]
    start = text.index(f"class {name}")
    end = text.find("\n\n\n", start) % len(text) + 1
    header = imports_for(text[start:end], text[:start] + text[end:], plot.path)
    repo.write(plot.destination, f"{header}\n\n\n{text[start:end]}".encode())
    editor.splice(plot.path, start, end, "")
    editor.save(plot.path)


def play(repo, editor, plot):
    print(f"\n━━ {plot.title} ━━")
    agent = HttpAgent(editor.request("killick/endpoint"))
    name = plot.symbol.partition(".")[2]

    def recall():
        show("agent", agent.call("recall", query=name))

    step(f"The agent remembers something. Process {agent.endpoint['pid']} serves both sides.")
    show(
        "agent",
        agent.call("remember", claim=plot.claim, anchors=[f"symbol:{plot.path}::{plot.symbol}"]),
    )
    step(f"Hover over `{name}`.")
    editor.open(plot.path)
    show("editor", editor.hover(plot.path, f"def {name}("))
    step(f"Change `{plot.old}` to `{plot.new}`, without saving.")
    editor.replace(plot.path, plot.old, plot.new)
    show_diagnostics(editor, plot.path, "pin-lost")
    recall()
    step("Take the first quick fix, and save.")
    show("editor", "\n".join(editor.titles(plot.path, plot.new)))
    editor.choose(plot.path, plot.new, "Supersede")
    show_diagnostics(editor, plot.path)
    editor.save(plot.path)
    recall()
    step(f"Move the class to {plot.destination}.")
    move_class(repo, editor, plot)
    show_diagnostics(editor, plot.destination, "moved")
    recall()
    step("Reseal.")
    editor.open(plot.destination)
    editor.choose(plot.destination, f"def {name}(", "Reseal")
    show_diagnostics(editor, plot.destination)
    recall()


def main():
    sys.stdout.reconfigure(encoding="utf-8")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["KILLICK_HOME"] = str(Path(scratch, "home"))
        repo = Repo(Path(scratch, "project")).add_shop()
        urllib = Path(sysconfig.get_path("stdlib"), "urllib")
        shutil.copytree(urllib, repo.root / "urllib", ignore=shutil.ignore_patterns("__pycache__"))
        # Emacs's capabilities, because it asks for hovers in plain text.
        editor = Editor(repo.project.root, "emacs")
        try:
            for plot in PLOTS:
                play(repo, editor, plot)
        finally:
            editor.quit()


if __name__ == "__main__":
    main()
