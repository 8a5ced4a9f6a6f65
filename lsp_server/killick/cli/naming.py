"""Naming a memory: by its id, or by a subject and a key."""

from argparse import ArgumentParser, Namespace


def add_name(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID")
    parser.add_argument("--subject", default="", metavar="NAME", help="with --key, in place of ID")
    parser.add_argument("--key", default="")


def require_name(options: Namespace) -> None:
    if [bool(options.subject), bool(options.key)] != [options.id is None] * 2:
        options.usage_error("give an ID, or --subject and --key")
