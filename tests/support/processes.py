"""Starting killick in a process of its own, without importing it anew each time.

The imports take most of a short test's time. So on Linux a process is forked from one that has done
them and nothing else. The tests of start-up, installing, editors and hosts use `KILLICK` instead.
"""

import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import connection

from killick.cli.main import main

# -P keeps a scratch project's own modules from shadowing the standard library.
KILLICK = [sys.executable, "-P", "-m", "killick"]
_PRELOADED = [
    *("pytest", __name__, "killick.cli.running", "killick.hosts.hook.handler", "killick.lsp.main"),
    *("killick.mcp.http", "killick.mcp.stdio", "killick.code.languages.python", "filelock"),
]


def _read_at_start():
    return {k: v for k, v in os.environ.items() if k.startswith(("PYTHON", "LC_", "LANG"))}


_AS_PRELOADED = _read_at_start()


def start(arguments, cwd, command=None, stderr=None, encoding=None):
    """With pipes for input and output. `stderr` may be a file, or `subprocess.PIPE`."""
    if command or sys.platform != "linux" or _read_at_start() != _AS_PRELOADED:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": stderr}
        whole = [*(command or KILLICK), *arguments]
        return subprocess.Popen(whole, cwd=cwd, encoding=encoding, **pipes)
    return _Forked(list(map(os.fspath, arguments)), cwd, stderr, encoding)


class _Forked:
    """As much of `subprocess.Popen` as the tests use."""

    def __init__(self, arguments, cwd, stderr, encoding):
        def pipe(mode):
            ours, theirs = os.pipe()[:: 1 if mode == "r" else -1]
            return os.fdopen(ours, mode if encoding else f"{mode}b", encoding=encoding), theirs

        (self.stdin, its_input), (self.stdout, its_output) = pipe("w"), pipe("r")
        is_piped = stderr == subprocess.PIPE
        self.stderr, its_errors = pipe("r") if is_piped else (None, os.dup(_number_of(stderr)))
        # A connection is how `multiprocessing` hands a descriptor over.
        streams = list(map(connection.Connection, (its_input, its_output, its_errors)))
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(_PRELOADED)
        self._process = context.Process(target=_run, args=(arguments, cwd, {**os.environ}, streams))
        self._process.start()
        self.pid = self._process.pid
        for each in streams:
            each.close()

    @property
    def returncode(self):
        return self._process.exitcode

    def poll(self):
        return self.returncode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.returncode is None:
            raise subprocess.TimeoutExpired("killick", timeout)
        return self.returncode

    def communicate(self, input=None, timeout=None):
        with ThreadPoolExecutor() as pool:
            readers = [each and pool.submit(each.read) for each in (self.stdout, self.stderr)]
            with suppress(BrokenPipeError), self.stdin:
                self.stdin.writelines([input] if input else [])
            try:
                self.wait(timeout)
            finally:
                self.kill()
        return tuple(each and each.result() for each in readers)

    def send_signal(self, number):
        if self.returncode is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _number_of(stderr):
    return stderr.fileno() if stderr else 2


def _run(arguments, cwd, environment, streams):
    for number, stream in enumerate(streams):
        os.dup2(stream.fileno(), number)
        stream.close()
    sys.stdin = os.fdopen(0, closefd=False)
    sys.stdout = os.fdopen(1, "w", closefd=False)
    sys.stderr = os.fdopen(2, "w", buffering=1, closefd=False)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    sys.exit(main(arguments))
