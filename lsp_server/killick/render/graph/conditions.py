"""A verdict's state and flags as one word, which decides its mark."""

from killick.evidence.verdicts import Verdict

# What most needs attention comes first.
MEANINGS = {
    "stale": "Its evidence broke, or it expired. Agents are not told the claim.",
    "edited": "The code changed since it was sealed. Read it before relying on the claim.",
    "moved": "Its evidence holds, in a new place or under a new name.",
    "unchecked": "Its evidence cannot be found while the file has syntax errors.",
    "inferred": "An open question, until a person confirms it.",
    "unsealed": "Only the existence of its evidence is checked, or the code contradicts it.",
    "verified": "Its evidence is as it was sealed.",
    "unanchored": "Nothing in the code backs it.",
}


def condition_of(verdict: Verdict) -> str:
    if verdict.state == "stale":
        return "unchecked" if verdict.reason_code == "unparsed" else "stale"
    if verdict.memory.is_open_question:
        return "inferred"
    if verdict.state == "unanchored":
        return "unanchored"
    if verdict.edited:
        return "edited"
    if verdict.state == "moved":
        return "moved"
    return "verified" if verdict.is_verified else "unsealed"
