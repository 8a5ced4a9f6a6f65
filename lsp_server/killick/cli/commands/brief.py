from argparse import Namespace

from killick.cli.output import Exit, show
from killick.project import Project
from killick.render import payloads, teamwork


def run(options: Namespace) -> Exit:
    result = Project(options.dir).brief()
    lines = teamwork.brief(result, is_whole=True) or ["no locked rule, checkpoint or open issue"]
    show(options, payloads.brief(result), "\n".join(lines))
    return Exit.FINE
