from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from typing import get_args

from killick.cli.opening import project_for
from killick.cli.output import Exit, show
from killick.memory.outcomes import Result
from killick.render import reports

_NOTES = """\
A correction's note is kept as a memory, in tension with the claim if it says
something new.

Outcomes move a memory's confidence, which feeds ranking. The stated confidence
counts as five outcomes, and a correction as two failures. An unanchored fact's
halves in 180 idle days. A memory is `proven` after 5 held outcomes over 2
sessions, `corrected` after a correction, and otherwise `unproven`. `killick
stats` shows the trends by week."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = _NOTES
    add = parser.add_argument
    add("recall", metavar="RECALL_ID", help='"recall" in the JSON of a recall')
    add("result", choices=get_args(Result))
    add("--memory", action="append", default=[], metavar="ID", help="default: all that it gave")
    add("--note", default="", metavar="TEXT", help="for a correction, the user's own words")
    add("--source", default="cli", metavar="NAME", help="the tool that reports it")


def run(options: Namespace) -> Exit:
    revisals = project_for(options).outcome(
        options.recall,
        options.result,
        memories=options.memory,
        note=options.note,
        source=options.source,
    )
    show(options, {"memories": [asdict(each) for each in revisals]}, reports.outcome(revisals))
    return Exit.FINE
