"""The memories in a claude.ai export: what Claude has noted of the user, as pieces of Markdown."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from killick.base.errors import KillickError
from killick.importing.blocks import Document
from killick.importing.candidates import Candidate, Entry, Fault, File, date_of
from killick.importing.readers.markdown import notes_in

KEYS = ("conversations_memory", "project_memories", "memory_files")
_BOLD_TITLE = re.compile(r"^ {0,3}\*\*([^*\n]{1,80})\*\*[ \t]*$", re.MULTILINE)
_ITALIC_TITLE = re.compile(r"^ {0,3}\*([^*\n]{1,80})\*[ \t]*$", re.MULTILINE)
_VOICE = re.compile(r"^([ \t]*- )\[(stated|observed|inferred)\] ", re.MULTILINE)


def read(file: File) -> Iterator[Entry]:
    projects = dict(_project_names(file))
    for account in _objects(file.json()):
        for part, scope, text, date in _pieces(account, projects):
            origin = f"{file.name}#{part}"
            try:
                yield from _notes(file, origin, scope, text, date)
            except KillickError as error:
                yield Fault(origin, str(error))


def _pieces(
    account: dict[str, Any], projects: dict[str, str]
) -> Iterator[tuple[str, str, object, object]]:
    """Each with its name, what it is about, its text and its date."""
    yield "conversations", "", account.get("conversations_memory") or "", None
    by_project = account.get("project_memories") or {}
    if not isinstance(by_project, dict):
        raise KillickError("`project_memories` is not a text for each project")
    for uuid, text in by_project.items():
        yield uuid, f"In the claude.ai project {projects.get(uuid, uuid[:8])}", text or "", None
    for each in _objects(account.get("memory_files")):
        path = str(each.get("path", "")).strip("/")
        yield path, path.removesuffix(".md"), each.get("content"), each.get("updated_at")


def _notes(file: File, origin: str, scope: str, text: object, date: object) -> list[Candidate]:
    if not isinstance(text, str):
        raise KillickError("this memory is not text")
    titled = _ITALIC_TITLE.sub(r"### \1", _BOLD_TITLE.sub(r"## \1", text.replace("\r\n", "\n")))
    plain = _VOICE.sub(lambda m: m[1] + ("Unconfirmed: " if m[2] == "inferred" else ""), titled)
    created = date_of("updated_at", date)
    return [
        replace(each, origin=origin, created=created, is_personal=True)
        for each in notes_in(Document(plain), file, scope)
    ]


def _project_names(file: File) -> Iterator[tuple[str, str]]:
    """From the rest of the export, if that is at hand."""
    folder = file.path.parent
    top = folder.parent if folder.name == "memories" else folder
    for path in (top / "projects.json", *top.glob("projects/*.json")):
        with suppress(KillickError, OSError):
            named = (each for each in _objects(file._replace(path=path).json()) if each.get("name"))
            yield from ((str(each.get("uuid")), str(each["name"])) for each in named)


def _objects(value: object) -> list[dict[str, Any]]:
    items = value if isinstance(value, list) else [value]
    return [each for each in items if isinstance(each, dict)]
