from argparse import ArgumentParser, ArgumentTypeError, Namespace
from datetime import datetime

from killick.base.times import parse_time
from killick.cli.output import Exit, show
from killick.cli.parsers import takes_paths
from killick.cli.progress import progress_bar
from killick.code.disk import Disk
from killick.code.stores import working_root
from killick.code.view import View
from killick.importing import Importer, discover, report

_SOURCES = """sources:
  Markdown            a file such as AGENTS.md, or a folder of them
  decision records    a folder of ADRs, or one of them
  agents' notes       memory-bank/, .claude/memory/, or Claude Code's own memory folder
  aelfrice            its memory.db
  Dialeto             the folder that holds notes/
  facts               JSON Lines of entity, key and value, or of Iranti's rows
  conversations.json  from claude.ai: your own statements, into your personal store
  memories.json       from claude.ai: its memory of you, into your personal store
  .                   all of the project's instruction files and decision records"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = _SOURCES
    add = parser.add_argument
    takes_paths(add("sources", nargs="*", metavar="SOURCE", help="a file or a folder"))
    add("--dry-run", action="store_true", help="show what would be imported, and save nothing")
    add("--since", type=_date, metavar="DATE", help="pass over notes dated before this day")
    add("--discover", action="store_true", help="list what could be imported, opening none of it")


def run(options: Namespace) -> Exit:
    if options.discover == bool(options.sources):
        options.usage_error("give either a SOURCE or --discover")
    view = View(Disk(working_root(options.dir)))
    if options.discover:
        finds = discover(view)
        show(options, report.finds_as_json(finds), report.finds_as_text(finds))
        return Exit.FINE
    with progress_bar("importing") as progress:
        outcomes = Importer(view, options.dry_run, options.since, progress).run(options.sources)
    text = report.as_text(outcomes, options.dry_run)
    show(options, report.as_json(outcomes, options.dry_run), text)
    fates = {each.fate for each in outcomes}
    return Exit.FAILED if "failed" in fates else Exit.CONFLICT if "conflict" in fates else Exit.FINE


def _date(text: str) -> datetime:
    if (moment := parse_time(text)) is None:
        raise ArgumentTypeError(f"{text!r} is not a date such as 2026-12-01")
    return moment
