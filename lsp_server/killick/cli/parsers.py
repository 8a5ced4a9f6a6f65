"""From the command line to one command's options, and the arguments that commands share."""

import importlib
import keyword
import re
from argparse import (
    SUPPRESS,
    Action,
    ArgumentParser,
    ArgumentTypeError,
    Namespace,
    RawDescriptionHelpFormatter,
)
from collections.abc import Sequence
from itertools import groupby

import shtab

from killick.base.version import VERSION
from killick.cli.commands import COMMANDS

_FLAG = re.compile(r"--?[^\W\d][^ =]*(?:=.*)?", re.DOTALL)
_EXIT_CODES = """exit codes:
  0  fine
  1  something is stale, unreadable or refused
  2  the command line is wrong
  3  the claim duplicates or contradicts a memory"""


def parse(arguments: Sequence[str]) -> Namespace:
    """Only the command that is asked for is imported."""
    if not arguments:
        return Namespace(
            run=importlib.import_module("killick.cli.status").run, dir=None, json=False
        )
    if arguments[0] == "help":
        arguments = [*arguments[1:], "--help"]
    is_known = arguments[0] in COMMANDS
    name = arguments[0] if is_known else _overview().parse_args(arguments[:1]).command
    parser = ArgumentParser(
        prog=f"killick {name}", formatter_class=RawDescriptionHelpFormatter, allow_abbrev=False
    )
    _add_command(parser, name)
    if parser.get_default("words"):
        return _parse_words_anywhere(parser, list(arguments[1:]))
    return parser.parse_args(arguments[1:])


def add_words(parser: ArgumentParser, name: str, metavar: str, about: str) -> None:
    """Any number of words, which may stand before, between and after the flags."""
    parser.add_argument(name, nargs="*", metavar=metavar, help=about)
    parser.set_defaults(words=name)


def _parse_words_anywhere(parser: ArgumentParser, arguments: list[str]) -> Namespace:
    """`parse_intermixed_args` would do, but on Python 3.11 it can forget a `--`."""
    end = arguments.index("--") if "--" in arguments else len(arguments)
    options, strays = parser.parse_known_args(arguments[:end])
    if unknown := [each for each in strays if _FLAG.fullmatch(each)]:
        parser.error(
            f"unrecognized arguments: {' '.join(unknown)}; if they are words, put -- before them"
        )
    words = [*getattr(options, options.words), *strays, *arguments[end + 1 :]]
    setattr(options, options.words, words)
    return options


def whole_parser() -> ArgumentParser:
    """With every command, for a shell's completion."""
    parser = ArgumentParser(prog="killick")
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers()
    for name, command in COMMANDS.items():
        _add_command(commands.add_parser(name, help=command.summary), name)
    return parser


def takes_paths(argument: Action, only_folders: bool = False) -> None:
    """Has a shell complete it with the names of files."""
    vars(argument)["complete"] = shtab.DIRECTORY if only_folders else shtab.FILE


def _add_command(parser: ArgumentParser, name: str) -> None:
    command = COMMANDS[name]
    module = importlib.import_module(f"killick.cli.commands.{name}{'_' * keyword.iskeyword(name)}")
    parser.description = f"{command.summary[0].upper()}{command.summary[1:]}."
    parser.set_defaults(run=module.run, json=False, usage_error=parser.error)
    if hasattr(module, "add_arguments"):
        module.add_arguments(parser)
    root = parser.add_argument("--dir", help="the project's root (default: the nearest one upward)")
    takes_paths(root, only_folders=True)
    if command.reports:
        parser.add_argument("--json", action="store_true", help="print JSON")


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
    parser.add_argument("-v", "--version", action="version", version=f"killick {VERSION}")
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help=SUPPRESS)
    return parser


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def whole(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)


def add_name(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID")
    parser.add_argument("--subject", default="", metavar="NAME", help="with --key, in place of ID")
    parser.add_argument("--key", default="")


def require_name(options: Namespace) -> None:
    if [bool(options.subject), bool(options.key)] != [options.id is None] * 2:
        options.usage_error("give an ID, or --subject and --key")
