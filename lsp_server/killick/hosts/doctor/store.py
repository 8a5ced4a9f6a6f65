"""Whether the store can be read and written."""

import os
from collections.abc import Iterator
from pathlib import Path

from killick.hosts.doctor.findings import Finding, advice, fault, ok
from killick.project import Project
from killick.render import text
from killick.userdata.folders import cache_home, data_home


def check_folders(project: Project) -> Iterator[Finding]:
    if not _can_write_in(folder := project.store / "memories"):
        yield fault("store", f"{folder} cannot be written", "make it a folder that you may write")
    for folder in (data_home(), cache_home()):
        if not _can_write_in(folder):
            mend = "set KILLICK_HOME to a folder that you may write"
            yield fault("store", f"{folder} cannot be written", mend)


def check_memories(project: Project) -> Iterator[Finding]:
    report = project.verify()
    yield ok("store", f"{text.memories(len(report.memories), 'active')} in {project.store}")
    for problem in report.problems:
        yield fault("store", str(problem), "correct the file, or delete it")
    if broken := sum(each.is_broken for each in report.memories):
        yield advice("store", text.memories(broken, "stale"), "run `killick verify` to see why")


def _can_write_in(folder: Path) -> bool:
    nearest = next(each for each in (folder, *folder.parents) if os.path.lexists(each))
    return os.access(nearest, os.W_OK | os.X_OK) and nearest.is_dir()
