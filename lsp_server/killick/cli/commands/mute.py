from argparse import ArgumentParser, Namespace

from killick.cli.output import Exit, show
from killick.project import Project


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")
    parser.add_argument("--session", metavar="ID", help="default: the one that recalled last")


def run(options: Namespace) -> Exit:
    memory_id = Project(options.dir).mute(options.id, session=options.session)
    show(options, {"muted": memory_id}, f"muted {memory_id} for the rest of the conversation")
    return Exit.FINE
