import json
import os
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest
from filelock import FileLock
from tests.editors.code_server import CodeServer, pack_probe
from tests.editors.needs import CHECKOUT, SCRIPTS, program, scratch_environment
from tests.support.repo import CART


@pytest.fixture(scope="session")
def extensions(tmp_path_factory):
    """A folder with the built .vsix installed in it, and the probe."""
    for name in ("code-server", "chromium", "make", "npm"):
        program(name)
    folder = tmp_path_factory.mktemp("extensions")
    # Each xdist worker comes here, and only the first finds anything to build.
    with FileLock(CHECKOUT / "dist" / "vsix.lock"):
        make = ["make", "--assume-old=.venv/installed", f"BIN={SCRIPTS}", "vsix"]
        subprocess.run(make, cwd=CHECKOUT, check=True)
        package = shutil.copy(CHECKOUT / "dist" / "killick.vsix", folder)
    environment = scratch_environment(folder, os.get_exec_path())
    server = CodeServer(folder, folder / "installed", environment)
    server.install(package, pack_probe(folder / "probe.vsix"))
    return folder / "installed"


@pytest.fixture
def bare_path(tmp_path):
    """A folder for PATH with what code-server needs to start, but neither killick nor Python."""
    folder = tmp_path / "bin"
    folder.mkdir()
    for name in ("bash", "sh", "dirname", "uname", "readlink", "git"):
        (folder / name).symlink_to(program(name))
    own_node = shutil.which("node", path=Path(program("code-server")).parent)
    (folder / "node").symlink_to(own_node or program("node"))
    return folder


@pytest.fixture
def start_vscode(extensions, repo, bare_path, tmp_path):
    """Opens the project, with the cart showing. After a failure, see `last.png` in `tmp_path`."""
    from tests.editors.browser import chromium, expect
    from tests.editors.workbench import Workbench

    def start(path=(SCRIPTS,), settings=None, is_trusted=True, scale=1, **variables):
        home = tmp_path / "vscode"
        environment = scratch_environment(home, [*path, bare_path]) | variables
        server = CodeServer(home, extensions, environment)
        server.configure(settings or {})
        address = stack.enter_context(server.serving(repo.root, is_trusted))
        browser = stack.enter_context(chromium())
        page = browser.new_page(viewport={"width": 1200, "height": 720}, device_scale_factor=scale)
        stack.callback(page.screenshot, path=tmp_path / "last.png")
        stack.callback(lambda: print(server.logged()))
        code = Workbench(page, server)
        cart = f"vscode-remote://{urlsplit(address).netloc}{repo.root / CART}"
        query = {"folder": repo.root, "payload": json.dumps([["openFile", cart]])}
        page.goto(f"{address}/?{urlencode(query)}")
        expect(code.editor).to_contain_text("class Cart")
        return code

    with ExitStack() as stack:
        yield start
