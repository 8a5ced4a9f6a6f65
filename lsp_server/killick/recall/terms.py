"""Text as search terms. FTS5 splits neither camelCase nor Chinese, so that is done here."""

import re
import unicodedata

from killick.code.names import split_words
from killick.evidence.english import FUNCTION_WORDS
from killick.evidence.mentions import UNSPACED

_RUN = rf"([{UNSPACED}]+)|([^\W{UNSPACED}]+(?:'[a-z]+)?)"
# The same for ASCII, where it is not worth the milliseconds that those ranges take to compile.
_ASCII_RUN = r"()(\w+(?:'[a-z]+)?)"


def terms(text: str) -> list[str]:
    """Lower-case words, the parts of identifiers, and pairs of Chinese or Japanese characters."""
    found: list[str] = []
    pattern = _ASCII_RUN if text.isascii() else _RUN
    for unspaced, word in re.findall(pattern, unicodedata.normalize("NFKC", text)):
        if unspaced:
            found += [unspaced[i : i + 2] for i in range(max(len(unspaced) - 1, 1))]
        elif word.lower() not in FUNCTION_WORDS:
            parts = split_words(word.partition("'")[0])
            found += [part for part in parts if part not in FUNCTION_WORDS]
            found += ["".join(parts)] if len(parts) > 1 else []
    return found
