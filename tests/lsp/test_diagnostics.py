import pytest
from tests.support.editor import ERROR, HINT, WARNING
from tests.support.repo import CART, CLAIM, TOTAL

BASKET = "shop/basket.py"


def ever_published(editor, severity):
    published = editor.sent("textDocument/publishDiagnostics")
    return [d for params in published for d in params["diagnostics"] if d["severity"] == severity]


def test_a_warning_counts_once_is_echoed_on_the_anchor_and_clears_on_undo(shop, cap, start_editor):
    editor = start_editor()
    editor.open(CART)
    editor.replace(CART, "30", "50")
    (warning,) = editor.expect(CART, "pin-lost")
    editor.memories()
    assert editor.diagnostics(cap.memory.file) == []
    editor.open(cap.memory.file)
    (twin,) = editor.expect(cap.memory.file, "pin-lost")
    assert (warning["severity"], twin["severity"]) == (WARNING, HINT)
    assert (warning["source"], warning["data"]) == ("killick", {"id": cap.id})
    assert warning["message"] == f"Stale memory: {CLAIM} — was 30, now 50"
    assert twin["range"] == editor.range_of(cap.memory.file, f'- "{TOTAL}"')
    home = {"uri": editor.uri(cap.memory.file), "range": twin["range"]}
    assert warning["relatedInformation"][0]["location"] == home

    editor.replace(CART, "50", "30")
    editor.expect(CART)
    editor.expect(cap.memory.file)


def test_closing_an_unsaved_buffer_goes_back_to_the_disk(shop, cap, start_editor):
    editor = start_editor()
    editor.open(CART, shop.read(CART).replace("30", "50"))
    editor.expect(CART, "pin-lost")
    editor.close(CART)
    editor.expect(CART)


def test_changes_on_disk_show_in_unopened_files_without_the_clients_watcher(shop, start_editor):
    editor = start_editor("neovim")
    assert editor.memories() == []
    memory = shop.remember(CLAIM, TOTAL)
    editor.wait(lambda: editor.sent("killick/didChangeMemories"))
    shop.commit()
    shop.edit(CART, "30", "50")
    editor.expect(CART, "pin-lost")
    shop.git("checkout", ".")
    editor.expect(CART)
    shop.move("shop", "store")
    editor.expect("store/cart.py", "moved")
    shop.delete("store/cart.py")
    editor.expect(memory.memory.file, "symbol-missing")
    shop.project.retract(memory.id)
    editor.expect(memory.memory.file)


def test_the_warning_for_a_constant_lands_on_the_constant(repo, start_editor):
    repo.write("limits.py", "MAX_DISCOUNT = 30\n")
    repo.write("cart.py", "import limits\ndef total(d):\n    return min(d, limits.MAX_DISCOUNT)\n")
    repo.remember(CLAIM, "symbol:cart.py::total")
    editor = start_editor()
    editor.open("limits.py")
    editor.replace("limits.py", "30", "50")
    assert editor.expect("limits.py", "pin-lost")[0]["range"] == editor.range_of("limits.py", "50")
    assert editor.titles("limits.py", "50")[0].endswith("more than 50 percent”")


def test_a_deleted_declaration_is_reported_where_it_stood(shop, start_editor):
    shop.remember("`add` raises ValueError", f"symbol:{CART}::Cart.add")
    editor = start_editor()
    editor.open(CART)
    editor.memories()
    text = editor.texts[CART]
    editor.splice(CART, text.index("    def add"), text.index("    def total"), "")
    (warning,) = editor.expect(CART, "symbol-missing")
    above = {"line": editor.range_of(CART, "def total")["start"]["line"] - 1, "character": 0}
    assert warning["range"] == {"start": above, "end": above}
    assert "raises ValueError" in editor.hover(CART, "\n    def total")


def twin(name):
    return f"def {name}(x):\n    check(x)\n    log(x)\n    return x * {len(name)}\n"


@pytest.mark.parametrize("is_running", [True, False])
@pytest.mark.parametrize("gone", ["a", "bb", "ccc"])
def test_a_deleted_function_is_one_warning_in_no_neighbour(repo, start_editor, gone, is_running):
    names = ["a", "bb", "ccc"]
    repo.write("a.py", "\n\n".join(map(twin, names)))
    repo.remember("It scales", f"contains:a.py::x \\* {len(gone)}")
    if is_running:
        (editor := start_editor()).memories()
    repo.write("a.py", "\n\n".join(twin(each) for each in names if each != gone))
    if not is_running:
        editor = start_editor()
    (warning,) = editor.expect("a.py", "symbol-missing")
    assert len(ever_published(editor, WARNING)) == 1
    line = warning["range"]["start"]["line"]
    assert warning["range"]["start"] == warning["range"]["end"] == {"line": line, "character": 0}
    assert not repo.read("a.py").split("\n")[line].startswith(" ")
    if gone == "ccc" and is_running:
        assert any(each.startswith("Retract") for each in editor.titles("a.py", "x * 2"))


def test_an_edit_gets_a_hint_until_it_is_committed(shop, cap, start_editor):
    shop.commit()
    editor = start_editor()
    shop.edit(CART, ", 2)", ", 3)")
    assert editor.expect(CART, "edited")[0]["severity"] == HINT
    shop.commit()
    editor.expect(CART)
    assert "edited" in editor.hover(CART, "total(")


def test_a_broken_support_shows_live_on_what_rests_on_it(shop, cap, start_editor):
    rule = shop.remember("No order is free", f"memory:{cap.id}")
    editor = start_editor()
    editor.open(CART)
    editor.replace(CART, "30", "100")
    editor.expect(rule.memory.file, "support-lost")


def test_a_malformed_memory_is_an_error_on_its_line(shop, cap, start_editor):
    editor = start_editor()
    shop.edit(cap.memory.file, '"active"', "maybe")
    (problem,) = editor.expect(cap.memory.file, "invalid")
    assert problem["severity"] == ERROR
    assert problem["range"] == editor.range_of(cap.memory.file, "status: maybe")


def test_half_typed_code_keeps_its_verdicts_with_shifted_ranges(shop, cap, start_editor):
    editor = start_editor()
    editor.open(CART)
    editor.replace(CART, "30", "50")
    editor.expect(CART, "pin-lost")
    editor.replace(CART, "    def add", "    def remove(\n\n    def add")
    shifted = editor.range_of(CART, "50")
    editor.wait(lambda: [each["range"] for each in editor.diagnostics(CART)] == [shifted])
    assert [title.split()[0] for title in editor.titles(CART, "50")] == ["Retract"]


def test_syntax_errors_on_disk_are_held_against_nobody(shop, cap, start_editor):
    editor = start_editor()
    editor.memories()
    shop.edit(CART, "def total(self, discount=0):", "def (")
    shop.write(".killick/memories/bad.md", "A marker: once this shows, the edit has been seen")
    editor.expect(".killick/memories/bad.md", "invalid")
    assert ever_published(editor, WARNING) == []


def test_a_warning_that_is_typed_away_at_once_is_never_shown(shop, cap, start_editor):
    editor = start_editor()
    editor.open(CART)
    editor.replace(CART, "30", "3")
    editor.replace(CART, "3)", "30)")
    editor.replace(CART, ", 2)", ", 3)")
    editor.expect(CART, "edited")
    assert ever_published(editor, WARNING) == []


def test_only_what_changed_is_published(shop, cap, start_editor):
    editor = start_editor()
    editor.open(CART)
    editor.replace(CART, "30", "50")
    editor.expect(CART, "pin-lost")
    editor.replace(CART, ", 2)", ", 2)  # cents")
    editor.hover(CART, "total(")
    editor.replace(CART, "50", "30")
    editor.expect(CART)
    published = editor.sent("textDocument/publishDiagnostics")
    assert [len(p["diagnostics"]) for p in published if p["uri"] == editor.uri(CART)] == [1, 0]


def test_code_cut_and_pasted_into_an_unsaved_file_has_moved(shop, cap, start_editor):
    editor = start_editor()
    editor.open(CART)
    text = editor.texts[CART]
    editor.splice(CART, 0, len(text), "")
    editor.expect(CART, "symbol-missing")
    editor.open(BASKET, "")
    editor.splice(BASKET, 0, 0, text)
    editor.expect(BASKET, "moved")
    editor.expect(CART)


@pytest.mark.parametrize("client", ["vscode", "neovim", "emacs"])
def test_ranges_are_right_with_emoji_crlf_and_form_feeds(repo, start_editor, client):
    source = "# \f \u2028 \x85\r\n\f\r\ndef total(d):\r\n    return cap('🛒é', d, 30)\r\n"
    repo.write("cart.py", source.encode())
    repo.remember(CLAIM, "symbol:cart.py::total")
    editor = start_editor(client)
    editor.open("cart.py")
    editor.replace("cart.py", "30", "50")
    (warning,) = editor.expect("cart.py", "pin-lost")
    assert warning["range"] == editor.range_of("cart.py", "50")
    assert "was 30, now 50" in warning["message"]


def test_severities_are_settings(shop, cap, start_editor):
    shop.edit(CART, "30", "50")
    editor = start_editor(initializationOptions={"severity": {"stale": "error"}})
    assert editor.expect(CART, "pin-lost")[0]["severity"] == ERROR
    settings = {"killick": {"severity": {"stale": "off"}}}
    editor.notify("workspace/didChangeConfiguration", {"settings": settings})
    editor.expect(CART)
