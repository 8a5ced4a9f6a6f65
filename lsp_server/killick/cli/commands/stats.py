from argparse import Namespace
from dataclasses import asdict

from killick.cli.output import Exit, show
from killick.project import Project
from killick.render import aletheia, reports


def run(options: Namespace) -> Exit:
    stats = Project(options.dir).stats()
    show(options, asdict(stats) | aletheia.stats(stats), reports.stats(stats))
    return Exit.FINE
