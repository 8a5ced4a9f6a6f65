"""A set of words in 43 characters: enough to tell how alike two sets are, and what is new."""

import base64
import math
import zlib
from collections.abc import Collection, Iterable
from typing import NamedTuple, Self
from weakref import WeakKeyDictionary

from killick.code.source import Source, Symbol

_BITS = 256
# A larger set is represented by the words with the lowest hashes, so the bits never fill up.
_MOST_WORDS = 128


class Sketch(NamedTuple):
    bits: int

    @classmethod
    def of(cls, words: Iterable[str]) -> Self:
        sample = sorted(set(map(_hash, words)))[:_MOST_WORDS]
        return cls(sum({1 << (each % _BITS) for each in sample}))

    @classmethod
    def covering(cls, words: Iterable[str]) -> Self:
        """With a bit for every word, however many there are."""
        return cls(sum({1 << (_hash(word) % _BITS) for word in words}))

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            return cls(int.from_bytes(base64.urlsafe_b64decode(text + "=")[: _BITS // 8]))
        except ValueError:
            return cls(0)

    def __str__(self) -> str:
        return base64.urlsafe_b64encode(self.bits.to_bytes(_BITS // 8)).decode().rstrip("=")

    def similarity(self, other: "Sketch") -> float:
        """An estimate of the shared words, as a share of all the words of both."""
        union = _estimate(self.bits | other.bits)
        return max(_estimate(self.bits) + _estimate(other.bits) - union, 0) / union if union else 0

    def share_kept(self, later: "Sketch") -> float:
        """An estimate of how many of these words a later set still has."""
        shared = self.similarity(later) * _estimate(self.bits | later.bits)
        return shared / _estimate(self.bits) if self.bits else 0

    def share_held(self, words: Collection[str]) -> float:
        """An estimate of how many of these words were in the set, less those that fit by chance."""
        hits = sum(self.bits >> (_hash(word) % _BITS) & 1 for word in words)
        chance = min(self.bits.bit_count(), _BITS - 1) / _BITS
        return (hits / len(words) - chance) / (1 - chance) if words else 1

    def lacks(self, word: str) -> bool:
        """True only when the word was certainly not in the set."""
        is_whole = _estimate(self.bits) < 0.85 * _MOST_WORDS
        return is_whole and not self.bits >> (_hash(word) % _BITS) & 1


_KNOWN: WeakKeyDictionary[Source | Symbol, Sketch] = WeakKeyDictionary()


def sketch_of(code: Source | Symbol) -> Sketch:
    """Of a file's lines, or a declaration's words. One is a candidate in many searches."""
    if code not in _KNOWN:
        _KNOWN[code] = Sketch.of(code.words if isinstance(code, Symbol) else _lines(code))
    return _KNOWN[code]


def _lines(source: Source) -> Iterable[str]:
    return filter(None, map(str.strip, str(source.text).split("\n")))


def short_hash(text: str) -> str:
    return f"{zlib.crc32(text.encode()) & 0xFFFF:04x}"


def _hash(word: str) -> int:
    # CRC32 is linear, so the multiplication keeps similar words from falling on similar bits.
    return zlib.crc32(word.encode()) * 0x9E3779B1 % 2**64 >> 16 & 0xFFFFFFFF


def _estimate(bits: int) -> float:
    return -_BITS * math.log(1 - min(bits.bit_count(), _BITS - 1) / _BITS)
