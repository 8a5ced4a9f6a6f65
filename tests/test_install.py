"""The product as a user gets it: installed outside the checkout, with nothing but its own needs."""

import os
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest
from tests.support.agent import StdioAgent
from tests.support.editor import Editor
from tests.support.manual import follow_the_start
from tests.support.repo import CART, CLAIM, TOTAL, Repo

CHECKOUT = Path(__file__).parents[1]


@pytest.mark.skipif(not os.environ.get("CI"), reason="downloads every dependency; set CI=true")
def test_it_works_from_a_wheel_and_from_a_git_url(repo, tmp_path):
    venv.create(tmp_path / "venv", with_pip=True)
    scripts = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")
    subprocess.run(
        [sys.executable, "-m", "build", "--outdir", tmp_path / "dist", CHECKOUT], check=True
    )
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    assert any(name.endswith("/LICENSE") for name in zipfile.ZipFile(wheel).namelist())

    for number, source in enumerate((str(wheel), f"git+{CHECKOUT.as_uri()}")):
        subprocess.run([scripts / "pip", "uninstall", "--yes", "killick"], check=True)
        subprocess.run([scripts / "pip", "install", source], check=True)
        command = [scripts / "killick"]
        follow_the_start(Repo(tmp_path / f"start-{number}"), command)
        repo.add_shop()
        for arguments in (["init"], ["remember", CLAIM, "--anchor", TOTAL, "--force"]):
            subprocess.run([*command, *arguments], cwd=repo.root, check=True)

        editor, agent = Editor(repo.root, command=command), StdioAgent(repo.root, command)
        try:
            assert editor.request("killick/endpoint")["token"]
            assert CLAIM in editor.hover(CART, "total(")
            assert f"[ok] {CLAIM}" in agent.call("recall", query="total")
        finally:
            assert (agent.quit(), editor.quit()) == (0, 0)
