"""Passages that rightly name what is gone: logs of finished work, and examples of naming."""

import re

from killick.lint.extract.references import Leads, Reference

_CODE_SPAN = re.compile(r"`[^`]*`")
_LOG_TITLE = re.compile(
    r"""\b(?:(?:change\ ?log|release\ notes)(?![\ -]*[a-z])
      |what.s\ new|completed|accomplish\w+|achieve(?:d|ments)
      |(?:work|session|progress|decision|development|dev)\ log
      |(?:version|release|change|project|development|migration|revision|update|session)\ history
      |(?:recent(?:ly)?|latest|past|breaking)\ (?:\w+\ )?
        (?:changes|updates|improvements|fixes|work|additions|activity|refactor\w*|\w+ed)
      |(?:files?|issues|bugs|changes)\ (?:changed|modified|fixed|resolved|made|removed|deleted)
      |(?:removed|deleted|renamed)\ \w+)\b
    | ^[\W\d]*(?:history|historical\b.*|done|fixed|resolved|added|changed|removed|before)\W*$
    | [(:✅-]\ ?(?:done|complete|fixed|resolved|removed)\W*$
    """,
    re.IGNORECASE | re.VERBOSE,
)
# A check mark also heads good advice, as in "✅ Use `a`".
_TICKED = re.compile(
    r"^\[x\]|^\W*[✅✔✓☑](?!\W*(?:do|use|always|prefer|good|correct|right)\b)|[✅✔✓☑]\W*$",
    re.IGNORECASE,
)
_DEED = re.compile(
    r"^\W*(?:\d{4}-\d\d-\d\d\b|(?:added|created|fixed|implemented|updated|changed|removed|deleted"
    r"|renamed|moved|replaced|migrated|refactored|converted|merged|extracted|consolidated|dropped"
    r"|switched|rewrote)\b(?! (?:by|on|in|when|at|via|with)\b))",
    re.IGNORECASE,
)
_CHANGE = re.compile(
    r"\b(?:convert|renam|mov|migrat|refactor|replac|port)(?:e|ed)?\b[^.]*(?:→|->|=>)", re.IGNORECASE
)
_WORK_RECORD = re.compile(
    r"""\.serena/memories/(?:.*[\W_])?
    (?:plan(?:s|ning)?|phase\d*|sprint\d*|sessions?|progress|status|summary|report|results?|analysis
      |investigation|review|audit|research|implementation|refactor(?:ing)?|migration|cleanup|fix(?:es)?
      |bugs?|bugfix|issue|pr|completed?|done|log|history|changes|handoff|checkpoint|todo|20\d{2,6})
    (?![^\W_])""",
    re.IGNORECASE | re.VERBOSE,
)
_OF_NAMING = re.compile(
    r"\b(?:naming|nommage|nomenclatura|(?:file ?)?names? conventions?)\b|命名|명명"
    r"|\b(?:kebab|pascal|camel|snake).?case\b",
    re.IGNORECASE,
)
_OF_NAMES = re.compile(
    r"\b(?:(?:file)?nam(?:es?|ed|ing)|conventions?|formats?|prefix|suffix)\b|case\b", re.IGNORECASE
)
_OF_EXAMPLES = re.compile(
    r"\b(?:e\.g|ex(?=[.:])|ex[ae]mpl[eo]s?|ejemplos?|beispiele?|such as|like)\b|例|예시",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"\s*(?://|#|--\s|/\*|<!--)")
_IN_PASSING = re.compile(r"\((?:e\.g\.|for example|such as|like)[^)]*$", re.IGNORECASE)
_POINTS_AT = re.compile(r"\b(?:see|in|as)\W*$", re.IGNORECASE)


def is_work_record(path: str) -> bool:
    """Whether an agent's memory is named for one piece of work, as `coupon_fix_plan.md` is."""
    return _WORK_RECORD.search(path) is not None


def is_logged(leads: Leads, line: str) -> bool:
    """Whether a line, or what introduces it, reports work that was done."""
    titles = (_CODE_SPAN.sub("", each) for each in leads.titles)
    entries = [_CODE_SPAN.sub("code", each) for each in (*leads.items, line)]
    return any(map(_LOG_TITLE.search, titles)) or any(
        pattern.search(each) for each in entries for pattern in (_TICKED, _DEED, _CHANGE)
    )


def is_sample_title(reference: Reference, lead: str) -> bool:
    """Whether it is the comment that says which file some sample code is from."""
    return reference.setting == "command" and _COMMENT.match(lead) is not None


def is_illustration(reference: Reference, lead: str) -> bool:
    """`lead` is what stands before it in its line."""
    leads, said = reference.leads, _CODE_SPAN.sub("", lead)
    if reference.setting == "link":
        return False
    if any(map(_OF_NAMING.search, (*leads.titles[-3:], *leads.items[:-1]))):
        return True
    if is_sample_title(reference, lead) and any(map(_OF_EXAMPLES.search, leads.titles[-2:])):
        return True
    if _IN_PASSING.search(said) and not _POINTS_AT.search(said):
        return True
    is_example = _OF_EXAMPLES.search(said) or _OF_EXAMPLES.search(leads.column)
    return bool(is_example and _OF_NAMES.search(said))
