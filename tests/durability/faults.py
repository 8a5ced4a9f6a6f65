"""Doing something at the file operations of a command: dying, failing, or having a look."""

import io
import os
import signal
import sys
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from unittest.mock import patch

import pytest

from killick.cli.main import main

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and SIGKILL")
_CHANGING = ("replace", "link", "mkdir", "rmdir", "unlink", "truncate", "fsync", "utime")


@contextmanager
def at_each_write(act):
    """Calls `act(operation, path)` before whatever changes a file, and once a file is opened."""
    is_acting = False

    def step(operation, path):
        nonlocal is_acting
        if not is_acting:
            is_acting = True
            try:
                act(operation, str(path))
            finally:
                is_acting = False

    def watched(name, real):
        def call(path, *arguments, **options):
            is_idle = (name == "mkdir" and os.access(path, os.F_OK)) or (
                name == "unlink" and not options and not os.path.lexists(path)
            )
            if not is_idle:
                step(name, path)
            return real(path, *arguments, **options)

        return call

    def opening(path, mode="r", *arguments, real=io.open, **options):
        if isinstance(path, int) or not set(mode) & set("wxa+"):
            return real(path, mode, *arguments, **options)
        step("open", path)
        stream = real(path, mode, *arguments, **options)
        try:
            step("write", path)
        except BaseException:
            stream.close()
            raise
        return stream

    watchers = {name: watched(name, getattr(os, name)) for name in _CHANGING}
    with patch.multiple(os, **watchers), patch.object(io, "open", opening):
        yield


def run_here(root, *arguments, stdin=""):
    """A command without the cost of a new process. Returns its exit code and its errors."""
    out, errors, given = (io.TextIOWrapper(io.BytesIO(each.encode())) for each in ("", "", stdin))
    with redirect_stdout(out), redirect_stderr(errors), patch.object(sys, "stdin", given):
        code = main([*arguments, "--dir", str(root)])
    errors.seek(0)
    return code, errors.read()


def killed_at(is_time, job):
    """Runs a job in a child that kills itself at a write. False if it got through."""

    def die(operation, path):
        if is_time(operation, path):
            os.kill(os.getpid(), signal.SIGKILL)

    if (child := os.fork()) == 0:
        code = 1
        try:
            with at_each_write(die):
                job()
            code = 0
        finally:
            os._exit(code)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, -signal.SIGKILL)
    return code != 0


def nth(number):
    """True at one write, counted from 0."""
    numbers = iter(range(number, -(10**9), -1))
    return lambda *_: next(numbers) == 0
