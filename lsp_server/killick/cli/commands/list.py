import os
import re
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import get_args

from killick.base import globs
from killick.cli.opening import project_for
from killick.cli.output import Exit, show
from killick.cli.parsers import takes_paths
from killick.engine.browsing import STATES
from killick.memory.record import Kind
from killick.monorepo import unreadable_in
from killick.render import payloads, tables, text


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    takes_paths(add("path", nargs="?", metavar="PATH", help="a file, a folder or a glob"))
    add("--state", type=_state, choices=STATES, default="", help="default: all that are active")
    add("--kind", choices=get_args(Kind), default="")
    add("--tag", default="")
    add("--author", default="", metavar="NAME", help="or a part of it")
    add("--personal", action="store_true", help="your own, in place of the project's")
    add("--format", choices=("table", "markdown"), default="table")


def run(options: Namespace) -> Exit:
    project = project_for(options)
    found = project.browse(
        state=options.state,
        kind=options.kind,
        tag=options.tag,
        author=options.author,
        personal=options.personal,
        path=_in_project(options.path, project.root) if options.path else "",
    )
    table = tables.markdown(found) if options.format == "markdown" else tables.plain(found)
    problems = unreadable_in(project, options.personal)
    memories = [payloads.memory(each) for each in found]
    show(options, {"memories": memories, "problems": list(map(vars, problems))}, table)
    for each in problems:
        print(f"killick: {text.one_line(str(each))}", file=sys.stderr)
    return Exit.FAILED if problems else Exit.FINE


def _state(word: str) -> str:
    return "verified" if word == "ok" else word


def _in_project(typed: str, root: Path) -> str:
    """From where the user stands if it starts there, and otherwise from the root."""
    file, pattern = Path(os.path.realpath(typed)), typed.replace("\\", "/").rstrip("/")
    first, here = pattern.partition("/")[0], Path.cwd().resolve()
    if file.is_relative_to(root) and (file.exists() or first in ("", ".", "..")):
        return "/".join(file.relative_to(root).parts)
    leads_on = Path(first).is_dir() and not (root / pattern).exists()
    if root in here.parents and (leads_on or re.search(r"[*?[{]", first)):
        return globs.from_above(pattern, f"{here.relative_to(root).as_posix()}/")
    return pattern
