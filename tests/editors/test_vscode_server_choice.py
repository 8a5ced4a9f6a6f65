"""Which server the extension runs, and what it does when there is none."""

import json
import os
import sys
from pathlib import Path

import pytest
from tests.editors.browser import expect
from tests.editors.needs import SCRIPTS, eventually

KILLICK = str(Path(SCRIPTS, "killick"))
OFFER = "Install the bundled one"


@pytest.fixture
def python(tmp_path):
    """A folder for PATH with Python in it, but no killick."""
    folder = tmp_path / "python"
    folder.mkdir()
    (folder / "python3").symlink_to(Path(sys.executable).resolve())
    return folder


@pytest.fixture
def planted(shop, tmp_path):
    """The file that appears once one of the workspace's own programs or modules has run."""
    witness = tmp_path / "ran"
    for name in ("killick", "python3", "bin/killick", "bin/python3", "bin/git"):
        shop.write(name, f'#!/bin/sh\necho "$0" >> "{witness}"\nexec "{KILLICK}" "$@"\n')
        (shop.root / name).chmod(0o755)
    for name in ("pip.py", "venv.py", "killick.py", "sitecustomize.py"):
        shop.write(name, f"open({str(witness)!r}, 'a').write(__file__)\n")
    shop.write(".vscode/settings.json", json.dumps({"killick.server.path": "bin/killick"}))
    return witness


def test_a_wrong_setting_is_named_and_a_right_one_is_used(start_vscode, cap, tmp_path):
    code = start_vscode(path=[], settings={"killick.server.path": str(tmp_path / "nothing")})
    expect(code.notification("does not run as killick")).to_contain_text("killick.server.path")
    expect(code.status).to_have_text("killick")
    code.reply("does not run as killick", "Set Path")
    setting = code.page.get_by_role("textbox", name="killick.server.path")
    expect(setting).to_have_value(str(tmp_path / "nothing"))

    code.configure({"killick.server.path": KILLICK})
    expect(code.status).to_have_text("1 memory")


def test_a_workspace_chooses_the_server_only_once_trusted(start_vscode, shop, cap, planted):
    code = start_vscode(path=["", ".", "bin", shop.root / "bin", SCRIPTS], is_trusted=False)
    expect(code.status).to_have_text("1 memory")
    assert not planted.exists()

    code.run("Workspaces: Manage Workspace Trust")
    code.page.get_by_role("button", name="Trust", exact=True).click()
    eventually(planted.exists)


def test_the_bundled_wheel_is_installed_and_found_again(start_vscode, cap, python, planted, home):
    # pip needs the user's own settings to reach their index. code-server must not write there.
    folders = {"HOME": str(Path.home()), "XDG_DATA_HOME": str(home)}
    code = start_vscode(path=[".", python], is_trusted=False, PYTHONPATH=".", **folders)
    code.reply(OFFER, "Install")
    expect(code.status).to_have_text("1 memory", timeout=600_000)
    assert len(list(code.server.data.glob("User/globalStorage/killick.killick/server-*"))) == 1

    code.page.reload()
    expect(code.status).to_have_text("1 memory")
    expect(code.notification(OFFER)).to_have_count(0)
    assert not planted.exists()


def test_a_failed_installation_says_what_to_do(start_vscode, cap, python, bare_path):
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": "", "PIP_CONFIG_FILE": os.devnull}
    code = start_vscode(path=[], **offline)
    code.reply(OFFER, "Install")
    expect(code.notification("no Python 3.11 or later")).to_contain_text("pipx install")

    (python / "python3").rename(bare_path / "python3")
    code.reply("no Python 3.11 or later", "Try Again")
    failure = code.notification("pip could not install")
    expect(failure).to_contain_text("No matching distribution")
    expect(failure).to_contain_text("Check your network")
    assert not list(code.server.data.glob("User/globalStorage/killick.killick/server-*"))
