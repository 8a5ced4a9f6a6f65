"""A claim boiled down, so that two claims can be seen to say the same or the opposite."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from killick.code.syntax import literals
from killick.evidence.claims import english, usage
from killick.evidence.claims.claim import Claim
from killick.evidence.claims.mentions import Mention

_MODALS = english.words("can could may might sometimes")
_FILLERS = _MODALS | english.words("a an the is are do does will always")
# After these words a value is one of several, as in "accepts 'a'".
_INCLUSIVE = frozenset(
    english.stem(word)
    for word in english.words(
        "accepts allows also among catches contains covers excludes exposes handles ignores "
        "includes offers optionally permits possible provides recognises recognizes rejects skips "
        "supports tolerates understands valid"
    )
)
_EXCLUSIVE = english.BOUNDS | english.words("always default defaults exactly just only")
_LABELS = frozenset(("number", "#", "no"))


class Signature(NamedTuple):
    skeleton: tuple[str, ...]
    """The words that are left without values, negations and fillers."""
    values: tuple[str, ...]
    is_negated: bool


@lru_cache(maxsize=2**11)
def signature_of(text: str) -> Signature:
    claim = Claim(text)
    skeleton: list[str] = []
    values, negations = [], 0
    for mention, is_value in _parts(claim):
        word = mention.text.lower()
        if _is_negation(mention):
            negations += 1
        elif is_value:
            amount = claim.amount(mention)
            values.append(mention.text if amount is None else str(amount.normalize()))
        elif mention.is_code:
            skeleton.append(mention.text)
        elif word not in _FILLERS:
            skeleton.append(word if word == "https" else word.removesuffix("s"))
    return Signature(tuple(skeleton), tuple(values), negations % 2 == 1)


def excludes_others(text: str, index: int) -> bool | None:
    """Whether the value at this index of the signature rules out another in its place.

    "Only accepts 'a'" does, and "can return 404" does not. None for a claim that does not say.
    """
    claim = Claim(text)
    value = [each for each, is_value in _parts(claim) if is_value][index]
    clause = claim.clause_of(value)
    said = set(usage.plain_words(clause))
    if not said.isdisjoint(_EXCLUSIVE):
        return True
    if usage.is_condition(clause) or not said.isdisjoint(_MODALS | english.NEGATIONS):
        return False
    # "Allows 3 retries" counts them.
    is_count = value.kind == "number" and value.after.endswith("s") and value.after not in _FILLERS
    is_listed = not _INCLUSIVE.isdisjoint(map(english.stem, said))
    return False if is_listed and not is_count else None


def _parts(claim: Claim) -> Iterator[tuple[Mention, bool]]:
    """Each mention that matters, with whether it is a value."""
    meaningful = [m for m in claim.mentions if m.kind != "mark" or _is_meaningful(m)]
    for position, mention in enumerate(meaningful):
        is_constant = mention.text.lower() in literals.CONSTANTS
        is_value = is_constant or mention.kind in ("number", "string")
        yield mention, is_value and not (_is_negation(mention) or _is_label(mention, position))


def _is_negation(mention: Mention) -> bool:
    return not english.NEGATIONS.isdisjoint(usage.plain_words([mention]))


def _is_meaningful(mark: Mention) -> bool:
    return mark.is_ticked or mark.text not in ".,;:!?()-'\""


def _is_label(mention: Mention, position: int) -> bool:
    """A number that opens a claim, as in "worker 3 is slow", names its subject."""
    is_early = position < 2 and mention.before not in english.FUNCTION_WORDS
    return mention.kind == "number" and (is_early or mention.before in _LABELS)
