import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from tests.support.repo import CART, CLAIM, TOTAL

from killick.render.markup import Markdown


def test_the_card_has_the_claim_its_state_why_who_when_and_a_link(shop, start_editor):
    shop.commit()
    memory = shop.remember(CLAIM, TOTAL, source="cli").memory
    editor = start_editor()
    assert editor.hover(CART, "total(").split("\n\n") == [
        f"**✓ ok:** {CLAIM}",
        "Why: its evidence is as it was sealed (pinned: literal 30)",
        f"Memory [{memory.id}]({editor.uri(memory.file)}), "
        f"saved by Test Author via cli on {memory.created:%Y-%m-%d}",
    ]


def test_there_is_no_hover_where_there_is_no_memory(shop, cap, start_editor):
    editor = start_editor()
    assert [editor.hover(CART, each) for each in ("add(", "Cart:", "subtotal", "Decimal")] == [
        None
    ] * 4


def test_a_plain_text_client_gets_plain_text(shop, cap, start_editor):
    contents = start_editor("emacs").at("textDocument/hover", CART, "total(")["contents"]
    assert contents["kind"] == "plaintext"
    assert contents["value"].startswith(f"✓ ok: {CLAIM}\n")
    assert "](" not in contents["value"]


def test_the_card_shows_a_diff_from_the_sealed_version_in_git(shop, cap, start_editor):
    shop.commit()
    shop.edit(CART, "30", "50")
    shop.commit()
    card = start_editor().hover(CART, "total(")
    assert card.startswith(f"**✗ stale:** {CLAIM} — was 30, now 50\n")
    assert "-    discount = min(discount, 30)\n+    discount = min(discount, 50)" in card
    assert "Suggested: `total` never takes off more than 50 percent" in card


def test_a_contains_line_has_a_card(shop, start_editor):
    shop.remember("Money is decimal", f"contains:{CART}::^from decimal")
    assert "Money is decimal" in start_editor().hover(CART, "import Decimal")


def test_uses_have_a_card_where_the_name_is_unambiguous(shop, cap, start_editor):
    shop.write("shop/tax.py", "def vat(price):\n    return price * 0.2\n")
    shop.remember("VAT is 20 percent", "symbol:shop/tax.py::vat")
    shop.write(
        "shop/uses.py",
        """
        from shop import tax
        from shop.cart import Cart
        from .tax import vat as duty

        class Gift(Cart):
            def wrap(self, other):
                return self.total(1), tax.vat(2), duty(3), other.total(4), "duty(5)"

        def shadow(duty):
            return duty(6)  # duty(7)
        """,
    )
    editor = start_editor()
    assert CLAIM in editor.hover("shop/checkout.py", "total(")
    assert CLAIM in editor.hover("shop/uses.py", "total(1)")
    assert all("VAT" in editor.hover("shop/uses.py", use) for use in ("vat(2)", "duty(3)"))
    unclear = ("total(4)", "duty(5)", "duty(6)", "duty(7)")
    assert [editor.hover("shop/uses.py", use) for use in unclear] == [None] * 4


@pytest.mark.parametrize(
    ("files", "anchor"),
    [
        (
            {
                "a.ts": "export const vat = 20;",
                "use.ts": "import { vat } from './a.js';\nlog(vat, 1);",
            },
            "a.ts",
        ),
        ({"a.go": "package a\nconst vat = 20", "use.go": "package a\nvar x = f(vat, 1)"}, "a.go"),
    ],
    ids=["typescript", "go"],
)
def test_uses_resolve_in_other_languages(repo, start_editor, files, anchor):
    for path, source in files.items():
        repo.write(path, source)
    repo.remember("VAT is 20", f"symbol:{anchor}::vat")
    assert "VAT is 20" in start_editor().hover(list(files)[1], "vat, 1")


_PIECES = [
    "[a]",
    "(command:x)",
    "![i]",
    "(https://a.example/i.png)",
    "<img src=x>",
    "<https://a.example>",
]
_PIECES += [*"`\\*_\n #&<>[]!", "``", "&lt;", "[r]: command:x", "word", "$(bug)", "~~"]


@settings(derandomize=True, max_examples=1_000, deadline=None)
@given(st.lists(st.sampled_from(_PIECES)).map("".join))
def test_a_claim_stays_text_in_markdown(claim):
    blocks = (
        MarkdownIt("commonmark").enable("strikethrough").parse(f"Claim: {Markdown().text(claim)}")
    )
    assert [block.type for block in blocks] == ["paragraph_open", "inline", "paragraph_close"]
    assert {token.type for token in blocks[1].children} <= {"text", "code_inline"}
    shown = "".join(token.content for token in blocks[1].children)
    assert "".join(shown.replace("`", "").split()) == "".join(
        f"Claim:{claim}".replace("`", "").split()
    )


def test_code_cannot_close_its_fence():
    (block,) = MarkdownIt().parse(Markdown().block(["```", "[a](command:x)"], "diff"))
    assert block.content == "```\n[a](command:x)\n"


def test_lenses_hints_and_workspace_symbols(shop, cap, start_editor):
    shop.remember("`total` calls `round`", TOTAL)
    shop.edit(CART, "30", "50")
    editor = start_editor()
    (lens,) = editor.request("textDocument/codeLens", editor.document(CART))
    assert (lens["range"]["start"]["line"], lens["command"]["title"]) == (
        14,
        "2 memories, 1 stale, 1 edited",
    )
    editor.command(lens["command"]["command"], *lens["command"]["arguments"])
    assert editor.wait(lambda: editor.sent("window/showDocument"))[0]["uri"] == editor.uri(
        cap.memory.file
    )

    (symbol,) = editor.request("workspace/symbol", {"query": "percent NEVER"})
    assert (symbol["name"], symbol["location"]["uri"]) == (CLAIM, editor.uri(CART))

    everywhere = editor.document(CART) | {"range": editor.range_of(CART, shop.read(CART))}
    assert editor.request("textDocument/inlayHint", everywhere) == []
    settings = {"killick": {"inlayHints": True, "codeLens": False}}
    editor.notify("workspace/didChangeConfiguration", {"settings": settings})
    assert editor.request("textDocument/inlayHint", everywhere)[0]["position"]["line"] == 14
    assert editor.request("textDocument/codeLens", editor.document(CART)) == []


SIGNERS = {
    "py": (
        "class Signer:\n    def __init__(self, key):\n        self.key = key\n\n"
        "    def derive_key(self):\n        return self.key\n\nclass Timed(Signer): ...\n",
        "from signer import Signer, Timed\nkind: Signer = Signer('k').derive_key()\nTimed('t')\n",
        "__init__",
    ),
    "ts": (
        "export class Signer {\n  constructor(key) { this.key = key }\n"
        "  derive_key() { return this.key }\n}\nexport class Timed extends Signer {}\n",
        "import { Signer, Timed } from './signer';\n"
        "const kind: Signer = new Signer('k').derive_key();\nnew Timed('t');\n",
        "constructor",
    ),
}


@pytest.mark.parametrize("suffix", SIGNERS)
def test_a_call_of_a_class_shows_its_constructor_and_then_its_method(repo, start_editor, suffix):
    declarations, uses, constructor = SIGNERS[suffix]
    repo.write(f"signer.{suffix}", declarations)
    repo.write(path := f"use.{suffix}", uses)
    repo.remember("It keeps its secret", f"symbol:signer.{suffix}::Signer.{constructor}")
    repo.remember("Nothing is salted", f"symbol:signer.{suffix}::Signer.derive_key")
    editor = start_editor()
    assert "keeps its secret" in editor.hover(path, "Signer('k')")
    assert "keeps its secret" in editor.hover(path, "Timed('t')")
    assert "Nothing is salted" in editor.hover(path, "derive_key")
    assert editor.hover(path, "Signer =") is None


def test_memories_of_the_whole_file_are_not_counted_for_its_first_declaration(repo, start_editor):
    repo.write("tax.py", "def rate():\n    return 19\n")
    repo.remember("The rate is 19", "symbol:tax.py::rate")
    repo.remember("Taxes have a module", "exists:tax.py")
    repo.remember("Legal has approved it", "file:tax.py")
    repo.remember("Amounts are never floats", applies_to=["*.py"])
    editor = start_editor()
    editor.open("tax.py")
    lenses = editor.request("textDocument/codeLens", editor.document("tax.py"))
    assert [each["command"]["title"] for each in lenses] == ["This file: 3 memories", "1 memory"]
