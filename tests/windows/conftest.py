import os
import shutil

import pytest
from tests.support.repo import CART, Repo

# Elsewhere, `tests/windows/run` starts them under Wine.
collect_ignore_glob = [] if os.name == "nt" else ["test_*.py"]


@pytest.fixture
def repo(tmp_path):
    """In a folder whose name needs quotes, and fits no single code page."""
    return Repo(tmp_path / "Zoë's 店 & co")


@pytest.fixture
def shop(shop):
    """As git checks it out on Windows."""
    shop.write(CART, shop.read(CART).replace("\r\n", "\n").replace("\n", "\r\n").encode())
    return shop


@pytest.fixture(autouse=True)
def killick_on_path():
    assert shutil.which("killick")
