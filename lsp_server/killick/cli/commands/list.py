import os
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import get_args

from killick.cli.opening import project_for
from killick.cli.output import Exit, show
from killick.cli.parsers import takes_paths
from killick.engine.browsing import STATES
from killick.memory.record import Kind
from killick.render import payloads, tables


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
    show(options, {"memories": [payloads.memory(each) for each in found]}, table)
    return Exit.FINE


def _state(word: str) -> str:
    return "verified" if word == "ok" else word


def _in_project(typed: str, root: Path) -> str:
    """From where the user stands if it is there, and otherwise from the root."""
    file = Path(os.path.realpath(typed))
    if file.exists() and file.is_relative_to(root):
        return "/".join(file.relative_to(root).parts)
    return typed.replace("\\", "/").rstrip("/")
