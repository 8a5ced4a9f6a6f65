"""aelfrice, whose prompt hook is the yardstick for ours."""

import json
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import fetch

from . import projects
from .measure import Run, run

VERSION = "5.2.0"
_QUIET = {"AELF_NO_UPDATE_CHECK": "1", "AELFRICE_NO_AUTO_INSTALL": "1"}
_LOAD = """
import json, sys
from aelfrice.ingest import ingest_turn
from aelfrice.store import MemoryStore

store = MemoryStore("memory.db")
for claim in json.load(sys.stdin):
    ingest_turn(store, claim, "user", bulk=True)
store.close()
"""


@cache
def programs() -> Path | None:
    """None where it cannot be installed. It needs Python 3.12, which comes from conda-forge."""
    prefix = fetch.cache_root() / f"aelfrice-{VERSION}"
    if not (prefix / "bin" / "aelf-hook").exists():
        shutil.rmtree(prefix, ignore_errors=True)
        create = ["micromamba", "create", "--yes", "--override-channels", "--channel=conda-forge"]
        install = [prefix / "bin" / "python", "-m", "pip", "install", f"aelfrice=={VERSION}"]
        try:
            for command in ([*create, "--prefix", prefix, "python=3.12", "pip"], install):
                subprocess.run(command, check=True, capture_output=True)
        except (OSError, subprocess.CalledProcessError) as error:
            print(f"aelfrice cannot be installed: {error}", file=sys.stderr)
            return None
    return prefix / "bin"


def load(root: Path, size: int, home: Path) -> None:
    """Give it the same claims, in the repository at `root`."""
    kept = projects.folder() / f"aelfrice-{size}"
    if not kept.exists():
        print(f"giving aelfrice {size:,} memories", file=sys.stderr)
        (fresh := home / "store").mkdir()
        claims = json.dumps([note.claim for note in projects.notes(size)])
        run([str(programs() / "python"), "-c", _LOAD], fresh, claims, HOME=str(home), **_QUIET)
        shutil.move(fresh, kept)
    shutil.copytree(kept, root / ".git" / "aelfrice")


def hook(root: Path, event: str, home: Path) -> Run:
    return run([str(programs() / "aelf-hook")], root, event, HOME=str(home), **_QUIET)
