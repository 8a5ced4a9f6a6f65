from argparse import ArgumentParser, Namespace

from killick.cli.opening import project_for
from killick.cli.output import Exit, show
from killick.cli.parsers import whole
from killick.cli.progress import progress_bar
from killick.render import payloads, reports

_NOTES = """\
A memory is long-stale when it expired N days ago, or is broken now and was in
every commit at which this branch has stood in the last N days. Without that
history it is kept, unless --days is 0. A violated rule is always kept. --apply
also deletes the seals that were replaced as long ago."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = _NOTES
    add = parser.add_argument
    add("--days", type=whole, default=30, metavar="N", help="stale for this long (default: 30)")
    add("--apply", action="store_true", help="archive them; without it, only list them")


def run(options: Namespace) -> Exit:
    project = project_for(options)
    with progress_bar("checking") as progress:
        sweep = project.lethe(days=options.days, apply=options.apply, progress=progress)
    show(options, payloads.sweep(sweep), reports.sweep(sweep))
    return Exit.FINE
