"""The reading and the lines of any name in a file. Each reading is made once."""

import re
from collections.abc import Iterator

from killick.base.lru import LruCache
from killick.code.meaning.conditions import conditions_of, directives_over
from killick.code.meaning.extents import (
    AT_STARTUP,
    Piece,
    bare,
    declared_pieces,
    is_class,
    is_function,
    names_written,
    patterns_in,
    written_pieces,
)
from killick.code.meaning.narrowing import left_out_of
from killick.code.meaning.reading import Reader, Reading
from killick.code.meaning.scopes import Scopes, ancestors_of
from killick.code.names import split_name
from killick.code.source import Source, Symbol

_IMPORTING = re.compile(rb"\b(?:import|exports?|require|use|using|mod|alias)\b")
_BY_TEXT: LruCache[object, Reading] = LruCache(budget=5_000)
"""So that a key typed in one function does not have the others of its file read again."""


def reading_of(source: Source, name: str) -> Reading | None:
    """None if no code in the file declares the name or sets it."""
    is_known = name in source.symbols or name != bare(name) or name.endswith(AT_STARTUP)
    if not (is_known or name in names_written(source, split_name(name)[-1])):
        return None
    return source.once(_read, name)


def is_only_set(source: Source, name: str) -> bool:
    """Whether an undeclared name has a reading. That is far quicker to tell than to make one."""
    is_written = name in names_written(source, split_name(name)[-1])
    return is_written and source.once(_written, name)


def excerpt_of(source: Source, name: str, is_import: bool = False) -> list[int]:
    """The numbers of all the lines of code that a name's reading rests on, or that import it."""
    if is_import:
        stretches = list(_import_statements(source, name))
    elif source.language:
        _, stretches = source.once(_read_afresh, name)
    else:
        return []
    data, text = source.code.data, source.code
    spans = (text.span(start, start + len(data[start:end].rstrip())) for start, end in stretches)
    return sorted({n for span in spans for n in range(span.start.line, span.end.line + 1)})


def _declared(source: Source, name: str) -> list[Piece]:
    """A function that its patterns no longer narrow is read whole."""
    pieces, patterns = declared_pieces(source, name), patterns_in(name)
    left_out = left_out_of(source.symbols[bare(name)], patterns) if pieces and patterns else None
    return [each._replace(left_out=left_out) for each in pieces] if left_out else pieces


def _written(source: Source, name: str) -> bool:
    return bool(written_pieces(source, Scopes(source.scoping), name))


def _import_statements(source: Source, name: str) -> Iterator[tuple[int, int]]:
    """Those at the top level that have the name and a word for importing or exporting."""
    assert source.language
    containers = source.language.containers
    word = rb"(?<![\w$])%b(?![\w$])" % re.escape(name.encode())
    for match in re.finditer(word, source.code.data):
        node = source.node_at(match.start())
        around = source.symbol_around(*match.span())
        holds_imports = around and around.kind == "module" and source.scoping.has_dotted_names
        if node is None or (around and not holds_imports):
            continue
        if source.is_comment_in_code(*match.span()):
            continue
        while (parent := node.parent) and parent.parent and parent.type not in containers:
            node = parent
        if _IMPORTING.search(node.text or b""):
            yield node.byte_range


def _read(source: Source, name: str) -> Reading | None:
    if source.language is None:
        return None
    scopes, symbol = Scopes(source.scoping), source.symbols.get(name)
    written = written_pieces(source, scopes, bare(name))
    key = _key(symbol, scopes) if symbol and not written else None
    if key and (reading := _BY_TEXT.get(key)):
        return reading
    reading, _ = source.once(_read_afresh, name)
    if key and reading:
        _BY_TEXT.put(key, reading, 1)
    return reading


def _read_afresh(source: Source, name: str) -> tuple[Reading | None, list[tuple[int, int]]]:
    """With the offsets of all that was read."""
    scopes = Scopes(source.scoping)
    written = written_pieces(source, scopes, bare(name))
    if not (pieces := [*_declared(source, name), *written]):
        return None, []
    reader = Reader(source, scopes, pieces)
    return reader.read(), reader.stretches


def _key(symbol: Symbol, scopes: Scopes) -> object:
    """A cache key, for a function whose reading depends on its own text alone. Most do."""
    source, language, owner = symbol.source, symbol.source.language, symbol.owner
    is_plain = is_function(symbol) and (owner is None or is_class(owner))
    if not (language and is_plain and len(symbol.declarations) == 1 and not source.has_errors):
        return None
    name = source.node_at(symbol.declarations[0].name_start)
    around = ancestors_of(name) if name else ()
    whole = next((each for each in around if each.start_byte <= symbol.start), None)
    if whole is None or conditions_of(whole, language.scoping).nodes or scopes.around(whole):
        return None
    if any(directives_over(source.code.data, symbol.start, language.scoping)):
        return None
    return (text := symbol.text_digest) and (language, symbol.name, owner and owner.kind, text)
