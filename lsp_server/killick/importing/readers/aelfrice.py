"""The beliefs in an aelfrice database, which is only ever read."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from killick.base.errors import KillickError
from killick.importing.candidates import Candidate, Entry, Fault, File, date_of
from killick.importing.prose import claim_and_rest

_LASTING_TYPES = ("preference", "requirement", "correction")
Belief = dict[str, Any]


def users_own_database() -> Path:
    """Where `aelf lock --user` keeps the rules for all of somebody's repositories."""
    named = os.environ.get("AELFRICE_USER_DB")
    return Path(named).absolute() if named else Path.home() / ".aelfrice" / "user" / "memory.db"


def read(file: File) -> Iterator[Entry]:
    is_personal = file.path == users_own_database().resolve()
    try:
        beliefs, superseded = _load(file)
    except sqlite3.Error as error:
        raise KillickError(f"this cannot be read as an aelfrice database ({error})") from error
    for belief in beliefs:
        origin = f"aelfrice:{belief['id']}"
        try:
            candidate = _candidate(belief, origin, belief["id"] in superseded)
            yield replace(candidate, is_personal=is_personal)
        except KillickError as error:
            yield Fault(origin, str(error))
        except (TypeError, ZeroDivisionError):
            yield Fault(origin, "the belief's content, alpha or beta is damaged")


def _load(file: File) -> tuple[list[Belief], set[str]]:
    # Even a reader leaves log files beside a database, unless it is told that nobody is writing.
    path = file.path.resolve()
    is_in_use = path.with_name(f"{path.name}-wal").exists()
    address = f"{path.as_uri()}?mode=ro{'' if is_in_use else '&immutable=1'}"
    with closing(sqlite3.connect(address, uri=True)) as database:
        database.row_factory = sqlite3.Row
        # Of two that disagree, the first is kept. Older databases lack the columns not named here.
        beliefs = database.execute(
            "SELECT id, content, alpha, beta, type, * FROM beliefs "
            "ORDER BY lock_level = 'user' DESC, created_at DESC"
        )
        losers = database.execute("SELECT dst FROM edges WHERE type = 'SUPERSEDES'")
        return [dict(row) for row in beliefs], {row["dst"] for row in losers}


def _candidate(belief: Belief, origin: str, is_superseded: bool) -> Candidate:
    if not isinstance(belief["content"], str):
        raise KillickError("the belief's content is not text")
    claim, rest = claim_and_rest(belief["content"])
    # A lock here has no end, so one that was to end is not carried over.
    is_locked = belief["lock_level"] == "user" and not belief.get("lock_expires_at")
    confidence = round(belief["alpha"] / (belief["alpha"] + belief["beta"]), 2)
    return Candidate(
        claim,
        origin,
        body=rest,
        tags=(belief["type"],) if belief["type"] in _LASTING_TYPES else (),
        created=date_of("created_at", belief["created_at"]),
        confidence=confidence,
        kind=belief["type"] if belief["type"] in _LASTING_TYPES else "fact",
        is_lasting=is_locked or belief["type"] in _LASTING_TYPES,
        is_locked=is_locked,
        objection=_objection(belief, is_superseded),
    )


def _objection(belief: Belief, is_superseded: bool) -> str:
    if belief.get("valid_to"):
        return "it was retired in aelfrice"
    if belief["lock_level"] == "user":
        return ""
    if is_superseded:
        return "it was superseded in aelfrice"
    # A guess that the user has confirmed keeps its type, and gets another origin.
    return "it is one of aelfrice's own guesses" if belief.get("origin") == "speculative" else ""
