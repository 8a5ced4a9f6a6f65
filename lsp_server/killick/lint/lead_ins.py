"""What a heading, a lead-in or a table's header says of all that stands below it."""

import re

from killick.lint.outline import Leads

_CODE_SPAN = re.compile(r"`[^`]*`")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?;]\s|。")
_FORBIDS = re.compile(
    r"""\b(?:never|don.?ts?|(?:do|must|should|what)\ not|avoid|anti.?patterns?|forbidden|prohibited
      |banned|disallowed|not\ allowed|instead\ of)\b
    | ^\W*(?:no|not|bad|wrong|incorrect)\W*$ | [❌🚫⛔] | 禁止|不要|금지
    """,
    re.IGNORECASE | re.VERBOSE,
)
_RECOMMENDS_TOO = re.compile(r"\bdo.?s?\W+(?:and\W+|or\W+|vs\W+)?do(?:n| not)", re.IGNORECASE)
_OF_ABSENCE = re.compile(
    r"""\b(?:removed|deleted|deprecated|retired|obsolete|legacy|old|former(?:ly)?|previous(?:ly)?
      |gone|dropped|superseded|replaced|no\ longer|not\ (?:exist|yet)|non.?existent|out\ of\ scope
      |(?:saved?|written|generated|created|placed?|put|go(?:es)?)\ (?:to|in|into|under|at))\b
    | ^\W*(?:was|from|before|missing)\W*$
    """,
    re.IGNORECASE | re.VERBOSE,
)


def forbid(leads: Leads) -> bool:
    """As "Never:" and "## Anti-patterns" do, but not "## Dos and don'ts"."""
    return any(_FORBIDS.search(each) and not _RECOMMENDS_TOO.search(each) for each in _said(leads))


def allow_absence(leads: Leads) -> bool:
    """As "## Deprecated" does, or "Reports go in:"."""
    return any(map(_OF_ABSENCE.search, _said(leads)))


def _said(leads: Leads) -> list[str]:
    """Only the last sentence of a lead-in introduces what follows."""
    return [_SENTENCE_END.split(_CODE_SPAN.sub("", each))[-1] for each in leads.nearest]
