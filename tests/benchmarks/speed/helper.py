"""From a key in a helper that many memories rest on to the hint that says so."""

import time
from collections.abc import Iterator, Sequence
from statistics import median

from . import projects, server
from .measure import Figure, duration

_KEYS = 10
# The file, the helper, and some code in it after which a number can be typed.
_HELPERS = [
    ("django/utils/functional.py", "cached_property.__get__", "        if instance is None"),
    ("django/utils/encoding.py", "force_str", "    if strings_only and is_protected_type(s)"),
    ("django/utils/translation/__init__.py", "gettext", "    return _trans.gettext(message)"),
]


def figures(sizes: Sequence[int]) -> Iterator[Figure]:
    size = max(sizes)
    with server.ready(projects.project(size)) as editor:
        for path, name, code in _HELPERS:
            editor.open(path)
            editor.rest()
            start = editor.texts[path].index(code) + len(code)
            delays, typed = [], ""
            for key in range(_KEYS):
                delays.append(_delay(editor, path, start, typed, typed := " or 1" * (1 - key % 2)))
                editor.rest()
            _delay(editor, path, start, "", " or 1")
            count = sum(each["edited"] for each in editor.memories())
            _delay(editor, path, start, " or 1", "")
            yield Figure(
                f"Edit in `{name}`, on which {count:,} of {size:,} memories rest",
                f"{duration(max(delays))} at most; median {duration(median(delays))}",
            )
        megabytes = editor.megabytes
    yield Figure("The server's memory after that", f"{megabytes:.0f} MB")


def _delay(editor: server.Server, path: str, start: int, old: str, new: str) -> float:
    """Until the hint comes or, when the edit is undone, goes."""
    started = time.perf_counter()
    editor.splice(path, start, start + len(old), new)
    editor.wait(
        lambda: any(each["code"] == "edited" for each in editor.diagnostics(path)) == bool(new)
    )
    return time.perf_counter() - started
