from argparse import ArgumentParser, Namespace
from pathlib import Path

from killick.base.errors import NoStoreError
from killick.base.roots import named_root
from killick.cli.output import Exit, show
from killick.hosts.setup import report
from killick.hosts.setup.catalog import HOSTS
from killick.hosts.setup.plan import Plan
from killick.hosts.setup.survey import host_in
from killick.project import Project
from killick.recall import semantic


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("target", choices=[*HOSTS, "semantic"], help="a host, or semantic for recall by meaning")
    add("--dry-run", action="store_true", help="show the changes, and make none")
    add("--remove", action="store_true", help="undo the setup")


def run(options: Namespace) -> Exit:
    if options.target == "semantic":
        message = _switch_semantic(options)
        show(options, {"message": message, "dry_run": options.dry_run}, message)
    else:
        _set_up_host(options)
    return Exit.FINE


def _set_up_host(options: Namespace) -> None:
    plan = Plan(_root(options))
    host = host_in(plan.root, options.target)
    if options.remove:
        plan.disconnect(host)
    else:
        plan.connect(host)
    lines = report.lines(plan, options.dry_run)
    if not options.dry_run:
        plan.apply()
        lines += [f"next: {host.next_step}"] if plan.changes and not options.remove else []
    show(options, report.payload(plan) | {"dry_run": options.dry_run}, "\n".join(lines))


def _root(options: Namespace) -> Path:
    try:
        return Project(options.dir).root
    except NoStoreError:
        # Whoever leaves killick may have deleted the store first.
        if options.remove and (root := named_root(options.dir) or Path.cwd().resolve()).is_dir():
            return root
        raise


def _switch_semantic(options: Namespace) -> str:
    if options.dry_run:
        if options.remove:
            return "would switch semantic recall off and delete its model"
        return "would download the model and switch semantic recall on"
    return semantic.switch_off() if options.remove else semantic.switch_on()
