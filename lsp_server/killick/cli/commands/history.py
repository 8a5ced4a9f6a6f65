from argparse import ArgumentParser, Namespace

from killick.cli.opening import project_for
from killick.cli.output import Exit, show
from killick.cli.parsers import add_name, require_name
from killick.render import payloads, relations


def add_arguments(parser: ArgumentParser) -> None:
    add_name(parser)


def run(options: Namespace) -> Exit:
    require_name(options)
    result = project_for(options).history(options.id, subject=options.subject, key=options.key)
    show(options, payloads.chronicle(result), relations.chronicle(result))
    return Exit.FINE
