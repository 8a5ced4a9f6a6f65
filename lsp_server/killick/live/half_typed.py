"""Telling code that is still being typed from code that has changed."""

from collections import Counter
from collections.abc import Iterator

from killick.code.source import Source
from killick.code.text import Span
from killick.live.shift import changed_lines


def is_half_typed(good: Source, now: Source) -> bool:
    """Whether `now` should not be judged, given the last version that could be."""
    if good is now:
        return False
    if good.has_errors != now.has_errors:
        return now.has_errors  # What a broken version seemed to declare proves nothing.
    if len(now.errors) > len(good.errors):
        return True
    if Counter(now.errors) - Counter(good.errors):
        return _damages_others(good, now)
    return _swallows_others(good, now)


def is_settled_by_saving(good: Source, now: Source) -> bool:
    """Whether to go on from a saved version that looks half-typed, since it may be valid code.

    Editors autosave, so this must be harmless. Errors in a file that had none are never held
    against anybody, and in any other file they must leave the other declarations alone.
    """
    return not (good.has_errors and now.has_errors and _damages_others(good, now))


def _damages_others(good: Source, now: Source) -> bool:
    """Whether a declaration away from the edit is gone, or ends elsewhere."""
    before = Counter((leaf, _length(span)) for leaf, span in _untouched(good, now))
    return not before <= Counter((leaf, _length(span)) for leaf, span in _declarations(now))


def _swallows_others(good: Source, now: Source) -> bool:
    """`const x =` on the line above a function parses cleanly, and makes an expression of it."""
    if now.language is None or good.symbols.keys() <= now.symbols.keys():
        return False
    before = Counter(leaf for leaf, _ in _untouched(good, now))
    return not before <= Counter(leaf for leaf, _ in _declarations(now))


def _untouched(good: Source, now: Source) -> Iterator[tuple[str, Span]]:
    """The declarations that lie wholly outside the lines that differ."""
    changed, _ = changed_lines(good.text, now.text)
    for symbol in good.symbols.values():
        # Retyping `class Cart` as something else rightly takes its members with it.
        if symbol.owner and any(span.start.line in changed for span in symbol.owner.name_spans):
            continue
        for span in symbol.spans:
            if span.end.line < changed.start or span.start.line >= changed.stop:
                yield symbol.leaf, span


def _declarations(source: Source) -> Iterator[tuple[str, Span]]:
    return ((symbol.leaf, span) for symbol in source.symbols.values() for span in symbol.spans)


def _length(span: Span) -> int:
    return span.end.line - span.start.line
