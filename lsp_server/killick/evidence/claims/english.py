"""The little English that reading a claim takes. Code spelling works in any language."""

import re
from collections.abc import Iterable

from killick.code.names import split_words


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = words(
    "a an the this that these those its their his her our your my each every any no another some"
)
PREPOSITIONS = words(
    "about above after against among around as at before behind below between by during for from "
    "in inside into like of off on onto out outside over per since than through to under until up "
    "upon via with within without"
)
CONJUNCTIONS = words(
    "and because but either if nor once or otherwise so then though unless when whenever where "
    "whether which while who why how what"
)
AUXILIARIES = words(
    "am are be been being can cannot could did do does gets had has have is may might must shall "
    "should was were will would don't doesn't isn't aren't can't won't"
)
ADVERBS = words(
    "again all also always both even ever first here instead just last never not now only still "
    "there too very yet"
)
PRONOUNS = words("i it it's itself me one them they us we you")
FUNCTION_WORDS = DETERMINERS | PREPOSITIONS | CONJUNCTIONS | AUXILIARIES | ADVERBS | PRONOUNS

NEGATIONS = words(
    "no not never without cannot can't don't doesn't isn't aren't won't nothing none neither nor"
)

CONDITIONS = words("if once unless until when whenever where whether")
BOUNDS = words(
    "above below beyond cap capped caps exceed exceeds least limit limited limits max maximum min "
    "minimum most over than under up within"
)
"""Words that make a number a limit."""
COMPARISONS = words(
    "above below besides between beyond differ different differs exceed exceeding exceeds except "
    "outside over than under unequal"
)
"""Words that set a value against another, which it need not equal."""
SWITCHES = {"on": "true", "enabled": "true", "off": "false", "disabled": "false"}

ALL_PURPOSE_WORDS = words(
    "add append bool call change code data default dict error extend file format get insert int "
    "item join key list make map name need new option pass push put read result return run set "
    "str test type use value way work write"
)
"""Code gains and loses these without changing what it does."""


def _counted(text: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + step * index for index, word in enumerate(text.split())}


_ONES = _counted("one two three four five six seven eight nine", 1)
_TEENS = _counted(
    "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 10
)
_TENS = _counted("twenty thirty forty fifty sixty seventy eighty ninety", 20, step=10)
_SCALES, _SIMPLE = {"hundred": 100, "thousand": 1000}, _ONES | _TEENS | _TENS
NUMBERS = (
    {"zero": 0, "twice": 2, **_SCALES}
    | {word: value for word, value in _SIMPLE.items() if value > 1}  # "One" is mostly a pronoun.
    | {f"{a}{gap}{b}": _TENS[a] + _ONES[b] for a in _TENS for gap in " -" for b in _ONES}
    | {f"{a} {b}": _SIMPLE[a] * _SCALES[b] for a in _SIMPLE for b in _SCALES}
)
COMPOUND_NUMBER = (
    rf"(?:(?:{'|'.join(_TENS)})[ -](?:{'|'.join(_ONES)})"
    rf"|(?:{'|'.join(_SIMPLE)})[ ](?:{'|'.join(_SCALES)}))\b"
)
"""A pattern for those of two words, which are one mention."""


def stem(word: str) -> str:
    """The same for retry, retries and retried."""
    return re.sub(r"(?<=\w{3})(?:ies|ied|ing|ed|es|s|e|y)$", "", word)


_EMPTY_STEMS = frozenset(map(stem, FUNCTION_WORDS | NEGATIONS | ALL_PURPOSE_WORDS | {"self"}))


def telling_stems(texts: Iterable[str]) -> set[str]:
    """Of the words in some prose or code, those that say what it is about."""
    found = (word for text in texts for word in split_words(text))
    return {stem(word) for word in found if len(word) > 1 and word.isalpha()} - _EMPTY_STEMS
