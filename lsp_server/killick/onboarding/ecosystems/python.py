"""Python: pyproject.toml, and the older files beside it."""

from collections.abc import Iterator
from itertools import islice

from killick.onboarding.folder import Folder, inside
from killick.onboarding.proposals import Proposal, Topic, everyday

_MANIFEST = "pyproject.toml"
_LOCKS = {"uv.lock": "uv sync", "poetry.lock": "poetry install", "pdm.lock": "pdm install"}
_MOST_COMMANDS = 3
_REQUIRES = "The package needs Python `{}`"
_SETTINGS = (
    (Topic.TOOLCHAIN, "project.requires-python", _REQUIRES),
    (Topic.TOOLCHAIN, "tool.poetry.dependencies.python", _REQUIRES),
    (Topic.BUILD, "build-system.build-backend", "The Python package is built by `{}`"),
    (Topic.LAYOUT, "tool.ruff.line-length", "Ruff's line length is {}"),
    (Topic.LAYOUT, "tool.black.line-length", "Black's line length is {}"),
)
_TOOLS = {
    "pytest": (Topic.TEST, "Run the Python tests with `{}pytest`"),
    "ruff": (Topic.LINT, "Lint Python with `{}ruff check`"),
    "mypy": (Topic.LINT, "Python types are checked with `{}mypy`"),
    "pyright": (Topic.LINT, "Python types are checked with `{}pyright`"),
}
# Files, and what in them shows that a tool is in use. The surest come first.
_SIGNS = (
    ("{}.ini", ""),
    ("{}.toml", ""),
    (".{}.toml", ""),
    ("{}config.json", ""),
    (_MANIFEST, r"^\[tool\.{}[.\]]"),
    ("setup.cfg", r"^\[(?:tool:)?{}\]"),
    ("tox.ini", r"^\[{}\]"),
    (_MANIFEST, r"""["']{}["'<>=~ ]"""),
    ("requirements-dev.txt", r"^{}(?:[<>=~ ]|$)"),
    ("requirements.txt", r"^{}(?:[<>=~ ]|$)"),
)


def propose(folder: Folder) -> Iterator[Proposal]:
    for topic, key, claim in _SETTINGS:
        yield from folder.setting(topic, _MANIFEST, key, claim)
    for name, pattern in (
        ("setup.py", r"""python_requires\s*=\s*["']([^"']+)["']"""),
        ("setup.cfg", r"^python_requires\s*=\s*(.*\S)\s*$"),
    ):
        yield from folder.line(Topic.TOOLCHAIN, name, pattern, _REQUIRES)
    runner, evidence = "", []
    for lock in folder.files(*_LOCKS)[:1]:
        runner, evidence = f"{_LOCKS[lock].split()[0]} run ", [folder.exists(lock)]
        claim = f"Install Python dependencies with `{_LOCKS[lock]}`"
        yield folder.proposal(Topic.TOOLCHAIN, claim, _MANIFEST, "lock", *evidence)
    yield from _tools(folder, runner, evidence)
    yield from _poe_tasks(folder, runner, evidence)
    yield from islice(_commands(folder), _MOST_COMMANDS)
    claim = "The Django settings module is `{}`; run commands with `python manage.py`"
    pattern = r"""DJANGO_SETTINGS_MODULE["'],\s*["']([\w.]+)["']"""
    yield from folder.line(Topic.ENTRY, "manage.py", pattern, claim)


def _tools(folder: Folder, runner: str, evidence: list[str]) -> Iterator[Proposal]:
    for tool, (topic, claim) in _TOOLS.items():
        anchors = (folder.sign(name.format(tool), sign.format(tool)) for name, sign in _SIGNS)
        if anchor := next(filter(None, anchors), None):
            yield folder.proposal(topic, claim.format(runner), _MANIFEST, tool, anchor, *evidence)


def _poe_tasks(folder: Folder, runner: str, evidence: list[str]) -> Iterator[Proposal]:
    for task, name in everyday(folder.keys(_MANIFEST, "tool.poe.tasks")):
        key, claim = inside("tool.poe.tasks", name), f"{task.purpose} with `{runner}poe {name}`"
        anchor = folder.symbol(_MANIFEST, key)
        yield folder.proposal(task.topic, claim, _MANIFEST, key, anchor, *evidence)


def _commands(folder: Folder) -> Iterator[Proposal]:
    for table in ("project.scripts", "tool.poetry.scripts"):
        for command in folder.keys(_MANIFEST, table):
            claim = f"The `{command}` command starts in `{{}}`"
            yield from folder.setting(Topic.ENTRY, _MANIFEST, inside(table, command), claim)
