"""What a command costs, and one line of the table."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

KILLICK = [str(Path(sys.executable).with_name("killick"))]
_METER = [sys.executable, "-I", "-S", str(Path(__file__).with_name("meter.py"))]


class Figure(NamedTuple):
    work: str
    measured: str

    def __str__(self) -> str:
        return f"| {self.work} | {self.measured} |"


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


def run(
    command: Sequence[str], folder: Path, stdin: str = "", codes: Sequence[int] = (0,), **env: str
) -> Run:
    with tempfile.NamedTemporaryFile("r") as report:
        result = subprocess.run(
            [*_METER, report.name, *command],
            cwd=folder,
            input=stdin,
            env=os.environ | env,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        if result.returncode not in codes:
            raise SystemExit(
                f"{' '.join(command)} failed:\n{result.stderr or result.stdout[-999:]}"
            )
        return Run(*map(float, report.read().split()), result.stdout)


def typical(runs: Iterable[Run]) -> Run:
    """The median times, and the highest peak."""
    seconds, cpu_seconds, megabytes, outputs = zip(*runs, strict=True)
    return Run(median(seconds), median(cpu_seconds), max(megabytes), outputs[0])


def p95(values: Sequence[float]) -> float:
    return sorted(values)[round(0.95 * (len(values) - 1))]


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def ratio(one: float, other: float) -> str:
    return f"{one / other:.2f}x ({duration(one)} / {duration(other)})"


def run_ratio(one: Run, other: Run) -> str:
    return f"{ratio(one.seconds, other.seconds)}; CPU {one.cpu_seconds / other.cpu_seconds:.2f}x"
