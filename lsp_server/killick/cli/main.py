"""The `killick` command."""

import io
import os
import sys
from collections.abc import Sequence
from functools import partial
from itertools import takewhile

from killick.cli.hooking import run_hook


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Git sets this for the hooks of a linked work tree, and then takes any folder for the top.
    if "GIT_WORK_TREE" not in os.environ:
        os.environ.pop("GIT_DIR", None)
    # Windows would otherwise prefer a git.exe that a cloned repository has in the current folder.
    if sys.platform == "win32":
        os.environ["NoDefaultCurrentDirectoryInExePath"] = "1"  # noqa: SIM112
    arguments = sys.argv[1:] if arguments is None else arguments
    # The hosts' command is `killick hook ; exit 0`, and cmd.exe knows no semicolon.
    if list(arguments[:1]) == ["hook"]:
        arguments = list(takewhile(lambda word: word != ";", arguments))
    if list(arguments) == ["hook"]:
        return run_hook()
    if list(arguments[:1]) == ["hook"]:
        return run_hook(partial(_run, arguments))
    from killick.cli import unloadable

    if list(arguments[:1]) == ["doctor"] and unloadable.report_libraries(arguments):
        return 1
    try:
        return _run(arguments)
    except ImportError as error:
        return unloadable.refuse(error)


def _run(arguments: Sequence[str]) -> int:
    from killick.cli.running import run_command  # It loads the engine, which a hook may do without.

    return run_command(arguments)
