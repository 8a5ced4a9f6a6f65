import os

import pytest
from tests.support.agent import StdioAgent
from tests.support.editor import Editor
from tests.support.hooks import context_for
from tests.support.repo import CLAIM, TOTAL, Repo

from killick.base import stamps


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test sees the user's own killick or git settings."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("KILLICK_HOME", str(folder))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    for name in ("KILLICK_DIR", "ALETHEIA_DIR", "KILLICK_SEMANTIC", "CLAUDE_PROJECT_DIR"):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "project")


@pytest.fixture
def shop(repo):
    """A project with a store, and the source in fixtures/shop."""
    assert repo.project
    return repo.add_shop()


@pytest.fixture
def cap(shop):
    """The memory that `Cart.total` caps its discount at 30 percent."""
    return shop.remember(CLAIM, TOTAL)


@pytest.fixture
def settled(monkeypatch):
    """Files count as old enough to be known by their stamps."""
    monkeypatch.setattr(stamps, "_COARSEST_TICK_NS", 0)


@pytest.fixture
def start_editor(repo):
    editors = []

    def start(client="vscode", root=repo.root, **initialize):
        editors.append(Editor(root, client, **initialize))
        return editors[-1]

    yield start
    for editor in editors:
        editor.quit()
        assert "Traceback" not in editor.log, editor.log


@pytest.fixture
def start_agent(repo):
    agents = []

    def start(cwd=repo.root):
        agents.append(StdioAgent(cwd))
        return agents[-1]

    yield start
    for agent in agents:
        assert agent.quit() == 0


@pytest.fixture
def hook(shop):
    """The lines inside the frame that one of Claude Code's events earns."""

    def deliver(event, **fields):
        payload = {"hook_event_name": event, "session_id": "one", "cwd": str(shop.root), **fields}
        lines = context_for(payload).split("\n")[2:-1]
        return [line for line in lines if not line.startswith("(recall ")]

    return deliver
