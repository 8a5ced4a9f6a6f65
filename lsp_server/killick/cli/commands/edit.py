import os
import subprocess
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from killick.base.digests import digest
from killick.base.encoding import decode
from killick.base.errors import KillickError
from killick.cli.opening import project_for
from killick.cli.output import Exit, show
from killick.live import drafts
from killick.project import Project
from killick.render import payloads, text
from killick.userdata.folders import project_key

_NOTES = """\
The editor is $VISUAL or $EDITOR. A new claim, anchor, link, subject or value
supersedes the memory, and the rest changes in place. After a refusal, edit
again to go on with your text, unless the memory has changed meanwhile."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = _NOTES
    parser.add_argument("id", metavar="ID")


def run(options: Namespace) -> Exit:
    project = project_for(options)
    if not (verdict := project.get(options.id)).memory.is_active:
        way_on = _way_on(project, verdict.id)
        raise KillickError(f"{verdict.id} is {verdict.memory.status}; {way_on}")
    original = project.draft(verdict.id)
    file = _draft(f"edit-{project_key(project.root)}-{verdict.id}", original)
    try:
        edited = _edited(file)
        is_changed = edited.strip() not in ("", original.strip())
        if is_changed and project.draft(verdict.id) != original:
            raise KillickError(f"{verdict.id} or its code has changed meanwhile")
        result = project.revise(verdict.id, edited, source="cli") if is_changed else verdict
    except KillickError as refusal:
        way_on = f"; {_way_on(project, verdict.id)}" if project.has(verdict.id) else ""
        refusal.args = (f"{refusal}; your text is kept in {file}{way_on}",)
        raise
    file.unlink()
    told = text.receipt(result) if is_changed else f"{verdict.id} is unchanged"
    show(options, payloads.receipt(result), told)
    return Exit.FINE


def _way_on(project: Project, memory_id: str) -> str:
    """To restore one that has a successor would retire somebody else's version."""
    if (memory := project.get(memory_id).memory).is_active:
        return "run `killick edit` again"
    if memory.superseded_by and (heirs := project.history(memory_id).in_use):
        heir = heirs[-1]
        return f"run `killick edit {heir.id}` for its successor, “{text.one_line(heir.claim)}”"
    return "restore it first"


def _draft(name: str, original: str) -> Path:
    """One that was begun from another version is not taken up, since it would undo the changes."""
    file = drafts.folder() / f"{name}-{digest(original, 8)}.md"
    for older in (each for each in drafts.folder().glob(f"{name}-{'?' * 8}.md") if each != file):
        print(f"killick: your text for an earlier version is in {older}", file=sys.stderr)
    return file if file.exists() else drafts.write_file(file, original)


def _edited(file: Path) -> str:
    """As git does, this leaves the editor's name and flags to the shell."""
    is_windows = os.name == "nt"
    editor = (
        os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if is_windows else "vi")
    )
    command = f'{editor} "{file}"' if is_windows else [f'{editor} "$0"', str(file)]
    if code := subprocess.run(command, shell=True, check=False).returncode:
        raise KillickError(f"the editor `{editor}` ended with the code {code}")
    try:
        return decode(file.read_bytes(), "strict").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise KillickError("the text was not saved as UTF-8") from None
