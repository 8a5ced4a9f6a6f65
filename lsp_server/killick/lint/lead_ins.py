"""What a heading, a lead-in or a table's header says of all that stands below it."""

import re

from killick.lint import languages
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
_GUARDS = re.compile(
    r"\b(?:edit(?:ed)?|modif(?:y|ied)|touch(?:ed)?|bypass(?:ed)?|skip|forget)\b", re.IGNORECASE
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
    bans = filter(_FORBIDS.search, _said(leads))
    return any(not (_RECOMMENDS_TOO.search(each) or guards(each)) for each in bans)


def guards(ban: str) -> bool:
    """Whether it protects what it names, as "Do not edit" does."""
    return _GUARDS.search(ban) is not None


def allow_absence(leads: Leads) -> bool:
    """As "## Deprecated" does, or "Reports go in:"."""
    return any(
        _OF_ABSENCE.search(each) or languages.OF_ABSENCE.search(each) for each in _said(leads)
    )


def _said(leads: Leads) -> list[str]:
    """Only the last sentence of a lead-in introduces what follows."""
    return [_SENTENCE_END.split(_CODE_SPAN.sub("", each))[-1] for each in leads.nearest]
