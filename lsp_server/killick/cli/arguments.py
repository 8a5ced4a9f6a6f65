"""The commands and their flags. Each command's name is also that of its function."""

import argparse
from collections.abc import Callable

from killick.version import VERSION

_EXIT_CODES = """exit codes:
  0  fine
  1  something is stale, unreadable or refused
  2  the command line is wrong
  3  the claim duplicates or contradicts a memory"""

_ANCHORS = """anchors:
  symbol:PATH::Qualified.Name  the declaration exists, and holds what the claim says of it
  contains:PATH::REGEX         the RE2 pattern matches
  exists:PATH                  the path exists
  file:PATH                    the content is unchanged
  memory:ID                    that memory is active and not stale"""

_Add = Callable[..., argparse.ArgumentParser]


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="killick",
        description="Project memory that the editor keeps honest.",
        epilog=_EXIT_CODES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"killick {VERSION}")
    commands = parser.add_subparsers(
        dest="command", metavar="COMMAND", required=True, title="commands"
    )

    def add(
        name: str, summary: str, reports: bool = True, epilog: str | None = None
    ) -> argparse.ArgumentParser:
        command = commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog=epilog,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        command.set_defaults(json=False, usage_error=command.error)
        command.add_argument("--dir", help="the project's root (default: the nearest one upward)")
        if reports:
            command.add_argument("--json", action="store_true", help="print JSON")
        return command

    _add_everyday(add)
    _add_upkeep(add)
    return parser


def _add_everyday(add: _Add) -> None:
    init = add("init", "make a memory store")
    init.add_argument("folder", nargs="?", metavar="DIR", help="default: the current folder")

    remember = add("remember", "save a claim with its evidence", epilog=_ANCHORS)
    remember.add_argument("claim", metavar="CLAIM", help="one fact, or - to read JSON Lines")
    remember.add_argument(
        "--anchor", action="append", default=[], metavar="SPEC", help="evidence; repeatable"
    )
    remember.add_argument("--body", default="", metavar="TEXT", help="details, or - to read them")
    remember.add_argument("--tag", action="append", default=[], help="repeatable")
    remember.add_argument("--ttl", default="", help="expire after this long, such as 30d, or never")
    remember.add_argument("--confidence", type=float, help="from 0 to 1 (default: 0.8)")
    remember.add_argument(
        "--supersedes",
        action="append",
        default=[],
        metavar="ID",
        help="retire this memory; repeatable",
    )
    remember.add_argument("--source", default="cli", metavar="NAME", help="the tool that saves it")
    remember.add_argument("--force", action="store_true", help="save it despite a conflict")

    recall = add("recall", "find the memories that bear on a question")
    recall.add_argument("query", nargs="*", metavar="QUERY", help="default: the newest memories")
    recall.add_argument(
        "--budget", type=_positive, metavar="TOKENS", help="default: 1000, unless --limit is given"
    )
    recall.add_argument("--limit", type=_positive, metavar="N", help="at most this many")
    recall.add_argument("--full", action="store_true", help="with their bodies")
    recall.add_argument("--stale", action="store_true", help="with the stale ones")
    recall.add_argument("--tag", help="only those with this tag")
    recall.add_argument("--session", metavar="ID", help="leave out what this session has had")

    verify = add("verify", "check memories against the code")
    verify.add_argument("id", nargs="?", metavar="ID", help="default: all")
    verify.add_argument(
        "--reseal", action="store_true", help="vouch for ID; without one, record plain moves"
    )
    verify.add_argument("--force", action="store_true", help="reseal ID despite a lost pin")
    verify.add_argument("--unsealed", action="store_true", help="also seal what has no seal")
    verify.add_argument("--ttl", default="", help="a new lifetime for ID, such as 30d, or never")

    add("get", "show one memory in full").add_argument("id", metavar="ID")


def _add_upkeep(add: _Add) -> None:
    retract = add("retract", "withdraw a memory")
    retract.add_argument("id", metavar="ID")
    retract.add_argument("--reason", default="", metavar="TEXT", help="kept in the memory's file")
    add("restore", "undo a retraction or a supersession").add_argument("id", metavar="ID")
    add("stats", "count memories by state")
    lsp = add("lsp", "run the language server, which serves MCP too", reports=False)
    lsp.add_argument(
        "--stdio", action="store_true", help="the only transport; some editors pass it"
    )
    add("serve", "serve MCP on standard input and output", reports=False)
    add("version", "print the version")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)
