from argparse import Namespace

from killick.cli.opening import project_for
from killick.cli.output import Exit, show
from killick.render import handoffs, payloads


def run(options: Namespace) -> Exit:
    result = project_for(options).brief()
    lines = handoffs.brief(result, is_whole=True) or ["no locked rule, checkpoint or open issue"]
    show(options, payloads.brief(result), "\n".join(lines))
    return Exit.FINE
