"""What each condition is called, and what it means. What most needs attention comes first."""

from collections.abc import Mapping
from typing import NamedTuple

from killick.evidence.verdicts import Condition


class Wording(NamedTuple):
    label: str
    meaning: str
    needs_a_look: bool = False
    plural: str = ""

    def counted(self, count: int) -> str:
        return f"{count} {self.label if count == 1 else self.plural or self.label}"


CONDITIONS: dict[Condition, Wording] = {
    "violated": Wording(
        "violated", "The code breaks this rule, which stays in force. Mend the code.", True
    ),
    "stale": Wording(
        "stale", "Its evidence broke, or it expired. Agents are not told the claim.", True
    ),
    "contradicted": Wording("contradicted", "The code says otherwise.", True),
    "tension": Wording(
        "in tension", "It contradicts another memory. A person has to decide.", True
    ),
    "edited": Wording(
        "edited",
        "The code changed since it was sealed. Read it before relying on the claim.",
        True,
    ),
    "moved": Wording("moved", "Its evidence holds, in a new place or under a new name."),
    "unchecked": Wording(
        "unchecked",
        "Its file has syntax errors, is not checked out, or needs a grammar that is missing.",
    ),
    "inferred": Wording(
        "open question", "A guess, until a person confirms it.", plural="open questions"
    ),
    "unsealed": Wording("unsealed", "Only the existence of its evidence is checked."),
    "verified": Wording("verified", "Its evidence is as it was sealed."),
    "unanchored": Wording("unanchored", "Nothing in the code backs it."),
}
UNREADABLE = Wording("unreadable", "This file cannot be read as a memory.", True)


def counted(counts: Mapping[Condition, int]) -> list[str]:
    """`1 stale`, `2 open questions`"""
    return [each.counted(counts[name]) for name, each in CONDITIONS.items() if counts.get(name)]


def tally(counts: Mapping[Condition, int], unreadable: int) -> list[dict[str, object]]:
    """The same as JSON, with the files that could not be read."""
    rows = [(name, each, counts.get(name, 0)) for name, each in CONDITIONS.items()]
    return [
        {
            "name": name,
            "label": each.label,
            "meaning": each.meaning,
            "needs_a_look": each.needs_a_look,
            "count": count,
            "text": each.counted(count),
        }
        for name, each, count in [("unreadable", UNREADABLE, unreadable), *rows]
        if count
    ]
