"""`killick hook`, which hosts run on every prompt and tool call."""

import sys
from collections.abc import Callable

from killick.base.errors import KillickError, NoStoreError
from killick.hosts.hook.request import HookRequest, read_event_input, request_for
from killick.resident.client import forward


def run_hook(work: Callable[[], object] | None = None) -> int:
    """Hosts take exit code 2 for "block this prompt", and show the user any other failure."""
    try:
        work() if work else answer(request_for(read_event_input()))
    except (NoStoreError, SystemExit):  # A plugin's hooks run in every project.
        pass
    except KillickError as refusal:
        print(f"killick: {refusal}", file=sys.stderr)
    except Exception as error:
        print(f"killick: the hook failed: {error!r}", file=sys.stderr)
    return 0


def answer(request: HookRequest) -> None:
    if (output := forward(request)) is None:
        # These load the whole engine, which a resident process has done already.
        from killick.hosts.hook.handler import handle
        from killick.monorepo import open_project

        output = handle(open_project(request.root), request).output
    if output:
        print(output)
