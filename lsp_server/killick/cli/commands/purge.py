from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from killick.cli.opening import project_for
from killick.cli.output import Exit, show
from killick.render import reports


def add_arguments(parser: ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("id", nargs="?", metavar="ID")
    what.add_argument("--grep", metavar="TEXT", help="whatever holds this text, in any case")
    parser.add_argument("--apply", action="store_true", help="do it; it cannot be undone")


def run(options: Namespace) -> Exit:
    result = project_for(options).purge(options.id, grep=options.grep or "", apply=options.apply)
    show(options, asdict(result), reports.purge(result))
    return Exit.FINE
