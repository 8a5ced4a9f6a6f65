from argparse import Namespace
from dataclasses import asdict

from killick.cli.output import Exit, show
from killick.project import Project
from killick.render import reports


def run(options: Namespace) -> Exit:
    stats = Project(options.dir).stats()
    show(options, asdict(stats), reports.stats(stats))
    return Exit.FINE
