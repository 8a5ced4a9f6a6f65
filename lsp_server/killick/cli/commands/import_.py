from argparse import ArgumentParser, ArgumentTypeError, Namespace
from datetime import datetime

from killick.base.times import parse_time
from killick.cli.output import Exit, show
from killick.cli.parsers import takes_paths
from killick.cli.progress import progress_bar
from killick.code.disk import Disk
from killick.code.stores import by_nearest_store, working_root
from killick.code.view import View
from killick.importing import Importer, discover, report
from killick.importing.candidates import Outcome

_NOTES = """\
sources:
  Markdown            a file or a folder: each paragraph, list item, table row
                      and commented command, but not what names dead code, nor
                      open checklist items
  decision records    a folder of ADRs, or one of them, if accepted
  agents' notes       memory-bank/, .claude/memory/, or Claude Code's own folder
                      under ~/.claude/projects/ or $CLAUDE_CONFIG_DIR, where a
                      file is one note
  aelfrice            its memory.db, with the locks, without retired and
                      speculative beliefs
  Dialeto             the folder that holds notes/, without those that retract
                      or deny
  facts               JSON or JSON Lines of entity, key and value: the last
                      value of each key
  Iranti              its rows as JSON Lines, without archived and expired ones
  conversations.json  from claude.ai: your own standing statements, into your
                      personal store
  memories.json       from claude.ai: its memory of you, into your personal
                      store
  .                   the instruction files and decision records that git does
                      not ignore

Export Iranti's rows like this, and do not commit the file:
  psql -Atc 'select row_to_json(k) from knowledge_base k' DB > iranti.jsonl

Claude Code's notes of the type `user`, if they lie outside the project or git
ignores them, and aelfrice's --user locks are personal too. Decision records and
conversations are read by English wording, which misses some statements, and may
take pasted text for your own.

What cannot be read, holds a credential or contradicts a memory is reported, and
the rest is imported. The exit code is then 1, or 3 for conflicts alone."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = _NOTES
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
    outcomes = list[Outcome]()
    with progress_bar("importing") as progress:
        for root, sources in by_nearest_store(view.root, options.sources).items():
            importer = Importer(View(Disk(root)), options.dry_run, options.since, progress)
            outcomes += importer.run(sources)
    text = report.as_text(outcomes, options.dry_run)
    show(options, report.as_json(outcomes, options.dry_run), text)
    fates = {each.fate for each in outcomes}
    return Exit.FAILED if "failed" in fates else Exit.CONFLICT if "conflict" in fates else Exit.FINE


def _date(text: str) -> datetime:
    if (moment := parse_time(text)) is None:
        raise ArgumentTypeError(f"{text!r} is not a date such as 2026-12-01")
    return moment
