"""Which files have which words, for a batch that searches the same files many times over."""

from collections.abc import Iterable

from killick.code.text import Text

_OTHERS_TO_SPACES = bytes(
    byte if byte > 127 or chr(byte).isalnum() or chr(byte) == "_" else ord(" ")
    for byte in range(256)
)


class WordIndex:
    """Each word once for each file, which for code is about a fifth of its size."""

    def __init__(self, texts: Iterable[tuple[str, Text]]) -> None:
        self._vocabularies = [(path, _vocabulary(text)) for path, text in texts]

    def candidates(self, needle: bytes) -> list[str]:
        """The files that may hold some text. If it `is_word`, they all do."""
        part = max(_words(needle), key=len, default=b"")
        return [path for path, vocabulary in self._vocabularies if vocabulary.find(part) >= 0]


def is_word(text: bytes) -> bool:
    return _words(text) == [text]


def _vocabulary(text: Text) -> bytes:
    return text.data if text.is_binary else b" ".join(set(_words(text.data)))


def _words(text: bytes) -> list[bytes]:
    return text.translate(_OTHERS_TO_SPACES).split()
