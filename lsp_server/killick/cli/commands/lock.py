from argparse import ArgumentParser, Namespace

from killick.cli.output import Exit, show
from killick.project import Project
from killick.render import payloads, text


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")


def run(options: Namespace) -> Exit:
    verdict = Project(options.dir).lock(options.id)
    show(options, payloads.memory(verdict), text.line(verdict))
    return Exit.FINE
