from argparse import Namespace

from killick.base.version import VERSION
from killick.cli.output import Exit, show


def run(options: Namespace) -> Exit:
    show(options, {"version": VERSION}, f"killick {VERSION}")
    return Exit.FINE
