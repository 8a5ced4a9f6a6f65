from argparse import ArgumentParser, Namespace

from killick.cli.output import Exit, show
from killick.project import Project
from killick.render import payloads, reports
from killick.results import Report


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("id", nargs="?", metavar="ID", help="default: all")
    add("--reseal", action="store_true", help="vouch for ID; without one, record plain moves")
    add("--force", action="store_true", help="reseal ID despite a lost pin")
    add("--unsealed", action="store_true", help="also seal what has no seal")
    add("--ttl", default="", help="a new lifetime for ID, such as 30d, or never")


def run(options: Namespace) -> Exit:
    if (options.force or options.unsealed) and not options.reseal:
        options.usage_error("--force and --unsealed go with --reseal")
    if (options.force or options.ttl) and options.id is None:
        options.usage_error("--force and --ttl need the ID of one memory")
    report = _report(Project(options.dir), options)
    show(options, payloads.report(report), reports.report(report))
    return Exit.FINE if report.is_sound else Exit.FAILED


def _report(project: Project, options: Namespace) -> Report:
    if options.id is None and options.reseal:
        return project.reseal_moves(unsealed=options.unsealed)
    if options.reseal:
        return Report.of_reseal(project.reseal(options.id, force=options.force, ttl=options.ttl))
    if options.ttl:
        return Report((project.set_ttl(options.id, options.ttl),))
    return project.verify(options.id)
