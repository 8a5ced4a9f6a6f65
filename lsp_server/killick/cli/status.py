"""`killick` alone: how the project stands, and the one next step."""

from argparse import Namespace
from pathlib import Path

from killick.base.errors import NoStoreError
from killick.base.roots import named_root
from killick.cli.opening import project_for
from killick.cli.output import Exit, say
from killick.cli.progress import progress_bar
from killick.code.stores import stores_left_out
from killick.hosts.doctor.checks import connected_hosts
from killick.hosts.setup.catalog import HOSTS
from killick.project import Project
from killick.render import reports
from killick.render.text import one_line
from killick.results.upkeep import Report


def run(options: Namespace) -> Exit:
    standing, step = _standing(options)
    say(f"{standing}\nnext: {step}\n`killick --help` lists the commands")
    return Exit.FINE


def _standing(options: Namespace) -> tuple[str, str]:
    if left_out := stores_left_out(named_root(options.dir) or Path.cwd().resolve()):
        return one_line(left_out[0].cause), one_line(left_out[0].mend)
    try:
        project = project_for(options)
    except NoStoreError:
        return "there is no memory store here", "`killick init`, in the project's root"
    with progress_bar("checking") as progress:
        report = project.verify(progress=progress)
    return reports.summary(report), _next_step(project, report)


def _next_step(project: Project, report: Report) -> str:
    if report.problems:
        return "`killick verify` says why a file cannot be read"
    if not report.memories:
        return "`killick onboard` proposes some first memories"
    if any(each.needs_a_look or each.tensions for each in report.memories):
        return "`killick review` walks through what needs a look"
    if project.store.is_dir() and not connected_hosts(project.root):
        return f"`killick setup {'|'.join(HOSTS)}` connects your coding agent"
    return "nothing needs a look; `killick remember` saves what you learn"
