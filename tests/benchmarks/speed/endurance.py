"""A server that stays up: through a checkout, through a day's typing, and with nothing to do."""

import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle, islice

from . import projects, server
from .claims import Note
from .measure import Figure, duration

_CHANGED_FILES = 500
_EDITS, _WARM_UP, _OPEN_FILES = 2_000, 500, 10
_USUAL_BYTES = 6_000
_LINE = "    # a remark\n    total = 12345\n"
_IDLE_SECONDS = 10


def checkout(sizes: Sequence[int]) -> Iterator[Figure]:
    size = max(sizes)
    with projects.copy_of(projects.project(size)) as root:
        projects.git(root, "switch", "--create", "other")
        busiest = Counter(note.path for note in projects.notes(10_000)).most_common(_CHANGED_FILES)
        for path, _ in busiest:
            code = (root / path).read_bytes()
            (root / path).write_bytes(b"# Changed.\n" + re.sub(rb"= ?None\b", b"=False", code))
        projects.commit(root)
        projects.git(root, "switch", "main")
        projects.settle()
        with server.ready(root) as editor:
            editor.received.clear()
            started = time.perf_counter()
            projects.git(root, "switch", "other")
            editor.wait(lambda: editor.sent("killick/didChangeMemories"))
            seconds = time.perf_counter() - started
            editor.rest()
    files = Counter(each["uri"] for each in editor.sent("textDocument/publishDiagnostics"))
    updates, repeats = len(editor.sent("killick/didChangeMemories")), files.total() - len(files)
    yield Figure(
        f"A checkout that changes {_CHANGED_FILES} files, {size:,} memories",
        f"{updates} after {duration(seconds)}: diagnostics for {len(files)} files, "
        f"{repeats} sent again",
    )


def memory(sizes: Sequence[int]) -> Iterator[Figure]:
    size = max(sizes)
    work = f"Server, {size:,} memories"
    with server.ready(projects.project(size)) as editor:
        megabytes = [editor.megabytes]
        for number, _ in enumerate(islice(_typing(editor), _EDITS), start=1):
            megabytes += [editor.megabytes] if number % _WARM_UP == 0 else []
        editor.rest()
        before = editor.cpu_seconds
        time.sleep(_IDLE_SECONDS)
        share = (editor.cpu_seconds - before) / _IDLE_SECONDS
    measured = f"{megabytes[0]:.0f} MB after the scan, {max(megabytes):.0f} MB at most"
    yield Figure(f"{work}: memory", measured)
    warm, last = megabytes[1], megabytes[-1]
    measured = f"{warm:.0f} MB after {_WARM_UP:,}, {last:.0f} MB after {_EDITS:,}"
    yield Figure(f"{work}: {_EDITS:,} edits", measured)
    yield Figure(f"{work}: idle", f"{share:.1%}")


def _typing(editor: server.Server) -> Iterator[None]:
    """Type two lines and delete them, file after file. A hover makes the server take each key."""
    by_file: dict[str, Note] = {note.path: note for note in projects.notes(100)}
    sizes = {path: (editor.root / path).stat().st_size for path in by_file}
    spots = sorted(by_file.values(), key=lambda note: abs(sizes[note.path] - _USUAL_BYTES))
    del spots[_OPEN_FILES:]
    for note in spots:
        editor.open(note.path)
    for note in cycle(spots):
        end = len(editor.texts[note.path])
        keys = [(end + index, end + index, key) for index, key in enumerate(_LINE)]
        for edit in (*keys, (end, end + len(_LINE), "")):
            editor.splice(note.path, *edit)
            editor.hover_on(note)
            yield
