"""Django with memories on it. Each project is built once, and kept beside the downloads."""

import json
import keyword
import random
import re
import shutil
import string
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import islice
from pathlib import Path

import fetch

from .claims import Note, declarations_in, notes_on
from .measure import KILLICK, Run, run

DJANGO = "5.1.4"
WIDE_FILES = 50_000
_LONG_WORD = re.compile(rb"(?<![\w\\])(?!__)[A-Za-z_]\w{6,}")
# A file that has just changed is read again every time, whatever is cached.
_SETTLING_SECONDS = 2.1


def sources() -> Path:
    return fetch.release("pypi", "django", DJANGO)


def folder() -> Path:
    (path := fetch.cache_root() / "speed").mkdir(exist_ok=True)
    return path


@cache
def notes(size: int) -> list[Note]:
    """A smaller project has the first notes of a larger one."""
    file = folder() / f"notes-{size}.json"
    if not file.exists():
        declarations = declarations_in(sources(), sorted(sources().rglob("*.py")))
        file.write_text(json.dumps(list(islice(notes_on(sources(), declarations), size))))
    return [Note(*each) for each in json.loads(file.read_text())]


def project(size: int, is_wide: bool = False) -> Path:
    """Not to be changed: see `copy_of`."""
    if not is_built(size, is_wide):
        build(size, is_wide)
    return _place(size, is_wide)


def is_built(size: int, is_wide: bool = False) -> bool:
    return _place(size, is_wide).exists()


def build(size: int, is_wide: bool = False) -> Run:
    """Save the memories in a new project, which is kept unless there is one already."""
    print(f"saving {size:,} memories", file=sys.stderr)
    with tempfile.TemporaryDirectory(dir=folder()) as scratch:
        root = shutil.copytree(sources(), Path(scratch, "project"))
        if is_wide:
            _widen(root)
        git(root, "init", "--initial-branch=main")
        run([*KILLICK, "init"], root)
        commit(root)
        settle()
        saving = remember(root, notes(size))
        if not is_built(size, is_wide):
            commit(root)
            root.rename(_place(size, is_wide))
            settle()
    return saving


def remember(root: Path, batch: Sequence[Note]) -> Run:
    return run([*KILLICK, "remember", "-"], root, "\n".join(map(Note.to_json, batch)))


@contextmanager
def copy_of(root: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=folder()) as scratch:
        git(Path(scratch), "clone", str(root), "project")
        settle()
        yield Path(scratch, "project")


def settle() -> None:
    time.sleep(_SETTLING_SECONDS)


def git(root: Path, *arguments: str) -> None:
    settings = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
    subprocess.run(["git", *settings, *arguments], cwd=root, check=True, capture_output=True)


def commit(root: Path) -> None:
    git(root, "add", "--all")
    git(root, "commit", "--message=A change")


def _place(size: int, is_wide: bool) -> Path:
    return folder() / f"{'wide' if is_wide else 'django'}-{size}"


def _widen(root: Path) -> None:
    """Add copies of Django in which long names are scrambled: other code, of a real shape."""
    files = sorted((root / "django").rglob("*.py"))
    for number in range(WIDE_FILES - len(files)):
        copy, index = divmod(number, len(files))
        target = root / f"package{copy}" / files[index].relative_to(root / "django")
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(_scrambled(files[index].read_bytes(), seed=copy))


def _scrambled(code: bytes, seed: int) -> bytes:
    letters = "".join(random.Random(seed).sample(string.ascii_lowercase, 26))
    table = bytes.maketrans(string.ascii_letters.encode(), (letters + letters.upper()).encode())
    return _LONG_WORD.sub(
        lambda word: word[0] if keyword.iskeyword(word[0].decode()) else word[0].translate(table),
        code,
    )
