from argparse import Namespace

from killick.cli.output import Exit, show
from killick.version import VERSION


def run(options: Namespace) -> Exit:
    show(options, {"version": VERSION}, f"killick {VERSION}")
    return Exit.FINE
