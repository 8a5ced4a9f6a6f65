"""Answering the event that a host puts on standard input."""

import codecs
import json
from contextlib import suppress

from killick.base.errors import NoStoreError
from killick.cli.output import Exit, read_raw_input
from killick.hosts.hook.events import Event, read_event
from killick.hosts.hook.handler import HookOptions, handle
from killick.hosts.hook.replies import envelope


def answer(options: HookOptions | None = None) -> Exit:
    event = event_on_input()
    # A plugin's hooks run in every project, and most have no store.
    with suppress(NoStoreError):
        if event.moment and (context := handle(event, options or HookOptions())):
            print(envelope(event, context))
    return Exit.FINE


def event_on_input() -> Event:
    raw = read_raw_input().removeprefix(codecs.BOM_UTF8).decode(errors="replace")
    return read_event(json.loads(raw) if raw.strip() else None)
