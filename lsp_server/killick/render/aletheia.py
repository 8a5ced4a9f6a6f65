"""The keys that Aletheia's JSON has. They stand beside killick's, for its users' scripts."""

from typing import Any

from killick.evidence.verdicts import Evidence, Verdict
from killick.render import text
from killick.results.recall import Recall
from killick.results.upkeep import Stats, Sweep


def memory(verdict: Verdict) -> dict[str, Any]:
    return {
        "id": verdict.id,
        "claim": verdict.claim,
        "freshness": _freshness(verdict),
        "reasons": [verdict.reason] if verdict.reason else [],
    }


def anchor(evidence: Evidence) -> dict[str, Any]:
    return {
        "anchor": evidence.spec,
        "ok": evidence.state == "ok" and not evidence.edited,
        "detail": evidence.reason,
        "moved_to": text.pointer(evidence) if evidence.state == "moved" else "",
    }


def recall(result: Recall) -> dict[str, Any]:
    hits = [
        {
            **memory(each),
            "body": each.memory.body,
            "pointers": list(dict.fromkeys(text.pointer(e) for e in each.anchors if e.span)),
            "confidence": each.standing.confidence,
        }
        for each in result.memories
    ]
    return {
        "hits": hits,
        "hidden_stale": list(result.withheld),
        "already_sent": result.repeated,
        "omitted": result.more,
    }


def sweep(result: Sweep) -> dict[str, Any]:
    items = [
        {
            "id": v.id,
            "claim": v.claim,
            "reason": v.reason if v.memory.is_active else v.memory.status,
        }
        for v in result.memories
    ]
    return {"items": items, "archived": len(items) if result.applied else 0}


def stats(result: Stats) -> dict[str, Any]:
    return {"unverifiable": result.unanchored}


def _freshness(verdict: Verdict) -> str:
    """Aletheia has no word for a doubt. The nearest is its word for a hint."""
    if verdict.state == "stale":
        return "stale"
    if verdict.state == "unanchored" or text.doubts(verdict) or verdict.memory.is_open_question:
        return "unverifiable"
    return "moved" if verdict.state == "moved" else "verified"
