from argparse import Namespace
from dataclasses import asdict

from killick.cli.output import Exit, show
from killick.project import Project
from killick.render import reports


def run(options: Namespace) -> Exit:
    fragile = Project(options.dir).fragile_anchors()
    show(options, {"anchors": [asdict(each) for each in fragile]}, reports.fragile(fragile))
    return Exit.FINE
