"""Where the code plainly says otherwise than a claim.

A finding is grounds for refusing the claim, so whatever has an innocent reading is let through.
"""

from collections.abc import Sequence

from killick.code.source import Symbol
from killick.code.view import View
from killick.evidence.claims.claim import Claim
from killick.evidence.contradictions.check import Code, Contradiction
from killick.evidence.contradictions.errors import Errors
from killick.evidence.contradictions.sources import Sources
from killick.evidence.contradictions.values import Values


def contradictions(view: View, claim: Claim, symbols: Sequence[Symbol]) -> list[Contradiction]:
    """`symbols` are all the declarations that the claim is anchored on."""
    if not symbols or any(symbol.is_guessed for symbol in symbols):
        return []
    code = Code(view, symbols)
    checks = (Values(claim, code), Errors(claim, code), Sources(claim, code))
    found = (check.against(mention) for mention in claim.mentions for check in checks)
    return list(dict.fromkeys(filter(None, found)))
