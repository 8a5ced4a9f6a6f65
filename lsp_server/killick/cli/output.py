"""Standard input and output, in UTF-8 whatever the locale."""

import json
import os
import sys
from argparse import Namespace
from enum import IntEnum

from killick.base.encoding import decode
from killick.base.errors import ConflictError, KillickError
from killick.base.limits import LARGEST_INPUT, refuse_large_input
from killick.render.text import printable


class Exit(IntEnum):
    FINE = 0
    FAILED = 1
    CONFLICT = 3


def show(options: Namespace, payload: object, text: str) -> None:
    if options.json:
        print(json.dumps(payload))
    else:
        say(text)


def say(text: str) -> None:
    """The one way to the terminal for text, so that no command can let a control character by."""
    text = printable(text)
    if is_colourful():
        from killick.cli.colours import print_in_colour  # rich is slow to import.

        print_in_colour(text)
    else:
        print(text)


def is_colourful() -> bool:
    is_unwanted = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return sys.stdout.isatty() and not is_unwanted


def read_input() -> str:
    raw = sys.stdin.buffer.read(LARGEST_INPUT + 1) if sys.stdin else b""
    refuse_large_input(len(raw))
    try:
        return decode(raw, "strict")
    except UnicodeDecodeError as error:
        line = raw[: error.start].count(b"\n") + 1
        raise KillickError(f"line {line} of the input is not UTF-8") from error


def exit_for(*refusals: KillickError) -> Exit:
    if not refusals:
        return Exit.FINE
    return (
        Exit.CONFLICT if all(isinstance(each, ConflictError) for each in refusals) else Exit.FAILED
    )
