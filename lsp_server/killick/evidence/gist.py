"""A claim boiled down, so that two claims can be seen to say the same or the opposite."""

from functools import lru_cache
from typing import NamedTuple

from killick.code import literals
from killick.evidence import english
from killick.evidence.claims import Claim
from killick.evidence.mentions import Mention

_FILLERS = frozenset(("a", "an", "the", "is", "are", "do", "does", "will", "can", "always"))
_LABELS = frozenset(("number", "#", "no"))


class Gist(NamedTuple):
    skeleton: tuple[str, ...]
    """The words that are left without values, negations and fillers."""
    values: tuple[str, ...]
    is_negated: bool


@lru_cache(maxsize=2**11)
def gist_of(text: str) -> Gist:
    claim = Claim(text)
    skeleton: list[str] = []
    values, negations = [], 0
    meaningful = [m for m in claim.mentions if m.kind != "mark" or _is_meaningful(m)]
    for position, mention in enumerate(meaningful):
        word = mention.text.lower()
        is_value = mention.kind in ("number", "string") or word in literals.CONSTANTS
        if word in english.NEGATIONS and not mention.is_code:
            negations += 1
        elif is_value and not _is_label(mention, position):
            amount = claim.amount(mention)
            values.append(mention.text if amount is None else str(amount.normalize()))
        elif mention.is_code:
            skeleton.append(mention.text)
        elif word not in _FILLERS:
            skeleton.append(word if word == "https" else word.removesuffix("s"))
    return Gist(tuple(skeleton), tuple(values), negations % 2 == 1)


def _is_meaningful(mark: Mention) -> bool:
    return mark.is_ticked or mark.text not in ".,;:!?()-'\""


def _is_label(mention: Mention, position: int) -> bool:
    """A number that opens a claim, as in "worker 3 is slow", names its subject."""
    is_early = position < 2 and mention.before not in english.FUNCTION_WORDS
    return mention.kind == "number" and (is_early or mention.before in _LABELS)
