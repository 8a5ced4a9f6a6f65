from argparse import ArgumentParser, Namespace

from killick.cli.opening import project_for
from killick.cli.output import Exit, show
from killick.cli.parsers import whole
from killick.cli.progress import progress_bar
from killick.render import payloads, reports

_LONG_STALE = """A memory is long-stale when it expired N days ago, or is broken now and was in
every commit at which this branch has stood in the last N days. --days 0 takes all stale ones."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = _LONG_STALE
    add = parser.add_argument
    add("--days", type=whole, default=30, metavar="N", help="stale for this long (default: 30)")
    add("--apply", action="store_true", help="archive them; without it, only list them")


def run(options: Namespace) -> Exit:
    project = project_for(options)
    with progress_bar("checking") as progress:
        sweep = project.lethe(days=options.days, apply=options.apply, progress=progress)
    show(options, payloads.sweep(sweep), reports.sweep(sweep))
    return Exit.FINE
