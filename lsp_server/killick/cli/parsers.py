"""From the command line to one command's options."""

import importlib
import keyword
from argparse import SUPPRESS, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from itertools import groupby

from killick.cli.commands import COMMANDS
from killick.version import VERSION

_EXIT_CODES = """exit codes:
  0  fine
  1  something is stale, unreadable or refused
  2  the command line is wrong
  3  the claim duplicates or contradicts a memory"""


def parse(arguments: Sequence[str]) -> Namespace:
    is_known = bool(arguments) and arguments[0] in COMMANDS
    name = arguments[0] if is_known else _overview().parse_args(arguments[:1]).command
    return parser_of(name).parse_args(arguments[1:])


def parser_of(name: str) -> ArgumentParser:
    command = COMMANDS[name]
    module = importlib.import_module(f"killick.cli.commands.{name}{'_' * keyword.iskeyword(name)}")
    parser = ArgumentParser(
        prog=f"killick {name}",
        description=f"{command.summary[0].upper()}{command.summary[1:]}.",
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.set_defaults(run=module.run, json=False, usage_error=parser.error)
    if hasattr(module, "add_arguments"):
        module.add_arguments(parser)
    parser.add_argument("--dir", help="the project's root (default: the nearest one upward)")
    if command.reports:
        parser.add_argument("--json", action="store_true", help="print JSON")
    return parser


def _overview() -> ArgumentParser:
    sections = [
        "\n".join([f"{group}:", *(f"  {name:<13}{command.summary}" for name, command in members)])
        for group, members in groupby(COMMANDS.items(), key=lambda item: item[1].group)
    ]
    parser = ArgumentParser(
        prog="killick",
        usage="killick COMMAND [--help] ...",
        description="\n\n".join(["Project memory that the editor keeps honest.", *sections]),
        epilog=_EXIT_CODES,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"killick {VERSION}")
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help=SUPPRESS)
    return parser
