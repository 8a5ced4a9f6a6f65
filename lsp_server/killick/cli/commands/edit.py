import os
import subprocess
from argparse import ArgumentParser, Namespace
from pathlib import Path

from killick.base.encoding import decode
from killick.base.errors import KillickError
from killick.cli.opening import project_for
from killick.cli.output import Exit, show
from killick.live import drafts
from killick.render import payloads, text
from killick.userdata.folders import project_key

_NOTES = """\
The editor is $VISUAL or $EDITOR. A new claim, anchor, link, subject or value
supersedes the memory, and the rest changes in place. After a refusal, edit
again to go on with your text."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = _NOTES
    parser.add_argument("id", metavar="ID")


def run(options: Namespace) -> Exit:
    project = project_for(options)
    if not (verdict := project.get(options.id)).memory.is_active:
        raise KillickError(f"{verdict.id} is {verdict.memory.status}; restore it first")
    original = project.draft(verdict.id)
    file = drafts.folder() / f"edit-{project_key(project.root)}-{verdict.id}.md"
    if not file.exists():
        drafts.write_file(file, original)
    try:
        edited = _edited(file)
        is_changed = edited.strip() not in ("", original.strip())
        result = project.revise(verdict.id, edited, source="cli") if is_changed else verdict
    except KillickError as refusal:
        sequel = f"your text is kept in {file}, and `killick edit {verdict.id}` opens it again"
        refusal.args = (f"{refusal}; {sequel}",)
        raise
    file.unlink()
    told = text.receipt(result) if is_changed else f"{verdict.id} is unchanged"
    show(options, payloads.receipt(result), told)
    return Exit.FINE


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
