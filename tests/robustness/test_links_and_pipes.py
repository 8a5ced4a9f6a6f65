"""No link leads a read or a write out of the project, and no pipe or binary file hangs anything."""

import json
import os
import shutil
import subprocess
from itertools import product

import pytest
from tests.support.processes import KILLICK
from tests.support.repo import CART, CLAIM, TOTAL, Repo

from killick import KillickError, Project
from killick.base.paths import real_path
from killick.code.disk import Disk

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs symbolic links and pipes")

PRIVATE = "zanzibar"
PLACES = (
    *(".killick", ".killick/memories", ".killick/archive", ".killick/.gitignore"),
    *(".killick/.state", ".killick/.state/lock", ".killick/.state/writing"),
    *(".killick/.state/intent", ".killick/.state/before", ".killick/.state/.gitignore"),
    *(".killick/journal", ".killick/journal/note", ".killick/journal/note/one.json"),
    *(".killick/witnesses", ".killick/witnesses/note", ".killick/witnesses/note/one.json"),
    *(".killick/purged", ".killick/purged/note", ".killick/memories/note.md"),
)
FACT = {"subject": "api", "key": "port", "value": 80}
NOTE = "---\nclaim: {}\nsubject: api\nkey: port\nvalue: 80\n---\n"


@pytest.fixture
def outside(tmp_path):
    """It holds whatever a link could hope to find."""
    folder = Repo(tmp_path / "outside")
    entry = json.dumps({"author": PRIVATE, "result": "corrected", "time": 1})
    for path in ("note.md", "memories/note.md"):
        folder.write(path, NOTE.format(f"The port is in {PRIVATE}"))
    for path in ("one.json", "note/one.json", "lock", "writing"):
        folder.write(path, entry)
    folder.write("code.py", f"def {PRIVATE}_total():\n    return 1\n")
    folder.write("AGENTS.md", f"Always keep `{PRIVATE}/keys.py` to yourself.\n")
    folder.write("notes/one.md", f"---\nstance: decided\n---\nWe sail to {PRIVATE}.\n")
    said = {"sender": "human", "text": f"I live in {PRIVATE}."}
    folder.write("conversations.json", json.dumps([{"chat_messages": [said]}]))
    return folder


def vacated(repo, place):
    path = repo.root / place
    path.parent.mkdir(parents=True, exist_ok=True)
    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    return path


def use_in_every_way(root):
    """All the answers and refusals, as text."""
    steps = (
        lambda project: Project.init(root).verify(),
        lambda project: project.outcome(project.recall("port").id, "held"),
        lambda project: project.remember(source="another", **FACT),
        lambda project: project.history("note"),
        lambda project: project.retract("note"),
        lambda project: project.purge("note", apply=True),
    )
    for step in steps:
        try:
            yield repr(step(Project(root)))
        except (KillickError, OSError) as refusal:
            yield str(refusal)


@pytest.mark.parametrize("place", PLACES)
def test_a_link_in_the_store_reads_and_changes_nothing_outside(shop, outside, place):
    shop.write(".killick/memories/note.md", NOTE.format("The port is 80"))
    before = outside.snapshot()
    for target in (outside.root, outside.root / "one.json", outside.root / "absent"):
        vacated(shop, place).unlink(missing_ok=True)
        (shop.root / place).symlink_to(target)
        if place != ".killick" or target.is_dir():
            assert PRIVATE not in "".join(use_in_every_way(shop.root))
        (shop.root / place).unlink(missing_ok=True)
    assert outside.snapshot() == before


@pytest.mark.parametrize("place", PLACES[1:])
def test_a_pipe_in_the_store_hangs_nothing(shop, place):
    shop.write(".killick/memories/note.md", NOTE.format("The port is 80"))
    os.mkfifo(vacated(shop, place))
    assert all(use_in_every_way(shop.root))


def answers(repo, *lines, stdin=""):
    """Of the real command, which is ended if it hangs."""
    options = {"cwd": repo.root, "input": stdin, "encoding": "utf-8", "timeout": 120}
    results = [
        subprocess.run([*KILLICK, *line.split()], capture_output=True, check=False, **options)
        for line in lines
    ]
    assert not any("Traceback" in each.stderr for each in results)
    return [each.stdout + each.stderr for each in results]


def test_links_among_the_sources_show_nothing_of_what_is_outside(shop, outside):
    links = {"code.py": "code.py", "AGENTS.md": "AGENTS.md", "lib": "", "docs/adr": "notes"}
    links |= {"mine/notes": "notes", "chats/conversations.json": "conversations.json"}
    for link, target in links.items():
        vacated(shop, link).symlink_to(outside.root / target)
    before = outside.snapshot()
    lines = ("map", "lint --unresolved --fix", "import . mine chats")
    assert PRIVATE not in "".join(answers(shop, *lines))
    assert answers(shop, "import AGENTS.md docs/adr lib/notes")[0].count("leads out of") == 3
    assert "is outside" in answers(shop, "lint lib/AGENTS.md")[0]
    assert shop.project.memories() == shop.project.memories(personal=True) == []
    assert outside.snapshot() == before


def test_a_source_that_the_user_names_outside_the_project_is_imported(shop, outside):
    assert "imported 1 memory" in answers(shop, "import ../outside/AGENTS.md")[0]


@pytest.mark.parametrize("path", ["../outside/code.py", "{outside}/code.py", "lib/code.py", "a\0"])
def test_a_checkpoint_learns_nothing_of_a_file_outside(shop, outside, path):
    (shop.root / "lib").symlink_to(outside.root)
    files = {path.format(outside=outside.root): "0"}
    task = 'kind: checkpoint\nsubject: "task: t"\nkey: HEAD\nclaim: A task'
    shop.write(
        ".killick/memories/task.md", f"---\n{task}\nvalue: {json.dumps({'files': files})}\n---"
    )
    digest = Disk(outside.root).read("code.py").digest
    shop.edit(".killick/memories/task.md", '"0"', f'"{digest}"')
    assert shop.project.brief().checkpoints[0].changed == tuple(files)


def test_pipes_and_binary_files_among_the_sources_hang_nothing(shop):
    shop.remember(CLAIM, TOTAL)
    for path in (CART, "AGENTS.md", "package.json", "mine/notes/a.md", "adr/1.md", "talk.jsonl"):
        os.mkfifo(vacated(shop, path))
    for path in ("blob.py", "CLAUDE.md", "pyproject.toml", ".killick/memories/blob.md"):
        shop.write(path, bytes(range(256)) * 100)
    lines = ("verify", "map", "lint", "onboard", "import . mine adr talk.jsonl")
    verified, mapped, *_, imported = answers(shop, *lines)
    assert "not a regular file" in verified and "the file is not UTF-8" in verified
    assert "checkout" in mapped
    assert imported.count("not a regular file") == 3 and "holds a NUL byte" in imported
    event = {"hook_event_name": "Stop", "transcript_path": str(shop.root / "talk.jsonl")}
    assert answers(shop, "hook", stdin=json.dumps(event)) == [""]


@pytest.mark.parametrize("strict", [True, False])
def test_a_path_below_the_root_leads_where_the_system_says(tmp_path, strict):
    (root := tmp_path.resolve() / "root").joinpath("dir").mkdir(parents=True)
    for folder in (root, root / "dir"):
        (folder / "file").touch()
        for link, target in {"in": root / "dir", "out": tmp_path, "dead": "nowhere"}.items():
            (folder / link).symlink_to(target)

    def outcome(resolve, *place):
        try:
            return resolve(*place, strict=strict)
        except OSError as error:
            return type(error)

    parts = ["dir", "file", "in", "out", "dead", "absent", "root", "..", ".", ""]
    for path in map("/".join, product(parts[:-1], parts, parts)):
        assert outcome(real_path, root, path) == outcome(os.path.realpath, root / path), path
