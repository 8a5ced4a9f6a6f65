"""Which files have which words, for a batch that searches the same files many times over."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from killick.code.source import Source


_WORD_BYTES = re.compile(rb"[\w\x80-\xff]+")
_OTHERS_TO_SPACES = bytes(
    byte if _WORD_BYTES.match(bytes([byte])) else ord(" ") for byte in range(256)
)


class Concordance:
    def __init__(self, sources: Iterable[Source]) -> None:
        self._paths: dict[bytes, list[str]] = defaultdict(list)
        for source in sources:
            for word in set(_words(source.text.data)):
                self._paths[word].append(source.path)
        self._all = b" %s " % b" ".join(self._paths)

    def candidates(self, needle: bytes) -> list[str] | None:
        """The files that may hold some text. None where it has no word to go by."""
        if not (part := max(_words(needle), key=len, default=b"")):
            return None
        paths, end = set[str](), 0
        while (found := self._all.find(part, end)) >= 0:
            start, end = self._all.rfind(b" ", 0, found) + 1, self._all.find(b" ", found)
            paths.update(self._paths[self._all[start:end]])
        return sorted(paths)


def _words(text: bytes) -> list[bytes]:
    return text.translate(_OTHERS_TO_SPACES).split()
