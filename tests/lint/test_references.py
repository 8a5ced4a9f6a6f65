"""What counts as a reference, and what it resolves to."""

from textwrap import dedent

import pytest

from killick.code.disk import Disk
from killick.code.source import Source
from killick.code.text import Text
from killick.code.view import View
from killick.lint import Resolver, instruction_files, references_in


def read(markdown):
    source = Source("AGENTS.md", Text.of(dedent(markdown).lstrip("\n")))
    references = references_in(source)
    for each in references:
        start, end = map(source.text.offset, (each.span.start, each.span.end))
        assert source.text.slice(start, end) == each.text
    return references


def meanings(markdown):
    return [each.meaning for each in read(markdown)]


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("Größe: `shop/cart.py:12` and `Cart::total()`", ["shop/cart.py", "Cart.total"]),
        ("`tests/test_cart.py::test_total`", ["tests/test_cart.py", "test_total"]),
        ("[the cart](shop/cart.py#L3), ![](art/a%20b.png)", ["shop/cart.py", "art/a b.png"]),
        ("[a][b]\n\n[b]: docs/guide.md", ["docs/guide.md"]),
        ("[cart](mdc:shop/cart.py)", ["shop/cart.py"]),
        ("See shop/cart.py, and @README.md, on Node.js.", ["shop/cart.py", "README.md"]),
        ("| a | b |\n|-|-|\n| `a.py` | `a.py` |", ["a.py", "a.py"]),
        ("- **shop/** holds it, as `@/docs/a.md` says", ["shop/", "docs/a.md"]),
        ("Totals are in cart.py, under shop/ (not next.js).", ["cart.py", "shop/"]),
        ("- **CartView**: draws it. **Note**: **total()** is slow", ["CartView", "total"]),
        ("```ts\n// web/cart.ts\nload('web/a.ts')\n```", ["web/cart.ts"]),
        ("`Cart.xaml` and `Cart.el`", ["Cart.xaml", "Cart.el"]),
        ("`shop\\cart.py`", ["shop/cart.py"]),
        ("`shop/rules/*.py` and `docs/<name>.md`", ["shop/rules/", "docs/"]),
        ("`npm run build && make check`", ["npm build", "make check"]),
        ("- Run:\n  ```sh\n  python bin/seed.py > out.txt # or b.py\n  ```", ["bin/seed.py"]),
        ("---\nglobs: shop/cart.py\n---\n`a.py`", ["a.py"]),
    ],
)
def test_references_are_found_where_they_stand(markdown, expected):
    assert meanings(markdown) == expected


@pytest.mark.parametrize(
    "markdown",
    [
        "`https://example.com/a.py`, [`a.py`](https://example.com/a.py) and `example.com/a/b`",
        "`/api/orders`, `~/.config/shop.toml` and `@scope/package`",
        "`path/to/file.py`, `MyComponent.tsx`, `*.py`, `.tsx` and `{name}.py`",
        "~~`shop/old.py`~~ <!-- `shop/old.py` --> [up](#top)",
        "```python\nopen('data/prices.csv')\n```",
    ],
)
def test_addresses_placeholders_and_sample_code_are_not(markdown):
    assert meanings(markdown) == []


@pytest.mark.parametrize(
    "diagram",
    [
        "shop/\n├── rules/   # prices\n│   └── tax.py\n"
        "├── <area>/\n│   └── a.py\n├── *.test.py\n└── cart.py# totals",
        "shop/\n|-- rules/\n|   `-- tax.py\n`-- cart.py",
        "shop/\n  rules/\n    tax.py - rates\n  cart.py",
    ],
)
def test_a_diagram_gives_each_entry_its_folders(diagram):
    assert meanings(f"```\n{diagram}\n```") == [
        "shop/",
        "shop/rules/",
        "shop/rules/tax.py",
        "shop/cart.py",
    ]


def test_a_comment_silences_its_line_or_what_follows():
    references = read("""
        `a.py` <!-- killick-ignore -->
        `b.py`

        <!-- killick-ignore -->
        ```sh
        python c.py
        ```
        `d.py`
    """)
    assert [each.text for each in references if not each.is_silenced] == ["b.py", "d.py"]


def test_instruction_files_are_found_at_any_depth(repo):
    expected = [
        ".cursor/rules/style.mdc",
        ".github/copilot-instructions.md",
        ".github/instructions/web.instructions.md",
        ".serena/memories/layout.md",
        "AGENTS.md",
        "web/CLAUDE.md",
    ]
    for path in [*expected, "README.md", "node_modules/left-pad/AGENTS.md"]:
        repo.write(path, "Notes")
    assert instruction_files(View(Disk(repo.root))) == expected


def test_a_link_to_another_instruction_file_is_not_read_twice(repo):
    repo.write("CLAUDE.md", "Notes")
    try:
        (repo.root / "AGENTS.md").symlink_to("CLAUDE.md")
    except OSError:
        pytest.skip("symbolic links are not available")
    assert instruction_files(View(Disk(repo.root))) == ["CLAUDE.md"]


def test_references_resolve_to_anchors(noted):
    repo = noted("`cart.py`, `Cart.total`, `shop.cart.apply_coupon`, `shop/` and `absent.py`")
    view = View(Disk(repo.root))
    targets = map(Resolver(view).resolve, references_in(view.source("AGENTS.md")))
    assert [each and each.anchor for each in targets] == [
        "exists:shop/cart.py",
        "symbol:shop/cart.py::Cart.total",
        "symbol:shop/cart.py::apply_coupon",
        "exists:shop",
        None,
    ]


def test_each_line_of_a_long_paragraph_keeps_its_place():
    escaped = "Prices \\& taxes\n" * 2000
    references = read(f"`a.py` opens it\n{escaped}so <!-- a\nremark --> and `b.py` ends it")
    assert [each.line for each in references] == [0, 2002]


def test_a_bottomless_diagram_is_read_only_so_deep():
    folders = "\n".join(" " * depth + "box/" for depth in range(1200))
    assert meanings(f"```\n{folders}\nREADME.md\n```")[-2:] == ["box/" * 32, "README.md"]


def test_a_drawing_of_boxes_and_wires_is_no_tree_of_folders():
    drawing = "web/    till/\n  │       │\n  └───┬───┘\n    shop/\n      tax.py"
    assert meanings(f"```\n{drawing}\n```") == ["web/", "till/", "shop/", "tax.py"]
