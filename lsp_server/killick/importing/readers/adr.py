"""Architecture decision records, after Nygard or MADR: one note for each decision in force."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import PurePath

from killick.base.times import parse_time
from killick.importing.blocks import DANGLING, STRUCK, Block, Document, sections
from killick.importing.candidates import Candidate, Entry, File, Omission
from killick.importing.prose import claim_and_rest


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


def _title(words: str) -> re.Pattern[str]:
    """A heading, with or without a number or a sign before it."""
    return _pattern(rf"[\W\d]*(?:{words})\W*")


_FOLDER = _pattern(r"adrs?|(?:[\w-]+[-_])?decisions?(?:[-_](?:records|log))?")
_NO_RECORD = _pattern(r"readme|_?index|toc|(?:[^1-9]*[-_])?template(?:[-_.].*)?")
_NUMBER = re.compile(r"^\[?(?:[A-Z]{3}[- ]?\d+\]?[.:]?|\d+[.:]|0\d+)(?: [-\u2013—])?(?: +|$)")
_OUTCOME = _title(r"decision outcome|final decision|chosen (?:option|solution)")
_DECISION = _title(r"(?:the )?decisions?(?: and (?:rationale|justification))?")
_PROPOSAL = _title("proposal")
_OPTIONS = _title(
    r"(?:(?:considered|other|rejected|possible) )?(?:options|alternatives)(?: considered)?"
    r"|pros and cons.*"
)
_ASIDE = _title(r"(?:\w+ )?(?:consequences|drivers)|context.*|status|confirmation|validation")
_TURNED_DOWN = _pattern(r".*(?:[(\[]|[-\u2013—:] )(?:rejected|not chosen)\b")
_AN_OPTION = _pattern(
    r"\W*(?:(?:option|alternative) (?:\d+|[a-f])|the (?:first|second|third|last|other) option)\b"
    rf"|{_TURNED_DOWN.pattern}"
)
_A_CHOICE = _pattern(
    r"\b(?:(?:is|was) (?:chosen|selected|accepted|decided)(?! against)"
    r"|we(?:'ve| have)? (?:chose|chosen|selected|decided (?:to|on)|will))\b"
)
_PICTURE = re.compile(r"!\[[^\]]*\]\([^)]*\)")
_BESIDE_THE_DECISION = _pattern(f"{_OPTIONS.pattern}|{_ASIDE.pattern}|(?:{_AN_OPTION.pattern}).*")
_TELLS_OF_OPTIONS = _pattern(
    r"\W*(?:we (?:have )?(?:considered|evaluated|compared|looked at|rejected|ruled out)\b"
    r"(?!.*\b(?:cho[os]+e|decided|will|selected)\b)|rejected\b)"
    r"|.*\b(?:options|alternatives)(?: \w+){0,2}:$"
)
_CHOSEN = _pattern(
    r"\W*(?:(?:chosen|selected) (?:option|solution)|decision:)|.*\((?:chosen|selected|accepted)\)"
)
_PLACEHOLDER = _pattern(
    r"""chosen option:\s*(?:["']?[\[{](?:title of )?option|""|$)|.*\?$"""
    r"|(?:TBD|TODO)\b|the change that we.re proposing"
)
_IN_FORCE = _pattern(
    r"\b(?:accept|approv|adopt|agreed|decided|implemented|active|done|complete|final|amend|in force"
    r"|super[sc]edes|akzeptiert|angenommen|ace[pi]ta|aceito|accett|принят)|接受|采纳|採用|承認"
)
_NOT_IN_FORCE = _pattern(
    r"(?:^\W*|[(,.;→>] ?|accepted )"
    r"(?:super[sc]eded|deprecated|rejected|withdrawn|obsolete|replaced)\b"
    r"|^\W*(?:proposed|draft|not|pending|awaiting|to be)\b"
)
_A_STATUS = _pattern(rf"(?:<\w+>)?\W*(?:status\b|proposed|draft|{_IN_FORCE.pattern})")
_LINK = re.compile(r"\[[^\[\]]*\]\([^()]*\)")
_MOST_ITEMS = 5


def is_in_folder_of_records(path: PurePath) -> bool:
    """MADR lets numbered records stand in a folder for each category."""
    is_in_category = re.match(r"\d{3,}-\D", path.name) and _FOLDER.fullmatch(
        path.parent.parent.name
    )
    return bool(_FOLDER.fullmatch(path.parent.name) or is_in_category)


def is_record(file: File) -> bool:
    if is_in_folder_of_records(file.path):
        return True
    document = Document(file.text())
    blocks = document.blocks
    has_form = _field(document, blocks, "status") or sections(blocks, _OPTIONS)
    return bool(sections(blocks, _OUTCOME) or (has_form and sections(blocks, _DECISION)))


def read(file: File) -> Iterator[Entry]:
    if _NO_RECORD.fullmatch(file.path.stem):
        yield Omission(file.name, "it is an index or a template")
        return
    document = Document(file.text())
    yield from (_entry(file, document, record) for record in _records(document.blocks))


def _records(blocks: list[Block]) -> list[list[Block]]:
    """A file is one record, or a log that has a heading for each."""
    decisions = _decisions(blocks)
    level = decisions[0][0].level - 1 if decisions else 0
    starts = [at for at, block in enumerate(blocks) if level and block.level == level]
    parts = [blocks[start:end] for start, end in pairwise([*starts, len(blocks)])]
    records = [part for part in parts if _decisions(part)]
    return records if len(records) > 1 else [blocks]


def _entry(file: File, document: Document, record: list[Block]) -> Entry:
    section = next(iter(_decisions(record)), [])[1:]
    origin = file.at(section[0].lines.start if section else 0)
    title = _NUMBER.sub("", _title_of(document, record)).rstrip(".")
    has_headings = any(block.level for block in record)
    opening = _opening(section if has_headings else record)
    opening = opening or _chosen(_without(record, _OPTIONS))
    # A title alone can tell a decision, but not if the record leaves room for one.
    if not opening and (not title or _decisions(record) or sections(record, _OPTIONS)):
        return Omission(origin, "it states no decision")
    title = title or re.sub(r"^(?i:adr)?[\W\d_]*", "", file.path.stem).replace("-", " ")
    status = _field(document, record, "status") or _struck_status(document, record)
    date = STRUCK.sub("", _field(document, record, "date")).strip()
    return Candidate(
        ": ".join(filter(None, (title, opening))),
        origin,
        body=document.text_of(section or record) if record else "",
        tags=("decision",),
        created=parse_time(date) or parse_time(date[:10]),
        kind="decision",
        is_lasting=True,
        objection="" if _is_in_force(status) else f'its status is "{status}"',
    )


def _title_of(document: Document, record: list[Block]) -> str:
    heading = next((block for block in record if block.level), None)
    is_titled = heading and not _is_a_part(heading)
    return heading.text if heading and is_titled else document.settings.get("title", "")


def _is_a_part(heading: Block) -> bool:
    return any(each.fullmatch(heading.text) for each in (_ASIDE, _OPTIONS, _OUTCOME, _DECISION))


def _decisions(blocks: list[Block]) -> list[list[Block]]:
    """The sections that say what was decided. An option may have one of its own."""
    found = sections(blocks, _OUTCOME) or sections(_without(blocks, _OPTIONS), _DECISION)
    # A log may itself be titled "Decisions".
    found = [inner for each in found for inner in sections(each[1:], _DECISION) or [each]]
    return found or sections(blocks, _PROPOSAL)


def _without(blocks: list[Block], title: re.Pattern[str]) -> list[Block]:
    dropped = {block for section in sections(blocks, title) for block in section}
    return [block for block in blocks if block not in dropped]


def _opening(section: list[Block]) -> str:
    """What is marked as chosen, or else the first paragraph that is not about the options."""
    if chosen := _chosen(section):
        return chosen
    prose = _prose(_without(section, _BESIDE_THE_DECISION))
    told = (block for block in prose if not any(map(_weighs, (*block.lead_ins, block.text))))
    first = next(told, None)
    return _statement(first, prose) if first and not _PLACEHOLDER.match(first.text) else ""


def _chosen(blocks: list[Block]) -> str:
    marked = (block for block in blocks if block.kind != "code" and _CHOSEN.match(block.text))
    first = next((block for block in marked if not _is_a_part(block) or not block.level), None)
    return _statement(first, _prose(blocks)) if first and not _PLACEHOLDER.match(first.text) else ""


def _weighs(text: str) -> bool:
    is_of_options = _AN_OPTION.match(text) or _TELLS_OF_OPTIONS.match(text)
    return bool(is_of_options and not _A_CHOICE.search(text))


def _prose(blocks: list[Block]) -> list[Block]:
    prose = (block for block in blocks if block.kind in ("text", "lead-in") and block.text)
    return [block for block in prose if not _PICTURE.fullmatch(block.text)]


def _statement(first: Block, prose: list[Block]) -> str:
    """A paragraph, with the list or the reason that it leads up to."""
    after = [block for block in prose if block.lines.start > first.lines.start]
    # The last sentence before a list is a block of its own.
    last = next((b for b in prose if b.lines == first.lines and DANGLING.search(b.text)), first)
    text = first.text if last is first else f"{first.text} {last.text}"
    listed = (block.text for block in after if block.lead_ins == (*last.lead_ins, last.text))
    items = [each.rstrip(".:") for each in listed if not _TURNED_DOWN.match(each)]
    if len(items) > _MOST_ITEMS:
        items[_MOST_ITEMS:] = [f"and {len(items) - _MOST_ITEMS} more"]
    if items:
        text = f"{text.rstrip(':')}: {'; '.join(items)}"
    elif DANGLING.search(text):
        reason = next((block.text for block in after if block.heading == first.heading), "")
        text = f"{text} {reason}" if reason else DANGLING.sub("", text)
    return claim_and_rest(re.sub(":$", " (see the body)", text))[0]


def _is_in_force(status: str) -> bool:
    """A status that is not known to mean accepted may mean rejected."""
    words = _LINK.sub("", STRUCK.sub("", status))
    return not status or bool(_IN_FORCE.search(words) and not _NOT_IN_FORCE.search(words))


def _struck_status(document: Document, record: list[Block]) -> str:
    """Blocks leave struck text out, and a record without a status would count as accepted."""
    struck = STRUCK.findall(document.text_of(record)) if record else []
    return next(filter(_A_STATUS.match, struck), "")


def _field(document: Document, record: list[Block], name: str) -> str:
    """From the front matter, a section of its own, a table, or a line like `Status: accepted`."""
    if value := document.settings.get(name):
        return value
    blocks = _prose(own := _without(record, _OPTIONS))
    for _, *section in sections(own, _title(name)):
        return "; ".join(each.text for each in _prose(section) if not each.text.startswith("[ ] "))
    in_a_column = _pattern(rf"(?:^|.*; ){name}: ([^;]+)")
    in_a_line = _pattern(rf"[\s>|*_-]*{name}[*_ ]*[:|][*_ ]*([^|]+)")
    for block in blocks:
        lines = document.lines[block.lines.start : block.lines.stop]
        is_a_row = lines[0].lstrip().startswith("|")
        matches = (is_a_row and in_a_column.match(block.text), *map(in_a_line.match, lines))
        if match := next(filter(None, matches), None):
            return match[1].strip()
    return ""
