"""Cutting prose to the size of a claim."""

import re

_COMFORTABLE_CLAIM = 400
# A whole run of backticks, so that one which is never closed is not tried at each of its lengths.
CODE_SPAN = r"(?<!`)(?P<ticks>`{1,9})(?!`).+?(?P=ticks)"
_CODE_OR_SENTENCE_END = re.compile(
    rf"{CODE_SPAN}"
    r"|(?P<end>(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bvs)[.!?][\"')*_]*\s+(?![a-z])|[。！？])"  # noqa: RUF001
)


def flowed(text: str) -> str:
    return " ".join(text.split())


def sentences(text: str) -> list[str]:
    """Each with the space after it, so that together they are the text."""
    ends = [match.end() for match in _CODE_OR_SENTENCE_END.finditer(text) if match["end"]]
    bounds = zip([0, *ends], [*ends, len(text)], strict=True)
    return [text[start:end] for start, end in bounds if start < end]


def claim_and_rest(text: str) -> tuple[str, str]:
    """As many whole sentences as make a claim, and the others for its body."""
    claim, *rest = sentences(flowed(text)) or [""]
    while rest and len(claim + rest[0]) <= _COMFORTABLE_CLAIM:
        claim += rest.pop(0)
    return claim.strip(), "".join(rest)


def paragraphs(*parts: str) -> str:
    return "\n\n".join(part.strip("\n") for part in parts if part.strip())
