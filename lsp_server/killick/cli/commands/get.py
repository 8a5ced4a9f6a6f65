from argparse import ArgumentParser, Namespace

from killick.cli.opening import project_for
from killick.cli.output import Exit, show
from killick.cli.parsers import add_name, require_name
from killick.render import cards, payloads


def add_arguments(parser: ArgumentParser) -> None:
    add_name(parser)
    parser.add_argument("--full", action="store_true", help="show every change, however long")


def run(options: Namespace) -> Exit:
    require_name(options)
    project = project_for(options)
    if options.key:
        found = project.lookup(options.subject, options.key, full=options.full)
    else:
        found = [project.get(options.id, full=options.full)]
    first, *rivals = map(payloads.memory, found)
    payload = {**first, "rivals": rivals} if options.key else first
    show(options, payload, "\n".join(cards.details(each, cards.BY_COMMAND) for each in found))
    return Exit.FINE
