"""Ruling a file out by its bytes, which is far cheaper than parsing it."""

from collections.abc import Iterable

from killick.code.source import Source, Symbol

_FOLDING = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256)).lower()


def may_use(source: Source, names: Iterable[str]) -> bool:
    """False only if it lacks one of them."""
    return not _is_code(source) or all(name.encode() in source.text.data for name in names)


def namesakes(source: Source, folded_leaf: str) -> list[Symbol]:
    """Its declarations of one name. It is parsed only if it has that name as a whole word."""
    # The name of C#'s `operator true` is one word, which its text is not.
    is_word = folded_leaf.isascii() and folded_leaf.isalnum() and "operator" not in folded_leaf
    needle = f" {folded_leaf} ".encode()
    if is_word and _is_code(source) and needle not in source.once(_folded_words):
        return []
    return source.by_leaf.get(folded_leaf, [])


def _is_code(source: Source) -> bool:
    """In settings and prose, a name may be spelled with escapes."""
    return bool(source.language and source.language.parses_in_pieces)


def _folded_words(source: Source) -> bytes:
    folded = source.text.data.translate(_FOLDING, delete=b"_")
    return b" %s " % b" ".join(set(folded.split()))
