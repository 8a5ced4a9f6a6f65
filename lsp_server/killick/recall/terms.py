"""Text as search terms. FTS5 splits neither camelCase nor Chinese, so that is done here."""

import re
import unicodedata

from killick.code.names import split_words
from killick.evidence.claims.english import FUNCTION_WORDS
from killick.evidence.claims.mentions import UNSPACED

_RUN = re.compile(rf"([{UNSPACED}]+)|([^\W{UNSPACED}]+(?:'[a-z]+)?)")
_CHARACTER = re.compile(f"[{UNSPACED}]")
# Names that are nothing without their marks. `example.net` is an address.
_MARKED = re.compile(
    r"(?<![A-Za-z\d])(?:([CFJcfj])#|([CcGg])\+\+|\.(?:net|Net))(?![A-Za-z])|\.NET\b"
)


def terms(text: str) -> list[str]:
    """Lower-case words, the parts of identifiers, and pairs of Chinese or Japanese characters."""
    found: list[str] = []
    for unspaced, word in _RUN.findall(
        _MARKED.sub(_spelled_out, unicodedata.normalize("NFKC", text))
    ):
        if unspaced:
            found += [unspaced[i : i + 2] for i in range(max(len(unspaced) - 1, 1))]
        elif word.lower() not in FUNCTION_WORDS:
            parts = split_words(word.partition("'")[0])
            found += [part for part in parts if part not in FUNCTION_WORDS]
            found += ["".join(parts)] if len(parts) > 1 else []
    return found


def indexed_terms(text: str) -> list[str]:
    """With each such character alone too, since one can be a word."""
    return [*terms(text), *_CHARACTER.findall(unicodedata.normalize("NFKC", text))]


def is_character(term: str) -> bool:
    return _CHARACTER.fullmatch(term) is not None


def _spelled_out(name: re.Match[str]) -> str:
    word = f"{name[1]}sharp" if name[1] else f"{name[2]}plusplus" if name[2] else "dotnet"
    return f" {word.lower()} "
