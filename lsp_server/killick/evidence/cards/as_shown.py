"""How to tell that a doubt is still what somebody was shown."""

from killick.base.digests import digest
from killick.code.view import View
from killick.evidence.verdicts import Change, Verdict


def digest_as_shown(view: View, verdict: Verdict) -> str:
    """It changes with the claim and with the code in doubt, but not with the code around that."""
    changes = [
        (change.was, change.now, change.code, _spelling(view, change))
        for each in verdict.anchors
        for change in each.changes
    ]
    return digest(repr((verdict.claim, verdict.memory.anchors, changes)), 12)


def _spelling(view: View, change: Change) -> list[list[str]]:
    """A change's `code` leaves out types and variable names, on which a claim may rely."""
    source = view.source(change.path)
    symbol = source.symbols.get(change.symbol or "") if source else None
    return [symbol.source.text.lines(span) for span in symbol.spans] if symbol else []
