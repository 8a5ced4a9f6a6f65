"""Standard input and output, in UTF-8 whatever the locale."""

import io
import json
import os
import sys
from enum import IntEnum
from typing import TYPE_CHECKING

from killick.base.encoding import decode
from killick.base.errors import ConflictError, KillickError
from killick.render.text import printable

if TYPE_CHECKING:
    from argparse import Namespace

LARGEST_INPUT = 64 * 2**20


class Exit(IntEnum):
    FINE = 0
    FAILED = 1
    CONFLICT = 3


def use_utf8() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def show(options: "Namespace", payload: object, text: str) -> None:
    if options.json:
        print(json.dumps(payload))
    else:
        say(text)


def say(text: str) -> None:
    """The one way to the terminal for text, so that no command can let a control character by."""
    text = printable(text)
    if is_colourful():
        from killick.cli.colours import print_in_colour

        print_in_colour(text)
    else:
        print(text)


def is_colourful() -> bool:
    is_unwanted = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return sys.stdout.isatty() and not is_unwanted


def read_raw_input() -> bytes:
    raw = sys.stdin.buffer.read(LARGEST_INPUT + 1) if sys.stdin else b""
    if len(raw) > LARGEST_INPUT:
        raise KillickError(f"the input is larger than {LARGEST_INPUT // 2**20} MiB")
    return raw


def read_input() -> str:
    raw = read_raw_input()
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
