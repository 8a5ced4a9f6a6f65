"""One function per command. Each translates flags for `Project` and prints its answer."""

from argparse import Namespace
from dataclasses import asdict

from killick.cli.batch import read_batch
from killick.cli.output import Exit, exit_for, read_input, show
from killick.errors import KillickError
from killick.evidence.verdicts import Verdict
from killick.project import Project
from killick.render import payloads, reports, text
from killick.results import Report


def init(options: Namespace) -> Exit:
    project = Project.init(options.folder or options.dir)
    payload = {"root": str(project.root), "store": str(project.store)}
    show(options, payload, text.printable(f"memories are kept in {project.store}"))
    return Exit.FINE


def remember(options: Namespace) -> Exit:
    own = {
        "anchors": options.anchor,
        "body": options.body,
        "tags": options.tag,
        "ttl": options.ttl,
        "confidence": options.confidence,
        "supersedes": options.supersedes,
    }
    is_batch = options.claim == "-"
    if is_batch and any(own.values()):
        options.usage_error("with -, only --source and --force apply; put the rest in the lines")
    project = Project(options.dir)
    if is_batch:
        values = read_batch(read_input())
    else:
        values = [
            {
                **own,
                "claim": options.claim,
                "body": read_input() if options.body == "-" else options.body,
            }
        ]
    outcomes = project.remember_many(values, source=options.source, force=options.force)
    refusals = [each for each in outcomes if isinstance(each, KillickError)]
    if refusals and not is_batch:
        raise refusals[0]
    for outcome in outcomes:
        show(options, payloads.receipt(outcome), text.receipt(outcome, is_brief=is_batch))
    return exit_for(*refusals)


def recall(options: Namespace) -> Exit:
    result = Project(options.dir).recall(
        " ".join(options.query),
        tag=options.tag,
        limit=options.limit,
        budget=options.budget,
        full=options.full,
        stale=options.stale,
        session=options.session,
    )
    show(options, payloads.recall(result), reports.recall(result, options.full))
    return Exit.FINE


def get(options: Namespace) -> Exit:
    verdict = Project(options.dir).get(options.id)
    show(options, payloads.memory(verdict), text.details(verdict))
    return Exit.FINE


def verify(options: Namespace) -> Exit:
    if (options.force or options.unsealed) and not options.reseal:
        options.usage_error("--force and --unsealed go with --reseal")
    if (options.force or options.ttl) and options.id is None:
        options.usage_error("--force and --ttl need the ID of one memory")
    project = Project(options.dir)
    if options.id is None:
        report = (
            project.reseal_moves(unsealed=options.unsealed) if options.reseal else project.verify()
        )
    elif options.reseal:
        report = Report.of_reseal(project.reseal(options.id, force=options.force, ttl=options.ttl))
    elif options.ttl:
        report = Report((project.set_ttl(options.id, options.ttl),))
    else:
        report = project.verify(options.id)
    show(options, payloads.report(report), reports.report(report))
    return Exit.FINE if report.is_sound else Exit.FAILED


def retract(options: Namespace) -> Exit:
    return _show_one(options, Project(options.dir).retract(options.id, reason=options.reason))


def restore(options: Namespace) -> Exit:
    return _show_one(options, Project(options.dir).restore(options.id))


def stats(options: Namespace) -> Exit:
    result = Project(options.dir).stats()
    show(options, asdict(result), reports.totals(result))
    return Exit.FINE


def _show_one(options: Namespace, verdict: Verdict) -> Exit:
    show(options, payloads.memory(verdict), text.line(verdict))
    return Exit.FINE
