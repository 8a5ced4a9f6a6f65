"""Colour for finished text. It is laid over the words, so a claim is never read as markup."""

import re

from rich.console import Console
from rich.text import Text

_ID = r"^(?:saved |resealed )?\w[\w.-]*"
_PLACE = r"^\S+:\d+: "

# Group 1 gets the style. Whatever tells a state is tied to the start of a line, where no claim is.
_STYLES = {
    r"(`[^`\n]+`)": "bold",
    r"^(?:saved |resealed )?(\w[\w.-]*) \[": "cyan",
    rf"{_ID} (\[ok\])": "green",
    rf"{_ID} (\[(?:stale|violated)\])": "bold red",
    rf"{_ID} (\[(?:moved|edited|unsealed|unchecked|contradicted)[^\]\n]*\])": "yellow",
    rf"{_ID} (\[(?:\?|superseded|retracted|archived)\])": "dim",
    rf"{_ID} \[(?:stale|violated)\] .* — (.*)": "red",
    rf"{_ID} \[.* (\([^()\n]+:\d[^()\n]*\))": "dim",
    r"^  (suggested:|try) ": "green",
    r"^(?:  )?(warning:|note:)": "yellow",
    r"^(refused:)": "bold red",
    r"^(\(\d+ .*\))$": "dim",
    r"^(?:  )?(-(?!-).*)": "red",
    r"^(?:  )?(\+.*)": "green",
    # On a card. A list in a memory's body has one space after its mark.
    r"^  \| (-(?! \S).*)": "red",
    r"^  \| (\+(?! \S).*)": "green",
    rf"({_PLACE})": "cyan",
    rf"{_PLACE}(dead):": "bold red",
    rf"{_PLACE}(unresolved):": "yellow",
    rf"{_PLACE}(fixed):": "green",
    r"^(ok) {2,}": "green",
    r"^(advice) {2,}": "yellow",
    r"^(fault) {2,}": "bold red",
    r"^(── .*)": "bold blue",
    r"(?:^|(?<=\w)  )(\[\w\]) ": "bold cyan",
    **{
        rf"^(?:since \w+, )?\d+ memor\w+:.*? (\d+ {word})": style
        for style, words in {
            "green": ["verified"],
            "yellow": ["edited", "unsealed", "contradicted", "moved"],
            "bold red": ["violated", "stale", "unreadable"],
        }.items()
        for word in words
    },
}


def print_in_colour(text: str) -> None:
    Console(soft_wrap=True).print(_painted(text))


def _painted(text: str) -> Text:
    painted = Text(text)
    for pattern, style in _STYLES.items():
        for match in re.finditer(pattern, painted.plain, re.MULTILINE):
            painted.stylize(style, *match.span(1))
    return painted
