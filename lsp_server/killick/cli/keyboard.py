"""Single keys and edited lines, from a terminal or from a pipe."""

import os
import re
import sys
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import contextmanager, nullcontext
from importlib.util import find_spec
from typing import Protocol

from killick.base.errors import KillickError
from killick.cli.output import read_input, say

_END_OF_INPUT = ("", "\x04", "\x1a")


class Keyboard(Protocol):
    can_retry: bool
    """False for a pipe, whose later keys would land on the wrong questions."""

    def key(self, prompt: str, choices: Collection[str]) -> str | None:
        """One of the choices, or None when the input has ended."""

    def line(self, prompt: str, draft: str) -> str:
        """The draft as the user leaves it. Empty when they back out."""


def open_keyboard(alphabet: Collection[str]) -> Keyboard:
    """`alphabet` has every key that any question may offer."""
    return Terminal() if sys.stdin.isatty() else Script(read_input(), alphabet)


class Terminal:
    can_retry = True

    def key(self, prompt: str, choices: Collection[str]) -> str | None:
        with _key_by_key():
            say(prompt)
            sys.stdout.flush()
            while (pressed := _keystroke()) not in _END_OF_INPUT:
                if (key := pressed.strip().lower()) in choices:
                    return key
        return None

    def line(self, prompt: str, draft: str) -> str:
        try:
            with _prefilled(draft) as is_prefilled:
                if is_prefilled:
                    return input(prompt)
                say(f"Enter keeps: {draft}")
                return input(prompt) or draft
        except (EOFError, KeyboardInterrupt):
            print()
            return ""


class Script:
    """Lines of keys, each followed by the lines of text that its keys ask for."""

    can_retry = False

    def __init__(self, text: str, alphabet: Collection[str]) -> None:
        self._alphabet = set(alphabet)
        self._lines = deque(re.split(r"\r?\n", text))
        if not self._lines[-1]:
            self._lines.pop()
        self._keys: deque[str] = deque()

    def key(self, prompt: str, choices: Collection[str]) -> str | None:
        say(prompt)
        while self._lines and not self._keys:
            for word in self._lines.popleft().lower().split():
                # `rrn` is three keys, but `retract` must not begin with a reseal.
                self._keys.extend(word if set(word) <= self._alphabet else [word])
        if not self._keys:
            return None
        if (key := self._keys.popleft()) not in choices:
            raise KillickError(f"{key!r} is not a key here; the keys are {' '.join(choices)}")
        return key

    def line(self, prompt: str, draft: str) -> str:
        return (self._lines.popleft().strip() or draft) if self._lines else ""


@contextmanager
def _prefilled(draft: str) -> Iterator[bool]:
    """Only GNU readline can start a line with text in it. Windows and macOS often lack it."""
    if sys.platform != "win32" and sys.stdout.isatty() and find_spec("readline"):
        import readline

        if "libedit" not in (readline.__doc__ or ""):
            readline.set_startup_hook(lambda: readline.insert_text(draft))
            try:
                yield True
            finally:
                readline.set_startup_hook()
            return
    yield False


if sys.platform == "win32":
    import msvcrt

    _key_by_key = nullcontext

    def _keystroke() -> str:
        key = msvcrt.getwch()
        if key == "\x03":
            raise KeyboardInterrupt
        # An arrow or a function key comes in two parts, the second of them a letter.
        return key + msvcrt.getwch() if key in "\x00\xe0" else key

else:
    import termios
    import tty

    @contextmanager
    def _key_by_key() -> Iterator[None]:
        """Drops what was typed ahead: nobody vouches for a claim that they have not seen."""
        settings = termios.tcgetattr(sys.stdin)
        try:
            tty.setcbreak(sys.stdin, termios.TCSAFLUSH)
            yield
        finally:
            termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, settings)

    def _keystroke() -> str:
        """An arrow key or a paste comes whole, and so matches no choice."""
        return os.read(sys.stdin.fileno(), 4096).decode(errors="replace")
