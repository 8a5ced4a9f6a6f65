from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from killick.base.errors import KillickError
from killick.cli.batch import read_batch
from killick.cli.opening import project_for
from killick.cli.output import Exit, read_input, show
from killick.render import reports


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("revisions", nargs="?", choices=["-"], help="read revisions as JSON Lines")
    parser.add_argument("--source", default="cli", metavar="NAME", help="the agent that wrote them")


def run(options: Namespace) -> Exit:
    project = project_for(options).as_source(options.source)
    if not options.revisions:
        chores = project.worklist()
        show(options, {"worklist": [asdict(each) for each in chores]}, reports.worklist(chores))
        return Exit.FINE
    revisions = read_batch(read_input())
    if unreadable := [each for each in revisions if isinstance(each, KillickError)]:
        raise unreadable[0]
    changed = project.consolidate(revisions, source=options.source)
    show(options, {"changed": [each.id for each in changed]}, reports.revised(changed))
    return Exit.FINE
