"""Text as search terms. FTS5 splits neither camelCase nor Chinese, so that is done here."""

import re
import unicodedata

from killick.code.names import split_words
from killick.evidence.claims.english import FUNCTION_WORDS
from killick.evidence.claims.mentions import UNSPACED

_RUN = re.compile(rf"([{UNSPACED}]+)|([^\W{UNSPACED}]+(?:'[a-z]+)?)")


def terms(text: str) -> list[str]:
    """Lower-case words, the parts of identifiers, and pairs of Chinese or Japanese characters."""
    found: list[str] = []
    for unspaced, word in _RUN.findall(unicodedata.normalize("NFKC", text)):
        if unspaced:
            found += [unspaced[i : i + 2] for i in range(max(len(unspaced) - 1, 1))]
        elif word.lower() not in FUNCTION_WORDS:
            parts = split_words(word.partition("'")[0])
            found += [part for part in parts if part not in FUNCTION_WORDS]
            found += ["".join(parts)] if len(parts) > 1 else []
    return found
