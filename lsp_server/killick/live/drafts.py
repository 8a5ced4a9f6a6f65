"""Memories in the making, for editors that cannot ask for a line of text.

A draft is a memory file in the user's cache, outside the store and outside git. It names its
project, so that whichever server opens it can finish it.
"""

import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path

from killick.base.errors import KillickError
from killick.engine.revising import note_from, parse_draft
from killick.evidence.sealing import surviving_anchors
from killick.evidence.verdicts import Verdict
from killick.live.project import SOURCE
from killick.memory.format.front_matter import quoted, read_document
from killick.memory.note import Note
from killick.userdata.folders import cache_home

_GUIDE = """\
# A draft: write the claim below, then run this file's "{action}" code action.
# Saving alone does nothing. To give up, close the file."""


def start_draft(root: Path, anchors: Sequence[str]) -> Path:
    return _write(root, "Remember", claim="", fields={"anchors": anchors}, body="")


def start_successor(root: Path, verdict: Verdict) -> Path:
    memory = verdict.memory
    anchors = [str(each) for each in surviving_anchors(verdict, implied=False)]
    lists = {"anchors": anchors, "tags": memory.tags, "supersedes": [memory.id]}
    lists |= {"aliases": memory.aliases, "links": memory.subject_links}
    values = {"subject": memory.subject, "ttl": memory.ttl, "confidence": str(memory.confidence)}
    claim = verdict.suggestion or memory.claim
    return _write(root, "Supersede", claim, lists | values, memory.body)


def is_draft(file: Path) -> bool:
    return file.parent == folder() and file.name.startswith("draft-")


def root_of(draft: str) -> Path:
    for entry in read_document(draft, frozenset(("claim", "anchors"))).entries:
        if entry.key == "project" and isinstance(entry.value, str):
            return Path(entry.value)
    raise KillickError("the draft no longer names its project")


def note_of(draft: str) -> Note:
    return note_from(parse_draft(draft, other_keys=("project", "supersedes")), SOURCE)


def _write(
    root: Path, action: str, claim: str, fields: Mapping[str, Sequence[str]], body: str
) -> Path:
    lines = ["---", _GUIDE.format(action=action), f"claim: {quoted(claim) if claim else ''}"]
    for key, value in fields.items():
        if value and isinstance(value, str):
            lines.append(f"{key}: {quoted(value)}")
        elif value:
            lines += [f"{key}:", *(f"  - {quoted(item)}" for item in value)]
    lines += [f"project: {quoted(str(root))}", "---", body]
    content = "\n".join(lines).rstrip("\n") + "\n"
    return write_file(folder() / f"draft-{secrets.token_hex(4)}.md", content)


def write_file(file: Path, content: str) -> Path:
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.write_text(content, encoding="utf-8", newline="\n")
    except OSError as error:
        raise KillickError(f"cannot write a draft to {file.parent}: {error.strerror}") from error
    return file


def folder() -> Path:
    return cache_home() / "drafts"
