from argparse import ArgumentParser, Namespace

from killick.cli.opening import project_for
from killick.cli.output import Exit, show
from killick.render import payloads, relations


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")


def run(options: Namespace) -> Exit:
    result = project_for(options).why(options.id)
    show(options, payloads.grounds(result), relations.grounds(result))
    return Exit.FINE
