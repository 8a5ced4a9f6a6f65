"""Ruling out a file or a declaration by its text, which is far cheaper than reading its syntax."""

import re
from collections import defaultdict
from collections.abc import Iterable

from killick.code.source import Source, Symbol
from killick.code.syntax import literals

_WORD = re.compile(r"\w+")
_NAME_WITH_SIGNS = re.compile(r"[#@$]+\w[\w$]*|\b\w++[?!]")
_NUMBER = re.compile(r"\b\d[\w']*(?:\.\d\w*)?")
_BETWEEN_QUOTES = re.compile(r"""["'`]([^"'`\n]*)(?=["'`])""")
_FOLDING = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256)).lower()


def may_use(source: Source, names: Iterable[str]) -> bool:
    """False only if it lacks one of them."""
    return not is_code(source) or all(name.encode() in source.code.data for name in names)


def namesakes(source: Source, folded_leaf: str) -> list[Symbol]:
    """Its declarations of one name. It is parsed only if it has that name as a whole word."""
    # The name of C#'s `operator true` is one word, which its text is not.
    is_word = folded_leaf.isascii() and folded_leaf.isalnum() and "operator" not in folded_leaf
    needle = f" {folded_leaf} ".encode()
    if is_word and is_code(source) and needle not in source.once(_folded_words):
        return []
    return source.by_leaf.get(folded_leaf, [])


def symbols_using(source: Source, words: Iterable[str]) -> Iterable[Symbol]:
    """Its declarations that may have all these names and numbers: those with the rarest one."""
    index = source.once(_symbols_by_word)
    holders = (index.get(word, ()) for word in words if _WORD.fullmatch(word))
    return min(holders, key=len, default=source.symbols.values())


def apparent_words(symbol: Symbol) -> set[str]:
    """`Symbol.words` as the text suggests them: with more, but without oddly spelled strings."""
    text = _text(symbol)
    strings = map(literals.quote, _BETWEEN_QUOTES.findall(text))
    return {*_names_and_numbers(text), *_NAME_WITH_SIGNS.findall(text), *strings}


def is_code(source: Source) -> bool:
    """In settings and prose, a name may be spelled with escapes."""
    return bool(source.language and source.language.parses_in_pieces)


def _symbols_by_word(source: Source) -> dict[str, list[Symbol]]:
    index = defaultdict(list)
    for symbol in source.symbols.values():
        for word in _names_and_numbers(_text(symbol)):
            index[word].append(symbol)
    return index


def _text(symbol: Symbol) -> str:
    return "\n".join(symbol.source.code.slice(d.start, d.end) for d in symbol.declarations)


def _names_and_numbers(text: str) -> set[str]:
    numbers = (each for each in _NUMBER.findall(text) if not each.isdigit())
    return {*_WORD.findall(text), *map(literals.normal_number, numbers)}


def _folded_words(source: Source) -> bytes:
    folded = source.code.data.translate(_FOLDING, delete=b"_")
    return b" %s " % b" ".join(set(folded.split()))
