from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from killick.cli.output import Exit, show
from killick.cli.parsers import positive
from killick.project import Project


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("topic", nargs="*", metavar="TOPIC", help="names or plain words (default: an overview)")
    add("--budget", type=positive, default=600, metavar="TOKENS", help="default: 600")


def run(options: Namespace) -> Exit:
    code_map = Project(options.dir).map(" ".join(options.topic), budget=options.budget)
    show(options, asdict(code_map), code_map.text or "no file bears on that, within the budget")
    return Exit.FINE
