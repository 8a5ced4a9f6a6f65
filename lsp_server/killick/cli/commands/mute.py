from argparse import ArgumentParser, Namespace

from killick.cli.opening import project_for
from killick.cli.output import Exit, show

_NOTES = """\
Without a session, it also keeps the memory out of recalls for four hours.
Locked and hard rules cannot be muted."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = _NOTES
    parser.add_argument("id", metavar="ID")
    parser.add_argument("--session", metavar="ID", help="default: the one that recalled last")


def run(options: Namespace) -> Exit:
    memory_id = project_for(options).mute(options.id, session=options.session)
    show(options, {"muted": memory_id}, f"muted {memory_id} for the rest of the conversation")
    return Exit.FINE
