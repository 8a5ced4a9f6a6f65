"""Typing key by key, with a verdict after every key: stricter than any debounce."""

from textwrap import dedent

import pytest
from tests.support.repo import CART

from killick.code.text import Text
from killick.live.board import Board
from killick.live.marks import marks_for
from killick.live.project import LiveProject
from killick.lsp.diagnostics import Diagnostics
from killick.lsp.editor import Editor
from killick.lsp.projects import Projects

# `@@` marks each place where the new code is typed.
CASES = {
    "a.py": (
        """
        @@
        def first(x):
            return min(x, 30)

        @@
        def second(x):
            return max(x, 40)
        """,
        '@cache\ndef first_of(y={"a": [1]}):\n    """Doc."""\n    if y:\n        return f"{y}"\n',
    ),
    "b.py": (
        """
        class Cart:
        @@
            def first(self, x):
                return min(x, 30)

        @@
            def second(self, x):
                return max(x, 40)
        """,
        "    async def third(self, x):\n        for y in x:\n            yield (y, 1)\n",
    ),
    "a.ts": (
        """
        @@
        function first(x: number) { return Math.min(x, 30) }
        @@
        /** The second. */
        export const second = (x: number) => Math.max(x, 40);
        """,
        "/* New. */\nexport const third = async (x: string) => {\n  if (x) { return `${x}` }\n};\n",
    ),
    "b.js": (
        """
        class Cart {
        @@
          first(x) { return Math.min(x, 30); }
        @@
          second(x) { return Math.max(x, 40); }
        }
        """,
        "  static third = function (x) {\n    return [x, {a: 1}];\n  };\n",
    ),
    "a.go": (
        """
        package cart
        @@
        func first(x int) int { return min(x, 30) }
        @@
        func second(x int) int { return max(x, 40) }
        """,
        'func third(x int) string {\n\tif x > 0 {\n\t\treturn `a`\n\t}\n\treturn "b"\n}\n',
    ),
}


@pytest.mark.parametrize("place", [0, 1], ids=["above", "between"])
@pytest.mark.parametrize("path", CASES)
def test_typing_a_new_function_never_warns(repo, path, place):
    template, typed = CASES[path]
    pieces = dedent(template).split("@@")
    before, after = "".join(pieces[: place + 1]), "".join(pieces[place + 1 :])
    repo.write(path, (before + after).encode())
    owner = "Cart." if "class" in before else ""
    memories = [
        repo.remember(f"It stops at {value}", f"symbol:{path}::{owner}{name}", force=True)
        for name, value in (("first", 30), ("second", 40))
    ]
    board = Board(LiveProject(repo.root))
    for length in range(len(typed) + 1):
        board.edit(path, Text.of(before + typed[:length] + after))
        levels = {mark.level for each in memories for mark in marks_for(board, each.id)}
        assert levels <= {"edited"}, typed[:length]
    assert all(board.verdict(each.id).is_verified for each in memories)


def test_a_file_that_always_has_errors_is_judged_but_not_while_it_has_more(repo):
    source = "def total(d):\n    return min(d, 30)\n\n$ not python\n"
    repo.write("a.py", source)
    memory = repo.remember("It stops at 30", "symbol:a.py::total")
    board = Board(LiveProject(repo.root))
    board.edit("a.py", Text.of("def new(\n" + source))
    assert board.verdict(memory.id).state == "ok"
    board.edit("a.py", Text.of(source.replace("30", "50")))
    assert board.verdict(memory.id).reason == "was 30, now 50"


def test_a_new_warning_waits_on_the_line_being_typed_but_not_elsewhere(shop, cap):
    projects = Projects(on_change=lambda *_: None, on_roots=lambda _: None)
    projects.boards = {shop.root: Board(LiveProject(shop.root))}
    old, new = Text.of(shop.read(CART)), Text.of(shop.read(CART).replace("30", "50"))
    projects.edit(shop.root / CART, new)

    def published(typed, when):
        diagnostics = Diagnostics(Editor(projects))
        diagnostics.typed(shop.root / CART, old, typed, when)
        return bool(diagnostics.update({(shop.root, cap.id)}))

    assert not published(new, when=float("inf"))
    assert published(new, when=float("-inf"))
    assert published(Text.of(f"# A comment{old}"), when=float("inf"))
