"""A Dialeto note: front matter with `id`, `at`, `voice`, `stance` and `subjects`, then a claim."""

import re
from collections.abc import Iterator

from killick.base.errors import KillickError
from killick.importing.blocks import Document
from killick.importing.candidates import Candidate, Entry, Fault, File, date_of
from killick.importing.prose import claim_and_rest, paragraphs
from killick.memory.format.front_matter import FormatError, Value, read_document
from killick.memory.record import Kind

_WITHDRAWN = re.compile(r"retract|withdr[ae]w|supersed|reject|den[yi]|refut")
_UNSURE = re.compile(r"infer|question|ask|doubt|hypothe|guess|suspect|tentative|wonder|disput|open")
_KINDS: dict[str, Kind] = {
    "prefer": "preference",
    "deci": "decision",
    "rule": "rule",
    "require": "requirement",
    "correct": "correction",
}
"""By how a stance starts."""


def is_note(file: File) -> bool:
    settings = Document(file.text()).settings
    return "stance" in settings or {"voice", "at"} <= settings.keys()


def read(file: File) -> Iterator[Entry]:
    try:
        yield _candidate(file)
    except FormatError as error:
        yield Fault(file.at(error.line), str(error))


def _candidate(file: File) -> Candidate:
    document = read_document(file.text(), prose_keys=frozenset())
    values = {entry.key.lower(): _texts(entry.value) for entry in document.entries}
    at, voice, stance = (" ".join(values.get(key, ())) for key in ("at", "voice", "stance"))
    try:
        created = date_of("at", at)
    except KillickError as error:
        line = next(entry.line for entry in document.entries if entry.key.lower() == "at")
        raise FormatError(str(error), line) from error
    opening, _, details = document.body.strip().partition("\n\n")
    bare_claim, rest = claim_and_rest(opening)
    # A recalled line shows no tags, so a doubt has to stand in the claim itself.
    doubts = [each for each in (voice, stance) if _UNSURE.match(each.lower())]
    subjects = [part.strip() for each in values.get("subjects", ()) for part in each.split(",")]
    labels = [f"{key}:{value}" for key, value in (("voice", voice), ("stance", stance)) if value]
    kinds = (kind for start, kind in _KINDS.items() if stance.lower().startswith(start))
    kind: Kind = "fact" if doubts else next(kinds, "fact")
    return Candidate(
        f"Unconfirmed ({', '.join(doubts)}): {bare_claim}" if doubts and bare_claim else bare_claim,
        "#".join([file.name, *(each for each in values.get("id", ()) if each != file.path.stem)]),
        body=paragraphs(rest, details),
        tags=(*subjects, *labels),
        created=created,
        kind=kind,
        is_lasting=kind != "fact",
        bare_claim=bare_claim,
        objection=f'its stance is "{stance}"' if _WITHDRAWN.match(stance.lower()) else "",
    )


def _texts(value: Value) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [str(item) for item in items if isinstance(item, str) and item]
