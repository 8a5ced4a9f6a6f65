from tests.support.repo import CART, CLAIM, TOTAL

NOTE = ".killick/memories/note.md"


def test_completion_of_kinds_paths_symbols_tags_and_ids(shop, start_editor):
    other = shop.remember("Prices are net", tags=["pricing"])
    editor = start_editor()

    def complete(lines):
        editor.open(NOTE, f"---\nclaim: x\n{lines}\n---\n")
        items = editor.at("textDocument/completion", NOTE, lines, side="end")["items"]
        return [item["label"] for item in items]

    assert "symbol:" in complete("anchors:\n  - sy")
    assert complete('anchors:\n  - "symbol:shop/ca') == [CART]
    assert complete(f"anchors:\n  - symbol:{CART}::Cart.t") == ["Cart.total"]
    assert complete("anchors:\n  - memory:") == [other.id]
    assert complete("supersedes: ") == [other.id]
    assert complete("tags: [one, p") == ["pricing"]
    assert "anchors: " in complete("anch")
    assert editor.at("textDocument/completion", CART, "total") is None


def test_a_completion_replaces_only_the_part_being_typed(shop, start_editor):
    editor = start_editor()
    editor.open(NOTE, f'---\nclaim: x\nanchors:\n  - "symbol:{CART}::tot"\n---\n')
    (item,) = editor.at("textDocument/completion", NOTE, "::tot", side="end")["items"]
    assert item["textEdit"] == {"range": editor.range_of(NOTE, "tot"), "newText": "Cart.total"}


def test_an_anchor_leads_to_its_code_and_shows_it(shop, cap, start_editor):
    editor = start_editor()
    location = editor.at("textDocument/definition", cap.memory.file, TOTAL)
    assert location == {"uri": editor.uri(CART), "range": editor.range_of(CART, "total")}
    assert "```python\ndef total(self, discount=0):" in editor.hover(cap.memory.file, TOTAL)
    assert "✓ ok" in editor.hover(cap.memory.file, "never takes")


def test_a_mistyped_anchor_is_marked_on_its_line_before_saving(shop, cap, start_editor):
    editor = start_editor()
    editor.open(cap.memory.file)
    editor.replace(cap.memory.file, "Cart.total", "Cart.totl")
    (warning,) = editor.expect(cap.memory.file, "symbol-missing")
    assert warning["range"]["start"] == editor.range_of(cap.memory.file, '- "symbol')["start"]


def test_a_hand_written_memory_is_sealed_by_reseal(shop, start_editor):
    shop.write(NOTE, f"---\nclaim: {CLAIM}\nanchors: {TOTAL}\n---\n")
    editor = start_editor()
    editor.open(NOTE)
    assert "unsealed" in editor.hover(CART, "total(")
    editor.choose(NOTE, "claim", "Reseal")
    assert shop.project.get("note").is_verified


def test_an_action_on_a_memory_with_unsaved_edits_goes_into_its_buffer(shop, cap, start_editor):
    file = cap.memory.file
    on_disk = shop.read(file)
    editor = start_editor()
    editor.open(file)
    editor.replace(file, "never takes off more than", "stops at")
    editor.choose(file, "claim", "Reseal")
    assert shop.read(file) == on_disk
    editor.save(file)
    verdict = shop.check(cap)
    assert (verdict.claim, verdict.is_verified) == ("`total` stops at 30 percent", True)
