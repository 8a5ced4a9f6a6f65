"""Claude Code's memory: a file for each note, and an index that points to them."""

import re
from collections.abc import Iterator

from killick.importing.blocks import Document
from killick.importing.candidates import Candidate, Entry, Fault, File, Omission
from killick.importing.prose import claim_and_rest, paragraphs
from killick.importing.readers import markdown
from killick.lint import Checker
from killick.memory.format.front_matter import FormatError, Value, is_empty, read_document

INDEX = "MEMORY.md"
# A line that links to a note beside the index sums that note up, which may be a personal one.
_POINTER = re.compile(
    r"^\[[^\]]*\]\([^):]+\.md\)|^`?[\w./-]+\.md`?(?: [-\u2013—]|:|$)|\]\((?:\./)?[\w-]+\.md\)"
)
_TYPES = ("user", "feedback", "project", "reference")


def is_note(file: File) -> bool:
    settings = Document(file.text()).settings
    if "description" in settings and ("metadata" in settings or "type" in settings):
        kind = re.search(r"(?m)^\s*type: *\W?(\w+)", file.text())
        if kind and kind[1] in _TYPES:
            return True
    is_in_its_folder = file.path.parent.name == "memory" and ".claude" in file.path.parts
    return bool(settings) and is_in_its_folder


def read_index(file: File, checker: Checker) -> Iterator[Candidate]:
    """An index may hold notes of its own, as it did before there was a file for each."""
    return (each for each in markdown.read(file, checker) if not _POINTER.search(each.bare_claim))


def read(file: File, checker: Checker) -> Iterator[Entry]:
    try:
        document = read_document(file.text(), prose_keys=frozenset(("name", "description")))
    except FormatError as error:
        yield Fault(file.at(error.line), str(error))
        return
    fields = {entry.key.lower(): entry.value for entry in document.entries}
    if isinstance(nested := fields.get("metadata"), dict):
        fields = nested | fields
    prose = (block.text for block in Document(document.body).blocks if block.kind == "text")
    description, kind = _text(fields.get("description", "")), _text(fields.get("type", ""))
    claim, rest = claim_and_rest(description or next(prose, ""))
    if not claim:
        yield Omission(file.name, "it is empty")
        return
    yield Candidate(
        claim,
        file.name,
        body=paragraphs(rest if description else "", document.body),
        tags=(kind,) if kind else (),
        kind="preference" if kind == "feedback" else "fact",
        is_lasting=kind == "feedback",
        # A note that came with a clone is about somebody else.
        is_personal=kind.lower() == "user" and (file.is_ignored or not file.is_in_project),
        objection=next((each.message for each in markdown.dead_references(file, checker)), ""),
    )


def _text(value: Value) -> str:
    return value.strip() if isinstance(value, str) and not is_empty(value) else ""
