import json
import sys
from argparse import ArgumentParser, Namespace

from killick.cli.output import Exit, positive, read_raw_input
from killick.errors import NoStoreError
from killick.hosts.hook.events import Event, read_event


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
    event = _rehearsal(options.dry_run) if is_rehearsal else _event_on_input()
    if event.moment is None:
        return Exit.FINE
    from killick.hosts.hook.handler import HookOptions, handle
    from killick.hosts.hook.replies import envelope

    try:
        context = handle(
            event, HookOptions(options.dir, options.budget, options.map_budget, is_rehearsal)
        )
    except NoStoreError:
        # A plugin's hooks run in every project, and most have no store.
        if is_rehearsal:
            raise
        return Exit.FINE
    if context:
        print(context if is_rehearsal else envelope(event, context))
    elif is_rehearsal:
        print("killick: the agent would get nothing", file=sys.stderr)
    return Exit.FINE


def _rehearsal(prompt: str) -> Event:
    """Without a prompt, an event may be piped in."""
    piped = None if prompt or sys.stdin is None or sys.stdin.isatty() else _event_on_input()
    return piped if piped and piped.moment else Event("UserPromptSubmit", "prompt", prompt=prompt)


def _event_on_input() -> Event:
    raw = read_raw_input().decode("utf-8-sig", errors="replace")
    return read_event(json.loads(raw) if raw.strip() else None)
