import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from itertools import chain

from killick.cli.output import Exit, show
from killick.cli.parsers import positive
from killick.project import Project
from killick.render.text import one_line, printable
from killick.userdata import activity


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--follow", action="store_true", help="keep printing, until interrupted")
    parser.add_argument(
        "--limit", type=positive, default=50, metavar="N", help="the last N entries"
    )


def run(options: Namespace) -> Exit:
    root = Project(options.dir).root
    later = activity.follow(root) if options.follow else ()
    for entry in chain(activity.recent(root, options.limit), later):
        body = (f"  {printable(line)}" for line in entry.text.splitlines())
        show(
            options,
            asdict(entry),
            "\n".join([one_line(f"{entry.time} {entry.event} {entry.about}"), *body]),
        )
        sys.stdout.flush()
    return Exit.FINE
