from argparse import ArgumentParser, Namespace

from killick.cli.opening import project_for
from killick.cli.output import Exit, show
from killick.render import payloads, teamwork


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")


def run(options: Namespace) -> Exit:
    result = project_for(options).why(options.id)
    show(options, payloads.grounds(result), teamwork.grounds(result))
    return Exit.FINE
