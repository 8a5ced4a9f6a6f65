"""What a pattern matched, up to the ends of its tokens: `EXPOSE 80` matches `EXPOSE 8080` too."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from killick.base.digests import digest
from killick.code.meaning.conditions import conditions_of
from killick.code.source import Source
from killick.evidence.claims.claim import Claim
from killick.evidence.verdicts import Rewording
from killick.memory.record import Pin

MATCHED = "matched"
"""The role of a number or a version that the claim gives and the pattern matched."""
_REST_OF_TOKEN = re.compile(
    rb"(?<=[\w\x80-\xff])(?:[\w\x80-\xff]|[-+./:](?=\w))*|(?<=\w[-.])[\w.-]*\w|"
)
_START_OF_TOKEN = re.compile(
    rb"(?:-(?=\d)(?<!\w-))?(?:[\w\x80-\xff]|(?<=\d)\.(?=\d)|(?<=\w)-(?=\w))*\Z"
)
_LONGEST_TOKEN = 200
_LAYOUT = re.compile(r"""[\s"']|[,;]\s*(?=[])}]|$)""")
_VALUE = re.compile(r"(?<![\w.])v?(\d+(?:\.\d+)*)")


class Loss(NamedTuple):
    reason: str
    rewordings: tuple[Rewording, ...] | None


def widened(source: Source, start: int, end: int) -> tuple[int, int]:
    data = source.text.data
    before = _START_OF_TOKEN.search(data, max(start - _LONGEST_TOKEN, 0), start + 1)
    after = _REST_OF_TOKEN.match(data, end, end + _LONGEST_TOKEN)
    return min(before.start(), start) if before else start, after.end() if after else end


def texts_of(source: Source, matches: Iterable[tuple[int, int]]) -> dict[str, str]:
    """The matched texts, keyed by a hash of the text and its place in any list."""
    found: dict[str, str] = {}
    scoping = source.language.scoping if source.language and not source.script else None
    for start, end in (widened(source, *each) for each in matches):
        text = source.text.slice(start, end)
        last = start + max(len(source.text.data[start:end].rstrip()) - 1, 0)
        node = source.node_at(last) if scoping and scoping.lists else None
        places = conditions_of(node, scoping).places if node and scoping else []
        found.setdefault(digest(f"{_LAYOUT.sub('', text)} {places}", 8), " ".join(text.split()))
    return found


def pins_in(claim: Claim, texts: Iterable[str]) -> tuple[Pin, ...]:
    said = {each.text for each in claim.mentions}
    return tuple(Pin(MATCHED, value=value) for value in _values(texts) if value in said)


def find_loss(claim: Claim, pins: Iterable[Pin], texts: Iterable[str]) -> Loss | None:
    values, pinned = _values(texts), [pin.value for pin in pins if pin.role == MATCHED]
    # Version 4.2 is still version 4.2 when it becomes 4.2.1.
    kept = (old for old in pinned if "." in old and any(v.startswith(f"{old}.") for v in values))
    if not (lost := sorted(set(pinned).difference(values, kept))):
        return None
    successors = [each for each in values if each not in pinned]
    mentions = [each for each in claim.mentions if each.text == lost[0]]
    if len(lost) > 1 or len(successors) != 1:
        return Loss(f"what it matches no longer holds {', '.join(lost)}", None)
    rewordings = tuple(Rewording(each.start, each.end, successors[0]) for each in mentions)
    return Loss(f"was {lost[0]}, now {successors[0]}", rewordings if len(mentions) == 1 else None)


def _values(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(value for text in texts for value in _VALUE.findall(text)))
