"""The JSON of the public contract."""

from dataclasses import asdict
from datetime import datetime
from typing import Any

from killick.base.errors import ConflictError, KillickError
from killick.base.times import format_time
from killick.evidence.cards.card import Card
from killick.evidence.verdicts import Change, Evidence, Verdict
from killick.memory.format import values
from killick.memory.record import SealedBy
from killick.render import aletheia, cards, text
from killick.results.account import Account, Reseal, Revision
from killick.results.handoffs import Brief, Checkpoint
from killick.results.recall import Recall
from killick.results.relations import Chronicle, Grounds
from killick.results.upkeep import Report, Sweep

Payload = dict[str, Any]


def memory(verdict: Verdict) -> Payload:
    record = verdict.memory
    return {
        "id": record.id,
        "claim": record.claim,
        "body": record.body,
        "status": record.status,
        "condition": verdict.condition if record.is_active else record.status,
        "state": verdict.state,
        "violated": verdict.violated,
        "edited": verdict.edited,
        "sealed": verdict.sealed,
        "reason_code": verdict.reason_code,
        "reason": verdict.reason or None,
        "suggestion": verdict.suggestion,
        "unsaved": verdict.unsaved,
        "warnings": list(verdict.warnings),
        "tags": list(record.tags),
        "confidence": verdict.standing.confidence,
        "prior": record.confidence,
        "standing": str(verdict.standing),
        "held": verdict.standing.held,
        "corrected": verdict.standing.corrected,
        "kind": record.kind,
        "voice": record.spoken,
        "relayed_by": record.relayed_by or None,
        "falsifier": record.falsifier or None,
        "open_question": record.is_open_question,
        "confirmed_by": record.confirmed_by or None,
        "locked": record.locked,
        "retired_elsewhere": record.retired_elsewhere,
        "triggers": list(record.triggers),
        "applies_to": list(record.applies_to),
        "never_fires": verdict.never_fires,
        "group": record.group or None,
        "enforce": record.enforce,
        "links": list(record.links),
        "subject": record.subject or None,
        "subject_kind": record.subject_kind or None,
        "aliases": list(record.aliases),
        "key": record.key or None,
        "value": values.decode(record.value),
        "witnesses": verdict.witnesses,
        "via": text.road(verdict.road) if verdict.road else None,
        "road": [{**asdict(each.link), "claim": each.claim} for each in verdict.road],
        "altitude": verdict.altitude,
        "tensions": list(verdict.tensions),
        "falls": list(verdict.falls),
        "source": record.source,
        "author": record.author,
        "origin": record.origin or None,
        "created": _time(record.created),
        "updated": _time(record.updated),
        "updated_by": record.updated_by or None,
        "expires": _time(record.expires),
        "supersedes": list(record.supersedes),
        "supersedes_because": record.reason or None,
        "superseded_by": record.superseded_by or None,
        "retracted_because": record.retracted_because or None,
        "file": record.file,
        "anchors": [anchor(each) for each in verdict.anchors],
        "changes": [change(each) for each in verdict.changes],
        "sealed_by": verdict.sealed_by and _signature(verdict.sealed_by),
        **aletheia.memory(verdict),
        **({"card": _card(verdict, verdict.card)} if verdict.card else {}),
    }


def card(verdict: Verdict) -> Payload:
    """A memory whose diffs hold only what its card has room for."""
    sections = verdict.card.sections if verdict.card else ()
    fitted = [
        {**change(found), "diff": section.unified(section.shown | section.shared)}
        for found, section in zip(verdict.changes, sections, strict=False)
    ]
    return {**memory(verdict), "changes": fitted}


def _card(verdict: Verdict, found: Card) -> Payload:
    return {
        "text": cards.card(verdict),
        "own_change": found.has_own_change,
        "left_out": [
            {"path": each.path, "symbol": each.symbol, "lines": each.left_out}
            for each in found.sections
            if each.left_out
        ],
        "ways_out": list(verdict.ways_out),
    }


def anchor(evidence: Evidence) -> Payload:
    return {
        "spec": evidence.spec,
        "state": evidence.state,
        "edited": evidence.edited,
        "reason_code": evidence.reason_code,
        "reason": evidence.reason or None,
        "path": evidence.path,
        "symbol": evidence.symbol,
        "start_line": evidence.start_line,
        "end_line": evidence.end_line,
        "pins": list(evidence.pins),
        "implied": evidence.implied,
        "reach_cut": evidence.is_cut,
        **aletheia.anchor(evidence),
        "breaches": [
            {"path": place.path, "line": place.span.start.line + 1, "text": line}
            for place, line in evidence.breaches
        ],
    }


def change(found: Change) -> Payload:
    shown = {} if found.diff is None else {"diff": found.diff, "complete": found.is_complete}
    return {"path": found.path, "symbol": found.symbol, **shown}


def receipt(outcome: Verdict | KillickError) -> Payload:
    if isinstance(outcome, KillickError):
        conflicts = outcome.conflicts if isinstance(outcome, ConflictError) else ()
        return {"error": str(outcome), "conflicts": list(conflicts)}
    pins = [pin for evidence in outcome.anchors for pin in evidence.pins]
    return {
        "id": outcome.id,
        "warnings": list(outcome.warnings),
        "pins": pins,
        "supersedes": [] if outcome.is_witnessed else list(outcome.memory.supersedes),
        "tensions": list(outcome.tensions),
        "witnesses": outcome.witnesses,
    }


def report(result: Report) -> Payload:
    return {
        "memories": [memory(each) for each in result.memories],
        "problems": [vars(each) for each in result.problems],
        "resealed": list(result.resealed),
        **({"since": result.since, "inherited": result.inherited} if result.since else {}),
        **({"account": account(result.account)} if result.account else {}),
    }


def account(result: Account) -> Payload:
    return {
        "overruled": [_revision(each) for each in result.overruled],
        "broken": [memory(each) for each in result.broken],
        "doubted": [memory(each) for each in result.doubted],
        "moved": [memory(each) for each in result.moved],
        "resealed": [_reseal(each) for each in result.resealed],
        "amended": [_revision(each) for each in result.amended],
        "added": [memory(each) for each in result.added],
        "retired": [_revision(each) for each in result.retired],
    }


def _reseal(reseal: Reseal) -> Payload:
    return {
        "id": reseal.verdict.id,
        "claim": reseal.verdict.claim,
        "by": [_signature(each) for each in reseal.by],
        "over": memory(reseal.over),
    }


def _revision(revision: Revision) -> Payload:
    return {
        "id": revision.was.id,
        "claim": revision.was.claim,
        "kind": revision.was.kind,
        "fate": revision.fate,
        "now": revision.now and memory(revision.now),
        "losses": list(revision.losses),
        "reason": revision.reason or None,
        "by": revision.by or None,
        "agent": revision.agent or None,
        "lacks_a_person": revision.lacks_a_person,
    }


def _signature(by: SealedBy) -> Payload:
    return {**asdict(by), "at": _time(by.at)}


def sweep(result: Sweep) -> Payload:
    memories = [memory(each) for each in result.memories]
    return {**vars(result), "memories": memories, **aletheia.sweep(result)}


def recall(result: Recall) -> Payload:
    return {
        "memories": [memory(each) for each in result.memories],
        "hidden": result.hidden,
        "withheld": [
            {"id": each.id, "reason": each.reason, "anchors": list(map(anchor, each.anchors))}
            for each in result.stale
        ],
        "more": result.more,
        "recall": result.id,
        **aletheia.recall(result),
        **({"gate": asdict(result.gate)} if result.gate else {}),
    }


def checkpoint(result: Checkpoint) -> Payload:
    record = result.verdict.memory
    return {
        "id": record.id,
        "open": record.is_active,
        **{key: value for key, value in vars(result).items() if key != "verdict"},
        "source": record.source,
        "author": record.author,
        "created": _time(record.created),
    }


def brief(result: Brief) -> Payload:
    return {
        "rules": [memory(each) for each in result.rules],
        "checkpoints": [checkpoint(each) for each in result.checkpoints],
        "issues": [memory(each) for each in result.issues],
        "hidden": result.hidden,
        "unreadable": result.unreadable,
    }


def chronicle(result: Chronicle) -> Payload:
    versions = [
        {
            **memory(each.verdict),
            "reason": each.verdict.memory.reason or None,
            "until": _time(each.until),
        }
        for each in result.versions
    ]
    return {"versions": versions, "writers": [vars(each) for each in result.writers]}


def grounds(result: Grounds) -> Payload:
    lists = {key: value for key, value in vars(result).items() if key != "verdict"}
    return {"memory": memory(result.verdict), **{k: list(map(memory, v)) for k, v in lists.items()}}


def _time(moment: datetime | None) -> str | None:
    return format_time(moment) if moment else None
