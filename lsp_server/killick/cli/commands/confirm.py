from argparse import ArgumentParser, Namespace

from killick.cli.opening import project_for
from killick.cli.output import Exit, show
from killick.render import payloads, text


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")


def run(options: Namespace) -> Exit:
    verdict = project_for(options).confirm(options.id)
    show(options, payloads.memory(verdict), text.line(verdict))
    return Exit.FINE
