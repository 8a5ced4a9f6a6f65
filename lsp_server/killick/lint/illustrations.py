"""Examples of how to name things. They serve as well when what they cite is gone."""

import re

from killick.lint.references import Reference

_CODE_SPAN = re.compile(r"`[^`]*`")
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
