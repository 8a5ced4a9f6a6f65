"""Architecture decision records, after Nygard or MADR: one note for each decision in force."""

import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import PurePath

from killick.base.times import parse_time
from killick.importing.blocks import Block, Document
from killick.importing.candidates import Candidate, File
from killick.importing.prose import claim_and_rest

_FOLDER = re.compile(r"adrs?|(?:[\w-]+[-_])?decisions?(?:[-_](?:records|log))?", re.IGNORECASE)
_NO_RECORD = re.compile(r"readme|index|(?:.*[-_])?template", re.IGNORECASE)
_DECISION = re.compile(r"(?:\d+\. )?(?:the )?decisions?(?: outcome)?:?", re.IGNORECASE)
_NUMBER = re.compile(r"^\[?(?:[A-Z]{3}[- ]?\d+\]?[.:]?|\d+[.:]|0\d+)(?: [-\u2013—])? +")
_NOT_IN_FORCE = re.compile(
    r"\W*(?:super[sc]eded|deprecated|rejected|proposed|draft|withdrawn|obsolete|replaced)\b"
    r"|(?:.*[(,.;] ?|accepted )super[sc]eded by\b",
    re.IGNORECASE,
)


def is_in_folder_of_records(path: PurePath) -> bool:
    return _FOLDER.fullmatch(path.parent.name) is not None


def is_record(file: File) -> bool:
    if is_in_folder_of_records(file.path):
        return True
    document = Document(file.text())
    return bool(document.section(_DECISION) and _field(document, "status"))


def read(file: File) -> Iterator[Candidate]:
    if _NO_RECORD.fullmatch(file.path.stem):
        return
    document = Document(file.text())
    heading = next((block.text for block in document.blocks if block.level == 1), "")
    title = _NUMBER.sub("", heading or document.settings.get("title", file.path.stem))
    section = document.section(_DECISION)
    status = _field(document, "status")
    yield Candidate(
        ": ".join(filter(None, (title.rstrip("."), _opening(section)))),
        file.at(section[0].lines.start if section else 0),
        body=document.text_of(section) if section else "\n".join(document.lines),
        tags=("decision",),
        created=_date(document),
        kind="decision",
        is_lasting=True,
        objection=f'its status is "{status}"' if _NOT_IN_FORCE.match(status) else "",
    )


def _opening(section: list[Block]) -> str:
    """The first paragraph, with the list that it introduces."""
    prose = [block for block in section if block.kind in ("text", "lead-in")]
    if not prose:
        return ""
    text = prose[0].text.rstrip(":")
    items = [block.text.rstrip(".:") for block in prose if block.lead_ins == (prose[0].text,)]
    return claim_and_rest(f"{text}: {'; '.join(items)}" if 0 < len(items) < 6 else text)[0]


def _field(document: Document, name: str) -> str:
    """From the front matter, a section of its own, or a line such as `Status: accepted`."""
    if value := document.settings.get(name):
        return value
    if section := document.section(re.compile(f"{name}:?", re.IGNORECASE)):
        return " ".join(block.text for block in section)
    line = re.compile(rf"[\s>|*_-]*{name}[*_ ]*[:|][*_ ]*([^|]+)", re.IGNORECASE)
    return next((match[1].strip() for match in map(line.match, document.lines) if match), "")


def _date(document: Document) -> datetime | None:
    written = _field(document, "date")
    return parse_time(written) or parse_time(written[:10])
