"""Whether the grammars load, the store can be used, and the hosts are set up."""

import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from killick.base.errors import KillickError
from killick.code.languages import OPTIONAL, TABLES, is_installed, load
from killick.code.syntax.parsing import parse
from killick.hosts.doctor.findings import Finding, advice, fault, ok
from killick.hosts.setup.catalog import HOSTS, Host
from killick.hosts.setup.files import File
from killick.hosts.setup.fitting import host_in, objection, personal_remarks
from killick.hosts.setup.parts import Hooks, Notes, Part
from killick.project import Project
from killick.recall import model
from killick.render import text
from killick.userdata.folders import cache_home, data_home

_LARGE_STORE = 200


def check_grammars() -> Iterator[Finding]:
    tables = list(filter(is_installed, TABLES))
    faults = list(filter(None, map(_grammar_fault, tables)))
    extras = (f"; killick[{OPTIONAL[each]}] adds one" for each in TABLES if each not in tables)
    yield from faults or [ok("grammars", f"all {len(tables)} load{''.join(extras)}")]


def _grammar_fault(table: str) -> Finding | None:
    language = load(table)
    try:
        parse(b"", language)
    # A grammar built for another tree-sitter raises ValueError.
    except (ImportError, AttributeError, ValueError) as error:
        package = language.grammar.partition(":")[0].replace("_", "-")
        message = f"the {language.name} grammar does not load ({error})"
        return fault("grammars", message, f"reinstall killick, which pins the right {package}")
    return None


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
    if len(report.memories) >= _LARGE_STORE and not (
        model.is_installed() and model.has_libraries()
    ):
        mend = f"run `killick setup semantic` ({model.MEGABYTES} MB)"
        message = "in a store this large, words alone miss many memories"
        yield advice("recall", message, mend if model.has_libraries() else model.NEEDS_EXTRA)


def _can_write_in(folder: Path) -> bool:
    nearest = next(each for each in (folder, *folder.parents) if os.path.lexists(each))
    return os.access(nearest, os.W_OK | os.X_OK) and nearest.is_dir()


def connected_hosts(root: Path) -> dict[str, Host]:
    hosts = {name: host_in(root, name) for name in HOSTS}
    return {name: host for name, host in hosts.items() if _names_killick(root, host)}


def check_hosts(root: Path) -> Iterator[Finding]:
    """Whether their files register the server and the hooks. No command in them is run."""
    if not (connected := connected_hosts(root)):
        mend = f"run `killick setup {'|'.join(HOSTS)}`, unless you use the plugin"
        yield advice("hosts", "no coding agent is set up in this project", mend)
    for name, host in connected.items():
        # Two parts in one file would name its faults twice.
        yield from dict.fromkeys(_check_host(root, name, host))
        yield from (advice(name, remark) for remark in personal_remarks(root, host))


def _check_host(root: Path, name: str, host: Host) -> Iterator[Finding]:
    for part in host.parts:
        try:
            file = File.read(root, part.path)
            with file.named_in_errors():
                yield from _check_part(name, part, file)
                if cause := objection(host, part, file):
                    yield fault(name, f"{part.path}: {cause}", "save it as plain JSON in UTF-8")
        except KillickError as error:
            yield _flaw(part)(name, str(error), f"correct it, then run `killick setup {name}`")


def _flaw(part: Part) -> Callable[[str, str, str], Finding]:
    """An agent can do without the notes."""
    return advice if isinstance(part, Notes) else fault


def _names_killick(root: Path, host: Host) -> bool:
    """A malformed file counts by its words, so that it is reported and not passed over."""
    for part in (*host.servers, host.hooks):
        text = ""
        try:
            file = File.read(root, part.path)
            with file.named_in_errors():
                if part.is_in(text := file.text):
                    return True
        except KillickError:
            if "killick" in text:
                return True
    return False


def _check_part(name: str, part: Part, file: File) -> Iterator[Finding]:
    again = f"run `killick setup {name}`"
    if part.is_outdated(file.text):
        yield _flaw(part)(name, f"{part.path} has {part.title} of an older setup", again)
    elif isinstance(part, Notes):
        return  # A team may have worded its own.
    elif not part.is_in(file.text):
        yield advice(name, f"{part.path} lacks {part.title}", again)
    elif isinstance(part, Hooks) and (events := part.missing_events(file.text)):
        yield fault(name, f"{part.path} has no hook for {', '.join(events)}", again)
    else:
        yield ok(name, f"{part.path} has {part.title}")
    for program in dict.fromkeys(part.programs(file.text)):
        if _is_missing(file.root, program):
            mend = (
                "put it on PATH" if program == "killick" else "install it, or correct the command"
            )
            yield fault(name, f"{part.path} runs {program}, which cannot be found", mend)
    yield from (advice(name, f"{part.path}: {each}") for each in part.remarks(file.text))


def _is_missing(root: Path, program: str) -> bool:
    """What a variable stands for is the host's business."""
    if any(sign in program for sign in "$%=~"):
        return False
    return not shutil.which(program if Path(program).name == program else str(root / program))
