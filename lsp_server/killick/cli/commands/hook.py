import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from killick.base.errors import NoStoreError
from killick.cli.hooking import answer
from killick.cli.output import Exit
from killick.cli.parsers import whole
from killick.hosts.hook.events import read_event
from killick.hosts.hook.handler import handle
from killick.hosts.hook.request import HookRequest, read_event_input, request_for
from killick.monorepo import open_project

_NOTES = """\
The event comes as JSON on standard input. The exit code is always 0, nothing is
written in the project, and the answer is under 2,000 tokens, in a
<killick-memory> frame.

It stops checking after 0.7 seconds (2.5 after an edit, 3 at Stop), and leaves
out what it has not checked. A running `killick lsp` or `killick serve` answers
for it.

To tell what an agent changed, it compares the working tree before and after
each tool. A change that is made outside killick's sight while a command runs
counts as that command's, and what a background command changes later counts as
nobody's."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = _NOTES
    add = parser.add_argument
    add("--budget", type=whole, metavar="N", help="tokens of memories (default, and 0: 400)")
    add("--limit", type=whole, metavar="N", help="at most this many memories with a prompt")
    add(
        "--map-budget",
        type=int,
        metavar="N",
        help="tokens of code map; 0 for none (default: by size)",
    )
    add("--no-ask", action="store_true", help="let the agent stop without settling its doubts")
    add(
        "--dry-run",
        nargs="?",
        const="",
        metavar="PROMPT",
        help="show what an agent would get, and keep nothing",
    )


def run(options: Namespace) -> Exit:
    if options.dry_run is None:
        with suppress(NoStoreError):
            answer(_request(options, read_event_input()))
        return Exit.FINE
    request = _request(options, _rehearsal(options.dry_run))._replace(is_rehearsal=True)
    if context := handle(open_project(request.root), request, seconds=None).output:
        print(context)
    else:
        print("killick: the agent would get nothing", file=sys.stderr)
    return Exit.FINE


def _request(options: Namespace, event: object) -> HookRequest:
    request = request_for(event, options.dir)
    asks = request.asks and not options.no_ask
    return request._replace(
        budget=options.budget, map_budget=options.map_budget, asks=asks, limit=options.limit or None
    )


def _rehearsal(prompt: str) -> object:
    """Without a prompt, an event may be piped in."""
    piped = None if prompt or sys.stdin is None or sys.stdin.isatty() else read_event_input()
    return piped if read_event(piped).moment else {"prompt": prompt}
