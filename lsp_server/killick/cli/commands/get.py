from argparse import ArgumentParser, Namespace

from killick.cli.output import Exit, show
from killick.cli.parsers import add_name, require_name
from killick.project import Project
from killick.render import payloads, text


def add_arguments(parser: ArgumentParser) -> None:
    add_name(parser)


def run(options: Namespace) -> Exit:
    require_name(options)
    project = Project(options.dir)
    found = (
        project.lookup(options.subject, options.key) if options.key else [project.get(options.id)]
    )
    first, *rivals = map(payloads.memory, found)
    payload = {**first, "rivals": rivals} if options.key else first
    show(options, payload, "\n".join(map(text.details, found)))
    return Exit.FINE
