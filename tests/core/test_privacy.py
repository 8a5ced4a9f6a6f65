"""What git ignores is never quoted, and a credential in any other file is masked."""

import json

import pytest
from tests.support.stories import changed

PLAIN = "correct horse battery"
TOKEN = "ghp_" + "a1B2" * 9
CASES = {
    "an ignored .env": (".env", 'API_KEY="changeme"\n', "contains:.env::API_KEY=.changeme", PLAIN),
    "a prefix in it": (".env", "API_KEY=changeme\n", r"contains:.env::API_KEY=.*", PLAIN),
    "all of it": (".env", "API_KEY=changeme\n", "file:.env", PLAIN),
    "ignored settings": ("local.py", 'API_KEY = "changeme"\n', "symbol:local.py::API_KEY", PLAIN),
    "a token": ("conf.py", 'API_KEY = "changeme"\n', "symbol:conf.py::API_KEY", TOKEN),
    "a password": ("conf.py", 'PASSWORD = "changeme"\n', "symbol:conf.py::PASSWORD", "Tr0ub4dor&3"),
    "a long line": (
        "a.conf",
        f"{'x' * 88} API_KEY=changeme\n",
        "contains:a.conf::API_KEY=changeme",
        TOKEN,
    ),
}


def everything_said(repo, memory, hook, agent, editor, path):
    said = [
        repo.run(*command, stdin="s\n\nq\n").stdout
        for command in (
            *(
                ["verify", *how]
                for how in ([], ["--json"], ["--format", "github"], ["--format", "sarif"])
            ),
            *(["get", memory.id, *how] for how in ([], ["--json"])),
            ["recall", "API_KEY changeme", "--stale"],
            ["doctor"],
            ["graph", "--out", "page.html"],
        )
    ]
    said += hook("PostToolUse", tool_name="Edit", tool_input={"file_path": str(repo.root / path)})
    said += [agent.call("get", id=memory.id), agent.call("verify")]
    editor.open(memory.memory.file)
    said += [editor.hover(memory.memory.file, each) or "" for each in ("claim", path)]
    said += [json.dumps(editor.memories()), json.dumps(editor.diagnostics(path))]
    return [*said, repo.run("review", stdin="s\n\nq\n").stdout, repo.run("log").stdout]


def files_with(secret, *folders):
    files = (file for folder in folders for file in folder.rglob("*") if file.is_file())
    return {file.name for file in files if secret[:16].encode() in file.read_bytes()}


@pytest.mark.parametrize("case", CASES)
def test_a_secret_that_replaces_a_placeholder_is_neither_said_nor_stored(
    shop, case, home, hook, start_agent, start_editor
):
    path, content, anchor, secret = CASES[case]
    shop.write(".gitignore", ".env\nlocal.py\n")
    shop.write(path, content)
    shop.commit()
    memory = shop.remember('The placeholder is "changeme"', anchor)
    shop.edit(path, "changeme", secret)
    assert not shop.check(memory).is_verified
    for text in everything_said(shop, memory, hook, start_agent(), start_editor(), path):
        assert secret[:10] not in text
    shop.run("verify", memory.id, "--reseal", "--force")
    assert files_with(secret, shop.root, home) == {path}


@pytest.mark.parametrize(
    ("folder", "rules"),
    [("", "local.py\r\n"), ("", "[bad\\\n!\n[z-a]\nconf/\n"), ("conf/", "*.py\n!shared.py\n")],
)
def test_what_git_would_ignore_is_private_before_there_is_a_repository(repo, folder, rules):
    repo.write(f"{folder}.gitignore", rules.encode("utf-8-sig"))
    for name in ("conf/local.py", "shared.py"):
        repo.write(name, "WORKERS = 2\n")
    local = repo.remember("Locally there are 2 workers", "symbol:conf/local.py::WORKERS")
    shared = repo.remember("The shared pool has a size of 2", "symbol:shared.py::WORKERS")

    for name in ("conf/local.py", "shared.py"):
        repo.edit(name, "2", "8")

    assert "not quoted" in repo.check(local).reason
    assert "was 2, now 8" in repo.check(shared).reason


def test_a_verdict_on_an_ignored_file_says_only_that_it_changed(repo):
    repo.write(".gitignore", "local.py\n")
    repo.write("local.py", "WORKERS = 2\n")
    repo.commit()
    memory = repo.remember("Locally there are 2 workers", "symbol:local.py::WORKERS")
    repo.edit("local.py", "2", "8")
    verdict = repo.check(memory)
    assert verdict.reason == "local.py has changed; git ignores that file, so it is not quoted"
    assert (verdict.state, verdict.suggestion) == ("stale", None)
    assert [(each.path, each.diff) for each in verdict.changes] == [("local.py", "")]


def test_the_reach_does_not_enter_an_ignored_file(repo):
    repo.write(".gitignore", "local.py\n")
    repo.write("local.py", "def inner(): return 1\ndef outer(): return inner()\n")
    repo.write("app.py", "from local import outer\ndef run(): return outer()\n")
    repo.commit()
    memory = repo.remember("It runs with the local settings", "symbol:app.py::run")
    repo.edit("local.py", "1", "2")
    assert repo.check(memory).is_verified
    assert "inner" not in repo.read(*repo.seal_files(memory))


def test_a_link_to_an_ignored_file_is_private_too(repo):
    repo.write(".gitignore", "local.py\n")
    repo.write("conf.py", 'KEY = "a"\n')
    repo.commit()
    memory = repo.remember('`KEY` is "a"', "symbol:conf.py::KEY")
    repo.write("local.py", f'KEY = "{PLAIN}"\n')
    repo.delete("conf.py")
    (repo.root / "conf.py").symlink_to("local.py")
    assert PLAIN not in repo.run("get", memory.id, "--json").stdout


def test_a_diff_masks_a_credential_and_nothing_else(repo):
    repo.write("a.py", "def run():\n    token = read_token()\n    return send(token)\n")
    memory = repo.remember("It sends what it reads", "symbol:a.py::run")
    repo.edit("a.py", "read_token()", f'read_token() or "{TOKEN}"')
    verdict = repo.check(memory)
    assert changed(verdict) == ["a.py::run"]
    assert (
        '-    token = read_token()\n+    token = read_token() or "[secret]"'
        in verdict.changes[0].diff
    )


def test_remembering_a_line_of_an_ignored_file_anchors_only_its_name(repo, start_editor):
    repo.write(".gitignore", ".env\n")
    repo.write(".env", f"PHRASE={PLAIN}\n")
    assert repo.project
    repo.commit()
    editor = start_editor()
    editor.open(".env")
    where = {"uri": editor.uri(".env"), "range": editor.range_of(".env", "PHRASE")}
    editor.command("killick.remember", {**where, "claim": "The phrase is set locally"})
    assert [each.anchors for each in repo.project.memories()] == [("contains:.env::PHRASE",)]


def test_the_files_of_git_itself_are_not_quoted(shop):
    shop.commit()
    shop.git("config", "http.extraheader", "basic none")
    memory = shop.remember("Git sends no login", "contains:.git/config::extraheader = basic none")

    shop.git("config", "http.extraheader", "basic sesame")

    assert shop.check(memory).state == "stale"
    assert "sesame" not in shop.run("get", memory.id, "--json").stdout
