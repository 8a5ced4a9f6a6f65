from argparse import ArgumentParser, Namespace

from killick.cli.opening import project_for
from killick.cli.output import Exit, show
from killick.live import receipts
from killick.render import payloads, text


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")


def run(options: Namespace) -> Exit:
    verdict, notes = receipts.restore(project_for(options), options.id)
    show(options, payloads.memory(verdict), "\n  ".join([text.line(verdict), *notes]))
    return Exit.FINE
