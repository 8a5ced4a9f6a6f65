import os
import shutil
import signal
import socket
from urllib.parse import urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol import types
from tests.support.agent import HttpAgent
from tests.support.editor import RefusedError
from tests.support.repo import CART, CLAIM, TOTAL, Repo

from killick.lsp.document import Document
from killick.lsp.positions import Positions


def broken_shop(root):
    repo = Repo(root).add_shop()
    memory = repo.remember(CLAIM, TOTAL)
    repo.edit(CART, "30", "50")
    return repo, memory


def test_nested_projects_and_added_folders_each_keep_their_memories(
    shop, cap, start_editor, tmp_path
):
    _, inner = broken_shop(shop.root / "packages" / "inner")
    other, outer = broken_shop(tmp_path / "other")
    editor = start_editor()
    editor.expect(f"packages/inner/{CART}", "pin-lost")
    folder = {"uri": other.root.as_uri(), "name": "other"}
    editor.notify(
        "workspace/didChangeWorkspaceFolders", {"event": {"added": [folder], "removed": []}}
    )
    elsewhere = (other.root / CART).as_uri()
    editor.expect(elsewhere, "pin-lost")
    assert {each["id"] for each in editor.memories()} == {cap.id, inner.id, outer.id}
    assert [each["id"] for each in editor.memories(uri=editor.uri(CART))] == [cap.id]
    assert outer.id in HttpAgent(editor.request("killick/endpoint", folder)).call("verify")
    assert editor.command("killick.retract", {"id": inner.id})["status"] == "retracted"

    editor.notify(
        "workspace/didChangeWorkspaceFolders", {"event": {"added": [], "removed": [folder]}}
    )
    editor.expect(elsewhere)


def test_a_store_that_appears_later_is_picked_up(repo, start_editor):
    editor = start_editor()
    assert "killick init" in HttpAgent(editor.request("killick/endpoint")).call("recall")
    broken_shop(repo.root)
    editor.expect(CART, "pin-lost")


def test_a_store_that_appears_below_the_folder_is_found_by_the_next_edit(repo, start_editor):
    inner, path = Repo(repo.root / "pkg").add_shop(), f"pkg/{CART}"
    editor = start_editor()
    editor.open(path)
    assert editor.memories() == []
    inner.remember(CLAIM, TOTAL)
    editor.replace(path, "30", "50")
    editor.expect(path, "pin-lost")


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_the_clients_spelling_of_a_file_is_kept(start_editor, tmp_path):
    repo, _ = broken_shop(tmp_path / "my café")
    (link := tmp_path / "the link").symlink_to(repo.root)
    editor = start_editor(root=link)
    editor.expect(CART, "pin-lost")
    respelled = (repo.root / CART).as_uri().replace("%C3%A9", "%c3%a9").replace("cart", "c%61rt")
    editor.open(respelled, repo.read(CART))
    editor.expect(respelled, "pin-lost")
    editor.expect(CART)


def test_documents_that_are_not_files_do_no_harm(shop, cap, start_editor):
    editor = start_editor()
    for uri in ("untitled:Untitled-1", editor.uri(CART).replace("file:", "git:") + "?ref=HEAD"):
        editor.open(uri, "def total(): return 50")
        editor.replace(uri, "50", "60")
        assert (editor.hover(uri, "total"), editor.actions(uri, "total")) == (None, [])
        editor.close(uri)
    assert editor.memories()[0]["state"] == "ok"


def test_the_server_outlives_bad_requests(shop, cap, start_editor):
    editor = start_editor()
    for garbage in (b"{not json", b"[]", b'{"jsonrpc": "2.0"}', b"\xff"):
        editor.send(garbage)
    editor.notify("textDocument/didChange", {"textDocument": 1})
    nowhere = {"line": 10**6, "character": 10**6}
    assert (
        editor.request("textDocument/hover", editor.document(CART) | {"position": nowhere}) is None
    )
    for method, params, cause in [
        ("textDocument/hover", {"position": "here"}, "do not fit"),
        ("killick/nothing", {}, "Not Found"),
        (
            "workspace/executeCommand",
            {"command": "killick.retract", "arguments": [7]},
            "one object",
        ),
        ("workspace/executeCommand", {"command": "killick.retract"}, "needs `id`"),
        (
            "workspace/executeCommand",
            {"command": "killick.remember", "arguments": [{"uri": editor.uri(CART)}]},
            "needs `range`",
        ),
    ]:
        with pytest.raises(RefusedError, match=cause):
            editor.request(method, params)
    assert CLAIM in editor.hover(CART, "total(")


def test_a_long_job_holds_up_no_cancellation(shop, cap, start_editor):
    editor = start_editor()
    with shop.project._workspace.store.locked():
        _, blocked = editor.ask(
            "workspace/executeCommand",
            {"command": "killick.retract", "arguments": [{"id": cap.id}]},
        )
        number, waiting = editor.ask("workspace/symbol", {"query": ""})
        editor.notify("$/cancelRequest", {"id": number})
        assert waiting.result(60)["error"]["code"] == types.LSPErrorCodes.RequestCancelled
    assert blocked.result(60)["result"]["status"] == "retracted"


def test_a_long_scan_reports_progress(repo, start_editor):
    repo.write("a.py", "".join(f"def f{n}(x):\n    return x + {n}\n" for n in range(2_000)))
    for n in range(2_000):
        repo.write(
            f".killick/memories/m{n:04}.md", f"---\nclaim: x\nanchors: symbol:a.py::f{n}\n---\n"
        )
    editor = start_editor()
    editor.wait(lambda: [p for p in editor.sent("$/progress") if p["value"]["kind"] == "end"])
    assert editor.sent("$/progress")[0]["value"]["kind"] == "begin"


@pytest.mark.parametrize("how", ["exit", "closed input", "signal"])
def test_nothing_is_left_behind(shop, start_editor, home, how):
    editor = start_editor()
    port = urlsplit(editor.request("killick/endpoint")["url"]).port
    assert list(home.rglob("endpoints/*.json"))
    if how == "exit":
        assert editor.quit() == 0
    elif how == "closed input" or os.name == "nt":
        editor.process.stdin.close()
    else:
        editor.process.send_signal(signal.SIGTERM)
    editor.process.wait(60)
    assert not list(home.rglob("endpoints/*"))
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))


_TEXTS = st.lists(st.sampled_from(["a", "é", "🛒", "\n", "\r\n", "\f", "\u2028"]))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(_TEXTS, st.data(), st.sampled_from(["utf-8", "utf-16", "utf-32"]))
def test_incremental_edits_give_the_text_that_the_client_has(pieces, data, encoding):
    positions = Positions(encoding)
    document = Document("".join(pieces), positions)

    def position(index):
        *above, line = "".join(pieces[:index]).split("\n")
        return types.Position(line=len(above), character=positions.units(line))

    for _ in range(3):
        start, end = sorted(data.draw(st.integers(0, len(pieces))) for _ in range(2))
        span, new = types.Range(start=position(start), end=position(end)), data.draw(_TEXTS)
        document.apply(types.TextDocumentContentChangePartial(range=span, text="".join(new)))
        pieces[start:end] = new
        assert str(document) == "".join(pieces)


@pytest.fixture
def package(repo):
    """Its memory and one of the store above it rest on a helper beside it."""
    repo.write("money/cents.py", "def rounded(amount):\n    return round(amount)\n")
    for path in ("report.py", "api/cart.py"):
        repo.write(path, "from money.cents import rounded\ndef total(x):\n    return rounded(x)\n")
    repo.commit()
    inner = Repo(repo.root / "api")
    inner.remember("A cart shows whole amounts", "symbol:cart.py::total")
    repo.remember("Reports leave out fractions", "symbol:report.py::total")
    repo.commit()
    return inner


def test_one_change_has_one_hint_however_many_stores_reach_it(package, start_editor):
    editor = start_editor()
    editor.open("money/cents.py")
    editor.replace("money/cents.py", "round(amount)", "round(abs(amount))")
    assert [each["condition"] for each in editor.memories()] == ["edited", "edited"]
    hint = ["rounded was edited; 2 memories rest on it. Are they still true?"]
    editor.wait(lambda: [each["message"] for each in editor.diagnostics("money/cents.py")] == hint)


def test_a_store_outside_the_folders_leaves_with_its_last_open_file(repo, package, start_editor):
    editor = start_editor(root=package.root)
    outside = [(repo.root / path).as_uri() for path in ("report.py", "money/cents.py")]
    editor.open("cart.py")
    for uri in outside:
        editor.open(uri, "")
    counts = [len(editor.memories())]
    for path in (*outside, "cart.py"):
        editor.close(path)
        counts.append(len(editor.memories()))
    assert counts == [2, 2, 1, 1]


def test_a_large_store_does_not_crowd_another_out_of_the_workspace_symbols(repo, start_editor):
    for number in range(500):
        repo.write(f".killick/memories/m{number}.md", f"---\nclaim: Refund n{number}\n---\n")
    Repo(repo.root / "api").remember("A refund takes a week")
    found = start_editor().request("workspace/symbol", {"query": "refund"})
    assert "A refund takes a week" in [each["name"] for each in found]


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_a_package_is_watched_though_npm_links_to_it_and_installs_again(repo, start_editor):
    def install():
        # A link on either side of the package, in whatever order the system lists them.
        for link in links:
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(repo.root / "packages/money")

    def break_and_mend():
        repo.edit(path, "30", "50")
        editor.expect(path, "pin-lost")
        repo.edit(path, "50", "30")
        editor.expect(path)

    path = f"packages/money/{CART}"
    homes = [repo.root / each / "node_modules" for each in ("", "packages/api", "packages/web")]
    links = [home / "@shop/money" for home in homes]
    Repo(repo.root / "packages/money").add_shop()
    repo.remember(CLAIM, TOTAL.replace(CART, path))
    install()
    editor = start_editor()
    assert editor.memories()[0]["state"] == "ok"
    for _ in range(2):  # The first edit may come before the watching has begun.
        break_and_mend()
    for home in homes:
        shutil.rmtree(home)
    for _ in range(2):
        break_and_mend()
    install()
    break_and_mend()
