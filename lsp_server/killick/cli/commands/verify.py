import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from killick.cli.opening import project_for
from killick.cli.output import Exit, show
from killick.cli.parsers import add_words
from killick.cli.progress import progress_bar
from killick.code import git
from killick.project import Project
from killick.render import aletheia, ci, payloads, pull_request, reports
from killick.render.ci import annotations
from killick.results.upkeep import Report

_MARKDOWN = "markdown"
_NOTES = """\
--since compares the files on disk with the last commit that HEAD shares with
REF. A memory that was stale already is only counted, and one that the change
adds or reseals has to hold. Expiry and changes to ignored files are nobody's
fault. A stale memory about a changed submodule always counts.

--format markdown fits a comment of 65,000 bytes, and names what it left out.

--reseal with no ID vouches for nothing: it records moves, and updates old
seals. With one, it also renews the memory's expiry."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = _NOTES
    add = parser.add_argument
    add_words(parser, "ids", "ID", "default: all")
    add("--since", metavar="REF", help="only what has happened since HEAD parted from REF")
    add("--strict", action="store_true", help="also fail on a doubt, or a decision undone by hand")
    add("--format", choices=[*ci.FORMATS, _MARKDOWN], help="print for CI, or for a pull request")
    add("--reseal", action="store_true", help="vouch for each ID; without any, record plain moves")
    add("--force", action="store_true", help="reseal ID though the code says otherwise")
    add("--unsealed", action="store_true", help="also seal what has no seal")
    add("--ttl", default="", help="a new lifetime for ID, such as 30d, or never")


def run(options: Namespace) -> Exit:
    _check_usage(options)
    project = project_for(options, looks_back=options.since is not None)
    report = (
        _revised(project, options) if options.reseal or options.ttl else _read(project, options)
    )
    if options.format is None:
        show(options, _payload(report, options) if options.json else None, reports.report(report))
    else:
        if options.format == _MARKDOWN:
            print(pull_request.summary(report))
        elif output := ci.FORMATS[options.format](annotations(report, git.prefix(project.root))):
            print(output)
        print(f"killick: {reports.summary(report)}", file=sys.stderr)
    return Exit.FINE if report.is_sound else Exit.FAILED


def _payload(report: Report, options: Namespace) -> payloads.Payload:
    is_about_one = len(options.ids) == len(report.memories) == 1
    return payloads.report(report) | (aletheia.memory(report.memories[0]) if is_about_one else {})


def _check_usage(options: Namespace) -> None:
    if (options.force or options.unsealed) and not options.reseal:
        options.usage_error("--force and --unsealed go with --reseal")
    if (options.force or options.ttl) and not options.ids:
        options.usage_error("--force and --ttl need the ID of a memory")
    if options.since is not None and (options.reseal or options.ttl):
        options.usage_error("--since only reads, so it goes with neither --reseal nor --ttl")
    if options.format == _MARKDOWN and options.since is None:
        options.usage_error("--format markdown sums up a change, so it needs --since")
    if options.json and options.format:
        options.usage_error("choose either --json or --format")


def _read(project: Project, options: Namespace) -> Report:
    with progress_bar("checking") as progress:
        return project.verify(
            options.ids, since=options.since, strict=options.strict, progress=progress
        )


def _revised(project: Project, options: Namespace) -> Report:
    if not options.ids:
        report = project.reseal_moves(unsealed=options.unsealed)
    elif options.reseal:
        report = project.reseal_many(
            options.ids, force=options.force, ttl=options.ttl, source="cli"
        )
    else:
        report = Report(tuple(project.set_ttl(each, options.ttl) for each in options.ids))
    return replace(report, strict=options.strict)
