"""The editor marks code that breaks a rule, and offers first to mend it."""

import pytest

RULE = "The API logs and never prints"
USERS = "def show(user):\n    log.info(user)\n"
WORKERS = "def workers(pool):\n    pool.open()\n    return 1\n"


@pytest.fixture
def quiet(repo):
    repo.write("api/users.py", USERS)
    return repo.remember(RULE, r"absent:api/**/*.py::\bprint\(")


def lines(diagnostics):
    return [each["range"]["start"]["line"] for each in diagnostics]


def edit_of(action):
    [[edit]] = action["edit"]["changes"].values()
    return edit["range"]["start"]["line"], edit["range"]["end"]["line"], edit["newText"]


def test_each_forbidden_line_is_marked_as_it_is_typed(repo, quiet, start_editor):
    editor = start_editor()
    editor.open("api/users.py")
    editor.replace("api/users.py", "log.info(user)", "log.info(user)\n    print(user)")
    [mark] = editor.expect("api/users.py", "forbidden")
    assert mark["message"] == f"The code breaks a rule: {RULE} — `print(user)`. Mend the code."
    assert editor.request("textDocument/codeLens", editor.document("api/users.py")) == []
    assert "violated" in editor.hover("api/users.py", "print(")
    first = editor.actions("api/users.py", "print(")[0]
    assert (first["title"], edit_of(first)) == ("Mend the code: take out line 3", (2, 3, ""))
    editor.replace("api/users.py", "def show", "print(0)\ndef show")
    assert lines(editor.expect("api/users.py", "forbidden", "forbidden")) == [0, 3]
    editor.replace("api/users.py", "print(0)", "# print(0)")
    editor.replace("api/users.py", "print(user)", "log.debug(user)")
    editor.expect("api/users.py")
    assert repo.read("api/users.py") == USERS


@pytest.mark.parametrize(
    ("path", "text", "is_offered"),
    [
        ("a.js", "function f(x) {\n  print(x); // Why?\n  save(x);\n}\n", True),
        ("a.js", "function f(x) {\n  if (x.bad)\n    print(x)\n  save(x)\n}\n", False),
        ("a.js", "print(x); save(x);\n", False),
        ("Dockerfile", "FROM a\nRUN update \\\n && print(1)\nUSER app\n", False),
        ("a.svelte", "<script>let a\n print(a)</script>\n", False),
    ],
)
def test_a_line_is_taken_out_only_if_it_is_one_statement(
    repo, start_editor, path, text, is_offered
):
    repo.write(path, text)
    repo.remember(RULE, rf"absent:{path}::\bprint\(")
    editor = start_editor()
    editor.expect(path, "forbidden")
    assert any("take out" in each for each in editor.titles(path, "print(")) == is_offered


def test_a_new_file_is_marked_whether_it_is_typed_or_arrives(repo, quiet, start_editor):
    editor = start_editor()
    editor.open("api/users.py")
    assert editor.memories()[0]["state"] == "ok"
    editor.open("api/unsaved.py", "import sys\n")
    editor.replace("api/unsaved.py", "import sys\n", "import sys\nprint(sys.argv)\n")
    assert lines(editor.expect("api/unsaved.py", "forbidden")) == [1]
    repo.write("api/v2/made.py", "print(1)\n")
    assert lines(editor.expect("api/v2/made.py", "forbidden")) == [0]


def test_a_line_whose_loss_would_break_the_syntax_is_not_taken_out(repo, quiet, start_editor):
    repo.edit("api/users.py", "log.info", "print")
    editor = start_editor()
    editor.open("api/users.py")
    editor.expect("api/users.py", "forbidden")
    assert editor.titles("api/users.py", "print(")[0] == f"Change the rule “{RULE}”"


@pytest.mark.parametrize("anchor", ["symbol:db.py::workers", r"contains:db.py::return 1\b"])
def test_the_first_way_out_puts_the_code_back(repo, start_editor, anchor):
    repo.write("db.py", WORKERS)
    repo.remember("Migrations run on 1 worker", anchor, kind="decision")
    editor = start_editor()
    editor.open("db.py")
    editor.replace("db.py", "open()\n    return 1", "start()\n    return 8")
    mark = editor.wait(lambda: [d for d in editor.diagnostics("db.py") if d["severity"] == 2])[0]
    assert mark["message"].startswith("The code breaks a decision: Migrations run on 1 worker — ")
    first, *others = editor.actions("db.py", "8")
    assert (first["title"], first["isPreferred"]) == ("Mend the code: put back `return 1`", True)
    assert edit_of(first) == (2, 3, "    return 1\n")
    assert not any("8 worker" in each["title"] or each.get("isPreferred") for each in others)
