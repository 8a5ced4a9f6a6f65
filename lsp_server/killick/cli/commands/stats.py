from argparse import Namespace
from dataclasses import asdict

from killick.cli.opening import project_for
from killick.cli.output import Exit, show
from killick.render import aletheia, reports


def run(options: Namespace) -> Exit:
    stats = project_for(options).stats()
    show(options, asdict(stats) | aletheia.stats(stats), reports.stats(stats))
    return Exit.FINE
