"""Measure killick's speed on Django, and print a Markdown table. Linux only."""

import argparse
import compileall
import os
import platform
import re
import sysconfig
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import killick

from . import commands, edits, endurance, helper, hook, huge, projects, requests
from .measure import Figure

ROWS = {
    "hook": hook.figures,
    "edit": edits.figures,
    "helper": helper.figures,
    "hover": requests.hover,
    "scan": requests.scan,
    "initialize": requests.initialize,
    "verify": commands.verify,
    "remember": commands.remember,
    "save": commands.save,
    "checkout": endurance.checkout,
    "memory": endurance.memory,
}
HUGE = {"memories": huge.memories, "files": huge.files}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.speed", description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS, help="default: all")
    parser.add_argument("--sizes", nargs="+", type=int, default=[100, 1_000, 10_000], metavar="N")
    parser.add_argument("--huge", nargs="*", choices=HUGE, help="instead, how things grow")
    options, started = parser.parse_args(), time.perf_counter()
    # As an installer does. Where Python may not write bytecode, each start would compile anew.
    compileall.compile_dir(Path(killick.__file__).parent, quiet=1)
    print(f"Django {projects.DJANGO}; {_machine()}\n")
    print("| Work | Measured |\n|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"KILLICK_HOME": home, "GIT_CONFIG_GLOBAL": os.devnull}
        for name in ("KILLICK_DIR", "ALETHEIA_DIR", "KILLICK_SEMANTIC", "CLAUDE_PROJECT_DIR"):
            os.environ.pop(name, None)
        for figure in _figures(options):
            print(figure, flush=True)
    print(f"\nThe run took {time.perf_counter() - started:.0f} s.")


def _figures(options: argparse.Namespace) -> Iterator[Figure]:
    if options.huge is None:
        return (figure for row in options.rows for figure in ROWS[row](options.sizes))
    return (figure for part in options.huge or HUGE for figure in HUGE[part]())


def _machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = f"{os.cpu_count()} cores of {model[1] if model else platform.machine()}"
    is_optimised = "--enable-optimizations" in sysconfig.get_config_var("CONFIG_ARGS")
    python = (
        f"Python {platform.python_version()}, built {'with' if is_optimised else 'without'} PGO"
    )
    return f"{python}; {processor}; load {os.getloadavg()[0]:.1f}"


if __name__ == "__main__":
    main()
