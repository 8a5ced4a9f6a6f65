import sys
from argparse import ArgumentParser, Namespace

from killick.cli.hooking import answer, event_on_input
from killick.cli.output import Exit
from killick.cli.parsers import positive
from killick.hosts.hook.events import Event
from killick.hosts.hook.handler import HookOptions, handle


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "The event comes as JSON on standard input. The exit code is always 0."
    add = parser.add_argument
    add("--budget", type=positive, metavar="N", help="tokens of memories (default: 400)")
    add(
        "--map-budget",
        type=int,
        metavar="N",
        help="tokens of code map; 0 for none (default: by size)",
    )
    add(
        "--dry-run",
        nargs="?",
        const="",
        metavar="PROMPT",
        help="show what an agent would get, and keep nothing",
    )


def run(options: Namespace) -> Exit:
    is_rehearsal = options.dry_run is not None
    wishes = HookOptions(options.dir, options.budget, options.map_budget, is_rehearsal)
    if not is_rehearsal:
        answer(wishes)
    elif context := handle(_rehearsal(options.dry_run), wishes):
        print(context)
    else:
        print("killick: the agent would get nothing", file=sys.stderr)
    return Exit.FINE


def _rehearsal(prompt: str) -> Event:
    """Without a prompt, an event may be piped in."""
    piped = None if prompt or sys.stdin is None or sys.stdin.isatty() else event_on_input()
    return piped if piped and piped.moment else Event("UserPromptSubmit", "prompt", prompt=prompt)
