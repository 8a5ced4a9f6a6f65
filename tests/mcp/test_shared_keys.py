"""`killick keys`."""

import stat
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from tests.cli.test_completion import in_shell
from tests.support.repo import Repo

from killick.base.errors import KillickError
from killick.mcp.keys import Keys


def test_a_key_is_shown_once_and_kept_as_a_hash_outside_the_project(shop, home):
    before = shop.snapshot()
    created = shop.run("keys", "create", "ci", "--scope", "write")
    (secret,) = created.stdout.split()

    assert "only this once" in created.stderr
    assert Keys(shop.root).find(secret).name == "ci"
    assert shop.run("keys", "list").stdout.split()[:2] == ["ci", "write"]
    assert shop.snapshot() == before
    (file,) = (each for each in home.rglob("*") if each.is_file())
    assert file.is_relative_to(home / "data")
    assert secret[-32:] not in file.read_text()
    if sys.platform != "win32":
        assert [stat.S_IMODE(each.stat().st_mode) for each in (file, file.parent)] == [0o600, 0o700]


def test_json_and_dir_work_before_and_after_the_action(shop):
    where = ("--dir", str(shop.root))
    created = shop.json("keys", "create", "--scope", "read", "bot", *where, cwd="..")
    secret = created.pop("key")

    assert Keys(shop.root).find(secret)._asdict() == created
    assert shop.json("keys", "list", *where, cwd="..") == {"keys": [created]}
    assert shop.run("keys", "--json", *where, "list", cwd="..").stdout.startswith('{"keys": [{')
    assert shop.json("keys", "revoke", "bot", *where, cwd="..") == {"revoked": "bot"}
    assert shop.json("keys", "list") == {"keys": []}


@pytest.mark.parametrize(
    ("arguments", "code", "reason"),
    [
        ("create CI --scope read", 1, "already a key named CI"),
        ("create ../ci --scope read", 1, "cannot name a key"),
        ("create bot", 2, "--scope"),
        ("create bot --scope admin", 2, "invalid choice"),
        ("revoke bot", 1, "no key named bot"),
        ("", 2, "required"),
    ],
)
def test_a_mistake_is_named_and_changes_no_key(shop, arguments, code, reason):
    key, _ = Keys(shop.root).create("ci", "write")
    result = shop.run("keys", *arguments.split())

    assert (result.returncode, result.stdout) == (code, "")
    assert reason in result.stderr
    assert Keys(shop.root).all() == [key]


def test_a_key_opens_one_project_only(shop, tmp_path):
    _, secret = Keys(shop.root).create("ci", "write")

    assert Keys(Repo(tmp_path / "other").project.root).find(secret) is None


def test_a_name_can_be_given_a_new_key_and_the_old_one_stays_shut_out(shop):
    keys = Keys(shop.root)
    _, old = keys.create("ci", "write")
    keys.revoke("ci")
    key, new = keys.create("ci", "read")

    assert (keys.find(old), keys.find(new)) == (None, key)


def test_a_damaged_key_opens_nothing_and_spares_the_others(shop):
    keys = Keys(shop.root)
    _, damaged = keys.create("bot", "write")
    (file,) = keys.folder.iterdir()
    file.write_bytes(file.read_bytes()[:20])
    key, sound = keys.create("ci", "read")

    assert (keys.find(damaged), keys.find(sound)) == (None, key)
    keys.revoke("bot")
    assert not file.exists()


def test_creating_and_revoking_at_once_loses_no_key_and_revives_none(shop):
    keys = Keys(shop.root)
    old = [keys.create(f"old-{number}", "read")[0].name for number in range(20)]
    with ThreadPoolExecutor(8) as pool:
        jobs = [
            (
                pool.submit(Keys(shop.root).create, f"new-{name}", "write"),
                pool.submit(Keys(shop.root).create, "contested", "write"),
                pool.submit(Keys(shop.root).revoke, name),
            )
            for name in old
        ]
    created = [job.result() for each in jobs for job in each[:2] if not job.exception()]

    assert len(created) == len(old) + 1
    assert keys.all() == sorted(key for key, _ in created)
    assert all(keys.find(secret) == key for key, secret in created)


def test_a_key_cannot_be_remembered(shop):
    _, secret = Keys(shop.root).create("ci", "write")

    with pytest.raises(KillickError, match="API key"):
        shop.remember(f"Connect with {secret}")


@pytest.mark.skipif(sys.platform == "win32", reason="its `bash` may be WSL's")
def test_the_shell_completes_actions_and_their_flags(repo):
    cases = {
        "killick keys re": ["revoke"],
        "killick keys create ci --sc": ["--scope"],
        "killick keys create ci --scope w": ["write"],
        "killick keys list --j": ["--json"],
        "killick serve --http --al": ["--allow-host"],
    }
    ask = 'COMP_WORDS=({}); COMP_CWORD={}; _shtab_killick; echo "${{COMPREPLY[*]}}"'
    commands = [ask.format(typed, typed.count(" ")) for typed in cases]

    assert in_shell(repo, "bash", commands) == list(cases.values())
