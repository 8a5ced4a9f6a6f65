from argparse import Namespace

from killick.cli.output import Exit, show
from killick.hosts.doctor import report
from killick.hosts.doctor.diagnosis import diagnose


def run(options: Namespace) -> Exit:
    diagnosis = diagnose(options.dir)
    show(options, report.payload(diagnosis), report.text(diagnosis))
    return Exit.FAILED if diagnosis.faults else Exit.FINE
